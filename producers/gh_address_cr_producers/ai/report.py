"""Puts the parts together as one review, which says plainly what it did not look at."""

from collections.abc import Mapping, Sequence

import attrs

from gh_address_cr.api import Failure, FailureKind, Finding, Report, ReviewRequest, Verdict, code_span, redact, visible
from gh_address_cr_producers.ai.plan import OPEN, Plan
from gh_address_cr_producers.ai.reduce import reduce_findings
from gh_address_cr_producers.ai.results import Dropped, PartResult

_LONGEST_PROSE = 6_000
_LONGEST_LIST = 15_000


@attrs.frozen(kw_only=True)
class Outcome:
    results: tuple[PartResult, ...] = ()
    uncovered: Mapping[str, str] = attrs.Factory(dict)  # The files of the parts that failed, with the reason.
    faults: tuple[str, ...] = ()  # Why they failed, in detail that is not for publishing.
    kinds: frozenset[FailureKind] = frozenset()  # Of the faults. Tokens that ran out are TOO_LARGE.
    usage: Mapping[str, float]


def build_report(
    request: ReviewRequest, plan: Plan, outcome: Outcome, notes: Sequence[str], cap: int
) -> tuple[Report, list[Dropped]]:
    results, uncovered = outcome.results, {**plan.unshowable, **outcome.uncovered}
    gaps = [*outcome.faults, *(f"{_name(path)}: {why}" for path, why in list(plan.unshowable.items())[:5])]
    if not request.source.diff.complete:
        gaps.append("the forge lists only some of the changed files")
        notes = [*notes, "**Not reviewed:** the changed files beyond those that the forge lists."]
    if gaps and not results:
        raise _no_review(gaps, outcome)
    found = [finding for result in results for finding in result.findings]
    fixed = tuple(id_ for result in results for id_ in result.fixed)
    earlier = [old for old in request.earlier if old.finding.id not in fixed]
    unfixed = [old.finding for old in earlier if old.outcome in OPEN]
    findings, reduced = reduce_findings(found, earlier, request.source.snapshot.change.head, cap)
    dropped = [*(entry for result in results for entry in result.dropped), *reduced]
    paragraphs = [
        _prose(results),
        *notes,
        *_counts(plan, results, dropped, fixed, unfixed),
        _listing("Not reviewed", uncovered),
        _listing("Skipped", plan.skipped),
    ]
    report = Report(
        findings=tuple(findings),
        covered=frozenset(),  # Silence closes nothing.
        fixed=fixed,
        summary="\n\n".join(filter(None, paragraphs)),
        verdict=_verdict(results, [*findings, *unfixed], is_whole=not gaps),
        incomplete=f"The review is partial: {'; '.join(gaps)}." if gaps else None,
        usage=outcome.usage,
    )
    return report, dropped


def _no_review(gaps: Sequence[str], outcome: Outcome) -> Failure:
    return Failure(
        "AI_REVIEW_FAILED",
        f"No review resulted: {'; '.join(gaps)}.",
        "Nothing was posted. Raise that bound or check the model, and run it again; --debug shows each step.",
        kind=FailureKind.TOO_LARGE if FailureKind.TOO_LARGE in outcome.kinds else FailureKind.OTHER,
        waiting_on="model",
        details={"usage": dict(outcome.usage)},
    )


def _verdict(results: Sequence[PartResult], standing: Sequence[Finding], *, is_whole: bool) -> Verdict:
    """Approval takes every part's own. An objection whose findings all fell neither approves nor blocks."""
    objections = [result for result in results if result.verdict == "needs-work"]
    objects_in_prose = any(not (result.findings or result.dropped) for result in objections)
    if objects_in_prose or (objections and standing) or any(not finding.minor for finding in standing):
        return "needs-work"
    return "approve" if is_whole and {result.verdict for result in results} == {"approve"} else "abstain"


def _prose(results: Sequence[PartResult]) -> str:
    """Parts with findings speak first, in case there is not room for all."""
    summaries = dict.fromkeys(result.summary for result in sorted(results, key=lambda result: not result.findings))
    prose = "\n\n".join(summaries) or "There was nothing to review."
    return prose if len(prose) <= _LONGEST_PROSE else prose[:_LONGEST_PROSE].rpartition("\n\n")[0]


def _counts(
    plan: Plan,
    results: Sequence[PartResult],
    dropped: Sequence[Dropped],
    fixed: Sequence[str],
    unfixed: Sequence[Finding],
) -> list[str]:
    counts = {
        "Earlier findings confirmed fixed": len(fixed),
        "Earlier findings still open": len(unfixed),
        "Findings dropped on checking": len(dropped),
        "Findings that could not be verified": sum(len(each.findings) for each in results if not each.is_verified),
    }
    scope = f"This covers what changed since {plan.since[:12]}." if plan.since else ""
    return [scope, " ".join(f"{label}: {count}." for label, count in counts.items() if count)]


def _name(path: str) -> str:
    return code_span(visible(redact(path)))


def _listing(heading: str, reasons: Mapping[str, str]) -> str:
    lines, room = [], _LONGEST_LIST
    for reason in dict.fromkeys(reasons.values()):
        names = []
        for path in (paths := [path for path in reasons if reasons[path] == reason]):
            if (room := room - len(path) - 4) > 0:
                names.append(_name(path))
        rest = [f"{len(paths) - len(names)} more"] if len(paths) > len(names) else []
        lines.append(f"- {reason}: {', '.join(names + rest)}")
    return "\n".join((f"**{heading}:**", *lines)) if lines else ""
