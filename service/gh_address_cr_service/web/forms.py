"""A repository's settings as a form holds them. Only what is named here can be seen or set on the page."""

import re
from collections.abc import Mapping
from typing import Any

import attrs
from werkzeug.datastructures import MultiDict

from gh_address_cr.api import digest
from gh_address_cr_service.config import Lane, Watched

# The keys of one table. None is a key to leave out.
Values = dict[str, Any]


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
            "instructions": self.instructions.strip() or None,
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
    def posted(cls, form: MultiDict[str, str]) -> RepositoryForm:
        names = attrs.fields_dict(LaneForm)
        rows = zip(*(form.getlist(f"lane-{name}") for name in names), strict=False)
        lanes = (
            LaneForm(**{n: text.replace("\r\n", "\n") for n, text in zip(names, row, strict=True)}) for row in rows
        )
        models, auto_submit = form.get("models", ""), "auto_submit" in form
        return cls(name=form.get("name", ""), models=models, auto_submit=auto_submit, lanes=tuple(lanes))

    @property
    def version(self) -> str:
        return digest(self)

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
