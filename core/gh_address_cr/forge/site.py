"""One host of a forge: its connections and its pace. Clients with different tokens share it."""

from collections.abc import Mapping
from threading import Lock
from urllib.parse import urljoin

from gh_address_cr.forge.causes import Cause, Causes
from gh_address_cr.forge.messages import Request, Response, host_of, origin_of
from gh_address_cr.forge.pace import Pace, RateRules
from gh_address_cr.support.activity import operation
from gh_address_cr.support.errors import Failure
lazy from gh_address_cr.forge.dialing import EarlyConnections, dial
lazy from gh_address_cr.forge.transport import NoAnswer, Transport
lazy from gh_address_cr.plugins.context import Context

_MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_SAME_METHOD = (307, 308)
_BUNDLES = ("REQUESTS_CA_BUNDLE", "SSL_CERT_FILE", "CURL_CA_BUNDLE")


class Site:
    """Credentials go to the origin of *api_url* and nowhere else. *host* is what users call it."""

    def __init__(
        self, context: Context, *, forge: str, host: str, api_url: str, causes: Causes, rules: RateRules
    ) -> None:
        self.host = host
        self.origin = origin_of(api_url)
        self.causes = causes
        self.certificates = next(filter(None, map(context.env.get, _BUNDLES)), None)
        self.pace = Pace(context, forge, host, rules, causes.rate_limited)
        self.notify = context.notify
        self.has_answered = False
        self._env = context.env
        self._early: EarlyConnections | None = None
        self._opened: Transport | None = None
        self._lock = Lock()

    def failure(self, cause: Cause, message: str, remedy: str = "", *, is_write: bool = False) -> Failure:
        """A failure of that cause, to raise. It says whether any request has worked yet."""
        return cause.failure(message, remedy, opening=not self.has_answered, is_write=is_write)

    def connect(self, count: int = 1) -> None:
        """Begin to open *count* connections, and return at once. No request is sent, and nothing is raised."""
        with self._lock:
            if not (self._early or self._opened):
                self._early = dial(self.origin, self._env, self.certificates, count)

    def call(self, request: Request, credentials: Mapping[str, str]) -> Response:
        """Send *request* once, and follow its redirects. Once it has left our origin, it is never signed again."""
        for _ in range(_MOST_REDIRECTS + 1):
            if origin_of(request.url) != self.origin:
                credentials = {}
            response = self._exchange(request._replace(headers={**request.headers, **credentials}))
            response.request = request
            if response.status_code not in _REDIRECTS:
                return response
            if not (url := _destination(response)):
                break
            request = request._replace(url=url)
        message = f"{self.host} answered with a redirect that cannot be followed."
        raise self.failure(self.causes.incomplete, message, is_write=request.is_write)

    def _exchange(self, request: Request) -> Response:
        with operation("forge.write" if request.is_write else "forge.read") as timed:
            try:
                response = self._transport().exchange(request)
            except NoAnswer as lost:
                host = self.host if origin_of(request.url) == self.origin else host_of(request.url)
                raise self.failure(lost.cause, f"{host} {lost}.", is_write=request.is_write) from None
            timed.succeeded = response.ok
        return response

    def _transport(self) -> Transport:
        self.connect()  # First, since loading the HTTP library takes as long.
        with self._lock:
            self._opened = self._opened or Transport(self._env, self.certificates, self.causes, self._early)
            return self._opened


def _destination(response: Response) -> str | None:
    """Where a redirect leads, unless that would drop TLS, change the method, or hand a body to another host."""
    request = response.request
    try:
        url = urljoin(request.url, response.headers["Location"])
    except KeyError, ValueError:
        return None
    here, there = origin_of(request.url), origin_of(url)
    if request.method != "GET":
        return url if here == there and response.status_code in _SAME_METHOD else None
    return url if there.startswith(("https://", here.partition("://")[0] + "://")) else None
