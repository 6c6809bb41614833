"""Evidence that is added apart from a decision. None of it is taken on trust."""

import re

import attrs

from gh_address_cr.agents.arguments import require
from gh_address_cr.agents.responses import profile_evidence, validations_of
from gh_address_cr.answer import deciding
from gh_address_cr.answer.evidence import EvidenceCheck
from gh_address_cr.answer.validation import Run
from gh_address_cr.ledger.claims import ProfileSaved, ReplyCited
from gh_address_cr.model.decisions import Evidence, Proposal
from gh_address_cr.model.findings import SEVERITIES
from gh_address_cr.model.forge import Comment
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.leases import Profile
from gh_address_cr.policy.suggest import answer_command
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import NOT_ELIGIBLE, Failure, FailureKind, bad_input
from gh_address_cr.support.text import redact


@attrs.frozen
class Added:
    item: Item
    evidence: Evidence | None  # If it was validated again.
    reply: Comment | None  # If one was cited.


def save_profile(session: Session, name: str, fix: Proposal, **words: str) -> Profile:
    """Its commit and files are checked when a response cites it, so it may come before the push."""
    require("MISSING_EVIDENCE_PROFILE_NAME", name=name)
    require("MISSING_EVIDENCE_PROFILE_COMMIT", commit=fix.commits)
    require("MISSING_EVIDENCE_PROFILE_FILES", files=fix.files)
    require("MISSING_EVIDENCE_PROFILE_VALIDATION", validation=fix.validations)
    profile = Profile(
        name=name,
        commit=fix.commits[0],
        files=fix.files,
        validations=fix.validations,
        severity=(fix.severity or "").strip().upper(),
        **{field: redact(text.strip()) for field, text in words.items()},
    )
    validations_of(profile_evidence(profile))  # Refuses a --test-result that is a failure.
    if not re.fullmatch(r"[A-Za-z0-9_.-]+", profile.name):
        message = f"{profile.name!r} cannot name a profile."
        raise bad_input("INVALID_EVIDENCE_PROFILE_NAME", message, "Use letters, digits, `_`, `.` and `-`.")
    if profile.severity and profile.severity not in SEVERITIES:
        raise bad_input("INVALID_SEVERITY", f"{profile.severity!r} is no severity.", "Use P0, P1, P2, P3 or P4.")
    session.ledger.record(ProfileSaved(profile=profile, agent=fix.agent))
    return profile


def add_to_item(session: Session, fix: Proposal, run: Run | None, url: str, login: str | None) -> Added:
    """Cite the reply at *url*, validate the finished *fix* again, or both."""
    require("MISSING_THREAD_REFERENCE", item_id=fix.item)
    validates = not url or fix.commits or fix.files or fix.validations or run
    if validates:
        require("MISSING_FIX_REPLY_COMMIT_HASH", commit=fix.commits)
        require("MISSING_FILES", files=fix.files)
    view = session.read()
    if validates:
        require("MISSING_VALIDATION_COMMANDS", validation=fix.validations or run or view.snapshot.settings.run)
    item = _find_item(view, fix.item)
    reply = _find_reply(view, item, url, login) if url else None
    evidence = _add_validation(session, view, item, fix, run) if validates else None
    if reply:
        session.ledger.record(ReplyCited(item=item.id, url=reply.url, agent=fix.agent))
    return Added(item, evidence, reply)


def _find_item(view: View, name: str) -> Item:
    """*name* may also be the forge's own id of a thread."""
    if found := next((item for item in view.items if item.thread and item.thread.id == name), None):
        return found
    try:
        return view.item(name)
    except Failure as failure:
        raise failure.but(code="UNKNOWN_GITHUB_THREAD", exit_code=NOT_ELIGIBLE) from failure


def _find_reply(view: View, item: Item, url: str, login: str | None) -> Comment:
    """The published reply at *url*, which must be in the item's thread and by *login*, or else by us."""
    replies = item.comments[1:] if item.thread else ()
    if not (reply := next((c for c in replies if _is_link_to(url.strip(), c, view.target.url)), None)):
        failure = bad_input("REPLY_NOT_IN_THREAD", f"{item.name} has no published reply at {url}.", "Post one.")
    elif not ((reply.author or "").lower() == login.lower() if login else reply.mine):
        message = f"That reply is by {reply.author or 'a deleted account'}, not {login or view.snapshot.viewer}."
        failure = bad_input("REPLY_AUTHOR_MISMATCH", message, "Name its author with --author-login, or post one.")
    else:
        return reply
    raise failure.but(command=answer_command(view.snapshot, [item]))


def _add_validation(session: Session, view: View, item: Item, fix: Proposal, run: Run | None) -> Evidence:
    if item.standing is not Standing.SETTLED and not (item.advisory and item.reply):
        code = "THREAD_NOT_TERMINAL" if item.thread else "ITEM_NOT_TERMINAL"
        remedy = "Answer it with `agent resolve`, and publish."
        raise Failure(
            code,
            f"{item.name} is not finished.",
            remedy,
            exit_code=NOT_ELIGIBLE,
            kind=FailureKind.NOT_ACCEPTED,
            waiting_on="work_item",
        )
    evidence = EvidenceCheck(session, view).gather(item, fix, may_be_unpushed=False)
    deciding.revalidate(session, fix.validations, run=run, items=[item.id])
    return evidence


def _is_link_to(url: str, comment: Comment, change_url: str) -> bool:
    """A comment has one link on each tab of its pull request, and all end in its number."""

    def number(link: str) -> list[str]:
        return re.findall(r"\d+", link.partition("#")[2])[-1:]

    is_here = url.lower().startswith((f"{change_url}/".lower(), f"{change_url}#".lower()))
    return url == comment.url or (is_here and number(url) == number(comment.url) != [])
