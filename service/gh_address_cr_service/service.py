"""What every service command works with: the settings, the database and the forges."""

import os
import threading
import time
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from gh_address_cr.api import Failure, SqliteStore, Store, make_folder, state_root
from gh_address_cr_service.config import Config
from gh_address_cr_service.config_file import invalid, parse_config, read_text
from gh_address_cr_service.database import Database
from gh_address_cr_service.logs import explain, log
from gh_address_cr_service.postgres_store import PostgresStore
from gh_address_cr_service.setup import Setup
lazy from gh_address_cr_service.jobs import Jobs

_SAVE_SECONDS = 0.05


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
        self.refusal: Failure | None = None  # Why the config file, as it is now, is not in force.
        self._guard = threading.RLock()
        self._text = read_text(self.path)
        config = parse_config(self._text, self.path)
        root = state_root(env)
        self.folder = make_folder(root, root / "service")
        database = Database(config.database_url, self.folder)
        self.store: Store = PostgresStore(database, root) if database.is_shared else SqliteStore(root)
        self.database = Database("", dry_folder) if dry_folder else database
        self.setup = Setup(config, self.path, env, self.store)

    @property
    def config(self) -> Config:
        return self.setup.config

    @cached_property
    def jobs(self) -> Jobs:
        """Its first use sets up DBOS's tables, so that must not be inside a transaction."""
        return Jobs(self.database)

    def prepare(self, text: str) -> Setup:
        """What the config file would give if it held *text*. It raises unless that could take over now."""
        config = parse_config(text, self.path)
        if config.database_url != self.config.database_url:
            raise invalid(self.path, ("database_url", "a change of it needs a restart"))
        setup = Setup(config, self.path, self.env, self.store, self.setup)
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
                self.setup, self.refusal = self.prepare(text := read_text(self.path)), None
            except Failure as failure:
                if text != self._text:
                    log("config_refused", "error", error=explain(failure), note="The old settings stay in force.")
                self.refusal = failure
                return False
            finally:
                self._text = text
        log("config_reloaded", repositories=len(self.config.repositories))
        return True
