"""Turns the findings of all parts into one short list: merged, ranked and capped."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import attrs

from gh_address_cr.api import EarlierFinding, Finding
from gh_address_cr_producers.ai.plan import OPEN
from gh_address_cr_producers.ai.results import Dropped

_DECLINED = ("reject", "clarify", "defer")
_NEARBY = 3  # Lines.
_MOST_IN_SUMMARY = 30


def reduce_findings(
    findings: Iterable[Finding], earlier: Sequence[EarlierFinding], cap: int
) -> tuple[list[Finding], list[Dropped]]:
    """The findings to deliver, most severe first, and those left out."""
    kept: list[Finding] = []
    dropped: list[Dropped] = []
    by_path: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda found: (found.severity or "", found.path, found.line or 0)):
        old = next((old for old in earlier if _repeats(finding, old.finding)), None)
        if old and old.outcome in _DECLINED:
            reason = f"it was raised before, and answered with `{old.outcome}`"
        elif any(_is_duplicate(finding, other) for other in by_path[finding.path]):
            reason = "it duplicates another finding"
        elif len(kept) >= cap + _MOST_IN_SUMMARY:
            reason = "there were too many findings (--max-findings)"
        else:
            by_path[finding.path].append(finding)
            if old and old.outcome in OPEN:  # In its old words it keeps its identity, and is not posted twice.
                finding = attrs.evolve(finding, title=old.finding.title, body=old.finding.body)
            kept.append(attrs.evolve(finding, minor=True) if len(kept) >= cap else finding)
            continue
        dropped.append(Dropped(finding.title, finding.path, reason))
    return kept, dropped


def _is_duplicate(one: Finding, other: Finding) -> bool:
    """Like words about the same lines. The same mistake on the next line is a second finding."""
    first = max(one.line or 0, other.line or 0)
    overlap = first <= min(one.end_line or one.line or 0, other.end_line or other.line or 0)
    return overlap and _likeness(one.title, other.title) >= 0.4


def _repeats(new: Finding, old: Finding) -> bool:
    """On a later head the lines may have moved any distance, so the words must match more closely."""
    if new.path != old.path:
        return False
    is_near = abs((new.line or 0) - (old.line or 0)) <= _NEARBY
    if is_near and _likeness(new.title, old.title) >= 0.6:
        return True
    return _likeness(f"{new.title} {new.body}", f"{old.title} {old.body}") >= 0.9


def _likeness(one: str, other: str) -> float:
    first, second = (set(re.findall(r"\w+", text.lower())) for text in (one, other))
    return len(first & second) / (len(first | second) or 1)
