"""Checks a model's claims against the code: the file exists, and the quoted lines are in it."""

import re
from collections.abc import Mapping, Sequence

import attrs

from gh_address_cr.api import Diff, Finding, Suggestion, rows
from gh_address_cr_producers.ai.cleaner import exact
from gh_address_cr_producers.ai.folder import Folder, Unreadable
from gh_address_cr_producers.ai.submissions import Claim
from gh_address_cr_producers.ai.workspace import SOURCE

_MINOR = ("P3", "P4")
_GUTTER = re.compile(r"^[ *]*+(?:\d++(?:: | [+ ])|[+-])", re.M)  # What our diff and `read` put before a line.
_LONGEST_QUOTE = 50


@attrs.frozen
class Line:
    number: int | None  # For a removed line, that of the line which now stands in its place.
    text: str
    is_removed: bool = False


class Code:
    """The change and, if it could be fetched, the source at its head."""

    def __init__(self, diff: Diff, head: Folder, skipped: Mapping[str, str]) -> None:
        self._changed = {file.path: file for file in diff.files}
        self._spelt = {exact(path): path for path in self._changed}
        self._head, self._skipped = head, skipped

    def ground(self, claim: Claim) -> Finding | str:
        """The finding at the place where its quote really is, or else on its line. Text says why there is none."""
        path = self._path(claim.path)
        if path is None or path in self._skipped:
            return "its file does not exist or is not under review"
        if claim.quote:
            found = self._find(path, claim.quote, claim.line)
        else:
            found = [line for line in self._sides(path)[0] if line.number == claim.line]
        if not found:
            return f"the {'code that it quotes' if claim.quote else 'line that it names'} is not in the file"
        first, last = found[0].number, found[-1].number
        return Finding(
            title=claim.title,
            body=claim.body,
            path=path,
            line=first,
            end_line=last if last != first and not found[0].is_removed else None,
            severity=claim.severity,
            suggestion=_suggestion(claim, found),
            minor=claim.severity in _MINOR,
        )

    def holds(self, path: str, quote: str) -> bool:
        """Whether the head has this code. Removed lines prove nothing about it."""
        found = self._find(known, quote, 1) if (known := self._path(path)) else []
        return bool(found) and not found[0].is_removed

    def _path(self, named: str) -> str | None:
        named = named.strip()
        tidy = named.replace("\\", "/").removeprefix("./")
        candidates = [named, tidy, *(tidy.removeprefix(f"{prefix}/") for prefix in (SOURCE, "a", "b"))]
        for path in candidates:
            if path in self._spelt:
                return self._spelt[path]
        for path in candidates:
            try:
                return self._head.name(self._head.locate(path))
            except Unreadable:
                continue
        return None

    def _find(self, path: str, quote: str, near: int) -> Sequence[Line]:
        for lines in self._sides(path):
            for text in (quote, _GUTTER.sub("", quote)):
                if runs := _runs(lines, _stripped(text)):
                    return min(runs, key=lambda run: abs((run[0].number or 0) - near))
        return ()

    def _sides(self, path: str) -> tuple[list[Line], list[Line]]:
        """The file's present lines, and its removed ones. Where the diff and the source differ, the diff counts."""
        try:
            present = dict(enumerate(self._head.lines(self._head.locate(path)), 1))
        except Unreadable:
            present = {}
        removed, place = [], None
        patch = self._changed[path].patch if path in self._changed else None
        for row in reversed(list(rows(patch))) if patch else ():
            text = exact(row.text.removesuffix("\r"))
            if row.new:
                present[row.new], place = text, row.new
            elif row.kind == "removed":
                removed.append(Line(place, text, is_removed=True))
            elif text.startswith("@@"):
                place = None
        return [Line(number, present[number]) for number in sorted(present)], removed[::-1]


def _stripped(quote: str) -> list[str]:
    return [line.strip() for line in quote.strip().split("\n")]


def _runs(lines: Sequence[Line], quote: Sequence[str]) -> list[Sequence[Line]]:
    """Each stretch of *lines* that holds the quote. It may begin and end in mid-line."""
    quote = quote[:_LONGEST_QUOTE]
    starts = (start for start in range(len(lines) - len(quote) + 1) if quote[0] and quote[0] in lines[start].text)
    stretches = (lines[start : start + len(quote)] for start in starts)
    return [run for run in stretches if all(part in line.text for part, line in zip(quote, run, strict=True))]


def _suggestion(claim: Claim, found: Sequence[Line]) -> Suggestion | None:
    """A suggestion replaces whole lines, so the model must have quoted exactly those, or given one line for one."""
    first, last = found[0].number, found[-1].number
    if not claim.suggestion or found[0].is_removed or first is None or last != first + len(found) - 1:
        return None
    quote, text = claim.quote or "", claim.suggestion.replace("\r\n", "\n").strip("\n")
    fits = _stripped(quote) == [line.text.strip() for line in found] if quote else "\n" not in text
    if not fits:
        return None
    # A model that left the indentation off its quote has left it off the replacement too.
    indent = found[0].text[: len(found[0].text) - len(found[0].text.lstrip())]
    if indent and not (quote.lstrip("\n").startswith(indent) or text.startswith(indent)):
        if "\n" in text:
            return None
        text = indent + text.lstrip()
    is_same = text == "\n".join(line.text for line in found)
    return None if is_same else Suggestion(start_line=first, end_line=last, text=text)
