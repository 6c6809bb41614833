"""Says in a few bytes that a run reported the same findings as the last, so that reruns do not grow the ledger."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import attrs

from gh_address_cr.model.findings import Finding


@attrs.frozen(kw_only=True)
class Carried:
    """The findings that a source reported at the head `since` are there again, all but `left`."""

    since: str | None
    left: tuple[str, ...] = ()
    shifts: dict[str, list[tuple[int, int]]] = attrs.Factory(dict)  # By path: from this line on, moved by so many.

    def findings(self, known: Mapping[str, Finding], source: str, head: str | None) -> Iterator[Finding]:
        left = set(self.left)
        for finding in _reported_at(known, source, self.since):
            if finding.id not in left:
                shifts = self.shifts.get(finding.path, [])
                passed = bisect_right(shifts, finding.line or 0, key=lambda shift: shift[0])
                yield _moved(finding, shifts[passed - 1][1] if passed else 0, head)


def carry(findings: Sequence[Finding], known: Mapping[str, Finding], source: str, since: str | None) -> Carried | None:
    """None where storing the changed findings themselves is no longer."""
    now = {finding.id: finding for finding in findings}
    left, changed = [], 0
    shifts: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for old in sorted(_reported_at(known, source, since), key=lambda finding: finding.line or 0):
        if not (new := now.get(old.id)):
            left.append(old.id)
            continue
        changed += new != old
        distance, in_file = (new.line or 0) - (old.line or 0), shifts.get(old.path)
        if distance != (in_file[-1][1] if in_file else 0):
            shifts[old.path].append((old.line or 0, distance))
    return Carried(since=since, left=tuple(left), shifts=dict(shifts)) if changed * 5 > len(left) else None


def _reported_at(known: Mapping[str, Finding], source: str, head: str | None) -> list[Finding]:
    return [finding for finding in known.values() if finding.source == source and finding.head == head]


def _moved(finding: Finding, distance: int, head: str | None) -> Finding:
    line, end_line = (number and number + distance for number in (finding.line, finding.end_line))
    if (fix := finding.suggestion) and distance:
        fix = attrs.evolve(fix, start_line=fix.start_line + distance, end_line=fix.end_line + distance)
    return attrs.evolve(finding, line=line, end_line=end_line, suggestion=fix, head=head)
