"""Which ledger belongs to which pull request, and which sessions are active."""

from pathlib import Path

from gh_address_cr.ledger.ledger import converter
from gh_address_cr.ledger.store import Store
from gh_address_cr.model.forge import Change, Target
from gh_address_cr.support.state_files import safe_name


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
