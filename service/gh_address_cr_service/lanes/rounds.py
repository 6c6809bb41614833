"""What a pull request was when each round began, so that a reviewer can be told what has changed since."""

import json
from collections.abc import Mapping

import attrs
import sqlalchemy as sa

from gh_address_cr.api import Change, ChangedFile, Diff, digest
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import rounds


@attrs.frozen(kw_only=True)
class Version:
    """A head, and a fingerprint of what it does to each file. A plain rebase changes only the head."""

    head: str
    files: Mapping[str, str]

    @classmethod
    def of(cls, change: Change, diff: Diff) -> Version:
        return cls(head=change.head, files={file.path: _fingerprint(file) for file in diff.files})

    def differences(self, earlier: Version) -> dict[str, str]:
        """For each file that is not as it was: new, changed, dropped, or not compared."""
        found = dict.fromkeys(earlier.files.keys() - self.files.keys(), "dropped")
        for path, fingerprint in self.files.items():
            if path not in earlier.files:
                found[path] = "new"
            elif fingerprint != earlier.files[path]:
                found[path] = "changed"
            elif not fingerprint and self.head != earlier.head:
                found[path] = "not compared"
        return dict(sorted(found.items()))


def note_round(connection: sa.Connection, submission: int, round: int, version: Version) -> None:
    files = json.dumps(version.files)
    connection.execute(rounds.insert().values(submission=submission, round=round, head=version.head, files=files))


def version_at(service: Service, submission: int, round: int) -> Version | None:
    """None for a round from before these were kept."""
    rows = service.database.rows(rounds.select().filter_by(submission=submission, round=round))
    return Version(head=rows[0].head, files=json.loads(rows[0].files)) if rows else None


def _fingerprint(file: ChangedFile) -> str:
    """Nothing if the forge gives no patch, as for a binary file."""
    lines = [line for line in (file.patch or "").split("\n") if line.startswith(("+", "-"))]
    return digest(file.status, *lines, length=12) if lines else ""
