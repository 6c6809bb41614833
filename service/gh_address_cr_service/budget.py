"""What models have used today, for each pull request and each repository, against the daily caps."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

import attrs
import sqlalchemy as sa

from gh_address_cr.api import Failure, FailureKind
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import pulls, spending

DAILY_CAP = "DAILY_CAP"


@attrs.frozen(kw_only=True)
class Budget:
    """One UTC day's use, and its two caps."""

    reviews: int
    tokens: int
    max_reviews: int
    max_tokens: int
    whose: str  # As the caps' keys in the config begin.

    @property
    def tokens_left(self) -> int:
        return max(self.max_tokens - self.tokens, 0)

    @property
    def token_cap(self) -> str:
        return f"{self.whose}_tokens_per_day"

    @property
    def reached(self) -> str:
        """The key of the cap that allows no further review, if one does."""
        if self.reviews >= self.max_reviews:
            return f"{self.whose}_reviews_per_day"
        return "" if self.tokens_left else self.token_cap


class Capped(Failure):
    """A daily cap holds the work back. That is no fault, and uses up no attempt."""


def capped(cap: str) -> Failure:
    remedy = "It goes on at 00:00 UTC, or when you raise that."
    return Capped(DAILY_CAP, f"It has reached `{cap}`.", remedy, kind=FailureKind.RATE_LIMITED, waiting_on="budget")


def repository_budget(service: Service, key: str) -> Budget:
    config = service.config
    _, watched = service.setup.repositories.get(key, (None, None))
    query = sa.select(spending.c.reviews, spending.c.tokens).filter_by(repository=key, day=today())
    reviews, tokens = next(((row.reviews, row.tokens) for row in service.database.rows(query)), (0, 0))
    return Budget(
        reviews=reviews,
        tokens=tokens,
        max_reviews=(watched and watched.max_repository_reviews_per_day) or config.max_repository_reviews_per_day,
        max_tokens=(watched and watched.max_repository_tokens_per_day) or config.max_repository_tokens_per_day,
        whose="max_repository",
    )


class Allowance:
    """The purse of one use of the models: the least that is left to the repository and, if given, a pull request."""

    def __init__(
        self, service: Service, repository: str, pull: str = "", own: Callable[[], Budget] | None = None
    ) -> None:
        self._service, self._repository, self._pull, self._own = service, repository, pull, own
        self._spent = 0
        self._refusal: Failure | None = None

    def reserve(self, tokens: int) -> int:
        """It looks and takes in one turn, so that reviews side by side cannot spend the same tokens."""
        with self._transaction() as connection:
            budget = self._tightest()
            if tokens >= budget.tokens_left:
                self._refusal = capped(budget.token_cap).but(details={"too_few": self._spent + tokens})
                return 0
            self._pay(connection, tokens)
        return budget.tokens_left - tokens

    def charge(self, tokens: int) -> None:
        with self._transaction() as connection:
            self._pay(connection, tokens)

    @contextmanager
    def reviewing(self) -> Iterator[None]:
        """Count one review, or raise at the cap. It counts at once, so that those side by side cannot pass it."""
        with self._transaction() as connection:
            if cap := repository_budget(self._service, self._repository).reached:
                raise capped(cap)
            self._add(connection, reviews=1)
        try:
            yield
        finally:
            if not self._spent:  # A review that has cost nothing does not count.
                with self._transaction() as connection:
                    self._add(connection, reviews=-1)

    @contextmanager
    def naming_the_cap(self) -> Iterator[None]:
        """If the models fail because the day's tokens were `too_few`, that is raised instead."""
        try:
            yield
        except Failure as failure:
            if self._refusal and (failure.kind, failure.waiting_on) == (FailureKind.TOO_LARGE, "model"):
                raise self._refusal from failure
            raise

    def _tightest(self) -> Budget:
        shared = repository_budget(self._service, self._repository)
        return min(self._own(), shared, key=lambda budget: budget.tokens_left) if self._own else shared

    def _pay(self, connection: sa.Connection, tokens: int) -> None:
        self._add(connection, tokens=tokens)
        connection.execute(count(pulls, tokens=tokens).filter_by(key=self._pull))
        self._spent += tokens

    def _transaction(self) -> AbstractContextManager[sa.Connection]:
        return self._service.database.transaction(f"spending/{self._repository}")

    def _add(self, connection: sa.Connection, reviews: int = 0, tokens: int = 0) -> None:
        update = count(spending, reviews, tokens).filter_by(repository=self._repository)
        if not connection.execute(update).rowcount:
            connection.execute(spending.insert().values(repository=self._repository))
            connection.execute(update)


def count(table: sa.Table, reviews: int = 0, tokens: int = 0) -> sa.Update:
    """Adds to the sums of a table's `day`, which start again from nothing on a new one."""
    day = today()

    def added(name: str, more: int) -> sa.ColumnElement[int]:
        return sa.case((table.c.day == day, table.c[name] + more), else_=max(more, 0))

    return table.update().values(day=day, reviews=added("reviews", reviews), tokens=added("tokens", tokens))


def today() -> int:
    return int(time.time() // 86_400)
