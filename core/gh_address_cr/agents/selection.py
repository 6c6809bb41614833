"""Which items one `agent resolve` answers: the one that it names, or like threads in some files."""

from datetime import datetime

import attrs

from gh_address_cr.answer.evidence import EvidenceCheck
from gh_address_cr.model.decisions import Proposal
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import BAD_INPUT, NOT_ELIGIBLE, Failure, FailureKind


def one_item(view: View, proposal: Proposal, *, closed: bool) -> list[Proposal]:
    item = view.item(proposal.item)
    resolved = item.thread is not None and item.thread.resolved
    if closed and not resolved:
        raise _misfit("THREAD_NOT_RESOLVED", item, "is not a resolved thread", "Leave out --closed.")
    if closed and item.reply and item.standing is Standing.SETTLED:
        raise _misfit("CLOSED_THREAD_NEEDS_NO_REPLY", item, "already has its reply", "Leave it out.")
    done_by_hand = item.standing in (Standing.UNANSWERED, Standing.SETTLED) and not (item.marker or item.finding)
    if resolved and done_by_hand and not closed:
        remedy = "Leave it out." if item.reply else "Add --closed to reply on it all the same."
        raise _misfit("THREAD_ALREADY_RESOLVED", item, "is resolved", remedy, NOT_ELIGIBLE)
    return [attrs.evolve(proposal, item=item.id)]


def like_threads(session: Session, view: View, proposal: Proposal, *, stale: bool, now: datetime) -> list[Proposal]:
    """*proposal* for each free thread in its files, which must all say the same."""
    files = proposal.files or _changed_by(session, view, proposal)
    wanted = set(files)
    threads = [
        item
        for item in view.items
        if item.thread and item.thread.outdated == stale and item.path in wanted and item.standing is Standing.OPEN
        if not (lease := view.state.claims.holder(item.id, now)) or lease.agent == proposal.agent
    ]
    if not threads:
        raise Failure(
            "NO_MATCHING_GITHUB_THREADS",
            f"No open, unleased{', outdated' if stale else ''} thread is in {', '.join(files)}.",
            "Outdated threads are selected only with --stale, and others only without it.",
            exit_code=NOT_ELIGIBLE,
            kind=FailureKind.NO_WORK,
            waiting_on="github_threads",
            command=command(view.target, "address", "--lean"),
        )
    if len({" ".join(item.text.lower().split()) for item in threads}) > 1:
        raise own_answers_needed(proposal, f"The {len(threads)} threads in these files do not all say the same.")
    return [attrs.evolve(proposal, item=item.id) for item in threads]


def own_answers_needed(proposal: Proposal, message: str) -> Failure:
    is_fix = proposal.word == "fix"
    return Failure(
        "PER_THREAD_EVIDENCE_REQUIRED",
        message,
        f"Answer each thread by its id{', or all in a batch from `agent next --batch`' if is_fix else ''}.",
        exit_code=NOT_ELIGIBLE,
        kind=FailureKind.NOT_ACCEPTED,
        waiting_on="batch_action_response" if is_fix else "decline_input",
    )


def _changed_by(session: Session, view: View, proposal: Proposal) -> tuple[str, ...]:
    # For an item in no file, the evidence has every file of the commit.
    check, nowhere = EvidenceCheck(session, view), Item(id="", kind="thread")
    evidence = check.gather(nowhere, proposal, may_be_unpushed=True)
    if not evidence.files:
        check.check(nowhere, evidence)
    return evidence.files


def _misfit(code: str, item: Item, problem: str, remedy: str, exit_code: int = BAD_INPUT) -> Failure:
    message, details = f"{item.name} {problem}.", {"item_id": item.id}
    return Failure(
        code,
        message,
        remedy,
        exit_code=exit_code,
        kind=FailureKind.NOT_ACCEPTED,
        waiting_on="work_item",
        details=details,
    )
