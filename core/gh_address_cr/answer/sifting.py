"""Sorts proposals into decisions, repeats and faults. It records nothing."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import attrs

from gh_address_cr.answer.evidence import EvidenceCheck
from gh_address_cr.answer.faults import together
from gh_address_cr.model.decisions import FIXES, Decision, Proposal
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.kinds import clears_by_itself
from gh_address_cr.plugins.providers import ListsOwnIssues
from gh_address_cr.plugins.sinks import SendsIssues
from gh_address_cr.policy.eligibility import check_proposal
from gh_address_cr.policy.replies import answer_key, marker_for, reply_text
from gh_address_cr.policy.reruns import is_rerun_of
from gh_address_cr.policy.stacks import current_binding
from gh_address_cr.policy.standing import has_reply, is_public
from gh_address_cr.policy.tracking import issue_for
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import Failure, FailureKind, bad_input
from gh_address_cr.support.text import redact

# For this long, a reply that we posted and cannot see is taken to be lagging rather than deleted.
_READ_LAG = timedelta(seconds=60)


@attrs.frozen
class Accepted:
    """What became of the proposals that `decide` took."""

    decisions: tuple[Decision, ...] = ()
    repeated: tuple[str, ...] = ()  # Ids of items that already had this very answer.
    deleted: tuple[str, ...] = ()  # Ids of items that were shown, and are gone from the forge.
    noted: tuple[str, ...] = ()  # Ids of checks and conflicts, which only the forge can settle.


def prepare(session: Session, view: View, proposals: Sequence[Proposal], publishing: bool, *, runs: bool) -> Accepted:
    accepted, faults = sift(session, view, proposals, publishing, runs=runs)
    if faults:
        raise together(faults)
    return accepted


def sift(
    session: Session, view: View, proposals: Sequence[Proposal], publishing: bool, *, runs: bool
) -> tuple[Accepted, list[Failure]]:
    """What can be accepted, and what is wrong with the other lines."""
    check, faults = EvidenceCheck(session, view), []
    decisions, repeated, deleted, noted, named = [], [], [], [], set()
    for proposal in map(_cleaned, proposals):
        try:
            item_id = view.id_of(proposal.item)
            if item_id in named:
                raise bad_input("DUPLICATE_ANSWER", f"{proposal.item} is answered twice.", "Keep one answer.")
            named.add(item_id)
            if proposal.word == "track":
                _check_tracking(session)
            item = view.by_id.get(item_id)
            if clears_by_itself(item_id) and not (item and _is_recorded(item, proposal)):
                if item:
                    check_proposal(item, proposal, view.snapshot, runs=runs)
                noted.append(item_id)
            elif not item:
                deleted.append(item_id)
            elif _is_repeat(item, proposal, view):
                repeated.append(item_id)
            else:
                decisions.append(_decision(item, proposal, view, check, publishing, runs))
        except Failure as failure:
            if not proposal.origin:
                raise
            faults.append(failure.but(message=f"{proposal.origin}: {failure.message}"))
            if failure.needs_person:  # The fault is not the line's, and the others would only meet it again.
                break
    return Accepted(tuple(decisions), tuple(repeated), tuple(deleted), tuple(noted)), faults


def _is_recorded(obstacle: Item, proposal: Proposal) -> bool:
    """Other answers to a check or a conflict change nothing."""
    return proposal.word == "rerun" or (obstacle.advisory and proposal.word == "ack")


def _decision(
    item: Item, proposal: Proposal, view: View, check: EvidenceCheck, publishing: bool, runs: bool
) -> Decision:
    covers = _covers(item, proposal, view)
    # What is public already needs only its ledger entry, and was checked by whoever posted it.
    is_rerun = has_reply(item, answer_key(item, proposal), covers)
    if not is_rerun:
        check_proposal(
            item, proposal, view.snapshot, runs=runs or any(v.kind == "verified" for v in proposal.validations)
        )
    evidence = None
    if proposal.word in FIXES:
        is_local = item.finding is not None and item.thread is None
        # On a stack, the push that it waits for would void the evidence.
        can_wait = not (publishing or is_local or current_binding(view.snapshot))
        evidence = check.gather(item, proposal, may_be_unpushed=is_rerun or can_wait, is_rerun=is_rerun)
    return Decision(
        item=item.id,
        word=proposal.word,
        reply=reply_text(item, proposal, evidence),
        marker=marker_for(item, proposal, evidence, view.snapshot.change.head),
        covers=covers,
        evidence=evidence,
        issue=issue_for(item, proposal.text, view.snapshot.change) if proposal.word == "track" else None,
        agent=proposal.agent,
    )


def _check_tracking(session: Session) -> None:
    provider = session.provider
    if not (isinstance(provider, ListsOwnIssues) and isinstance(session.app.sinks.get(provider.name), SendsIssues)):
        message = f"`track` files an issue, and the forge `{provider.name}` has none that this tool can file."
        raise bad_input("TRACK_UNSUPPORTED", message, "Use `defer`, and say where the work is noted.")


def _covers(item: Item, proposal: Proposal, view: View) -> tuple[str, ...]:
    """The ids of the comments that *proposal* answers."""
    if proposal.word == "rerun":
        return item.coverage  # Only the newest attempt can be run again, whichever was listed.
    if item.reopened and not item.unseen and _cites_another_commit(item, proposal, view):
        return item.coverage  # Whatever its words, it is no rerun of the reply that is there.
    if item.id in view.state.aliases:
        shown = view.state.shown.get(item.id, ())
        if item.undone:  # The reply of the fix that is gone is spent, even if no listing has shown it.
            shown = tuple(dict.fromkeys((*shown, *(comment.id for comment in item.comments if comment.markers))))
        if item.thread or shown == item.coverage or (item.comments and not item.beyond(shown)):
            return shown
        message = f"{item.name} has been edited since it was listed, and now says: {item.text}"
        raise Failure(
            "ITEM_CHANGED",
            message,
            "List it again with `address`, then answer.",
            kind=FailureKind.STALE,
            waiting_on="work_item",
        )
    if item.undone:
        return item.coverage
    # Never listed: all that is there now, unless this answer is there too, which makes it a rerun.
    key = answer_key(item, proposal)
    posted = [index for index, c in enumerate(item.comments) if any(marker.key == key for marker in c.markers)]
    return attrs.evolve(item, comments=item.comments[: posted[-1]]).coverage if posted else item.coverage


def _cites_another_commit(item: Item, proposal: Proposal, view: View) -> bool:
    evidence = item.answer.decision.evidence if item.answer else None
    others = set(view.snapshot.commits).difference(evidence.commits if evidence else ())
    return any(commit.startswith(cited.lower()) for cited in proposal.commits for commit in others)


def _is_repeat(item: Item, proposal: Proposal, view: View) -> bool:
    """Whether the ledger has this very answer, with nothing left that a new one could change."""
    key, answer = answer_key(item, proposal), item.answer
    if proposal.word == "ack" and item.standing is Standing.SETTLED:
        return True
    if answer and proposal.word == "rerun":
        return answer.finished and is_rerun_of(answer, item)  # The forge is slow to show the new attempt.
    if not answer or answer.decision.marker.key != key or answer.decision.covers != _covers(item, proposal, view):
        return False
    if is_public(item):
        return True
    lagging = answer.posted_at and datetime.now(UTC) - datetime.fromisoformat(answer.posted_at) < _READ_LAG
    return bool(lagging) and not (item.thread and item.thread.resolved)


def _cleaned(proposal: Proposal) -> Proposal:
    def clean(text: str) -> str:
        return redact(text.replace("\r\n", "\n").strip())

    return attrs.evolve(
        proposal,
        text=clean(proposal.text),
        why=clean(proposal.why),
        severity=proposal.severity.strip().upper() if proposal.severity else None,
        severity_note=clean(proposal.severity_note),
    )
