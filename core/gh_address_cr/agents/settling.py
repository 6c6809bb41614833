"""Decides, and publishes if asked, on one read of the forge."""

from collections.abc import Callable, Sequence
from datetime import datetime

import attrs

from gh_address_cr.answer.deciding import accept, deciding, needs_default_run
from gh_address_cr.answer.sifting import Accepted
from gh_address_cr.answer.validation import Run
from gh_address_cr.model.decisions import Decision, Proposal
from gh_address_cr.plugins.sinks import SendsReplies
from gh_address_cr.publish.outbox import choose_sink
from gh_address_cr.publish.publishing import Publication, send_replies
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import Failure

Plan = Callable[[View], Sequence[Proposal]]


@attrs.frozen(kw_only=True)
class Terms:
    now: datetime
    publish: bool = False
    sink: str | None = None
    run: Run = attrs.Factory(Run)
    partly: bool = False  # Accept the proposals that hold, although others do not.


@attrs.frozen
class Settled:
    view: View  # As things stand afterwards.
    accepted: Accepted
    refused: dict[str, Failure]  # By item id.
    publication: Publication | None

    @property
    def items(self) -> list[str]:
        return [*(decision.item for decision in self.accepted.decisions), *self.accepted.repeated]


def settle(session: Session, plan: Plan, terms: Terms) -> Settled:
    """Accept the proposals that *plan* makes of a fresh view."""
    if terms.publish:
        choose_sink(session, terms.sink, SendsReplies)
    if terms.run.commands:
        proposals = plan(session.read())
    else:
        with session.exclusive():
            view = session.read()
            if not needs_default_run(view, proposals := plan(view)):
                return _finish(session, *_accept(session, view, proposals, terms), terms)
    with deciding(session, proposals, terms.run, publishing=terms.publish, when=terms.now) as (_, accepted):
        return _finish(session, accepted, {}, terms)


def _accept(
    session: Session, view: View, proposals: Sequence[Proposal], terms: Terms
) -> tuple[Accepted, dict[str, Failure]]:
    try:
        return accept(session, view, proposals, publishing=terms.publish, when=terms.now), {}
    except Failure:
        if not terms.partly:
            raise
    taken: list[Decision] = []
    refused = {}
    for proposal in proposals:
        try:
            taken += accept(session, view, [proposal], publishing=terms.publish, when=terms.now).decisions
        except Failure as failure:
            refused[proposal.item] = failure
    return Accepted(tuple(taken)), refused


def _finish(session: Session, accepted: Accepted, refused: dict[str, Failure], terms: Terms) -> Settled:
    if not terms.publish or (refused and not accepted.decisions):
        return Settled(session.view(), accepted, refused, None)
    try:
        publication = send_replies(session, session.view(), terms.sink, repeated=accepted.repeated)
    except Failure as failure:
        raise failure.but(status="PUBLISH_BLOCKED") from failure  # The decision stands, so this is no rejection.
    return Settled(publication.view, accepted, refused, attrs.evolve(publication, accepted=accepted))
