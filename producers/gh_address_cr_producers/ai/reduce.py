"""Turns the findings of all parts into one short list: merged, ranked and capped."""

import re
from collections.abc import Iterable, Sequence

import attrs

from gh_address_cr.api import EarlierFinding, Finding
from gh_address_cr_producers.ai.plan import OPEN
from gh_address_cr_producers.ai.results import Dropped

_DECLINED = ("reject", "clarify", "defer")
_MOST_IN_SUMMARY = 30


def reduce_findings(
    findings: Iterable[Finding], earlier: Sequence[EarlierFinding], head: str, cap: int
) -> tuple[list[Finding], list[Dropped]]:
    """The findings to deliver, most severe first, and those left out."""
    kept: list[Finding] = []
    dropped: list[Dropped] = []
    for finding in sorted(findings, key=lambda found: (found.severity or "", found.path, found.line or 0)):
        if old := next((old for old in earlier if _repeats(finding, old, head)), None):
            reason = f"it was raised before (`{old.outcome}`)"
        elif any(_is_duplicate(finding, other) for other in kept):
            reason = "it duplicates another finding"
        elif len(kept) >= cap + _MOST_IN_SUMMARY:
            reason = "there were too many findings (--max-findings)"
        else:
            kept.append(attrs.evolve(finding, minor=True) if len(kept) >= cap else finding)
            continue
        dropped.append(Dropped(finding.title, finding.path, reason))
    return kept, dropped


def _is_duplicate(one: Finding, other: Finding) -> bool:
    return _overlap(one, other) and _likeness(one.title, other.title) >= 0.4


def _repeats(new: Finding, earlier: EarlierFinding, head: str) -> bool:
    """Other words for an earlier finding. The core knows the very same words again by itself."""
    old = earlier.finding
    if new.path != old.path or earlier.outcome not in (*OPEN, *_DECLINED):
        return False
    if _overlap(new, old) and _likeness(new.title, old.title) >= 0.6:
        return True
    # A push may have moved its lines any distance, and a declined finding must not sway the verdict.
    may_have_moved = earlier.outcome in _DECLINED and old.head != head
    return may_have_moved and _likeness(f"{new.title} {new.body}", f"{old.title} {old.body}") >= 0.9


def _overlap(one: Finding, other: Finding) -> bool:
    """The same mistake on the next line is a second finding."""
    first = max(one.line or 0, other.line or 0)
    last = min(one.end_line or one.line or 0, other.end_line or other.line or 0)
    return one.path == other.path and first <= last


def _likeness(one: str, other: str) -> float:
    first, second = (set(re.findall(r"\w+", text.lower())) for text in (one, other))
    return len(first & second) / (len(first | second) or 1)
