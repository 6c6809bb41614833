"""What `watch` asks of one repository's forge, and what it does without where the provider lacks the ability."""

import time
from collections.abc import Sequence

from gh_address_cr.api import (
    App,
    Change,
    KnowsMembers,
    ListsChanges,
    OpenChange,
    Polls,
    Repository,
    SendsReplies,
    digest,
)


class Forge:
    """It lasts for one poll."""

    def __init__(self, app: App, repository: Repository) -> None:
        self.provider = app.provider(repository.provider)
        self.takes_commands = isinstance(self.provider, KnowsMembers)
        self._app, self._repository = app, repository
        self._members: dict[str, bool] = {}

    def open_changes(self, cursor: str) -> tuple[Sequence[OpenChange], str]:
        if isinstance(self.provider, Polls):
            return self.provider.poll(self._repository, cursor)
        assert isinstance(self.provider, ListsChanges)
        return [self._listed(change) for change in self.provider.open_changes(self._repository)], ""

    def obeys(self, word: str, login: str) -> bool:
        assert isinstance(self.provider, KnowsMembers)
        if word == "bot" and not isinstance(self._app.sinks.get(self.provider.name), SendsReplies):
            return False
        if login not in self._members:
            self._members[login] = self.provider.may_command(self._repository, login)
        return self._members[login]

    def _listed(self, change: Change) -> OpenChange:
        # Nothing here shows a new comment, so each poll must look for commands.
        stamp = str(time.time()) if self.takes_commands else digest(change.head, change.title, change.labels)
        return OpenChange(change.target.number, change.target.url, change.title, change.head, change.is_draft, stamp)
