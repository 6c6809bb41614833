"""Our open pull requests, each judged as the gate would. Nothing is recorded."""

from collections.abc import Iterator

import attrs

from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.reasons import Move
from gh_address_cr.plugins.awaiting import ListsOwnChanges, Unread
from gh_address_cr.policy.verdict import Demands
from gh_address_cr.prove.gating import GateResult, judge_snapshot
from gh_address_cr.session.app import App
from gh_address_cr.session.session import Session
from gh_address_cr.session.targets import repositories_of
from gh_address_cr.support.errors import Failure, FailureKind

_ORDER = (*Move, None)


@attrs.frozen(kw_only=True)
class Inbox:
    """Your open pull requests, each judged as the gate would."""

    hosts: tuple[str, ...]  # Those that were asked.
    results: tuple[GateResult, ...]  # Our moves first, then machines' and people's. Within each, the latest.
    unread: tuple[Unread, ...]


def inbox(app: App | None = None, *, provider: str | None = None) -> Inbox:
    """Those on the checkout's host. Elsewhere, those on each forge for which there is a login."""
    app = app or App()
    homes = _homes(app, provider)
    entries: list[GateResult | Unread] = []
    for host, forge in homes.items():
        try:
            for each in forge.read_own_changes(host):
                entries.append(each if isinstance(each, Unread) else _judged(app, each))
        except Failure as failure:
            if failure.kind is FailureKind.CANCELLED or (len(homes) == 1 and not entries):
                raise
            entries.append(Unread(failure=failure, title=f"The list on {host}"))
    # A search can lag behind a merge.
    results = [e for e in entries if isinstance(e, GateResult) and e.view.snapshot.change.state == "open"]
    return Inbox(
        hosts=tuple(homes),
        results=tuple(sorted(results, key=lambda result: _ORDER.index(result.verdict.move))),
        unread=tuple(entry for entry in entries if isinstance(entry, Unread)),
    )


def _judged(app: App, snapshot: Snapshot) -> GateResult | Unread:
    change = snapshot.change
    try:
        return judge_snapshot(Session(app, change.target, dry=True), snapshot, Demands())
    except Failure as failure:
        if failure.kind is FailureKind.CANCELLED:
            raise
        return Unread(failure=failure, target=change.target, title=change.title)


def _homes(app: App, provider: str | None) -> dict[str, ListsOwnChanges]:
    checkout = app.context.checkout
    hosted = (
        (repository for repository in repositories_of(app, checkout, provider) if repository.host) if checkout else ()
    )
    if here := next(iter(hosted), None):
        return {here.host: _able(app, here.provider)}
    forges = [_able(app, provider)] if provider else list(_all_able(app))
    if homes := {host: forge for forge in forges if (host := forge.home())}:
        return homes
    raise Failure(
        "INBOX_NO_LOGIN",
        "There is no login for a forge that can list your pull requests.",
        "Set that forge's token, or run the command in a checkout of one of its repositories.",
        kind=FailureKind.NO_LOGIN,
        waiting_on="login",
    )


def _all_able(app: App) -> Iterator[ListsOwnChanges]:
    return (forge for forge in app.providers.values() if isinstance(forge, ListsOwnChanges))


def _able(app: App, provider: str) -> ListsOwnChanges:
    if isinstance(forge := app.provider(provider), ListsOwnChanges):
        return forge
    able = ", ".join(name for name, each in app.providers.items() if isinstance(each, ListsOwnChanges))
    raise Failure(
        "INBOX_UNSUPPORTED",
        f"The provider {provider} cannot list one person's pull requests.",
        "Run `address` on each one." + (f" For another forge's, give --provider with one of: {able}." if able else ""),
        kind=FailureKind.UNSUPPORTED,
        waiting_on="provider",
    )
