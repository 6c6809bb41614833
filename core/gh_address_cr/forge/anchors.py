"""The lines of a diff that can take a comment. A single anchor outside them may fail a whole review."""

from gh_address_cr.model.diff import hunks, rows
from gh_address_cr.model.findings import Finding
from gh_address_cr.model.forge import Diff


class Anchors:
    """Where in a diff a forge lets an inline comment stand."""

    def __init__(self, diff: Diff) -> None:
        self._patches = {file.path: file.patch or "" for file in diff.files}
        self._hunks = {path: [new for _, new in hunks(patch)] for path, patch in self._patches.items()}

    def lines(self, finding: Finding) -> range | None:
        """The finding's lines within one hunk, or those of its suggestion if that is at the same place."""
        own, fix = own_lines(finding), suggested_lines(finding)
        shown = self._hunks.get(finding.path, ())
        if _overlap(fix, own) and any(_overlap(fix, hunk) == fix for hunk in shown):
            return fix
        return next(filter(None, (_overlap(own, hunk) for hunk in shown)), None)

    def old_line(self, path: str, line: int) -> int | None:
        """The number that an anchor's *line* had before the change, or None if the change added it."""
        return next((row.old for row in rows(self._patches[path]) if row.new == line), None)


def own_lines(finding: Finding) -> range:
    return range(finding.line, max(finding.end_line or 0, finding.line) + 1) if finding.line else range(0)


def suggested_lines(finding: Finding) -> range:
    return range(finding.suggestion.start_line, finding.suggestion.end_line + 1) if finding.suggestion else range(0)


def _overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))
