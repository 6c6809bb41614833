"""The gate's reasons and counts, under the names that proofs and scripts know them by."""

from collections.abc import Sequence

from gh_address_cr.model.items import Standing
from gh_address_cr.policy.gate import GateVerdict, Reason

SUMMARY_COUNTS = (
    "blocking_items_count",
    "open_local_findings_count",
    "unresolved_github_threads_count",
    "needs_human_items_count",
    "advisory_items_count",
    "pending_review_count",
)
# Each reason's code, and what it is waiting on.
GATE_CODES = {
    Reason.UNRESOLVED_THREAD: ("FINAL_GATE_UNRESOLVED_REMOTE_THREADS", "remote_threads"),
    Reason.MISSING_REPLY: ("FINAL_GATE_MISSING_REPLY_EVIDENCE", "reply_evidence"),
    Reason.PENDING_REVIEW: ("FINAL_GATE_PENDING_CURRENT_LOGIN_REVIEW", "pending_review"),
    Reason.OPEN_THREAD: ("FINAL_GATE_BLOCKING_GITHUB_ITEMS", "github_items"),
    Reason.OPEN_FINDING: ("FINAL_GATE_BLOCKING_LOCAL_ITEMS", "local_items"),
    Reason.UNANSWERED_FEEDBACK: ("FINAL_GATE_UNANSWERED_FEEDBACK", "feedback"),
    Reason.STALE_EVIDENCE: ("FINAL_GATE_STALE_REVISION_EVIDENCE", "validation_evidence"),
    Reason.UNBOUND_EVIDENCE: ("FINAL_GATE_UNBOUND_REVISION_EVIDENCE", "validation_evidence"),
    Reason.UNVERIFIED_EVIDENCE: ("FINAL_GATE_UNVERIFIED_EVIDENCE", "validation_evidence"),
    Reason.STACK_UNREADABLE: ("STACK_CONTEXT_UNAVAILABLE", "stack_refresh"),
    Reason.CHECK_NOT_GREEN: ("FINAL_GATE_PR_CHECKS_NOT_GREEN", "checks"),
    Reason.CHECKS_MISSING: ("FINAL_GATE_REQUIRED_CHECKS_MISSING", "checks"),
}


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
