"""The database, on SQLite or PostgreSQL: transactions, and locks that end with their process."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from gh_address_cr.api import Failure, FailureKind, bad_input, digest, excerpt, keep_password, make_folder, redact
from gh_address_cr_service.migration import migrate

# The server drops the locks of a machine that has gone silent for a minute.
_KEEPALIVE = "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"


class Database:
    def __init__(self, url: str, folder: Path) -> None:
        """With no *url*, it is a file in *folder*."""
        self.is_shared = bool(url)
        self._folder = folder
        self._file = folder / "service.sqlite"
        self.engine = _postgres(url) if url else _sqlite(self._file)
        self.url = self.engine.url.render_as_string(hide_password=False)
        with self.transaction("schema") as connection:
            migrate(connection)
        self._opened = None if url else self._file.stat()

    def check_in_place(self) -> None:
        """Raise if the file has been deleted or replaced. Open connections would go on writing to the old one."""
        with suppress(OSError):
            if not self._opened or os.path.samestat(self._opened, self._file.stat()):
                return
        message = f"{self._file} was deleted or replaced while the service was running."
        remedy = "Start the service again. What the forge already shows is not posted again."
        raise Failure("DATABASE_LOST", message, remedy, kind=FailureKind.DAMAGED, waiting_on="database")

    @contextmanager
    def transaction(self, lock: str = "") -> Iterator[sa.Connection]:
        """Transactions that name the same *lock* run one at a time. On SQLite all do, so send no request inside."""
        with self._explained(), self.engine.begin() as connection:
            if not self.is_shared:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif lock:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_key(f"transaction/{lock}"))))
            yield connection

    def rows(self, query: sa.Executable) -> Sequence[sa.Row[Any]]:
        """A read, which waits for no writer."""
        with self._explained(), self.engine.connect() as connection:
            return connection.execute(query).all()

    def write(self, statement: sa.Executable) -> int:
        """One statement in a transaction of its own. It returns the number of rows that it changed."""
        with self.transaction() as connection:
            return connection.execute(statement).rowcount

    @contextmanager
    def try_lock(self, name: str) -> Iterator[bool]:
        """Whether the lock was free, in which case the block holds it."""
        with self.advisory_lock(name, wait=False) if self.is_shared else file_lock(self._lock_file(name)) as taken:
            yield taken

    @contextmanager
    def advisory_lock(self, name: str, *, wait: bool) -> Iterator[bool]:
        take = sa.func.pg_advisory_lock if wait else sa.func.pg_try_advisory_lock
        with self._explained(), self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            taken = connection.scalar(sa.select(take(_key(name)))) is not False
            try:
                yield taken
            finally:
                if taken:
                    with suppress(DBAPIError):  # A connection that is lost holds no lock.
                        connection.execute(sa.select(sa.func.pg_advisory_unlock(_key(name))))

    def _lock_file(self, name: str) -> Path:
        return make_folder(self._folder, self._folder / "locks") / digest(name)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            if self.is_shared or isinstance(error, OperationalError):
                remedy = "Check that it runs, has space, and lets this user create tables."
            else:
                remedy = "If the file is damaged, move it away. What the forge already shows is not posted again."
            place = self.engine.url.set(query={})
            message = f"The database {place} cannot be used: {excerpt(redact(str(error.orig)), 300)}."
            kind = FailureKind.UNAVAILABLE
            raise Failure("DATABASE_UNAVAILABLE", message, remedy, kind=kind, waiting_on="database") from error


def is_outage(error: Exception) -> bool:
    return isinstance(error, Failure) and (error.kind, error.waiting_on) == (FailureKind.UNAVAILABLE, "database")


@contextmanager
def file_lock(path: Path) -> Iterator[bool]:
    """Whether it was free, in which case the block holds it. It ends with its process."""
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)) as connection:
        with suppress(sqlite3.OperationalError):
            connection.execute("BEGIN IMMEDIATE")
        yield connection.in_transaction


def _postgres(text: str) -> sa.Engine:
    try:
        url = sa.make_url(text).set(drivername="postgresql+psycopg")
    except ArgumentError, ValueError:
        remedy = "Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
        raise bad_input("INVALID_CONFIG", "`database_url` is not a URL.", remedy) from None
    for password in (url.password, *url.normalized_query.get("password", ()), os.environ.get("PGPASSWORD")):
        if password:
            keep_password(password)
    # Each held lock takes a connection, so a limit on them could leave all their holders waiting for one more.
    engine = sa.create_engine(url, pool_pre_ping=True, max_overflow=-1, connect_args={"connect_timeout": 10})

    @sa.event.listens_for(engine, "connect")
    def keep_alive(connection: Any, record: object) -> None:
        connection.execute(_KEEPALIVE)
        connection.commit()

    return engine


def _sqlite(path: Path) -> sa.Engine:
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)), max_overflow=-1, connect_args={"timeout": 60}
    )

    @sa.event.listens_for(engine, "connect")
    def write_ahead(connection: sqlite3.Connection, record: object) -> None:
        with suppress(sqlite3.OperationalError):  # It fails at once if another process is doing the same.
            connection.execute("PRAGMA journal_mode = WAL")

    return engine


def _key(name: str) -> sa.BindParameter[int]:
    return sa.literal(int(digest(name, length=15), 16), sa.BigInteger)
