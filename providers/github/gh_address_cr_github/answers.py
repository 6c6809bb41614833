"""What GitHub answered: GraphQL's data and errors, and rate limits. Only this module reads its messages' words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gh_address_cr.api import Limit, Response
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
        return cls(str(kind), str(error.get("message")), tuple(error.get("path") or ()))

    @property
    def kind(self) -> failures.Kind:
        return _KINDS.get(self.type, failures.INCOMPLETE)

    @property
    def is_limit(self) -> bool:
        return self.type in ("RATE_LIMITED", "RATE_LIMIT") or _names_limit(self.message)

    @property
    def is_too_large(self) -> bool:
        return self.type in ("RESOURCE_LIMITS_EXCEEDED", "MAX_NODE_LIMIT_EXCEEDED")

    @property
    def is_second_draft(self) -> bool:
        return "one pending review" in self.message


class Answer(NamedTuple):
    """HTTP 200 may bring data, errors or both."""

    data: Node
    problems: tuple[Problem, ...]

    @classmethod
    def of(cls, response: Response) -> Answer:
        try:
            document = response.json()
            problems = tuple(map(Problem.parse, document.get("errors") or ()))
            data = {**(document.get("data") or {})}
        except AttributeError, TypeError:
            message = "GitHub did not answer in GraphQL."
            raise failures.INCOMPLETE.failure(message, is_write=response.request.is_write) from None
        return cls(data, problems if data or problems else (Problem("", "The answer holds no data"),))

    def result(self, index: int) -> Node | Problem:
        """The payload of one of several mutations, or why there is none."""
        payload: Node | None = self.data.get(alias := f"m{index}")
        own = next((problem for problem in self.problems if problem.path[:1] == (alias,)), None)
        return own or (payload if payload and all(payload.values()) else Problem("", "The answer holds no result"))


def limit_of_answer(answer: Answer, response: Response) -> Limit | None:
    """The limit in a successful response of GraphQL."""
    if any(problem.is_limit for problem in answer.problems):
        return (Limit.announced(response.headers, "graphql") or Limit())._replace(is_partial=bool(answer.data))
    if any(_is_too_quick(problem.message) for problem in answer.problems):
        done = (not isinstance(answer.result(index), Problem) for index in range(len(answer.data)))
        return Limit(budget="comments", is_partial=any(done))
    return None


def limit_of_error(response: Response, budget: str) -> Limit | None:
    """The limit in a refusal. Only an hourly *budget* is one API's own: any other limit covers both."""
    status, announced = response.status_code, Limit.announced(response.headers, budget)
    if status == 429 or (status == 403 and (announced or _names_limit(response.text))):
        return announced or Limit()
    is_too_quick = response.request.is_write and status < 500 and _is_too_quick(response.text)
    return Limit(budget="comments") if is_too_quick else None


def nodes(connection: Node) -> Iterator[Node]:
    """A list's rows. GitHub gives null, and no error, for a row that it hides."""
    return filter(None, connection["nodes"])


def _is_too_quick(message: str) -> bool:
    """The limit on new comments, which arrives as an ordinary error."""
    return "submitted too quickly" in message


def _names_limit(message: str) -> bool:
    return "rate limit" in message.lower() or "abuse detection" in message.lower()
