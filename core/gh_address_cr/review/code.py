"""The code that findings are about."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import attrs

from gh_address_cr.model.diff import rows
from gh_address_cr.model.findings import Finding
from gh_address_cr.model.forge import Diff


def with_fitting_suggestions(findings: Sequence[Finding], code: Mapping[str, bytes]) -> Iterator[Finding]:
    """A fix made on another version of a file would undo its changes, or publish uncommitted ones."""
    lines = cache(lambda path: code[path].decode("utf-8-sig", errors="replace").replace("\r\n", "\n").split("\n"))
    for finding in findings:
        fix, path = finding.suggestion, finding.path
        if not fix or fix.replaces is None:
            yield finding
        elif path in code and fix.replaces != "\n".join(lines(path)[fix.start_line - 1 : fix.end_line]):
            yield attrs.evolve(finding, suggestion=None)
        else:  # The old lines may hold the very secret that the fix removes, so they are not stored.
            yield attrs.evolve(finding, suggestion=attrs.evolve(fix, replaces=None))


def shown_by(diff: Diff, findings: Sequence[Finding]) -> dict[str, bytes] | None:
    """The files as far as *diff* shows them, unless it leaves out a line that *findings* flag."""
    shown = {file.path: {row.new: row.text for row in rows(file.patch or "") if row.new} for file in diff.files}
    for finding in findings:
        flagged = range(finding.line, (finding.end_line or finding.line) + 1) if finding.line else ()
        if any(line not in shown.get(finding.path, ()) for line in flagged):
            return None
    return {
        path: "\n".join(lines.get(number, "") for number in range(1, max(lines, default=0) + 1)).encode()
        for path, lines in shown.items()
    }
