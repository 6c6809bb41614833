"""The gate's reasons and counts, under the names that proofs and scripts know them by."""

from collections.abc import Sequence

from gh_address_cr.model.items import Standing
from gh_address_cr.model.reasons import Reason
from gh_address_cr.policy.verdict import GateVerdict

SUMMARY_COUNTS = (
    "blocking_items_count",
    "open_local_findings_count",
    "unresolved_github_threads_count",
    "needs_human_items_count",
    "advisory_items_count",
    "pending_review_count",
)


def summary_counts(verdict: GateVerdict) -> dict[str, int]:
    items = [blocker.item for blocker in verdict.blockers if blocker.item]
    counts = (
        len(items),
        verdict.count(Reason.OPEN_FINDING),
        verdict.count(Reason.UNRESOLVED_THREAD),
        sum(item.standing is Standing.ASKED for item in items),
        len(verdict.advisory),
        verdict.count(Reason.PENDING_REVIEW),
    )
    return dict(zip(SUMMARY_COUNTS, counts, strict=True))


def gate_counts(verdict: GateVerdict, check_states: Sequence[str]) -> dict[str, int]:
    shared = summary_counts(verdict)
    return {
        "unresolved_remote_threads_count": shared["unresolved_github_threads_count"],
        "unresolved_github_threads_count": shared["unresolved_github_threads_count"],
        "github_threads_missing_reply_count": verdict.count(Reason.MISSING_REPLY),
        "pending_current_login_review_count": shared["pending_review_count"],
        "pending_review_count": shared["pending_review_count"],
        "blocking_github_items_count": verdict.count(Reason.OPEN_THREAD),
        "blocking_local_items_count": shared["open_local_findings_count"],
        "unanswered_feedback_count": verdict.count(Reason.UNANSWERED_FEEDBACK),
        "unread_feedback_count": verdict.count(Reason.UNREAD_FEEDBACK),
        "blocking_items_count": shared["blocking_items_count"],
        "advisory_items_count": shared["advisory_items_count"],
        "missing_validation_evidence_count": verdict.count(Reason.UNVERIFIED_EVIDENCE),
        "logic_validation_blocking_count": verdict.count(Reason.STALE_EVIDENCE)
        + verdict.count(Reason.UNBOUND_EVIDENCE),
        "logic_validation_advisory_count": 0,  # We accept no fix that would need this warning.
        "pr_checks_count": len(check_states),
        "pr_checks_failed_count": check_states.count("fail") + check_states.count("cancelled"),
        "pr_checks_pending_count": check_states.count("pending"),
        "pr_checks_not_green_count": verdict.count(Reason.CHECK_NOT_GREEN),
        "pr_checks_missing_count": verdict.count(Reason.CHECKS_MISSING),
    }


GATE_COUNTS = tuple(gate_counts(GateVerdict((), ()), ()))
