"""Evidence that is added apart from a decision. None of it is taken on trust."""

import re

from gh_address_cr.answer import deciding
from gh_address_cr.answer.evidence import EvidenceCheck
from gh_address_cr.answer.validation import Run
from gh_address_cr.ledger.claims import ProfileSaved
from gh_address_cr.model.decisions import Evidence, Proposal
from gh_address_cr.model.findings import SEVERITIES
from gh_address_cr.model.forge import Comment
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.leases import Profile
from gh_address_cr.policy.suggest import answer_command
from gh_address_cr.session.session import Session, View
from gh_address_cr.support.errors import NOT_ELIGIBLE, Failure, bad_input


def save_profile(session: Session, profile: Profile, agent: str) -> None:
    """Its commit and files are checked when a response cites it, so it may come before the push."""
    if not re.fullmatch(r"[A-Za-z0-9_.-]+", profile.name):
        message = f"{profile.name!r} cannot name a profile."
        raise bad_input("INVALID_EVIDENCE_PROFILE_NAME", message, "Use letters, digits, `_`, `.` and `-`.")
    if profile.severity and profile.severity not in SEVERITIES:
        raise bad_input("INVALID_SEVERITY", f"{profile.severity!r} is no severity.", "Use P0, P1, P2, P3 or P4.")
    session.ledger.record(ProfileSaved(profile=profile, agent=agent))


def find_item(view: View, name: str) -> Item:
    """*name* may also be the forge's own id of a thread."""
    if found := next((item for item in view.items if item.thread and item.thread.id == name), None):
        return found
    try:
        return view.item(name)
    except Failure as failure:
        failure.code, failure.exit_code = "UNKNOWN_GITHUB_THREAD", NOT_ELIGIBLE
        raise


def find_reply(view: View, item: Item, url: str, login: str | None) -> Comment:
    """The published reply at *url*, which must be in the item's thread and by *login*, or else by us."""
    replies = item.comments[1:] if item.thread else ()
    if not (reply := next((c for c in replies if _is_link_to(url.strip(), c, view.target.url)), None)):
        failure = bad_input("REPLY_NOT_IN_THREAD", f"{item.name} has no published reply at {url}.", "Post one.")
    elif not ((reply.author or "").lower() == login.lower() if login else reply.mine):
        message = f"That reply is by {reply.author or 'a deleted account'}, not {login or view.snapshot.viewer}."
        failure = bad_input("REPLY_AUTHOR_MISMATCH", message, "Name its author with --author-login, or post one.")
    else:
        return reply
    failure.command = answer_command(view.target, [item])
    raise failure


def add_validation(session: Session, view: View, item: Item, fix: Proposal, run: Run | None) -> Evidence:
    if item.standing is not Standing.SETTLED and not (item.advisory and item.reply):
        code = "THREAD_NOT_TERMINAL" if item.thread else "ITEM_NOT_TERMINAL"
        remedy = "Answer it with `agent resolve`, and publish."
        raise Failure(code, f"{item.name} is not finished.", remedy, exit_code=NOT_ELIGIBLE, waiting_on="work_item")
    evidence = EvidenceCheck(session, view).gather(item, fix, may_be_unpushed=False)
    deciding.revalidate(session, fix.validations, run=run, items=[item.id])
    return evidence


def _is_link_to(url: str, comment: Comment, change_url: str) -> bool:
    """A comment has one link on each tab of its pull request, and all end in its number."""

    def number(link: str) -> list[str]:
        return re.findall(r"\d+", link.partition("#")[2])[-1:]

    is_here = url.lower().startswith((f"{change_url}/".lower(), f"{change_url}#".lower()))
    return url == comment.url or (is_here and number(url) == number(comment.url) != [])
