"""The core's `Store` on PostgreSQL, so that workers on several machines share ledgers and the write budget."""

import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from gh_address_cr.api import Record
from gh_address_cr_service.database import Database
from gh_address_cr_service.tables import ledger_events as events
from gh_address_cr_service.tables import ledger_texts as texts


class PostgresLog:
    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self._name = name
        self._open = threading.local()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._database.transaction(f"log/{self._name}") as connection:
            self._open.connection = connection
            try:
                yield
            finally:
                del self._open.connection

    def read(self, after: int) -> list[Record]:
        query = sa.select(events.c.position, events.c.body, events.c.hash).order_by(events.c.position)
        with self._connection() as connection:
            rows = connection.execute(query.where(events.c.log == self._name, events.c.position > after))
            return [Record(*row) for row in rows]

    def append(self, records: Sequence[Record]) -> None:
        with self._connection() as connection:
            connection.execute(events.insert(), [{"log": self._name, **record._asdict()} for record in records])

    def get(self, name: str) -> str | None:
        with self._connection() as connection:
            text: str | None = connection.scalar(sa.select(texts.c.text).filter_by(log=self._name, name=name))
        return text

    def put(self, name: str, text: str) -> None:
        new = insert(texts).values(log=self._name, name=name, text=text)
        with self._connection() as connection:
            connection.execute(new.on_conflict_do_update(constraint=texts.primary_key, set_={"text": text}))

    def set_aside(self) -> str:
        kept = f"{self._name}.damaged-{time.time_ns()}"
        with self._connection() as connection:
            for table in (events, texts):
                connection.execute(table.update().where(table.c.log == self._name).values(log=kept))
        return f"the table {events.name}, as the log {kept}"

    @contextmanager
    def _connection(self) -> Iterator[sa.Connection]:
        if hasattr(self._open, "connection"):
            yield self._open.connection
        else:
            with self._database.transaction() as connection:
                yield connection


class PostgresStore:
    def __init__(self, database: Database, root: Path) -> None:
        self.root = root
        self._database = database
        self._shared = self.log("")

    def log(self, name: str) -> PostgresLog:
        return PostgresLog(self._database, name)

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        with self._database.advisory_lock(name, wait=True):
            yield

    def get(self, name: str) -> str | None:
        return self._shared.get(name)

    def put(self, name: str, text: str) -> None:
        self._shared.put(name, text)

    def scan(self, prefix: str) -> Mapping[str, str]:
        query = texts.select().where(texts.c.log == "", texts.c.name.startswith(prefix, autoescape=True))
        return {row.name: row.text for row in self._database.rows(query)}
