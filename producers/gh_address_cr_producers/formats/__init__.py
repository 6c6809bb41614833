"""Turns a tool's output into findings. Each format is a module with `read(document, tree) -> Report`."""

import re
from importlib import import_module
from itertools import chain
from pathlib import Path

from gh_address_cr.api import Report
from gh_address_cr_producers.formats.document import Document
from gh_address_cr_producers.formats.fields import Fields, as_object, invalid
from gh_address_cr_producers.formats.tree import Tree

LINTER_FORMATS = ("sarif", "rdjson", "rdjsonl", "checkstyle", "lines", "diff")
FORMATS = ("json", "blocks", *LINTER_FORMATS)
_SILENT_WHEN_CLEAN = ("rdjsonl", "lines", "diff")
_MODULES = {"json": "review_json", "rdjsonl": "rdjson"}


def parse(data: bytes, name: str | None, root: Path, cwd: Path) -> tuple[str, Report]:
    """The format of *data*, which is recognised unless *name* gives it, and what it reports."""
    name = name and name.strip().lower()
    if name and name not in FORMATS:
        raise invalid(f"There is no format named `{name}`.", f"Use one of: {', '.join(FORMATS)}.")
    document = Document(data)
    if not document.text or document.text.isspace():
        if name not in _SILENT_WHEN_CLEAN:
            raise invalid(
                "The input is blank, as it would be if the tool had crashed.",
                "Send `[]` for a clean review. If the tool prints nothing when clean, add `--format` with one of: "
                f"{', '.join(_SILENT_WHEN_CLEAN)}.",
            )
        return name, Report()
    name = name or _recognise(document)
    # A linter names files from where it ran, and a reviewer from the root.
    tree = Tree(root, (cwd, root) if name in LINTER_FORMATS else (root, cwd))
    return name, import_module(f"{__name__}.{_MODULES.get(name, name)}").read(document, tree)


def _recognise(document: Document) -> str:
    text = document.text
    if re.match(r"\s*(?:\{|\[(?![A-Za-z*.]))", text):
        return _recognise_json(document.values)
    if re.search(r"^```+ *(?:review-)?finding\b", text, re.M | re.I):
        return "blocks"
    if re.match(r"\s*<", text):
        return "checkstyle"
    if re.match(r"\s*(?:diff |Index: |From [0-9a-f]{40} |--- .*\n\+\+\+ )", text):
        return "diff"
    return "lines"


def _recognise_json(values: list[object]) -> str:
    objects = (as_object(value) for value in values if isinstance(value, dict | bytes))
    first: Fields = next(objects, {})
    if not first.keys().isdisjoint(("findings", "issues", "results", "path", "file", "filename")):
        return "json"
    if "runs" in first:
        return "sarif"
    if "diagnostics" in first or (isinstance(first.get("source"), dict) and "message" not in first):
        return "rdjson"
    if any(isinstance(value.get("location"), dict) for value in chain([first], objects)):
        return "rdjsonl"
    return "json"
