"""Each tool's own way of writing a fix."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache

from gh_address_cr.api import Suggestion
from gh_address_cr_producers.formats.edits import Edit, Span, span_of_characters, suggest
from gh_address_cr_producers.formats.records.selectors import Node
from gh_address_cr_producers.formats.tree import Tree


def eslint(result: Node, path: str, tree: Tree) -> Suggestion | None:
    """Its range counts UTF-16 units from the start of the file."""
    offsets = [node.value for node in result.all("fix.range")]
    content = tree.content(tree.path(path) or "") if offsets else None
    if not content or [type(offset) for offset in offsets] != [int, int] or not 0 <= offsets[0] <= offsets[1]:
        return None
    offsets = [offset - bisect_left(_pairs(content), offset) for offset in offsets]
    if offsets[1] > len(content):
        return None
    span = span_of_characters(content, offsets[0], offsets[1] - offsets[0])
    return suggest(tree, path, [Edit(span, result.text("fix.text"))], "utf-32-le")


@lru_cache(64)
def _pairs(content: str) -> list[int]:
    """Where each character that takes two UTF-16 units starts, in such units."""
    return [found.start() + earlier for earlier, found in enumerate(re.finditer("[^\0-\uffff]", content))]


def ruff(result: Node, path: str, tree: Tree) -> Suggestion | None:
    if result.first("cell") is not None:
        return None  # Its lines count from the start of a notebook's cell.
    corners = ("location.row", "location.column", "end_location.row", "end_location.column")
    return suggest(tree, path, _edits(result.all("fix.edits"), corners, "content"), "utf-32-le")


def shellcheck(result: Node, path: str, tree: Tree) -> Suggestion | None:
    if not result.first("fix"):
        return None
    edits = _edits(result.all("fix.replacements"), ("line", "column", "endLine", "endColumn"), "replacement")
    fix = suggest(tree, path, edits, "utf-32-le")
    counts_tab_stops = result.parent is None  # `json` does, and `json1` does not.
    return None if fix and counts_tab_stops and "\t" in (fix.replaces or "") else fix


def cargo(result: Node, path: str, tree: Tree) -> Suggestion | None:
    spans = [
        span for span in result.all("children.spans") if span.first("suggestion_applicability") == "MachineApplicable"
    ]
    if any(span.first("file_name") != path for span in spans):
        return None
    corners = ("line_start", "column_start", "line_end", "column_end")
    return suggest(tree, path, _edits(spans, corners, "suggested_replacement"), "utf-32-le")


def semgrep(result: Node, path: str, tree: Tree) -> Suggestion | None:
    corners = ("start.line", "start.col", "end.line", "end.col")
    return suggest(tree, path, _edits([result] if result.first("extra.fix") else [], corners, "extra.fix"), "utf-8")


def _edits(nodes: Iterable[Node], corners: tuple[str, ...], text: str) -> list[Edit]:
    edits = []
    for node in nodes:
        line, column, end_line, end_column = map(node.number, corners)
        if not (line and column and end_line and end_column):
            return []
        edits.append(Edit(Span(line, column, end_line, end_column), node.text(text)))
    return edits
