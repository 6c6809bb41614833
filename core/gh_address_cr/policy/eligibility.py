"""Whether an item can take a proposal at all, before its evidence is looked at."""

import re

from gh_address_cr.model.decisions import FIXES, Proposal
from gh_address_cr.model.findings import SEVERITIES
from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.policy.suggest import command
from gh_address_cr.support.errors import BAD_INPUT, NOT_ELIGIBLE, Failure, FailureKind, bad_input

_RISKY = (
    "security|unsafe|auth|token|secret|password|permission|api|schema|data loss|concurrency|race|performance|memory"
)
_WORDING = "typo|spelling|grammar|documentation|docs|readme|comment|wording"


def check_proposal(item: Item, proposal: Proposal, snapshot: Snapshot, *, runs: bool) -> None:
    """*runs* says that we will run a validation ourselves."""
    word = proposal.word
    if word == "ack" and (item.advisory or word in item.traits.words):
        return _check_ack(item, snapshot)
    if word not in item.traits.words:
        remedy = item.problem or f"Use one of {', '.join(item.traits.words)}."
        failure = bad_input("WORD_NOT_ALLOWED", f"`{word}` does not clear {item.name}.", remedy)
        raise failure.but(command=item.command)
    if item.traits.blocks_until == "gone" and word != "rerun":
        return None  # Nothing is recorded or posted, so it needs no evidence.
    if not proposal.text.strip():
        needed = "what changed" if word in FIXES else "the question" if word == "ask" else "the reason"
        raise bad_input("MISSING_ANSWER_TEXT", f"`{word}` needs its text.", f"Write {needed} after `{word}:`.")
    if word == "ask" and item.finding and not item.thread:
        raise bad_input("NOBODY_TO_ASK", f"{item.name} is a local finding.", "Fix, reject, clarify or defer it.")
    if item.standing is Standing.SETTLED and not _may_answer_again(item, proposal, runs):
        code = "THREAD_ALREADY_RESOLVED" if item.thread else "ITEM_ALREADY_ANSWERED"
        message = f"{item.name} is settled by an earlier answer."
        raise Failure(
            code,
            message,
            "Leave it out.",
            exit_code=NOT_ELIGIBLE,
            kind=FailureKind.NOT_ACCEPTED,
            waiting_on="work_item",
        )
    if word == "trivial" and not is_trivial(item):
        message = f"{item.name} is not only about documentation or wording."
        raise Failure("TRIVIAL_THREAD_NOT_ELIGIBLE", message, "Answer it as a `fix`.", exit_code=BAD_INPUT)
    _check_severity(item, proposal)
    if word in FIXES and not proposal.validations and not runs:
        remedy = "Add `--run CMD` to have it run, or report it with `--validation CMD=passed`."
        raise bad_input("MISSING_VALIDATION_COMMANDS", f"The fix of {item.name} has no validation.", remedy)
    return None


def is_trivial(item: Item) -> bool:
    theirs = [comment.body for comment in item.comments if not comment.markers] or [item.text]
    words = re.sub(r"[\W_]+", " ", " ".join((item.path, *theirs)).lower())
    if re.search(rf"\b({_RISKY})\b", words):
        return False
    return bool(re.search(r"\.md$|^docs/|(^|/)readme", item.path.lower()) or re.search(rf"\b({_WORDING})\b", words))


def may_ack(item: Item, snapshot: Snapshot) -> bool:
    """`ack` never writes, so it cannot settle a thread that would still need resolving."""
    if item.advisory or item.unaccounted or item.standing is Standing.SETTLED:
        return True
    answered = item.thread and item.marker and item.marker.kind == "answer"
    has_more = item.unseen or not item.comments[-1].markers if answered else False
    return bool(has_more) and not item.awaits_resolving(snapshot)


def _check_ack(item: Item, snapshot: Snapshot) -> None:
    if may_ack(item, snapshot):
        return
    if item.standing is Standing.UNREAD:
        failure = bad_input("ACK_NOT_ALLOWED", f"No listing has shown what {item.name} says.", "Read it first.")
        raise failure.but(command=command(snapshot.change.target, "address", "--human"))
    why = "`ack` is only for advisory items and follow-ups to an answer"
    if item.marker and item.awaits_resolving(snapshot):
        why = "its thread is open, and `ack` neither replies nor resolves"
    raise bad_input(
        "ACK_NOT_ALLOWED", f"{item.name} needs an answer: {why}.", "Use fix, reject, clarify, defer or ask."
    )


def _may_answer_again(item: Item, proposal: Proposal, runs: bool) -> bool:
    if not item.comments:
        return True  # A local finding has no reader who would get two replies.
    # A verified fix may follow a reported one, since that is the only way to show it to a gate with no ledger.
    return not item.marker or item.marker.kind == "ask" or (runs and item.marker.evidence == "reported")


def _check_severity(item: Item, proposal: Proposal) -> None:
    if proposal.severity and proposal.severity not in SEVERITIES:
        raise bad_input("INVALID_SEVERITY", f"{proposal.severity!r} is no severity.", "Use P0, P1, P2, P3 or P4.")
    if proposal.severity and item.severity not in (None, proposal.severity) and not proposal.severity_note.strip():
        message = f"The reviewer gave {item.name} the severity {item.severity}, not {proposal.severity}."
        raise bad_input("SEVERITY_OVERRIDE_NOTE_REQUIRED", message, "Say why in a severity note.")
