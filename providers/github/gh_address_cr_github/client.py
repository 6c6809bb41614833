"""REST and GraphQL for one repository's token. Reads are retried; a write with an unknown outcome never is."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple
from urllib.parse import urlencode

lazy from requests import Response

from gh_address_cr.api import Context, Failure, UnknownOutcome, digest, keep_secret, operation
from gh_address_cr_github import failures
from gh_address_cr_github.answers import Answer, Limit, Node, Problem, is_limit, is_too_quick
from gh_address_cr_github.hosts import api_urls
from gh_address_cr_github.pace import FIRST_BACKOFF, LONGEST_WAIT, MOST_MUTATIONS, Pace
lazy from gh_address_cr_github.transport import Session, Unreachable

_READ_PAUSES = (0.2, 0.5, 1.0)  # Seconds before each further try.
_LIMIT_TRIES = 5
_STATUS_KINDS = {401: failures.AUTH, 403: failures.PERMISSION, 404: failures.NOT_FOUND}


class Server:
    """One host: its connections, its pace, and what we have learnt about it."""

    def __init__(self, context: Context, host: str) -> None:
        self.host = host
        self.rest_url, self.graphql_url = api_urls(host)
        self.certificates = context.env.get("REQUESTS_CA_BUNDLE") or context.env.get("SSL_CERT_FILE")
        self.pace = Pace(context, host)
        self.has_answered = False
        self.has_stacks = True
        self.most_mutations = MOST_MUTATIONS
        self._session: Session | None = None
        self._lock = threading.Lock()

    def session(self) -> Session:
        with self._lock:
            self._session = self._session or Session(self.certificates)
            return self._session


class PageSize:
    """The `$size` of one read's queries. It shrinks whenever GitHub finds a query too heavy."""

    def __init__(self) -> None:
        self.value = 100

    def halve(self) -> None:
        self.value = max(self.value // 2, 5)


class _Request(NamedTuple):
    method: str
    url: str
    body: Any = None
    headers: Mapping[str, str] = {}
    is_write: bool = False
    comments: int = 0


class _Result(NamedTuple):
    response: "Response"  # noqa: UP037  (A class reads its fields' types at once, which would load requests.)
    answer: Answer = Answer({}, ())  # Empty for REST.

    @property
    def is_limited(self) -> bool:
        if self.response.ok:
            return any(problem.is_limit for problem in self.answer.problems)
        return is_limit(self.response.status_code, self.response.headers, self.response.text)


class Client:
    """Several threads may share one. *token* is asked for at each request, so it may be renewed."""

    def __init__(self, server: Server, token: Callable[[], str]) -> None:
        self.server = server
        self.known_viewer: str | None = None
        self._token = token

    def token(self) -> str:
        token = self._token()
        keep_secret(token)
        if not (token.isascii() and token.isprintable()):
            raise self.failure(failures.AUTH, f"The token for {self.server.host} holds characters that no token has.")
        return token

    def viewer(self) -> str:
        """Our login. Unlike REST's `/user`, this works for Apps too."""
        self.known_viewer = self.known_viewer or self.graphql("query { viewer { login } }")["viewer"]["login"]
        return self.known_viewer

    def rest(
        self,
        method: str,
        path: str,
        params: Mapping[str, str | int] | None = None,
        *,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        comments: int = 0,
    ) -> Response:
        """A response below 400, so 304 too. *path* starts with a slash, or is a URL from a `Link` header.

        Anything but GET is a paced write, which makes so many *comments*.
        """
        url = self.server.rest_url + path if path.startswith("/") else path
        if not url.startswith(self.server.rest_url + "/"):
            raise self.failure(failures.REFUSED, f"{self.server.host} pointed to another host for its next page.")
        url += f"?{urlencode(params)}" if params else ""
        request = _Request(method, url, body, headers or {}, method != "GET", comments)
        return (self._send(request) if request.is_write else self._read(request, None)).response

    def get(self, path: str, params: Mapping[str, str | int] | None = None) -> Any:
        return self._json(self.rest("GET", path, params))

    def pages(self, path: str, params: Mapping[str, str | int] | None = None, *, key: str = "") -> Iterator[Node]:
        """Every row of a REST list, fetched as it is needed. *key* names the list if it is inside an object."""
        url: str | None = f"{path}?{urlencode({'per_page': 100, **(params or {})})}"
        while url:
            response = self.rest("GET", url)
            yield from self._json(response)[key] if key else self._json(response)
            url = response.links.get("next", {}).get("url")

    def graphql(self, query: str, variables: Node | None = None, size: PageSize | None = None) -> Node:
        """A query's data, whole."""
        answer = self.ask(query, variables, size)
        if answer.problems:
            raise self.refusal(answer.problems[0])
        return answer.data

    def ask(self, query: str, variables: Node | None = None, size: PageSize | None = None) -> Answer:
        """A query's answer, which may be partial. *size* sets its `$size`."""
        request = _Request("POST", self.server.graphql_url, {"query": query, "variables": variables or {}})
        return self._read(request, size).answer

    def mutate(self, name: str, inputs: Sequence[Node], selections: Sequence[str], *, comments: int = 0) -> Answer:
        """Run one mutation for each input, in one paced request. `Answer.result` says what became of each."""
        variables = {f"m{index}": given for index, given in enumerate(inputs)}
        declared = ", ".join(f"${alias}: {name[0].upper()}{name[1:]}Input!" for alias in variables)
        calls = zip(variables, selections, strict=True)
        fields = " ".join(f"{alias}: {name}(input: ${alias}) {{ {selection} }}" for alias, selection in calls)
        body = {"query": f"mutation({declared}) {{ {fields} }}", "variables": variables}
        return self._send(_Request("POST", self.server.graphql_url, body, is_write=True, comments=comments)).answer

    def failure(self, kind: failures.Kind, message: str, remedy: str = "") -> Failure:
        return kind.failure(message, remedy, opening=not self.server.has_answered)

    def refusal(self, problem: Problem, remedy: str = "") -> Failure:
        return self.failure(problem.kind, f"{self.server.host} answered: {problem.message.rstrip('.')}.", remedy)

    def _read(self, request: _Request, size: PageSize | None) -> _Result:
        def attempt() -> _Result:
            if size:
                request.body["variables"] = request.body["variables"] | {"size": size.value}
            return self._send(request)

        for pause in _READ_PAUSES:
            try:
                result = attempt()
                if not any(problem.kind is failures.INCOMPLETE for problem in result.answer.problems):
                    return result
            except Failure as failure:
                if not any(kind.describes(failure) for kind in failures.PASSING):
                    raise
            if size:
                size.halve()
            time.sleep(pause)
        return attempt()

    def _send(self, request: _Request) -> _Result:
        """Send *request*, and again only if a rate limit turned all of it away."""
        pace, waited = self.server.pace, 0.0
        api = "graphql" if request.url == self.server.graphql_url else "core"
        for tries in range(_LIMIT_TRIES):
            with pace.turn(self.viewer(), request.comments) if request.is_write else nullcontext():
                self._wait_for_holds(api)
                result = self._call(request)
                if not result.is_limited:
                    self._raise_if_refused(request, result.response)
                    self.server.has_answered = True
                    return result
                limit = Limit.parse(result.response.headers)
                seconds = FIRST_BACKOFF * 2**tries if limit.seconds is None else limit.seconds
                pace.hold(self._hold(api if limit.is_spent else "all"), seconds)
            if request.is_write and result.answer.data:
                raise failures.LIMIT.failure("A rate limit cut a write short.", "Run it again.", as_=UnknownOutcome)
            if (waited := waited + seconds) > LONGEST_WAIT:
                break
        raise pace.too_long(seconds, opening=not self.server.has_answered)

    def _wait_for_holds(self, api: str) -> None:
        pace, opening = self.server.pace, not self.server.has_answered
        pace.wait(pace.held_for(self._hold("all")), opening=opening)
        if pace.held_for(self._hold(api)) > LONGEST_WAIT and self._has_budget(api):
            pace.hold(self._hold(api), 0)
        pace.wait(pace.held_for(self._hold(api)), opening=opening)

    def _has_budget(self, api: str) -> bool:
        """Whether a spent budget is back already. Asking costs none of it."""
        response = self._call(_Request("GET", f"{self.server.rest_url}/rate_limit")).response
        return response.ok and bool(self._json(response).get("resources", {}).get(api, {}).get("remaining"))

    def _hold(self, what: str) -> str:
        # Before the first answer the account is unknown, so a hold is kept under a one-way digest of the token.
        return f"holds/{digest(self.token())}/{what}"

    def _call(self, request: _Request) -> _Result:
        session, token = self.server.session(), self.token()
        try:
            with operation("forge.write" if request.is_write else "forge.read") as timed:
                response = session.call(request.method, request.url, token, request.body, request.headers)
                timed.succeeded = response.ok
        except Unreachable as error:
            raise self._lost(request, error.kind, f"{self.server.host} could not be reached: {error}.") from None
        if response.status_code >= 500:
            raise self._lost(request, failures.UNAVAILABLE, f"{self.server.host} answered {response.status_code}.")
        if request.url != self.server.graphql_url or not response.ok:
            return _Result(response)
        try:
            return _Result(response, Answer.parse(response.json()))
        except ValueError, AttributeError:
            raise self._lost(request, failures.INCOMPLETE, f"{self.server.host} did not answer in GraphQL.") from None

    def _lost(self, request: _Request, kind: failures.Kind, message: str) -> Failure:
        return kind.failure(message, as_=UnknownOutcome) if request.is_write else self.failure(kind, message)

    def _raise_if_refused(self, request: _Request, response: Response) -> None:
        if response.ok:
            return
        if request.is_write and is_too_quick(response.text):
            raise self.server.pace.stop_commenting(self.viewer(), progressed=False)
        is_json = "json" in response.headers.get("Content-Type", "")
        reason = str(self._json(response).get("message") if is_json else response.reason).rstrip(".")
        kind = _STATUS_KINDS.get(response.status_code, failures.REFUSED)
        raise self.failure(kind, f"{self.server.host} answered {response.status_code}: {reason}.")

    def _json(self, response: Response) -> Any:
        try:
            return response.json()
        except ValueError:
            raise self.failure(failures.INCOMPLETE, f"The answer of {self.server.host} is not JSON.") from None
