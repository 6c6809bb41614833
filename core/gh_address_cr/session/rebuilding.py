"""`rebuild`: a new ledger in place of a damaged one."""

from gh_address_cr.ledger.index import Index
from gh_address_cr.ledger.ledger import Ledger
from gh_address_cr.ledger.store import Log
from gh_address_cr.model.names import Target
from gh_address_cr.session.app import App
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import Failure, FailureKind


def rebuild(app: App, target: Target) -> str | None:
    """Return where the damaged ledger is kept. A sound one is left as it is."""
    store = app.context.store
    name = Index(store).log_name(target)
    with store.lock(f"session/{name}"):
        log = store.log(name)
        kept = log.set_aside() if _is_damaged(log) else None
    Session(app, target).read()
    return kept


def _is_damaged(log: Log) -> bool:
    try:
        list(Ledger(log).history())
        log.put("snapshot", log.get("snapshot") or "")  # Most of the file is this cache.
    except Failure as failure:
        if failure.kind is not FailureKind.DAMAGED:
            raise
        return True
    return False
