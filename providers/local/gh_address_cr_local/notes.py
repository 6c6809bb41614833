"""A branch's threads, kept in the repository's git directory."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import attrs
import cattrs

from gh_address_cr.api import Failure, SqliteStore, safe_name, write_file

FORMAT = 1
TOOL = "gh-address-cr"  # The author of everything that the sink writes.


@attrs.define(kw_only=True)
class Note:
    author: str
    body: str
    id: str = attrs.Factory(lambda: secrets.token_hex(6))
    at: str = attrs.Factory(lambda: datetime.now(UTC).isoformat(timespec="seconds"))


@attrs.define(kw_only=True)
class NoteThread:
    """Its place is the one at `commit`."""

    path: str
    line: int | None
    commit: str
    notes: list[Note]
    start_line: int | None = None
    resolved_by: str | None = None

    @property
    def id(self) -> str:
        return self.notes[0].id


@attrs.define(kw_only=True)
class Notes:
    format: int = FORMAT
    threads: list[NoteThread] = attrs.Factory(list)
    conversation: list[Note] = attrs.Factory(list)


def notes_folder(git_dir: Path) -> Path:
    return git_dir / "gh-address-cr"


class NotesFile:
    def __init__(self, git_dir: Path, branch: str) -> None:
        self.path = notes_folder(git_dir) / f"{safe_name(branch)}.json"

    def load(self) -> Notes:
        if not self.path.exists():
            return Notes()
        try:
            stored = json.loads(self.path.read_bytes())
            if stored["format"] > FORMAT:
                message = f"{self.path} has format version {stored['format']}, and this release reads up to {FORMAT}."
                raise Failure("LOCAL_THREADS_TOO_NEW", message, "Upgrade gh-address-cr.")
            return cattrs.structure(stored, Notes)
        except (OSError, ValueError, TypeError, KeyError, cattrs.BaseValidationError) as error:
            remedy = "Mend the file, or move it away to start with no threads."
            raise Failure("LOCAL_THREADS_DAMAGED", f"Cannot read {self.path}: {error}.", remedy) from error

    @contextmanager
    def editing(self) -> Iterator[Notes]:
        """All of the block's changes are saved, or none."""
        with SqliteStore(self.path.parent).lock(self.path.name):
            yield (notes := self.load())
            write_file(self.path, json.dumps(cattrs.unstructure(notes), indent=1))
