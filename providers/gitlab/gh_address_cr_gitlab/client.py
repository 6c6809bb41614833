"""GitLab's REST API, for one token on one server."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from gh_address_cr.api import (
    Change,
    Context,
    Failure,
    FailureKind,
    HttpClient,
    RateRules,
    Repository,
    Request,
    Response,
    Site,
    Target,
)
from gh_address_cr_gitlab.failures import CAUSES
from gh_address_cr_gitlab.names import PROVIDER
from gh_address_cr_gitlab.quick_actions import disarmed
from gh_address_cr_gitlab.settings import Server

# gitlab.com's 60 notes a minute, with two seconds for those that are still on their way.
RULES = RateRules(comments=((60, 62),), is_serial=False)

AT_ONCE = 10  # Requests. GitLab limits how many come in a minute, not how many come together.

HIDDEN = (FailureKind.NOT_FOUND, FailureKind.NO_PERMISSION)

_TRIES = 3
_MARKDOWN_FIELDS = ("body", "description")

type Json = dict[str, Any]  # As GitLab sent it. It becomes the model before it leaves the provider.


class Client(HttpClient):
    def __init__(self, context: Context, server: Server, token: Callable[[], str]) -> None:
        site = Site(context, forge=PROVIDER, host=server.host, api_url=server.api, causes=CAUSES, rules=RULES)
        site.certificates = server.certificates or site.certificates
        super().__init__(site)
        self.server = server
        self._token = token
        self._users: dict[str, Json] = {}  # By token, which the service may be given anew.

    def user(self) -> Json:
        if (token := self.token()) not in self._users:
            self._users[token] = self.get("/user")
        return self._users[token]

    def url(self, path: str, **params: object) -> str:
        return self.server.api + path + (f"?{urlencode(params)}" if params else "")

    def get(self, path: str, **params: object) -> Any:
        return self.send(Request("GET", self.url(path, **params))).json()

    def pages(self, path: str, **params: object) -> Iterator[Response]:
        return self.each_page(Request("GET", self.url(path, per_page=100, **params)))

    def rows(self, path: str, **params: object) -> list[Json]:
        """A whole list. Pages go by number, so one that shrinks meanwhile may hide a row, and is read again."""
        for _ in range(_TRIES):
            pages = list(self.pages(path, **params))
            if len({page.headers.get("x-total") for page in pages}) == 1:
                return [row for page in pages for row in page.rows()]
        raise self.failure(CAUSES.incomplete, f"A list of {self.site.host} kept changing while it was being read.")

    def write(self, method: str, path: str, fields: Mapping[str, Any], *, is_command: bool = False) -> Any:
        """Every write passes here, so that no text runs as a quick action."""
        texts = {name: fields[name] for name in _MARKDOWN_FIELDS if name in fields}
        body = {**fields, **{name: text if is_command else disarmed(text) for name, text in texts.items()}}
        return self.send(Request(method, self.url(path), body, is_write=True, comments=len(texts))).json()

    def secret(self) -> str:
        return self._token()

    def account(self) -> str:
        return str(self.user()["id"])

    def next_page(self, response: Response) -> str:
        """By number, since a `Link` names the host as the server knows it, which behind a proxy may be another."""
        if not (number := response.headers.get("x-next-page")):
            return response.next_link
        url, _, query = response.request.url.partition("?")
        return f"{url}?{urlencode(dict(parse_qsl(query), page=number))}"

    def explain(self, response: Response) -> str:
        with suppress(Failure, AttributeError):
            error = response.json()
            words = _words(error.get("message") or error.get("error_description") or error.get("error") or "")
            return words.removeprefix(f"{response.status_code} ") or response.reason
        return response.reason


def project_path(repository: Repository) -> str:
    return f"/projects/{quote(repository.name, safe='')}"


def request_path(target: Target) -> str:
    return f"{project_path(target.repository)}/merge_requests/{target.number}"


def lasting_path(change: Change) -> str:
    """By the project's number. A project that has moved refuses writes to its old name."""
    return "/projects/{}/merge_requests/{}".format(*change.id.split("!"))


@contextmanager
def hidden_as_nothing() -> Iterator[None]:
    """End the block quietly if what it reads is not there, or not for us to see."""
    try:
        yield
    except Failure as failure:
        if failure.kind not in HIDDEN:
            raise


def _words(message: object) -> str:
    """An error's message is a text, or a list of them, or either under the names of fields."""
    if isinstance(message, dict):
        parts = (
            _words(said) if name in ("base", "error") else f"{name} {_words(said)}" for name, said in message.items()
        )
        return "; ".join(parts)
    return ", ".join(map(str, message)) if isinstance(message, list) else str(message)
