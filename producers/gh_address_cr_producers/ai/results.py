"""The result of reviewing one part, and the store from which an interrupted review resumes."""

import json
from collections.abc import Iterable
from pathlib import Path
from uuid import uuid4

import attrs
from cattrs import BaseValidationError, structure

from gh_address_cr.api import Finding, Verdict

_FORMAT = 1


@attrs.frozen
class Dropped:
    title: str
    path: str
    reason: str


@attrs.frozen(kw_only=True)
class PartResult:
    summary: str
    verdict: Verdict
    findings: tuple[Finding, ...] = ()
    fixed: tuple[str, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    is_verified: bool = False


class SavedParts:
    """One file for each part, named after all that its result depends on."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / f"parts-v{_FORMAT}"
        self._folder.mkdir(parents=True, exist_ok=True)

    def load(self, key: str) -> PartResult | None:
        try:
            return structure(json.loads((self._folder / key).read_bytes()), PartResult)
        except (OSError, ValueError, BaseValidationError):
            return None  # The part is simply reviewed again.

    def save(self, key: str, result: PartResult) -> None:
        draft = self._folder / f"{key}.{uuid4().hex}"
        draft.write_text(json.dumps(attrs.asdict(result)), encoding="utf-8")
        draft.replace(self._folder / key)

    def forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            (self._folder / key).unlink(missing_ok=True)
