"""Where each watched pull request stands, and why."""

import time
from typing import Any

import attrs
import sqlalchemy as sa

from gh_address_cr.api import Failure, FailureKind, Target
from gh_address_cr_service.budget import Allowance, Budget, repository_budget, today
from gh_address_cr_service.config import Config
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import commands, pulls, repositories

WORKING = ("queued", "reviewing", "failed")  # Each has a job.
_KEEP_CLOSED_SECONDS = 30 * 86_400
_REASONS = {
    "draft": "It is a draft. It is reviewed once it is ready.",
    "open": "Its repository has no model or adapter.",
    "waiting": "Its review was interrupted. The next poll decides.",
    "queued": "It awaits a free worker.",
    "closed": "It was closed or merged before this head had a review.",
}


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
    too_few: int = 0  # While it is capped: so many tokens were too few for its review.
    # Its last review, which outlasts a push and a merge. `outcome` is the state in which that ended.
    outcome: str = ""
    reviewed_head: str = ""
    reviewed_at: float = 0
    review_url: str = ""
    findings: int | None = None  # None if it was found on the forge, or made by an earlier release.

    @property
    def reason(self) -> str:
        """Why its head has no review, if it has none and none is under way."""
        if self.state in ("failed", "capped", "missing_instructions"):
            return self.error
        if self.state == "closed" and self.outcome and self.reviewed_head == self.head:
            return ""
        if self.state == "waiting" and not self.head:
            return "The forge has no diff of it yet."
        return _REASONS.get(self.state, "")

    def budget(self, config: Config) -> Budget:
        reviews, tokens = (self.reviews, self.tokens) if self.day == today() else (0, 0)
        caps = {"max_reviews": config.max_reviews_per_day, "max_tokens": config.max_tokens_per_day}
        return Budget(reviews=reviews, tokens=tokens, **caps, whose="max")

    def allowance(self, service: Service) -> Allowance:
        return Allowance(
            service, self.repository, self.key, lambda: load_pull(service, self.key).budget(service.config)
        )

    def target(self, service: Service) -> Target:
        found = service.setup.repositories.get(self.repository)
        if target := service.setup.app.recognise([self.url], found[0].provider if found else None):
            return target
        remedy = "Give every worker the same forge settings."
        raise Failure("INVALID_REPO", f"No forge knows {self.url}.", remedy, kind=FailureKind.SET_UP)


@attrs.frozen(kw_only=True)
class RepositoryState:
    name: str
    error: str
    polled_at: float  # When a poll last worked, or 0.
    budget: Budget
    pulls: tuple[Pull, ...]


def watch_states(service: Service) -> list[RepositoryState]:
    """Each configured repository with its pull requests, highest number first."""
    query = sa.select(repositories.c.key, repositories.c.error, repositories.c.polled_at)
    polls = {row.key: (row.error, row.polled_at) for row in service.database.rows(query)}
    states = []
    for key, (repository, _) in service.setup.repositories.items():
        error, polled_at = polls.get(key, ("", 0))
        own = tuple(sorted(load_pulls(service, pulls.c.repository == key), key=_order, reverse=True))
        budget = repository_budget(service, key)
        states.append(RepositoryState(name=repository.name, error=error, polled_at=polled_at, budget=budget, pulls=own))
    return states


def load_pulls(service: Service, condition: sa.ColumnElement[bool]) -> list[Pull]:
    return [Pull(**row._asdict()) for row in service.database.rows(pulls.select().where(condition))]


def load_pull(service: Service, key: str) -> Pull:
    return load_pulls(service, pulls.c.key == key)[0]


def change(key: str, **values: Any) -> sa.Update:
    return pulls.update().where(pulls.c.key == key).values(updated_at=time.time(), **values)


def forget_closed(service: Service) -> None:
    """Should one be reopened, the markers on the forge show what has been reviewed and answered."""
    is_old = (pulls.c.state == "closed") & (pulls.c.updated_at < time.time() - _KEEP_CLOSED_SECONDS)
    with service.database.transaction() as connection:
        connection.execute(commands.delete().where(commands.c.pull.in_(sa.select(pulls.c.key).where(is_old))))
        connection.execute(pulls.delete().where(is_old))


def _order(pull: Pull) -> tuple[int, str]:
    """A number is any text. By its length first, 10 follows 9 and PR-10 follows PR-9."""
    return len(pull.number), pull.number
