"""The words of a reply: the user's own, and the evidence."""

from gh_address_cr.model.decisions import Evidence, Proposal, Validation
from gh_address_cr.model.items import Item
from gh_address_cr.model.markers import Marker
from gh_address_cr.support.text import code_span, digest, excerpt

_MOST_LISTED = 10
_NOTES = {"clarify": "No code was changed for this.", "defer": "This is postponed to a later change."}
_NOT_COMPARED = "This was not compared with the code that was commented on."


def answer_key(item: Item, proposal: Proposal) -> str:
    """The same for a rerun on any machine, even if a push in between has changed the evidence."""
    words = " ".join(f"{proposal.text} {proposal.why}".split())
    return digest(item.id, item.token, proposal.word, words, length=12)


def marker_for(item: Item, proposal: Proposal, evidence: Evidence | None, now: str) -> Marker:
    """*now* is the pull request's head."""
    if proposal.word == "ask":
        return Marker("ask", answer_key(item, proposal), item=item.token)
    head = evidence.head if evidence and evidence.head != evidence.commits[-1] else None
    if not evidence and item.thread and item.thread.commit != now:
        head = now  # Should the reviewer object, what was pushed by now is no fix.
    since = evidence.since if evidence and evidence.since != (item.thread and item.thread.commit) else None
    return Marker(
        "answer",
        answer_key(item, proposal),
        decision=proposal.word,
        commit=evidence.commits[-1][:12] if evidence else "",
        evidence="" if not evidence else "verified" if evidence.verified else "reported",
        item=item.token,
        head=(head or "")[:12],
        since=(since or "")[:12],
    )


def reply_text(item: Item, proposal: Proposal, evidence: Evidence | None) -> str:
    parts = _fix(item, proposal, evidence) if evidence else [proposal.text, _NOTES.get(proposal.word, "")]
    if item.comments and not item.thread:
        about = item.comments[0]
        parts.insert(0, f"> {code_span(excerpt(about.body, 200))}\n> {about.url}".removesuffix("\n> "))
    return "\n\n".join(filter(None, parts))


def describe(validation: Validation) -> str:
    how = f"verified at {validation.head[:7]}" if validation.head else "reported"
    return f"{code_span(validation.command)} passed ({how})"


def _fix(item: Item, proposal: Proposal, evidence: Evidence) -> list[str]:
    severity, priority = proposal.severity or item.severity, proposal.priority or item.priority
    signal = severity or (f"{priority.title()} Priority" if priority in ("high", "medium", "low") else None)
    files = evidence.files[:_MOST_LISTED]
    on_each_file = files and "\n" not in proposal.text and (len(files) == 1 or proposal.why)
    bullets = [f"{code_span(path)}: {proposal.text}" if on_each_file else code_span(path) for path in files]
    if unlisted := len(evidence.files) - len(files):
        bullets.append(f"and {unlisted} more")
    bullets += [
        f"{label}: {text}" for label, text in (("Why", proposal.why), ("Severity", proposal.severity_note)) if text
    ]
    bullets += [f"Validation: {describe(validation)}" for validation in evidence.validations]
    return [
        f"Fixed in {', '.join(commit[:7] for commit in evidence.commits[-_MOST_LISTED:])}.",
        "" if evidence.compared else _NOT_COMPARED,
        f"Review signal: `{signal}`" if signal else "",
        "" if on_each_file else proposal.text,
        "\n".join(f"- {bullet}" for bullet in bullets),
    ]
