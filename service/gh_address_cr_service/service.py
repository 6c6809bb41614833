"""What every service command works with: the settings, the database and the forges."""

import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from gh_address_cr import hookimpl
from gh_address_cr.api import (
    App,
    Context,
    Failure,
    Plugins,
    Producer,
    Provider,
    Repository,
    SqliteStore,
    Store,
    make_folder,
    repositories_of,
    state_root,
)
from gh_address_cr_github.provider import GitHubProvider
from gh_address_cr_service.config import Config, Watched
from gh_address_cr_service.config_file import invalid, parse_config, read_text
from gh_address_cr_service.credentials import Credentials
from gh_address_cr_service.database import Database
from gh_address_cr_service.logs import explain, log
from gh_address_cr_service.postgres_store import PostgresStore
from gh_address_cr_service.sandbox import Sandbox, choose_sandbox
lazy from gh_address_cr_service.jobs import Jobs

TASK_TOKEN_FILE = "ro-token.json"
_SAVE_SECONDS = 0.05


class Setup:
    """One version of the config file, and all that is built from it."""

    def __init__(self, config: Config, service: Service, previous: Setup | None = None) -> None:
        self.config = config
        self.task_token_file = (config.tasks.token_folder or service.path.parent) / TASK_TOKEN_FILE
        self._service = service
        self.env = {**service.env, **({"GH_HOST": config.github.host} if config.github.host else {})}
        if previous and previous.config.github == config.github:  # A new token would void every ETag.
            self.credentials: Credentials = previous.credentials
            self.app: App = previous.app
        else:
            self.credentials = Credentials(config.github, self._app(Plugins()).context)
            token = self.credentials.token if self.credentials.is_set else None
            self.app = self._app(Plugins(extra={"ours": _Ours(lambda context: [GitHubProvider(context, token)])}))
        self.repositories: dict[str, tuple[Repository, Watched]] = {}  # By the repository's key.
        for index, watched in enumerate(config.repositories):
            self._add(watched, f"repository[{index}].name")

    @cached_property
    def sandbox(self) -> Sandbox:
        """It raises if none works."""
        config, github = self.config, self.config.github
        secrets = (self._service.path, self.task_token_file, github.private_key_file, github.token_file)
        like = Sandbox(
            kind="none",
            seconds=config.sandbox_seconds,
            memory_mb=config.sandbox_memory_mb,
            image=config.sandbox_image,
            visible=config.sandbox_paths,
            hidden=tuple(filter(None, (self._service.store.root, *secrets))),
            host_env=self.env,
        )
        return choose_sandbox(config.sandbox, like)

    def check(self) -> None:
        """Raise unless a worker could run with it."""
        self.credentials.check()
        _ = self.sandbox

    def watched(self, repository: Repository) -> Watched | None:
        return found[1] if (found := self.repositories.get(repository.key)) else None

    def app_with(self, producers: Sequence[Producer]) -> App:
        """`app`, with these ahead of the installed producers."""
        return self._app(Plugins(extra={"ours": _Ours(lambda _: list(self.app.providers.values()), producers)}))

    def app_as(self, token: Callable[[Repository], str], store: Store, producers: Sequence[Producer] = ()) -> App:
        """An app with another GitHub token and another store."""
        ours = _Ours(lambda context: [GitHubProvider(context, token)], producers)
        return self._app(Plugins(extra={"ours": ours}), store)

    def _app(self, plugins: Plugins, store: Store | None = None) -> App:
        # The root of the file system is no checkout, whose remotes or commits would count.
        cwd = Path(self._service.path.anchor)
        return App(env=self.env, cwd=cwd, store=store or self._service.store, plugins=plugins)

    def _add(self, watched: Watched, place: str) -> None:
        found = [repository for repository in repositories_of(self.app, watched.name) if repository.host]
        if not found:
            how = "Write OWNER/REPO or a Launchpad repository's URL. For GitHub Enterprise, set `host` under [github]"
            raise invalid(self._service.path, place, f"{watched.name!r} names no repository. {how}")
        if found[0].key in self.repositories:
            raise invalid(self._service.path, place, f"{watched.name} is listed twice")
        self.repositories[found[0].key] = found[0], watched


class Service:
    """Threads share one. A reload replaces `setup` whole, so take it once for each piece of work."""

    def __init__(self, path: Path, env: Mapping[str, str] = os.environ, *, dry_folder: Path | None = None) -> None:
        """With a *dry_folder*, the tables and jobs live there, sessions store nothing, and the sink is stdout."""
        self.path = Path(os.path.normpath(path.absolute()))
        self.env = env
        self.is_dry = dry_folder is not None
        self.stopping = threading.Event()
        # By repository. An ETag is tied to its token, and each worker of an App has a token of its own.
        self.cursors: dict[str, str] = {}
        self._guard = threading.RLock()
        self._text = read_text(self.path)
        config = parse_config(self._text, self.path)
        root = state_root(env)
        self.folder = make_folder(root, root / "service")
        database = Database(config.database_url, self.folder)
        self.store: Store = PostgresStore(database, root) if database.is_shared else SqliteStore(root)
        self.database = Database("", dry_folder) if dry_folder else database
        self.setup = Setup(config, self)

    @property
    def config(self) -> Config:
        return self.setup.config

    @cached_property
    def jobs(self) -> Jobs:
        """Its first use sets up DBOS's tables, so that must not be inside a transaction."""
        return Jobs(self)

    def prepare(self, text: str) -> Setup:
        """What the config file would give if it held *text*. It raises unless that could take over now."""
        config = parse_config(text, self.path)
        if config.database_url != self.config.database_url:
            raise invalid(self.path, "database_url", "a change of it needs a restart")
        setup = Setup(config, self, self.setup)
        setup.check()
        return setup

    def reload(self) -> bool:
        """Take up the config file if it has changed and is sound. A bad edit is logged once, and changes nothing."""
        with self._guard:
            text = "\0"  # No file that can be read holds just this.
            try:
                if (text := read_text(self.path)) == self._text:
                    return False
                time.sleep(_SAVE_SECONDS)  # An editor may have only emptied it so far, and that is a valid config.
                self.setup = self.prepare(text := read_text(self.path))
            except Failure as failure:
                if text != self._text:
                    log("config_refused", "error", error=explain(failure), note="The old settings stay in force.")
                return False
            finally:
                self._text = text
        log("config_reloaded", repositories=len(self.config.repositories))
        return True


class _Ours:
    """A plugin whose objects come before the installed ones."""

    def __init__(self, providers: Callable[[Context], list[Provider]], producers: Sequence[Producer] = ()) -> None:
        self._providers = providers
        self._producers = producers

    @hookimpl
    def gh_address_cr_providers(self, context: Context) -> list[Provider]:
        return self._providers(context)

    @hookimpl
    def gh_address_cr_producers(self) -> Sequence[Producer]:
        return self._producers
