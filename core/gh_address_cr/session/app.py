"""One process's plugins and store."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path

from gh_address_cr.model.names import Target
from gh_address_cr.support.errors import Failure, FailureKind, bad_input
lazy from gh_address_cr.ledger.sqlite import SqliteStore
lazy from gh_address_cr.ledger.store import Store
lazy from gh_address_cr.plugins.context import Context
lazy from gh_address_cr.plugins.loading import Plugins
lazy from gh_address_cr.plugins.producers import Producer
lazy from gh_address_cr.plugins.providers import ListsChanges, Provider
lazy from gh_address_cr.plugins.readers import Readers
lazy from gh_address_cr.plugins.sinks import Sink
lazy from gh_address_cr.support.git import Checkout
lazy from gh_address_cr.support.state_files import state_root


class App:
    """Each argument defaults to what the command line would use."""

    def __init__(
        self,
        *,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        store: Store | None = None,
        plugins: Plugins | None = None,
        notify: Callable[[str], None] = lambda line: None,
    ) -> None:
        env = os.environ if env is None else env
        cwd = (cwd or Path.cwd()).absolute()
        store = store or SqliteStore(state_root(env), notify)
        self.plugins = plugins or Plugins()
        checkout, formats = Checkout.find(cwd, env), partial(self.plugins.collect, "formats")
        self.context = Context(env=env, cwd=cwd, store=store, notify=notify, checkout=checkout, formats=formats)

    @cached_property
    def providers(self) -> dict[str, Provider]:
        return self.plugins.collect("providers", context=self.context)

    @cached_property
    def sinks(self) -> dict[str, Sink]:
        return self.plugins.collect("sinks", context=self.context)

    @cached_property
    def producers(self) -> dict[str, Producer]:
        return self.plugins.collect("producers", context=self.context)

    @cached_property
    def readers(self) -> Readers:
        """All of them, so that a plugin's is not lost to a built-in one of its name."""
        return Readers(reader for _, offered in self.plugins.call("readers") for reader in offered.values())

    def provider(self, name: str) -> Provider:
        """The provider of that name, or a failure that lists the known ones."""
        return self._named("provider", self.providers, name)

    def sink(self, name: str) -> Sink:
        """The sink of that name, or a failure that lists the known ones."""
        return self._named("sink", self.sinks, name)

    def producer(self, name: str) -> Producer:
        """The producer of that name, or a failure that lists the known ones."""
        return self._named("producer", self.producers, name)

    def offers(self) -> dict[str, dict[str, list[str]]]:
        """The names that each plugin offers, by hook."""
        offers: dict[str, dict[str, list[str]]] = {plugin.name: {} for plugin in self.plugins.found}
        for hook in ("providers", "sinks", "producers", "formats", "readers", "commands"):
            for name, offered in self.plugins.call(hook, context=self.context):
                offers[name][hook] = list(offered)
        return offers

    def recognise(self, words: Sequence[str], provider: str | None = None) -> Target | None:
        """The target that *words* name, on any forge or on one."""
        providers = [self.provider(provider)] if provider else self.providers.values()
        refusals, guess = [], None
        for each in providers:
            try:
                if (target := each.parse(words)) and _is_at_home(each, words):
                    return target
                guess = guess or target
            except Failure as refusal:  # What is malformed on one forge may be a good name on another.
                refusals.append(refusal)
        if refusals and not guess:
            raise refusals[0]
        return guess

    def _named[T](self, kind: str, offered: Mapping[str, T], name: str) -> T:
        if found := offered.get(name) or offered.get(name.lower()):
            return found
        message, remedy = f"There is no {kind} named {name!r}.", f"Choose from: {', '.join(offered)}."
        if self.plugins.problems:
            raise Failure(
                "PLUGIN_UNAVAILABLE",
                message + self.plugins.skipped(),
                remedy,
                kind=FailureKind.SET_UP,
                waiting_on="installation",
            )
        raise bad_input(f"UNKNOWN_{kind.upper()}", message, remedy)


def _is_at_home(provider: Provider, words: Sequence[str]) -> bool:
    """`a/b/c 7` may name a host that one forge has never heard of, and a nested group on another."""
    return len(words) == 1 or not isinstance(provider, ListsChanges) or provider.repository(words[0]) is not None
