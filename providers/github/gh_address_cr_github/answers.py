"""What GitHub answered: GraphQL's data and errors, and the signals of a rate limit."""

import time
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from gh_address_cr_github import failures

Node = dict[str, Any]  # JSON as GitHub sent it. It becomes the model before it leaves the provider.

_KINDS = {
    "NOT_FOUND": failures.NOT_FOUND,
    "FORBIDDEN": failures.PERMISSION,
    "INSUFFICIENT_SCOPES": failures.PERMISSION,
    "UNPROCESSABLE": failures.REFUSED,
    "VALIDATION": failures.REFUSED,
    "undefinedField": failures.REFUSED,
}


class Problem(NamedTuple):
    """One of GraphQL's errors."""

    type: str
    message: str
    path: tuple[str | int, ...] = ()

    @classmethod
    def parse(cls, error: Node) -> Problem:
        kind = error.get("type") or (error.get("extensions") or {}).get("code") or ""
        return cls(kind, str(error.get("message")), tuple(error.get("path") or ()))

    @property
    def kind(self) -> failures.Kind:
        return _KINDS.get(self.type, failures.INCOMPLETE)

    @property
    def is_limit(self) -> bool:
        return self.type in ("RATE_LIMITED", "RATE_LIMIT") or _names_limit(self.message)


class Answer(NamedTuple):
    """HTTP 200 may bring data, errors or both."""

    data: Node
    problems: tuple[Problem, ...]

    @classmethod
    def parse(cls, document: Node) -> Answer:
        problems = tuple(map(Problem.parse, document.get("errors") or ()))
        data = document.get("data") or {}
        return cls(data, problems if data or problems else (Problem("", "The answer holds no data"),))

    def result(self, index: int) -> Node | Problem:
        """The payload of one of several mutations, or why there is none."""
        payload: Node | None = self.data.get(alias := f"m{index}")
        own = next((problem for problem in self.problems if problem.path[:1] == (alias,)), None)
        return own or (payload if payload and all(payload.values()) else Problem("", "The answer holds no result"))


class Limit(NamedTuple):
    """A refusal for going too fast."""

    seconds: float | None  # None if GitHub did not say how long to wait.
    is_spent: bool  # The hourly budget of one API is used up. Any other limit covers both.

    @classmethod
    def parse(cls, headers: Mapping[str, str]) -> Limit:
        after, reset = headers.get("retry-after", ""), headers.get("x-ratelimit-reset", "")
        if after.isdecimal():
            return cls(int(after), is_spent=False)
        if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
            return cls(max(int(reset) - time.time(), 0) + 1, is_spent=True)
        return cls(None, is_spent=False)


def is_limit(status: int, headers: Mapping[str, str], message: str) -> bool:
    announced = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
    return status == 429 or (status == 403 and (announced or _names_limit(message)))


def is_too_quick(message: str) -> bool:
    """The limit on new comments, which arrives as an ordinary error."""
    return "submitted too quickly" in message


def nodes(connection: Node) -> Iterable[Node]:
    """A list's rows. GitHub gives null, and no error, for a row that it hides."""
    return filter(None, connection["nodes"])


def _names_limit(message: str) -> bool:
    return "rate limit" in message.lower() or "abuse detection" in message.lower()
