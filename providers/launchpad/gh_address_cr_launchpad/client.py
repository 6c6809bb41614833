"""Launchpad's web API. A PLAINTEXT signature is the secret itself, and the kit sends it to the API's origin alone."""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit

lazy from oauthlib import oauth1

from gh_address_cr.api import (
    Context,
    HttpClient,
    RateRules,
    Request,
    Response,
    Site,
    Tries,
    bad_input,
    excerpt,
    keep_secret,
)
from gh_address_cr_launchpad.entries import Person, parse, unreadable_reply
from gh_address_cr_launchpad.failures import AUTH, CAUSES, INCOMPLETE
from gh_address_cr_launchpad.instance import NAME, PRODUCTION, Instance

_LARGEST_PAGE = 300
_REREAD_PAUSES = (0.1, 0.2, 0.5)
_RULES = RateRules(backoff=None)  # Launchpad publishes no limits.


class Client(HttpClient):
    def __init__(self, context: Context) -> None:
        self.instance = instance = _checked(Instance.configured(context.env))
        super().__init__(
            Site(context, forge=NAME, host=instance.host, api_url=instance.api, causes=CAUSES, rules=_RULES)
        )
        self.consumer_key = context.env.get("LP_CONSUMER_KEY", "").strip() or "crh"
        self._token, self._token_secret = _login(context.env)
        self._viewer: str | None = None

    @property
    def logged_in(self) -> bool:
        return bool(self._token)

    def viewer(self) -> str | None:
        if self.logged_in and not self._viewer:
            self._viewer = self.get(f"{self.instance.api}/people/+me", Person).name
        return self._viewer

    def get[T](self, url: str, shape: type[T], op: str = "", **arguments: object) -> T:
        """An entry, or the result of the named operation *op*."""
        return parse(self.get_json(url, op, **arguments), shape)

    def get_json(self, url: str, op: str = "", **arguments: object) -> Any:
        return self.send(Request("GET", f"{url}?{urlencode(_call(op, arguments))}" if op else url)).json()

    def collection[T](self, url: str, shape: type[T], op: str = "", **arguments: object) -> list[T]:
        """Pages are offsets into a list that may have no order. An entry that comes twice has displaced another."""
        query = urlencode({"ws.size": _LARGEST_PAGE} | (_call(op, arguments) if op else {}))
        found: dict[str, Any] = {}
        tries = Tries(_REREAD_PAUSES)
        while True:
            pages = self.each_page(Request("GET", f"{url}?{query}"))
            entries = [entry for page in pages for entry in page.rows("entries")]
            found |= {entry["self_link"]: entry for entry in entries}
            if len(found) >= len(entries):
                return [parse(entry, shape) for entry in found.values()]
            if not tries.again():
                raise INCOMPLETE.failure("Launchpad kept reordering a list while its pages were being read.")

    def text(self, url: str, *, signed: bool = True) -> str:
        return self.send(Request("GET", url, is_signed=signed)).text

    def write(self, url: str, op: str, arguments: Mapping[str, object]) -> str:
        """Call a named operation exactly once, and return the link of what it made."""
        if not self.logged_in:
            raise AUTH.failure("Writing to Launchpad needs LP_ACCESS_TOKEN and LP_ACCESS_SECRET.").but(remedy="")
        response = self.send(Request("POST", url, form=_call(op, arguments), is_write=True))
        if response.status_code != 201 or "Location" not in response.headers:
            raise INCOMPLETE.failure(unreadable_reply().message, is_write=True)
        return response.headers["Location"]

    def post_form(self, url: str, form: Mapping[str, str]) -> str:
        return self.send(Request("POST", url, form=form, is_write=True, is_signed=False)).text

    def secret(self) -> str:
        return self._token

    def credentials(self, token: str) -> Mapping[str, str]:
        signer = oauth1.Client(self.consumer_key, "", token, self._token_secret, signature_method="PLAINTEXT")
        headers: Mapping[str, str] = signer.sign(self.instance.api)[1]  # Such a signature covers no part of a request.
        return headers

    def explain(self, response: Response) -> str:
        """Errors are plain text. Only a rejection's says more than its status does."""
        is_rejection = CAUSES.of_status(response.status_code) is CAUSES.refused
        words = excerpt(response.text[:1000], 200) if is_rejection else response.headers.get("X-Lazr-OopsId")
        return f"{words or response.reason}, for {urlsplit(response.request.url).path}"

    def next_page(self, response: Response) -> str:
        return str(response.json().get("next_collection_link") or "")


def _call(op: str, arguments: Mapping[str, object]) -> dict[str, Any]:
    # Launchpad reads each value as JSON if it can, which would alter a comment such as `null`.
    return {"ws.op": op} | {name: json.dumps(value) for name, value in arguments.items()}


def _checked(instance: Instance) -> Instance:
    if re.fullmatch(r"https://.+|http://(?:localhost|127\.0\.0\.1|\[::1\])(?::[0-9]+)?", instance.origin):
        return instance
    raise bad_input("LAUNCHPAD_SETTING_INVALID", "LP_API_ROOT is not an https URL.", f"Write it like {PRODUCTION}.")


def _login(env: Mapping[str, str]) -> tuple[str, str]:
    token, secret = (env.get(name, "").strip() for name in ("LP_ACCESS_TOKEN", "LP_ACCESS_SECRET"))
    if bool(token) != bool(secret):
        raise AUTH.failure("Only one of LP_ACCESS_TOKEN and LP_ACCESS_SECRET is set.", "Set both, or neither.")
    keep_secret(token)
    keep_secret(secret)
    return token, secret
