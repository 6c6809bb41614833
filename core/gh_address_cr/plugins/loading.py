"""Loads plugins from entry points, so that a broken one is named and harms no other."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib.metadata import Distribution, entry_points
from typing import Any, NamedTuple

import pluggy

from gh_address_cr import API_VERSION
from gh_address_cr.plugins import hookspecs

GROUP = "gh_address_cr"


class Plugin(NamedTuple):
    name: str
    distribution: Distribution | None


class Plugins:
    """The plugins that were loaded, and those that could not be."""

    def __init__(self, warn: Callable[[str], None] = lambda line: None, extra: Mapping[str, object] = {}) -> None:
        """*extra* are plugins that are not installed, by name. Theirs come before the installed ones' objects."""
        self.found: list[Plugin] = []
        self.problems: dict[str, str] = {}
        self._warn = warn
        self._manager = pluggy.PluginManager(GROUP)
        self._manager.add_hookspecs(hookspecs)
        for name in extra:
            self._register(Plugin(name, None), partial(extra.get, name))
        for entry in sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, entry.value)):
            self._register(Plugin(entry.name, entry.dist), entry.load)

    def call(self, hook: str, **arguments: object) -> Iterator[tuple[str, Any]]:
        """Each plugin's name and its answer to one hook: in the order of loading, unless it asks for another."""
        loaded = [plugin.name for plugin in self.found]
        implementations = getattr(self._manager.hook, f"{GROUP}_{hook}").get_hookimpls()
        implementations.sort(key=lambda each: (not each.tryfirst, each.trylast, loaded.index(each.plugin_name)))
        for implementation in implementations:
            try:
                answer = implementation.function(*(arguments[name] for name in implementation.argnames)) or ()
                answer = answer if isinstance(answer, Mapping) else {each.name: each for each in answer}
            except (Exception, SystemExit) as error:
                self._skip(implementation.plugin_name, f"its {hook} hook failed: {error!r}")
            else:
                yield implementation.plugin_name, answer

    def collect(self, hook: str, **arguments: object) -> dict[str, Any]:
        """What all plugins offer on one hook, by name. The first of a name wins."""
        offered: dict[str, Any] = {}
        for _, answer in self.call(hook, **arguments):
            offered |= {name: each for name, each in answer.items() if name not in offered}
        return offered

    def skipped(self) -> str:
        """A sentence for an error about something that no plugin offers."""
        return "".join(f" The plugin {name} was skipped: {why}." for name, why in self.problems.items())

    def _register(self, plugin: Plugin, load: Callable[[], object]) -> None:
        if self._manager.has_plugin(plugin.name):
            plugin = plugin._replace(name=f"{plugin.name}-{len(self.found)}")
        self.found.append(plugin)
        try:
            loaded = load()
            if (wanted := getattr(loaded, "API_VERSION", API_VERSION)) != API_VERSION:
                return self._skip(plugin.name, f"it wants API version {wanted}, and this is {API_VERSION}")
            self._manager.register(loaded, plugin.name)
            self._manager.check_pending()
        except (Exception, SystemExit) as error:
            if self._manager.has_plugin(plugin.name):
                self._manager.unregister(name=plugin.name)
            self._skip(plugin.name, f"it failed to load: {error!r}")
        return None

    def _skip(self, name: str, why: str) -> None:
        if name not in self.problems:
            self._warn(f"Skipped the plugin {name}: {why}.")
        self.problems[name] = why
