"""Widens a tool's fix, which may start and end inside a line, to the whole lines that a suggestion replaces."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from gh_address_cr.api import Suggestion
from gh_address_cr_producers.formats.tree import Tree

Unit = Literal["utf-8", "utf-16-le", "utf-32-le"]  # What a column counts: bytes, UTF-16 units or characters.

_UNIT_BYTES = {"utf-8": 1, "utf-16-le": 2, "utf-32-le": 4}
_MAX_COPIED = 5000  # Characters of the file in one suggestion. Minified code gets none.


class Span(NamedTuple):
    """Counts from 1. `end_column` is exclusive, and None is the end of the line, before its newline."""

    line: int
    column: int
    end_line: int
    end_column: int | None

    @property
    def last_line(self) -> int:
        """A span that stops at the start of a line does not include that line."""
        return max(self.line, self.end_line - (self.end_column == 1))


class Edit(NamedTuple):
    span: Span
    text: str


def column_unit(tool: str, by_spec: Unit) -> Unit:
    """ruff counts characters in every format, and does not say so."""
    return "utf-32-le" if tool.lower() == "ruff" else by_spec


def suggest(tree: Tree, named: str, edits: Sequence[Edit], unit: Unit) -> Suggestion | None:
    """One suggestion that makes all of *edits*. None if they do not fit the file: a wrong one is worse than none."""
    if len(edits) == 1 and (whole := _whole_lines(edits[0])):
        return whole
    path = tree.path(named)
    content = tree.content(path) if edits and path else None
    if not content:
        return None
    try:
        return _widen(content, sorted((_offsets(content, edit, unit) for edit in edits), key=lambda edit: edit[:2]))
    except IndexError, UnicodeError:
        return None


def span_of_characters(content: str, offset: int, length: int) -> Span:
    starts = _line_starts(content)
    line, end_line = bisect_right(starts, offset), bisect_right(starts, offset + length)
    return Span(line, offset - starts[line - 1] + 1, end_line, offset + length - starts[end_line - 1] + 1)


def _whole_lines(edit: Edit) -> Suggestion | None:
    """Such a fix needs no file, so it also works outside a checkout."""
    span, text = edit
    if span.column != 1 or span.end_line < span.line:
        return None
    if span.end_column is None:
        return _suggestion(span.line, span.end_line, text or "\n")
    if span.end_column == 1 and span.end_line > span.line and text[-1:] in ("", "\n"):
        return _suggestion(span.line, span.last_line, text)
    return None


def _suggestion(first: int, last: int, new: str, old: str = "") -> Suggestion:
    return Suggestion(start_line=first, end_line=last, text=_bare(new), replaces=_bare(old))


def _bare(lines: str) -> str | None:
    return lines.replace("\r\n", "\n").removesuffix("\n") if lines else None


@lru_cache(64)
def _line_starts(content: str) -> list[int]:
    return [0, *(newline.end() for newline in re.finditer("\n", content))]


def _line_end(content: str, line: int) -> int:
    starts = _line_starts(content)
    return starts[line] if line < len(starts) else len(content)


def _offsets(content: str, edit: Edit, unit: Unit) -> tuple[int, int, str]:
    def offset(line: int, column: int | None) -> int:
        start, end = _line_starts(content)[line - 1], _line_end(content, line)
        if end - start > _MAX_COPIED:
            raise IndexError
        if column is None:
            return start + len(content[start:end].rstrip("\r\n"))
        encoded, size = content[start:end].encode(unit), (column - 1) * _UNIT_BYTES[unit]
        if size > len(encoded):
            raise IndexError
        return start + len(encoded[:size].decode(unit))

    return offset(*edit.span[:2]), offset(*edit.span[2:]), edit.text


def _widen(content: str, edits: Sequence[tuple[int, int, str]]) -> Suggestion | None:
    starts = _line_starts(content)
    first = bisect_right(starts, min(edits[0][0], len(content) - 1))  # Text added at the very end joins the last line.
    position, pieces, copied = starts[first - 1], [], 0
    for start, end, text in edits:
        copied += start - position
        if not position <= start <= end or copied > _MAX_COPIED:
            return None
        pieces += [content[position:start], text]
        position = end
    new, last = "".join(pieces), bisect_right(starts, position)
    stops_between_lines = last > first and position == starts[last - 1]
    if stops_between_lines and (new[-1:] in ("", "\n") or position == len(content)):
        last -= 1
    end = _line_end(content, last)
    return _suggestion(first, last, new + content[position:end], content[starts[first - 1] : end])
