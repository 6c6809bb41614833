"""Where each watched pull request stands, and what it has used today."""

import time
from collections.abc import Mapping
from typing import Any

import attrs
import sqlalchemy as sa

from gh_address_cr.api import Failure, Target
from gh_address_cr_producers.ai.settings import Bounds
from gh_address_cr_service.config import Config, Watched
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import commands, pulls, repositories

WORKING = ("queued", "reviewing", "failed")  # Each has a job.
FINISHED = ("reviewed", "incomplete", "missing_instructions")  # Only a new head or `/review` starts another.
_KEEP_CLOSED_SECONDS = 30 * 86_400


@attrs.frozen(kw_only=True)
class Pull:
    key: str
    repository: str  # The key of the watched repository.
    number: str
    url: str
    title: str = ""
    head: str = ""
    is_draft: bool = False
    stamp: str = ""  # The forge's, when its comments were last read.
    state: str = "waiting"
    error: str = ""
    job: str = ""  # The review that counts. Any other is superseded.
    request: str = ""  # The comment that asked for this review of the head, if one did.
    submitted: str = ""  # The last head that was handed to the lanes.
    summary: str = ""  # Of the conversation's compacted part.
    attempts: int = 0
    retry_at: float = 0
    updated_at: float = 0
    day: int = 0  # The UTC day on which `reviews` and `tokens` were counted.
    reviews: int = 0
    tokens: int = 0

    @property
    def used(self) -> tuple[int, int]:
        """Today's reviews and tokens."""
        return (self.reviews, self.tokens) if self.day == _today() else (0, 0)

    def cap_reached(self, config: Config) -> str:
        caps = zip(("max_reviews_per_day", "max_tokens_per_day"), self.used, strict=True)
        return next((name for name, used in caps if used >= getattr(config, name)), "")

    def model_options(self, config: Config, watched: Watched) -> dict[str, Any]:
        tokens = min(max(config.max_tokens_per_day - self.used[1], 1), Bounds().max_tokens)
        return {"model": list(watched.models), "model_base_url": config.base_url(watched), "max_tokens": tokens}

    def target(self, service: Service) -> Target:
        if target := service.setup.app.recognise([self.url]):
            return target
        raise Failure("INVALID_REPO", f"No forge knows {self.url}.", "Give every worker the same forge settings.")


@attrs.frozen(kw_only=True)
class RepositoryState:
    name: str
    error: str
    polled_at: float  # When a poll last worked, or 0.
    pulls: tuple[Pull, ...]


def watch_states(service: Service) -> list[RepositoryState]:
    """Each configured repository with its pull requests, newest first."""
    query = sa.select(repositories.c.key, repositories.c.error, repositories.c.polled_at)
    polls = {row.key: (row.error, row.polled_at) for row in service.database.rows(query)}
    states = []
    for key, (repository, _) in service.setup.repositories.items():
        error, polled_at = polls.get(key, ("", 0))
        own = sorted(load_pulls(service, pulls.c.repository == key), key=lambda pull: -int(pull.number))
        states.append(RepositoryState(name=repository.name, error=error, polled_at=polled_at, pulls=tuple(own)))
    return states


def load_pulls(service: Service, condition: sa.ColumnElement[bool]) -> list[Pull]:
    return [Pull(**row._asdict()) for row in service.database.rows(pulls.select().where(condition))]


def load_pull(service: Service, key: str) -> Pull:
    return load_pulls(service, pulls.c.key == key)[0]


def change(key: str, **values: object) -> sa.Update:
    return pulls.update().where(pulls.c.key == key).values(updated_at=time.time(), **values)


def forget_closed(service: Service) -> None:
    """Should one be reopened, the markers on the forge show what has been reviewed and answered."""
    is_old = (pulls.c.state == "closed") & (pulls.c.updated_at < time.time() - _KEEP_CLOSED_SECONDS)
    with service.database.transaction() as connection:
        connection.execute(commands.delete().where(commands.c.pull.in_(sa.select(pulls.c.key).where(is_old))))
        connection.execute(pulls.delete().where(is_old))


def spend(service: Service, key: str, usage: Mapping[str, float] = {}, *, reviews: int = 0) -> None:
    today = _today()
    amounts = {"reviews": reviews, "tokens": int(usage.get("input_tokens", 0) + usage.get("output_tokens", 0))}
    sums = {name: sa.case((pulls.c.day == today, pulls.c[name]), else_=0) + more for name, more in amounts.items()}
    service.database.write(change(key, day=today, **sums))


def is_over_budget(failure: Failure, options: Mapping[str, Any]) -> bool:
    """Whether the models stopped because what is left of the day's tokens was too little."""
    return "the tokens ran out" in failure.message and options["max_tokens"] < Bounds().max_tokens


def _today() -> int:
    return int(time.time() // 86_400)
