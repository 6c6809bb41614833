"""Moves findings from the work tree's line numbers to the head's, and from those to a trial merge's."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
lazy from difflib import SequenceMatcher

import attrs

from gh_address_cr.model.diff import rows
from gh_address_cr.model.findings import Finding
from gh_address_cr.model.reviews import Filter
from gh_address_cr.plugins.source import Source
from gh_address_cr.policy.blame import compared
from gh_address_cr.support.errors import Failure

_HUNK_CONTEXT = 3


def as_the_head_numbers(
    findings: Sequence[Finding], edited: Mapping[str, bytes], source: Source, mode: Filter
) -> tuple[list[Finding], set[str]]:
    """*findings*, in the same order, and the ids of those that *mode* keeps for what is yet to be pushed."""
    try:
        pushed = source.read(source.snapshot.change.head, sorted(edited))
    except Failure:  # With no source, the numbers are all that we can go by.
        return list(findings), set()
    moves, edits = {}, {}
    for path, data in edited.items():
        blocks = list(compared(data, pushed.get(path, b"")))
        if any(tag != "equal" for tag, *_ in blocks):
            # Lines that were rewritten one for one still have their places.
            same = (block for block in blocks if block[2] - block[1] == block[4] - block[3])
            moves[path] = {at + n + 1: to + n + 1 for _, at, stop, to, _ in same for n in range(stop - at)}
            edits[path] = [range(at + 1, stop + 1) for tag, at, stop, _, _ in blocks if tag != "equal"]
    unpushed = {f.id for f in findings if f.path in edits and _is_near(f, edits[f.path], mode)}
    return [_at_the_head(f, moves[f.path]) if f.path in moves else f for f in findings], unpushed


def _is_near(finding: Finding, edits: Sequence[range], mode: Filter) -> bool:
    if mode == "file" or not finding.line:
        return True
    reach = _HUNK_CONTEXT if mode == "hunk" else 0
    first, last = finding.line - reach, max(finding.end_line or 0, finding.line) + reach
    return any((edit or reach) and edit.start <= last and first < edit.stop for edit in edits)


def _at_the_head(finding: Finding, moves: Mapping[int, int]) -> Finding:
    moved = _moved(finding, moves)
    return moved if moved.line == finding.line and not moved.minor else attrs.evolve(moved, suggestion=None)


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
    numbers = [moves[old] for old in range(finding.line, min(last, next(reversed(moves), 0)) + 1) if old in moves]
    if not numbers:
        return attrs.evolve(finding, minor=True)
    return attrs.evolve(finding, line=numbers[0], end_line=numbers[-1])
