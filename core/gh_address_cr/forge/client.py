"""Speaks to a forge as one account. Reads are retried; a write with an unknown outcome never is."""

import time
from collections.abc import Iterator, Mapping
from contextlib import nullcontext, suppress
lazy from pathlib import Path

from gh_address_cr.forge.causes import Cause
from gh_address_cr.forge.messages import Request, Response, origin_of
from gh_address_cr.forge.pace import LONGEST_HOLD, LONGEST_WAIT, Limit
from gh_address_cr.forge.site import Site
from gh_address_cr.support.children import stop_if_cancelled
from gh_address_cr.support.deadline import Tries
from gh_address_cr.support.errors import Failure, FailureKind
from gh_address_cr.support.text import digest, keep_secret
lazy from gh_address_cr.forge.fetching import export_commit

MOST_PAGES = 1000
MOST_DOWNLOAD_BYTES = 500_000_000

_READ_PAUSES = (0.2, 0.5, 1.0)
_PATIENCE_SECONDS = 25  # A network that has failed for so long is not tried again.
_LIMIT_TRIES = 5


class Cursors:
    """The cursors or links of one list, so that a list that never ends is refused."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._seen: set[str] = set()

    def advance(self, cursor: str) -> str:
        """Return *cursor*, or fail if it was seen before or the list has too many pages."""
        if cursor in self._seen or len(self._seen) >= MOST_PAGES:
            why = "does not advance" if cursor in self._seen else f"has over {MOST_PAGES:,} pages"
            raise self._site.failure(self._site.causes.incomplete, f"A list of {self._site.host} {why}.")
        self._seen.add(cursor)
        return cursor


class HttpClient:
    """A provider's subclass overrides those of the first methods in which its forge differs. Threads may share one."""

    def __init__(self, site: Site) -> None:
        self.site = site

    def secret(self) -> str:
        """The token, or nothing for an anonymous client. It is asked for at each request, so it may be renewed."""
        return ""

    def credentials(self, token: str) -> Mapping[str, str]:
        """The headers that sign a request."""
        return {"Authorization": f"Bearer {token}"}

    def account(self) -> str:
        """Whose budget a write is charged to. A login is better, since it covers all of that user's tokens."""
        return digest(self.token())

    def limit_in(self, response: Response) -> Limit | None:
        """The one place that says whether a response is a refusal for going too fast."""
        return (Limit.announced(response.headers) or Limit()) if response.status_code == 429 else None

    def budget_of(self, request: Request) -> str | None:
        """Which of several separate budgets *request* draws on."""
        return None

    def is_refilled(self, budget: str) -> bool:
        """Whether a spent budget is back already, if the forge says so for free."""
        return False

    def is_whole(self, response: Response) -> bool:
        """Whether a read's successful response is as good as another try's could be."""
        return True

    def explain(self, response: Response) -> str:
        """The forge's words for an error."""
        with suppress(Failure, LookupError, TypeError):
            return str(response.json()["message"])
        return response.reason

    def next_page(self, response: Response) -> str:
        """The URL of a list's next page, or nothing after the last."""
        return response.next_link

    def failure(self, cause: Cause, message: str, remedy: str = "") -> Failure:
        """A failure of this forge, to raise."""
        return self.site.failure(cause, message, remedy)

    def token(self) -> str:
        """The `secret`, checked and from now on kept out of all output."""
        keep_secret(token := self.secret())
        if not (token.isascii() and token.isprintable()):
            message = f"The token for {self.site.host} holds characters that no token has."
            raise self.site.failure(self.site.causes.no_login, message)
        return token

    def send(self, request: Request) -> Response:
        """A response below 400, so 304 too. Anything else is the forge's own failure."""
        if request.is_write:
            return self._send_within_limits(request)
        tries, started = Tries(_READ_PAUSES), time.monotonic()
        while True:
            try:
                response = self._send_within_limits(request)
                if self.is_whole(response) or not tries.again():
                    return response
            except Failure as failure:
                if not (_may_pass(failure, request, time.monotonic() - started) and tries.again()):
                    raise
                if failure.kind is FailureKind.UNREACHABLE:
                    self.site.notify(f"{failure.message} Trying again.")
            if request.lighter:
                request = request._replace(json=request.lighter())

    def each_page(self, request: Request) -> Iterator[Response]:
        """The pages of a list, fetched as they are needed. A short or empty one need not be the last."""
        cursors = Cursors(self.site)
        while True:
            cursors.advance(request.url)
            yield (response := self.send(request))
            if not (url := self.next_page(response)):
                return
            if origin_of(url) != self.site.origin:
                message = f"{self.site.host} pointed to another host for its next page."
                raise self.failure(self.site.causes.refused, message)
            request = request._replace(url=url)

    def download(self, url: str, *, tail: int) -> Response:
        """The last *tail* bytes of a long file, such as a job's log, which another host may serve."""
        return self.send(Request("GET", url, most_bytes=MOST_DOWNLOAD_BYTES, tail=tail))

    def export(self, url: str, user: str, commit: str, folder: Path) -> None:
        """Write a commit of the git repository at *url* into *folder*. The token is the password of *user*."""
        export_commit(url, f"{user}:{self.token()}", self.site.certificates, commit, folder)

    def call(self, request: Request) -> Response:
        """One bare exchange: any status, with no pace and no retry."""
        stop_if_cancelled()
        token = self.token() if request.is_signed else ""
        return self.site.call(request, self.credentials(token) if token else {})

    def _send_within_limits(self, request: Request) -> Response:
        """Send *request*, and again only if a rate limit turned all of it away."""
        pace, waited = self.site.pace, 0.0
        for earlier in range(_LIMIT_TRIES):
            with pace.turn(self.account(), request.comments) if request.is_write else nullcontext():
                self._wait_for_holds(request)
                response = self.call(request)
                if not (limit := self.limit_in(response)):
                    return self._accepted(response)
                seconds = self._hold(limit, earlier)
            if request.is_write and limit.is_partial:
                cause = self.site.causes.rate_limited
                raise cause.failure("A rate limit cut a write short.", "Run it again.", is_write=True)
            if (waited := waited + seconds) > LONGEST_WAIT:
                break
        raise pace.too_long(seconds, opening=not self.site.has_answered)

    def _hold(self, limit: Limit, earlier: int) -> float:
        """Remember *limit* for all commands, and return its seconds. One that cannot be timed is raised."""
        pace, opening = self.site.pace, not self.site.has_answered
        if limit.budget == "comments":
            raise pace.stop_commenting(self.account(), progressed=limit.is_partial)
        if (seconds := limit.seconds) is None:
            if pace.rules.backoff is None:
                raise pace.too_long(opening=opening)
            seconds = pace.rules.backoff * 2**earlier
        if seconds > LONGEST_HOLD:
            raise pace.too_long(opening=opening, reason=", and the wait that it names is too long to be believed")
        pace.hold(self._hold_name(limit.budget), seconds)
        return seconds

    def _wait_for_holds(self, request: Request) -> None:
        pace, opening = self.site.pace, not self.site.has_answered
        pace.wait(pace.held_for(self._hold_name("all")), opening=opening)
        if budget := self.budget_of(request):
            name = self._hold_name(budget)
            if pace.held_for(name) > LONGEST_WAIT and self.is_refilled(budget):
                pace.hold(name, 0)
            pace.wait(pace.held_for(name), opening=opening)

    def _hold_name(self, budget: str) -> str:
        # Before the first answer the account is unknown, so a hold is kept under a one-way digest of the token.
        return f"holds/{digest(self.token())}/{budget}"

    def _accepted(self, response: Response) -> Response:
        if response.ok:
            self.site.has_answered = True
            return response
        cause = self.site.causes.of_status(response.status_code)
        message = f"{self.site.host} answered {response.status_code}: {self.explain(response).rstrip('.')}."
        if response.request.is_write and response.status_code >= 500:
            raise cause.failure(message, is_write=True)
        raise self.failure(cause, message)


def _may_pass(failure: Failure, request: Request, seconds_spent: float) -> bool:
    if failure.kind is FailureKind.UNREACHABLE:
        return seconds_spent < _PATIENCE_SECONDS
    return failure.kind is FailureKind.UNAVAILABLE or (failure.kind is FailureKind.TOO_LARGE and bool(request.lighter))
