"""Moves findings from the head's line numbers to those of a diff that shows a trial merge."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
lazy from difflib import SequenceMatcher

import attrs

from gh_address_cr.model.diff import rows
from gh_address_cr.model.findings import Finding
from gh_address_cr.plugins.source import Source
from gh_address_cr.support.errors import Failure


def as_the_diff_numbers(findings: Sequence[Finding], source: Source) -> Sequence[Finding]:
    """*findings*, in the same order. One whose line the diff does not show becomes minor."""
    patches = {file.path: file.patch for file in source.diff.files if file.patch and source.diff.is_trial_merge}
    files: Mapping[str, bytes] = {}
    if paths := sorted({finding.path for finding in findings if finding.line} & patches.keys()):
        with suppress(Failure):  # With no source, the diff is all that we can go by.
            files = source.read(source.snapshot.change.head, paths)
    moves = {path: found for path, data in files.items() if (found := _moves(data, patches[path])) is not None}
    return [_moved(finding, moves[finding.path]) if finding.path in moves else finding for finding in findings]


def _moves(data: bytes, patch: str) -> dict[int, int] | None:
    """The diff's number for each line of the head that it shows, or None if the two agree."""
    lines = data.decode(errors="replace").split("\n")
    shown = [(row.new, row.text) for row in rows(patch) if row.new]
    if all(lines[number - 1 : number] == [text] for number, text in shown):
        return None
    blocks = SequenceMatcher(None, lines, [text for _, text in shown]).get_matching_blocks()
    return {at + n + 1: shown[row + n][0] for at, row, size in blocks for n in range(size)}


def _moved(finding: Finding, moves: Mapping[int, int]) -> Finding:
    if not finding.line:
        return finding
    last = max(finding.end_line or 0, finding.line)
    numbers = [new for old, new in moves.items() if finding.line <= old <= last]
    if not numbers:
        return attrs.evolve(finding, minor=True)
    return attrs.evolve(finding, line=numbers[0], end_line=numbers[-1])
