"""Adds to the items of failed checks why they failed. Only listings do: the gate and `answer` need no log."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import attrs

from gh_address_cr.model.checks import Explanation
from gh_address_cr.model.forge import Check, Snapshot
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.plugins.checks import ExplainsChecks
from gh_address_cr.policy.explaining import AMPLE, BRIEF, details, facts
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.deadline import deadline
from gh_address_cr.support.errors import Failure, FailureKind
from gh_address_cr.support.text import excerpt
lazy from gh_address_cr.session.job_logs import Excerpts, read_excerpts

_MOST_SECONDS = 60


def explained(session: Session, view: View, items: Iterable[Item] | None = None, *, more: bool = False) -> View:
    """*view* with the reason in the text of each failed check among *items*, by default the unsettled ones.

    *more* is for items that the user has named. What cannot be read is said to be so, and fails nothing.
    """
    listed = (item for item in view.items if item.standing is not Standing.SETTLED) if items is None else items
    failed = {item.id: item.check for item in listed if item.check}
    if not failed:
        return view
    with deadline(_MOST_SECONDS):
        reasons = dict(zip(failed, _reasons(session, view.snapshot, list(failed.values()), more), strict=True))
    after = (attrs.evolve(item, **reasons[item.id]._asdict()) if item.id in reasons else item for item in view.items)
    return attrs.evolve(view, items=tuple(after))


class _Reason(NamedTuple):
    why: str
    explanation: Explanation | None = None


def _reasons(session: Session, snapshot: Snapshot, checks: Sequence[Check], more: bool) -> Iterable[_Reason]:
    provider = session.provider
    if not isinstance(provider, ExplainsChecks):
        return [_Reason(check.headline) for check in checks]
    try:
        explanations = list(zip(checks, provider.explain_checks(snapshot, checks), strict=True))
    except Failure as failure:
        if failure.kind is FailureKind.CANCELLED:
            raise
        return [_Reason(f"{check.headline}\nIts details could not be read: {failure.message}") for check in checks]
    jobs = {check: explanation for check, explanation in explanations if explanation.has_log}
    return _worded(explanations, read_excerpts(session.ledger, provider, snapshot, jobs), snapshot, more)


def _worded(
    explanations: Sequence[tuple[Check, Explanation]], logs: Mapping[str, Excerpts], snapshot: Snapshot, more: bool
) -> Iterator[_Reason]:
    first_with: dict[str, str] = {}  # The check under which each text is printed.

    def once(text: str, what: str, check: Check) -> str:
        if text in first_with:
            return min(text, f"The same {what} as {excerpt(first_with[text], 80)}.", key=len)
        first_with[text] = check.name
        return text

    for check, explanation in explanations:
        kept = logs.get(check.id) if explanation.has_log else Excerpts()
        log = "" if not kept else kept.ample if more else kept.brief
        rest = "\nGive its alias to `address` for more." if kept and log != kept.ample else ""
        parts = (
            facts(explanation, snapshot.change.base_ref),
            once(details(explanation, log, AMPLE if more else BRIEF), "details", check),
            once(log and f"Log:\n{log}{rest}", "log", check),
            kept.note if kept else "Give its alias to `address` for its log.",
        )
        yield _Reason("\n".join(filter(None, parts)), explanation)
