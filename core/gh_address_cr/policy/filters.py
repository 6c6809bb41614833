"""Narrows findings to the change."""

from collections.abc import Sequence

from gh_address_cr.model.diff import rows
from gh_address_cr.model.findings import Finding
from gh_address_cr.model.forge import ChangedFile, Diff
from gh_address_cr.model.reviews import Filter


def within(findings: Sequence[Finding], diff: Diff, mode: Filter) -> list[Finding]:
    """Where the forge gives no patch, or leaves files out, a finding is kept rather than lost."""
    lines = {file.path: _lines(file, mode) for file in diff.files}

    def keeps(finding: Finding) -> bool:
        if finding.path not in lines:
            return not diff.complete
        wanted, first = lines[finding.path], finding.line
        if wanted is None or first is None:
            return True
        span = range(first, max(finding.end_line or 0, first) + 1)
        return not wanted.isdisjoint(span) if len(span) < len(wanted) else any(line in span for line in wanted)

    return list(filter(keeps, findings))


def _lines(file: ChangedFile, mode: Filter) -> set[int] | None:
    if mode == "file" or (file.patch is None and (file.status != "renamed" or file.additions)):
        return None
    return {row.new for row in rows(file.patch or "") if row.new and (mode == "hunk" or row.kind == "added")}
