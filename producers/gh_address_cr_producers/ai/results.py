"""The result of reviewing one part, and what a review leaves for the next."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import attrs
from cattrs import BaseValidationError, structure

from gh_address_cr.api import Finding, Verdict

_FORMAT = 1
Value = TypeVar("Value")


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


class Memory:
    """JSON files, each named after all that its content depends on. Losing one only means more is reviewed again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / f"memory-v{_FORMAT}"
        self._folder.mkdir(parents=True, exist_ok=True)

    def load(self, key: str, kind: type[Value]) -> Value | None:
        try:
            return structure(json.loads((self._folder / key).read_bytes()), kind)
        except OSError, ValueError, BaseValidationError:
            return None

    def save(self, key: str, value: object) -> None:
        draft = self._folder / f"{key}.{uuid4().hex}"
        draft.write_text(json.dumps(value, default=attrs.asdict), encoding="utf-8")
        draft.replace(self._folder / key)

    def forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            (self._folder / key).unlink(missing_ok=True)
