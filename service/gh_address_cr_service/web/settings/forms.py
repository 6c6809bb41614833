"""A repository's settings as a form holds them. Only what is named here can be seen or set on the page."""

import re
from collections.abc import Mapping
from typing import Any

import attrs
from cattrs import BaseValidationError
from cattrs.preconf.json import make_converter

from gh_address_cr_service.config import Lane, Watched
from gh_address_cr_service.web.outcomes import Fields

# The keys of one table. None is a key to leave out.
type Values = dict[str, Any]

LABELS = frozendict(
    name="Name",
    models="Models",
    auto_submit="Automatic submission",
    reviewers="Reviewers",
    instructions="Instructions",
    match="Match",
    paths="Paths",
    labels="Labels",
    title="Title contains",
    min_files="Min files",
    max_files="Max files",
)
_converter = make_converter()


@attrs.frozen(kw_only=True)
class LaneForm:
    """Each field is the text of an input. A list has one entry on each line."""

    was: str = ""  # Its name in the file, or nothing for a new one.
    name: str = ""
    reviewers: str = ""
    instructions: str = ""
    match: str = "any"
    paths: str = ""
    labels: str = ""
    title: str = ""
    min_files: str = ""
    max_files: str = ""

    @classmethod
    def of(cls, lane: Lane) -> LaneForm:
        return cls(was=lane.name, **{name: _text(value) for name, value in attrs.asdict(lane).items()})

    def values(self) -> Values:
        return {
            "name": self.name.strip(),
            "reviewers": _entries(self.reviewers.replace(",", "\n")) or [],
            "instructions": self.instructions.replace("\r\n", "\n").strip() or None,
            "match": None if self.match == "any" else self.match,
            **{name: _entries(getattr(self, name)) for name in ("paths", "labels", "title")},
            **{name: _number(getattr(self, name)) for name in ("min_files", "max_files")},
        }


@attrs.frozen(kw_only=True)
class RepositoryForm:
    name: str = ""
    models: str = ""
    auto_submit: bool = False
    lanes: tuple[LaneForm, ...] = ()

    @classmethod
    def of(cls, watched: Watched) -> RepositoryForm:
        lanes = tuple(map(LaneForm.of, watched.lanes))
        return cls(name=watched.name, models=_text(watched.models), auto_submit=watched.auto_submit, lanes=lanes)

    @classmethod
    def posted(cls, fields: Fields) -> RepositoryForm:
        texts = {name: [text.replace("\r\n", "\n") for text in each] for name, each in fields.items()}
        names = attrs.fields_dict(LaneForm)
        rows = zip(*(texts.get(f"lane-{name}", ()) for name in names), strict=False)
        lanes = tuple(LaneForm(**dict(zip(names, row, strict=True))) for row in rows)
        name, models = (texts.get(field, [""])[0] for field in ("name", "models"))
        return cls(name=name, models=models, auto_submit="auto_submit" in texts, lanes=lanes)

    @classmethod
    def from_json(cls, text: str) -> RepositoryForm:
        """What cannot be read is an empty form, which is stale beside any repository."""
        try:
            return _converter.loads(text, cls)
        except ValueError, RecursionError, BaseValidationError:
            return cls()

    def as_json(self) -> str:
        return _converter.dumps(self)

    def fields(self, base: RepositoryForm) -> Fields:
        """As a browser would post it, if it had been opened on *base*."""
        lanes = {f"lane-{name}": [getattr(lane, name) for lane in self.lanes] for name in attrs.fields_dict(LaneForm)}
        ticked = {"auto_submit": ["on"]} if self.auto_submit else {}
        return {"base": [base.as_json()], "name": [self.name], "models": [self.models], **ticked, **lanes}

    def without_blank_lanes(self) -> RepositoryForm:
        return attrs.evolve(self, lanes=tuple(lane for lane in self.lanes if lane != LaneForm()))

    def meaning(self) -> list[Values]:
        return [self.values(), *(lane.values() for lane in self.lanes)]

    def values(self) -> Values:
        models = _entries(self.models.replace(",", "\n"))
        return {"name": self.name.strip(), "models": models, "auto_submit": self.auto_submit or None}


def changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> Values:
    return {key: value for key, value in after.items() if value != before.get(key)}


def _text(value: object) -> str:
    return "\n".join(value) if isinstance(value, list | tuple) else "" if value is None else str(value)


def _entries(text: str) -> list[str] | None:
    return [line.strip() for line in text.splitlines() if line.strip()] or None


def _number(text: str) -> int | str | None:
    """Anything else stays text, for the config's reader to refuse by name."""
    return int(text) if re.fullmatch(r"\s*[0-9]{1,12}\s*", text) else text.strip() or None
