"""Why a pull request is not done, and whose move that is."""

from enum import Enum, StrEnum, auto


class Move(StrEnum):
    """The most pressing comes first."""

    OURS = auto()  # The author's, or their agent's.
    MACHINE = auto()  # A check's, a review bot's or the forge's.
    PERSON = auto()  # Another person's, such as an approval.


class Reason(Enum):
    """In the order in which they are reported. Scripts rely on each one's code, and on what it is waiting on."""

    CLOSED = "FINAL_GATE_PR_CLOSED", "pull_request"
    UNRESOLVED_THREAD = "FINAL_GATE_UNRESOLVED_REMOTE_THREADS", "remote_threads"
    MISSING_REPLY = "FINAL_GATE_MISSING_REPLY_EVIDENCE", "reply_evidence"
    PENDING_REVIEW = "FINAL_GATE_PENDING_CURRENT_LOGIN_REVIEW", "pending_review"
    OPEN_THREAD = "FINAL_GATE_BLOCKING_GITHUB_ITEMS", "github_items"
    OPEN_FINDING = "FINAL_GATE_BLOCKING_LOCAL_ITEMS", "local_items"
    UNANSWERED_FEEDBACK = "FINAL_GATE_UNANSWERED_FEEDBACK", "feedback"
    UNREAD_FEEDBACK = "FINAL_GATE_UNREAD_FEEDBACK", "feedback"
    STALE_EVIDENCE = "FINAL_GATE_STALE_REVISION_EVIDENCE", "validation_evidence"
    UNBOUND_EVIDENCE = "FINAL_GATE_UNBOUND_REVISION_EVIDENCE", "validation_evidence"
    UNVERIFIED_EVIDENCE = "FINAL_GATE_UNVERIFIED_EVIDENCE", "validation_evidence"
    STACK_UNREADABLE = "STACK_CONTEXT_UNAVAILABLE", "stack_refresh"
    BASE_NOT_MERGED = "FINAL_GATE_BASE_NOT_MERGED", "base_branch"
    CHECK_NOT_GREEN = "FINAL_GATE_PR_CHECKS_NOT_GREEN", "checks"
    CHECKS_MISSING = "FINAL_GATE_REQUIRED_CHECKS_MISSING", "checks"
    BOT_AT_WORK = "FINAL_GATE_REVIEW_BOT_PENDING", "review_bots"
    MERGE_STATE_UNKNOWN = "FINAL_GATE_MERGE_STATE_UNKNOWN", "merge_state"
    NOT_MERGEABLE = "FINAL_GATE_NOT_MERGEABLE", "people"

    def __init__(self, code: str, waiting_on: str) -> None:
        self.code = code
        self.waiting_on = waiting_on
        self.order = len(type(self).__members__)
