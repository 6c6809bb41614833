"""Fenced `finding` blocks in Markdown."""

import re
import textwrap
from collections.abc import Iterator

from gh_address_cr.api import Finding, Report, excerpt
from gh_address_cr_producers.formats.document import Document
from gh_address_cr_producers.formats.fields import Malformed, invalid, limited
from gh_address_cr_producers.formats.review_json import ALIASES, to_finding
from gh_address_cr_producers.formats.tree import Tree

_OPENING = re.compile(r"( {0,3})(```+) *(?:review-)?finding\b", re.I)
_KEYS = {key for aliases in ALIASES.values() for key in aliases}
_KEYS |= {"end_line", "severity", "category", "confidence", "head_sha"}
_REMEDY = (
    "Write each finding as a line ```finding, then `title:`, `path:`, `line:` and last `body:`, then a line ```. "
    "For a clean review, send the JSON `[]`."
)


def read(document: Document, tree: Tree) -> Report:
    findings = tuple(_finding(start, rows, tree) for start, rows in limited(_blocks(document.text)))
    if not findings:
        raise invalid("The input holds no `finding` block.", _REMEDY)
    return Report(findings=findings)


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    numbered = enumerate(text.split("\n"), 1)
    for start, row in numbered:
        if opening := _OPENING.match(row):
            if opening[1]:
                raise invalid(f"The block at line {start} is indented.", "Start its fence in the first column.")
            yield start, _until_closed(numbered, opening[2], start)


def _until_closed(numbered: Iterator[tuple[int, str]], fence: str, start: int) -> list[str]:
    rows: list[str] = []
    in_sample = False
    for _, row in numbered:
        if row.startswith(fence):
            if _OPENING.match(row):
                break
            # A fence that names a language opens a code sample in the body, and the next one closes that.
            names_language = bool(row.strip("` \t"))
            if not (in_sample or names_language):
                return rows
            in_sample = not in_sample
        rows.append(row)
    raise invalid(f"The block at line {start} is never closed.", f"End it with {fence} in the first column.")


def _finding(start: int, rows: list[str], tree: Tree) -> Finding:
    try:
        fields = _fields(rows)
        for name, aliases in ALIASES.items():
            if not any(map(fields.get, aliases)):
                raise Malformed(f"it has no `{name}` before the end of its `body`, which comes last")
        return to_finding(fields, tree)
    except Malformed as error:
        raise invalid(f"The block at line {start}: {error}.", _REMEDY) from error


def _fields(rows: list[str]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for index, row in enumerate(rows):
        if not row.strip():
            continue
        key, _, value = row.partition(":")
        key, value = key.strip().lower(), value.strip()
        if key not in _KEYS:
            raise Malformed(f"`{excerpt(key, 40)}` is not one of its keys ({', '.join(sorted(_KEYS))})")
        if key in fields:
            raise Malformed(f"`{key}` is given twice, and a block holds one finding")
        if key in ALIASES["body"]:
            first = "" if re.fullmatch(r"[|>][+-]?", value) else value
            rest = textwrap.dedent("\n".join(rows[index + 1 :]))
            return fields | {key: f"{first}\n{rest}".strip()}
        fields[key] = value if key in ALIASES["title"] else value.strip("\"'`")
    return fields
