"""Launchpad's web API over HTTP.

A PLAINTEXT signature is the secret itself. So redirects are followed here, one request at a time,
and only a request to the API's own origin is signed.
"""

import json
import re
import time
from collections.abc import Mapping
from typing import Any, TypeVar
from urllib.parse import urlencode, urljoin, urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.auth import AuthBase
lazy from requests_oauthlib import OAuth1

from gh_address_cr import PROGRAM, __version__
from gh_address_cr.api import Failure, UnknownOutcome, bad_input, excerpt, keep_secret, operation, redact
from gh_address_cr_launchpad.entries import Page, Person, parse, unreadable_reply
from gh_address_cr_launchpad.instance import PRODUCTION, Instance, origin_of

T = TypeVar("T")

PARALLEL_READS = 12
LOGIN = f"{PROGRAM} launchpad login"
AUTH_FAILED = "LAUNCHPAD_AUTH_FAILED"
NOT_FOUND = "LAUNCHPAD_NOT_FOUND"

_LARGEST_PAGE = 300
_TIMEOUT = (10, 60)
_PAUSES = (0.25, 1.0)
_LONGEST_PAUSE = 120
_MOST_REDIRECTS = 5


class _Unsigned(AuthBase):
    """Without it, requests would add a password from ~/.netrc."""

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        return request


class Client:
    def __init__(self, env: Mapping[str, str]) -> None:
        self.instance = _checked(Instance.configured(env))
        self.consumer_key = env.get("LP_CONSUMER_KEY", "").strip() or "crh"
        self._signer = _signer(self.consumer_key, env)
        self._viewer: str | None = None
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"{PROGRAM}/{__version__}"
        self._session.mount(f"{self.instance.scheme}://", HTTPAdapter(pool_maxsize=PARALLEL_READS))

    @property
    def logged_in(self) -> bool:
        return self._signer is not None

    def viewer(self) -> str | None:
        if self.logged_in and not self._viewer:
            self._viewer = self.get(f"{self.instance.api}/people/+me", Person).name
        return self._viewer

    def get(self, url: str, shape: type[T], op: str = "", **arguments: object) -> T:
        """An entry, or the result of the named operation *op*."""
        return parse(self.get_json(url, op, **arguments), shape)

    def get_json(self, url: str, op: str = "", **arguments: object) -> Any:
        content = self.download(f"{url}?{urlencode(_call(op, arguments))}" if op else url)
        try:
            return json.loads(content)
        except ValueError as error:
            raise unreadable_reply() from error

    def collection(self, url: str, shape: type[T], op: str = "", **arguments: object) -> list[T]:
        link = f"{url}?{urlencode({'ws.size': _LARGEST_PAGE} | (_call(op, arguments) if op else {}))}"
        entries: list[T] = []
        followed = set()
        while link:
            if link in followed:
                raise unreadable_reply()
            followed.add(link)
            page = self.get(link, Page)
            entries += [parse(entry, shape) for entry in page.entries]
            link = page.next_collection_link
        return entries

    def download(self, url: str, *, signed: bool = True) -> bytes:
        for _ in range(_MOST_REDIRECTS):
            response = self._read(url, signed=signed)
            if not response.is_redirect:
                return _accepted(response).content
            url = urljoin(url, response.headers["Location"])
        raise unreadable_reply()

    def write(self, url: str, op: str, arguments: Mapping[str, object]) -> str:
        """Call a named operation exactly once, and return the link of what it made."""
        if not self.logged_in:
            message = "Writing to Launchpad needs LP_ACCESS_TOKEN and LP_ACCESS_SECRET."
            raise Failure(AUTH_FAILED, message, waiting_on="launchpad_auth", command=LOGIN)
        try:
            response = _accepted(self._send("POST", url, _call(op, arguments), signed=True))
        except Failure as failure:
            if failure.code != "LAUNCHPAD_NETWORK_FAILED":
                raise
            raise UnknownOutcome(failure.code, failure.message, failure.remedy, waiting_on="launchpad") from None
        if response.status_code != 201 or "Location" not in response.headers:
            unclear = unreadable_reply()
            raise UnknownOutcome(unclear.code, unclear.message, unclear.remedy, waiting_on="launchpad")
        return response.headers["Location"]

    def post_form(self, url: str, form: Mapping[str, str]) -> str:
        return _accepted(self._send("POST", url, form, signed=False)).text

    def _read(self, url: str, *, signed: bool) -> requests.Response:
        for pause in _PAUSES:
            try:
                response = self._send("GET", url, None, signed=signed)
            except Failure:
                time.sleep(pause)
                continue
            asked = _retry_after(response)
            passing = response.status_code >= 500 or (response.status_code == 429 and asked)
            if not passing or asked > _LONGEST_PAUSE:
                return response
            time.sleep(max(pause, asked))
        return self._send("GET", url, None, signed=signed)

    def _send(self, method: str, url: str, form: Mapping[str, str] | None, *, signed: bool) -> requests.Response:
        signer = self._signer if signed and origin_of(url) == self.instance.origin else None
        with operation("forge.read" if method == "GET" else "forge.write") as timed:
            try:
                response = self._session.request(
                    method, url, data=form, auth=signer or _Unsigned(), allow_redirects=False, timeout=_TIMEOUT
                )
            except (OSError, ValueError) as error:
                # The error's text holds the URL, and the librarian's URLs hold a token.
                raise _unavailable(f"{origin_of(url)} did not answer ({type(error).__name__}).") from None
            timed.succeeded = response.ok
        return response


def _call(op: str, arguments: Mapping[str, object]) -> dict[str, Any]:
    # Launchpad reads each value as JSON if it can, which would alter a comment such as `null`.
    return {"ws.op": op} | {name: json.dumps(value) for name, value in arguments.items()}


def _checked(instance: Instance) -> Instance:
    if re.fullmatch(r"https://.+|http://(?:localhost|127\.0\.0\.1|\[::1\])(?::[0-9]+)?", instance.origin):
        return instance
    raise bad_input("LAUNCHPAD_SETTING_INVALID", "LP_API_ROOT is not an https URL.", f"Write it like {PRODUCTION}.")


def _signer(consumer_key: str, env: Mapping[str, str]) -> AuthBase | None:
    token, secret = (env.get(name, "").strip() for name in ("LP_ACCESS_TOKEN", "LP_ACCESS_SECRET"))
    if not (token or secret):
        return None
    if not (token and secret):
        message = "Only one of LP_ACCESS_TOKEN and LP_ACCESS_SECRET is set."
        raise Failure(AUTH_FAILED, message, "Set both, or neither.", waiting_on="launchpad_auth")
    keep_secret(token)
    keep_secret(secret)
    signer: AuthBase = OAuth1(consumer_key, "", token, secret, signature_method="PLAINTEXT")
    return signer


def _retry_after(response: requests.Response) -> int:
    seconds = response.headers.get("Retry-After", "")
    return int(seconds) if seconds.isdecimal() else 0


def _unavailable(message: str) -> Failure:
    remedy = "Check the network, and run the command again."
    return Failure("LAUNCHPAD_NETWORK_FAILED", message, remedy, waiting_on="launchpad")


def _accepted(response: requests.Response) -> requests.Response:
    status = response.status_code
    if status < 400:
        return response
    what = f"{origin_of(response.url)}{urlsplit(response.url).path}"
    if status in (401, 403):
        raise Failure(
            AUTH_FAILED,
            f"Launchpad refused access to {what} (HTTP {status}).",
            "Check LP_ACCESS_TOKEN, LP_ACCESS_SECRET and LP_CONSUMER_KEY. To comment, the token must allow changes.",
            waiting_on="launchpad_auth",
            command=LOGIN,
        )
    if status == 404:
        remedy = "Check the URL. A private proposal needs the token of someone who may see it."
        raise Failure(NOT_FOUND, f"Launchpad has nothing at {what}.", remedy, waiting_on="launchpad")
    if status == 429:
        remedy = f"Run the command again in {_retry_after(response) or 60} seconds."
        raise Failure("LAUNCHPAD_RATE_LIMITED", "Launchpad asks us to slow down.", remedy, waiting_on="launchpad")
    if status >= 500:
        oops = response.headers.get("X-Lazr-OopsId")
        raise _unavailable(f"Launchpad failed on {what} (HTTP {status}{f', {oops}' if oops else ''}).")
    message = f"Launchpad rejected a request to {what} (HTTP {status}). {excerpt(redact(response.text), 200)}"
    raise Failure("LAUNCHPAD_API_FAILED", message.strip(), "Run the command again.", waiting_on="launchpad")
