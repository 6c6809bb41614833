"""The service's tokens: one that it is given, or those of an App's installations."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import partial

lazy import jwt

from gh_address_cr.api import Context, Credentials, Failure, FailureKind, Repository, keep_secret
from gh_address_cr_github.answers import Node
from gh_address_cr_github.client import Client, Server
from gh_address_cr_github.hosts import Hosts

_RENEW_SECONDS = 300  # Before a token expires.
_READABLE = ("metadata", "contents", "issues", "pull_requests", "checks", "statuses")


class Tokens:
    def __init__(self, credentials: Credentials, context: Context) -> None:
        self.are_an_apps = bool(credentials.private_key)
        self.are_given = self.are_an_apps or bool(credentials.token)
        self._credentials = credentials
        self._host = Hosts(context).default
        self._server = Server(context, self._host)
        self._tokens: dict[str, tuple[str, float]] = {}
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def check(self, repository: Repository | None) -> None:
        if repository:
            self._check_host(repository)
        if self._credentials.token:
            self._credentials.token()
        elif self.are_an_apps:
            self._app_client()
        elif self._credentials.read_only:  # gh's own token can write.
            raise Failure("GITHUB_AUTH_FAILED", "There is no read-only token.", kind=FailureKind.NO_LOGIN)

    def token(self, repository: Repository) -> str:
        self._check_host(repository)
        if self._credentials.token:
            return self._credentials.token()
        owner = _owner(repository)
        with self._locks[owner]:
            token, expires = self._tokens.get(owner, ("", 0))
            if time.time() > expires - _RENEW_SECONDS:
                token, _ = self._tokens[owner] = self._exchange(repository)
            return token

    def forget(self, repository: Repository) -> None:
        """Call it when GitHub refuses an App's token early, as it does once the App has been installed anew."""
        self._tokens.pop(_owner(repository), None)

    def installed_repositories(self) -> Iterator[Node]:
        app = self._app_client()
        for installation in app.pages("/app/installations"):
            token, _ = _grant(app, installation, ["metadata"])
            yield from Client(self._server, partial(str, token)).pages("/installation/repositories", key="repositories")

    def _check_host(self, repository: Repository) -> None:
        if repository.host != self._host:
            message = f"The service's token is for {self._host}, so it was not sent to {repository.host}."
            remedy = "Set `host` under [github], or GH_HOST."
            raise Failure("WRONG_HOST", message, remedy, kind=FailureKind.NO_PERMISSION, waiting_on="credentials")

    def _app_client(self) -> Client:
        """Speaks as the App itself, for the next nine minutes."""
        assert self._credentials.private_key
        now, app_id = int(time.time()), self._credentials.app_id
        claims = {"iat": now - 60, "exp": now + 540, "iss": app_id}
        try:
            signed = jwt.encode(claims, jwt.Key.load(self._credentials.private_key(), "RS256"), "RS256")
        except jwt.PyJWTError, ValueError, TypeError, AttributeError:
            raise Failure(
                "CREDENTIAL_UNUSABLE",
                "`private_key_file` cannot be used: it is not an RSA private key in PEM form.",
                "Put the App's key there, or name another file in the config.",
                kind=FailureKind.SET_UP,
                waiting_on="credentials",
            ) from None
        client = Client(self._server, lambda: signed)
        client.known_viewer = f"app-{app_id}"  # Writes are paced by login, and a JWT has none.
        return client

    def _exchange(self, repository: Repository) -> tuple[str, float]:
        app = self._app_client()
        try:
            installation = app.get(f"/repos/{repository.name}/installation")
        except Failure as failure:
            if failure.kind not in (FailureKind.NO_LOGIN, FailureKind.NOT_FOUND):
                raise
            remedy = f"Check `app_id` and its key, and that the App is installed on {repository.name}."
            raise failure.but(remedy=remedy) from failure
        # GitHub refuses a token that asks for more than the App has.
        readable = [name for name in _READABLE if name in installation.get("permissions", [name])]
        return _grant(app, installation, readable if self._credentials.read_only else None)


def _grant(app: Client, installation: Node, read_only: list[str] | None) -> tuple[str, float]:
    """An installation's token and when it expires. It has all the App's permissions, or reads only those named."""
    wanted = {} if read_only is None else {"permissions": dict.fromkeys(read_only, "read")}
    granted = app.rest("POST", f"/app/installations/{installation['id']}/access_tokens", body=wanted).json()
    keep_secret(granted["token"])
    return granted["token"], datetime.fromisoformat(granted["expires_at"]).timestamp()


def _owner(repository: Repository) -> str:
    """An App has one installation for each account."""
    return repository.name.partition("/")[0].lower()
