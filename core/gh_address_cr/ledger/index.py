"""Which ledger belongs to which pull request, and which sessions are active."""

import json
from pathlib import Path
lazy import secrets

from gh_address_cr.model.names import Target
lazy from gh_address_cr.ledger.ledger import converter
lazy from gh_address_cr.ledger.store import Store
lazy from gh_address_cr.model.forge import Change
lazy from gh_address_cr.support.state_files import safe_name


def folder_name(target: Target) -> str:
    repository = target.repository
    parts = (
        repository.host.lower() or repository.provider,
        repository.name.lower().replace("/", "__"),
        f"pr-{target.number}",
    )
    return "/".join(map(safe_name, parts))


class Index:
    def __init__(self, store: Store) -> None:
        self._store = store

    def log_name(self, target: Target) -> str:
        return self._store.get(f"renamed/{target.key}") or folder_name(target)

    def folder(self, target: Target) -> Path:
        return self._store.root / self.log_name(target)

    def follow(self, asked: Target, change: Change) -> str:
        """The log of a change that was read as *asked*. A renamed repository keeps the one that it had."""
        if change.id == change.target.key:  # An id that is only a name says nothing of a rename.
            return self.log_name(change.target)
        identity = f"change/{asked.repository.host.lower()}/{change.id}"
        name = self._store.get(identity)
        if name is None:
            self._store.put(identity, name := self.log_name(asked))
        for target in (asked, change.target):
            if self.log_name(target) != name:
                self._store.put(f"renamed/{target.key}", name)
        return name

    def set_active(self, target: Target, active: bool) -> None:
        name, text = f"active/{self.log_name(target)}", converter.dumps(target) if active else ""
        if (self._store.get(name) or "") != text:
            self._store.put(name, text)

    def active(self) -> list[Target]:
        return [converter.loads(text, Target) for text in self._store.scan("active/").values() if text]


def hand_ledger_over(store: Store, old: Target, new: Target, when: str) -> None:
    """Give *new* the ledger of *old*, which became *new* at the time *when*, and free the old name.

    It is for a provider whose changes have no id that outlasts their name.
    """
    index = Index(store)
    name = index.log_name(old)
    used, used_by_new = (_last_used(store, each) for each in (name, index.log_name(new)))
    if not used or used > when or used_by_new > when or name == index.log_name(new):
        return  # It is another change's by now, or work has gone on without it.
    was_active = bool(store.get(f"active/{name}"))
    index.set_active(new, False)
    store.put(f"renamed/{new.key}", name)
    store.put(f"renamed/{old.key}", f"{folder_name(old)}-{secrets.token_hex(4)}")
    index.set_active(new, was_active)


def _last_used(store: Store, log_name: str) -> str:
    return max((json.loads(record.body)["at"] for record in store.log(log_name).read(0)), default="")
