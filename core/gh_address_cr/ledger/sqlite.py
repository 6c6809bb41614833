"""The default store: one SQLite file for each pull request, and one for what they share."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from gh_address_cr.ledger.store import FORMAT, Record, damaged, too_new
from gh_address_cr.support.errors import Failure, FailureKind
from gh_address_cr.support.state_files import make_folder, unwritable
from gh_address_cr.support.text import digest

_BUSY_SECONDS = 60
_LOCK_SECONDS = 1800
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE events (position INTEGER PRIMARY KEY, body TEXT NOT NULL, hash TEXT NOT NULL);
    CREATE TABLE texts (name TEXT PRIMARY KEY, text TEXT NOT NULL);
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""


class SqliteLog:
    def __init__(self, root: Path, path: Path) -> None:
        self._root = root
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._guard = threading.RLock()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._opened() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield

    def read(self, after: int) -> list[Record]:
        return [Record(*row) for row in self._select("SELECT * FROM events WHERE position > ? ORDER BY 1", after)]

    def append(self, records: Sequence[Record]) -> None:
        with self._opened() as connection:
            connection.executemany("INSERT INTO events VALUES (?, ?, ?)", records)

    def get(self, name: str) -> str | None:
        return next((str(text) for (text,) in self._select("SELECT text FROM texts WHERE name = ?", name)), None)

    def put(self, name: str, text: str) -> None:
        with self._opened() as connection:
            connection.execute("INSERT OR REPLACE INTO texts VALUES (?, ?)", (name, text))

    def scan(self, prefix: str) -> dict[str, str]:
        return dict(self._select("SELECT * FROM texts WHERE name >= ?1 AND name < ?1 || char(1114111)", prefix))

    def set_aside(self) -> str:
        self._close()
        kept = self._path.with_suffix(f".damaged-{time.time_ns()}.sqlite")
        for suffix in ("", "-journal"):
            if (file := Path(f"{self._path}{suffix}")).exists():
                file.rename(f"{kept}{suffix}")
        return str(kept)

    def _select(self, query: str, *values: object) -> list[Any]:
        if not self._path.exists():
            return []
        with self._opened() as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with self._guard, _explained(self._path):
            if self._connection and not self._connection.in_transaction and self._inode != _inode(self._path):
                self._close()  # Somebody has deleted or rebuilt the file, and a service outlives that.
            self._connection = self._connection or self._connect()
            yield self._connection

    def _connect(self) -> sqlite3.Connection:
        if not self._path.exists():
            self._create()
        self._inode = _inode(self._path)
        connection = sqlite3.connect(self._path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if 0 < version <= FORMAT:
            return connection
        connection.close()
        raise too_new(version) if version else damaged(f"{self._path} is empty")

    def _create(self) -> None:
        """The file appears whole, so an empty one is never a new ledger: it has lost what it held."""
        partial = make_folder(self._root, self._path.parent) / f".{self._path.name}.new"
        with _locked(self._root, f"create/{self._path}", lambda line: None):
            if self._path.exists():
                return
            try:
                partial.unlink(missing_ok=True)
                with closing(sqlite3.connect(partial, isolation_level=None)) as connection:
                    connection.executescript(f"PRAGMA journal_mode = OFF; {_SCHEMA}")
                partial.replace(self._path)
            except OSError as error:
                raise unwritable(self._path, error) from error

    def _close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None


class SqliteStore:
    """The default `Store`: SQLite files in the state directory."""

    def __init__(self, root: Path, notify: Callable[[str], None] = lambda line: None) -> None:
        self.root = root
        self._notify = notify
        self._shared = SqliteLog(root, root / "shared.sqlite")

    def log(self, name: str) -> SqliteLog:
        """The ledger in the folder *name*."""
        return SqliteLog(self.root, self.root / name / "ledger.sqlite")

    def lock(self, name: str) -> AbstractContextManager[None]:
        """Wait for a lock that other threads and processes respect."""
        return _locked(self.root, name, self._notify)

    def get(self, name: str) -> str | None:
        """The shared text of that name, if there is one."""
        return self._use(lambda: self._shared.get(name))

    def put(self, name: str, text: str) -> None:
        """Store a shared text."""
        self._use(lambda: self._shared.put(name, text))

    def scan(self, prefix: str) -> Mapping[str, str]:
        """The shared texts whose names start with *prefix*."""
        return self._use(lambda: self._shared.scan(prefix))

    def _use[T](self, action: Callable[[], T]) -> T:
        """The shared file holds only an index and budgets, which fill again as commands run."""
        try:
            return action()
        except Failure as failure:
            if failure.kind is not FailureKind.DAMAGED:
                raise
            self._shared.set_aside()
            return action()


@contextmanager
def _locked(root: Path, name: str, notify: Callable[[str], None]) -> Iterator[None]:
    # SQLite's file lock is portable, dies with its process, and costs no further import.
    path = make_folder(root, root / "locks") / digest(name)
    with suppress(OSError):
        if path.stat().st_size:  # Nothing of ours writes to it, and SQLite would refuse to lock it.
            os.truncate(path, 0)
    with _explained(path):
        connection = sqlite3.connect(path, timeout=1, isolation_level=None)
    with closing(connection):
        with _explained(path):
            _acquire(connection, notify)
        yield


def _acquire(connection: sqlite3.Connection, notify: Callable[[str], None]) -> None:
    for second in range(1, _LOCK_SECONDS + 1):
        try:
            connection.execute("BEGIN IMMEDIATE")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY" or second == _LOCK_SECONDS:
                raise
            if second == 2:
                notify("Waiting for another gh-address-cr command to finish.")


def _inode(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_ino
    return None


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith("SQLITE_BUSY"):
            remedy = "Let it finish, or end it, and run this command again."
            raise Failure(
                "STATE_BUSY", f"Another command keeps {path} locked.", remedy, kind=FailureKind.BUSY
            ) from error
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM")):
            raise unwritable(path, error) from error
        raise damaged(f"{path}: {error}") from error
