"""One version of the config file, and all that is built from it: the forges, the repositories and the sandbox."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace

from gh_address_cr import hookimpl
from gh_address_cr.api import (
    App,
    Credentials,
    Failure,
    FindsDestinations,
    ListsChanges,
    Plugins,
    Producer,
    Provider,
    Repository,
    Store,
    TakesCredentials,
    Target,
    repositories_of,
)
from gh_address_cr_service.config import Account, Config, Watched
from gh_address_cr_service.config_file import invalid
from gh_address_cr_service.credentials import credentials_of
from gh_address_cr_service.sandbox import Sandbox, choose_sandbox

TASK_TOKEN_FILE = "ro-token.json"


class Setup:
    def __init__(
        self, config: Config, path: Path, env: Mapping[str, str], store: Store, previous: Setup | None = None
    ) -> None:
        self.config, self.env = config, env
        self.task_token_file = (config.tasks.token_folder or path.parent) / TASK_TOKEN_FILE
        self._path, self._store = path, store
        if previous and previous.config.accounts == config.accounts:  # A new token would void every ETag.
            self.app: App = previous.app
        else:
            self.app = self._app(self._providers(), (), store)
        self.repositories: dict[str, tuple[Repository, Watched]] = {}  # By the repository's key.
        for index, watched in enumerate(config.repositories):
            self._add(watched, f"repository[{index}]")

    @cached_property
    def sandbox(self) -> Sandbox:
        """It raises if none works."""
        config = self.config
        keys = (file for each in config.accounts.values() for file in (each.private_key_file, each.token_file) if file)
        like = Sandbox(
            kind="none",
            seconds=config.sandbox_seconds,
            memory_mb=config.sandbox_memory_mb,
            image=config.sandbox_image,
            visible=config.sandbox_paths,
            hidden=(self._store.root, self._path, self.task_token_file, *keys),
            host_env=self.env,
        )
        return choose_sandbox(config.sandbox, like)

    def check(self) -> None:
        """Raise unless a worker could run with it."""
        for provider in self.app.providers.values():
            check_credentials(provider)
        _ = self.sandbox

    def is_meant_for(self, repository: Repository) -> bool:
        """Whether the service's credentials for its forge may go to its host."""
        try:
            check_credentials(self.app.provider(repository.provider), repository)
        except Failure:
            return False
        return True

    def credentials(self, provider: str) -> Credentials:
        return credentials_of(self.config.accounts.get(provider, Account()))

    def provider_as(self, name: str, credentials: Credentials) -> Provider:
        """A forge that takes no credentials keeps its own login."""
        provider = self.app.provider(name)
        return provider.acting_as(credentials) if isinstance(provider, TakesCredentials) else provider

    def watched(self, repository: Repository | None) -> Watched | None:
        return found[1] if repository and (found := self.repositories.get(repository.key)) else None

    def possible_homes(self, target: Target) -> list[Repository]:
        """The configured repositories that *target* may be a pull request of. It sends no request."""
        named, configured = target.repository, (repository for repository, _ in self.repositories.values())
        if isinstance(self.app.provider(named.provider), FindsDestinations):
            return [each for each in configured if (each.provider, each.host) == (named.provider, named.host)]
        return [each for each in configured if each.key == named.key]

    def home(self, target: Target) -> Repository | None:
        """The configured repository that *target* is a pull request of."""
        homes, provider = self.possible_homes(target), self.app.provider(target.repository.provider)
        if homes and isinstance(provider, FindsDestinations):
            return provider.destination(target, homes)
        return next(iter(homes), None)

    def app_with(
        self, producers: Sequence[Producer] = (), *, provider: Provider | None = None, store: Store | None = None
    ) -> App:
        """`app`, with these in place of the installed ones of their names."""
        providers = self.app.providers | ({provider.name: provider} if provider else {})
        return self._app(list(providers.values()), producers, store or self._store)

    def _app(self, providers: Sequence[Provider], producers: Sequence[Producer], store: Store) -> App:
        ours = SimpleNamespace(
            gh_address_cr_providers=hookimpl(lambda: providers), gh_address_cr_producers=hookimpl(lambda: producers)
        )
        # The root of the file system is no checkout, whose remotes or commits would count.
        return App(env=self.env, cwd=Path(self._path.anchor), store=store, plugins=Plugins(extra={"ours": ours}))

    def _providers(self) -> list[Provider]:
        """A forge that takes credentials works from the config alone. Any other may live in the working directory."""
        away, here = self._app((), (), self._store).providers, App(env=self.env, store=self._store).providers
        served = {name: each for name, each in away.items() if isinstance(each, TakesCredentials)}
        for name in sorted(self.config.accounts.keys() - served.keys()):
            reason = f"no installed provider of that name takes credentials. These do: {', '.join(served)}"
            raise invalid(self._path, (f"provider.{name}", reason))
        return [served[name].acting_as(self.credentials(name)) if name in served else here[name] for name in here]

    def _add(self, watched: Watched, place: str) -> None:
        able = [name for name, each in self.app.providers.items() if isinstance(each, ListsChanges)]
        if watched.provider and watched.provider not in able and watched.provider.lower() not in able:
            reason = f"no installed provider of that name lists pull requests. These do: {', '.join(able)}."
            raise invalid(self._path, (f"{place}.provider", reason + self.app.plugins.skipped()))
        try:
            found = [each for each in repositories_of(self.app, watched.name, watched.provider) if each.host]
        except Failure as failure:
            raise invalid(self._path, (f"{place}.name", str(failure))) from failure
        if not found:
            how = "Write OWNER/REPO or its URL. A host of your own needs `host` under [github] or [provider.NAME]"
            raise invalid(self._path, (f"{place}.name", f"{watched.name!r} names no repository. {how}"))
        if found[0].key in self.repositories:
            raise invalid(self._path, (f"{place}.name", f"{watched.name} is listed twice"))
        self.repositories[found[0].key] = found[0], watched


def check_credentials(provider: Provider, repository: Repository | None = None) -> None:
    if isinstance(provider, TakesCredentials):
        provider.check_credentials(repository)
