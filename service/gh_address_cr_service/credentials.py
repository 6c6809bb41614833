"""The service's GitHub credential: an App's installation tokens, or a token in a file."""

import threading
import time
from collections import defaultdict
from datetime import datetime
from pathlib import Path

import jwt

from gh_address_cr.api import Context, Failure, Repository, keep_secret
from gh_address_cr_github.client import Client, Server
from gh_address_cr_github.hosts import Hosts
from gh_address_cr_service.config import GitHub

_RENEW_SECONDS = 300  # Before a token expires.
_READABLE = ("metadata", "contents", "issues", "pull_requests", "checks", "statuses")


class Credentials:
    def __init__(self, settings: GitHub, context: Context) -> None:
        self.is_set = bool(settings.private_key_file or settings.token_file)
        self.host = Hosts(context).default
        self._settings = settings
        self._server = Server(context, self.host)
        self._tokens: dict[tuple[str, bool], tuple[str, float]] = {}
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def check(self) -> None:
        """Refuse a file that could never work. It sends nothing."""
        if self._settings.token_file:
            read_secret(self._settings.token_file)
        elif self.is_set:
            self.app_client()

    def token(self, repository: Repository, *, read_only: bool = False) -> str:
        """An App's token is *read_only* if asked. A file is read each time, so that its token can be rotated."""
        self.check_host(repository)
        if self._settings.token_file:
            return read_secret(self._settings.token_file)
        owner = _owner(repository)
        with self._locks[owner]:
            token, expires = self._tokens.get((owner, read_only), ("", 0))
            if time.time() > expires - _RENEW_SECONDS:
                token, _ = self._tokens[owner, read_only] = self._exchange(repository, read_only)
            return token

    def forget(self, repository: Repository) -> None:
        """Call it when GitHub refuses an App's token early, as it does once the App has been installed anew."""
        for read_only in (False, True):
            self._tokens.pop((_owner(repository), read_only), None)

    def check_host(self, repository: Repository) -> None:
        if repository.host != self.host:
            message = f"The service's token is for {self.host}, so it was not sent to {repository.host}."
            raise Failure("WRONG_HOST", message, "Set `host` under [github], or GH_HOST.", waiting_on="credentials")

    def app_client(self) -> Client:
        """Speaks as the App itself, for the next nine minutes."""
        assert self._settings.private_key_file
        now, file = int(time.time()), self._settings.private_key_file
        claims = {"iat": now - 60, "exp": now + 540, "iss": str(self._settings.app_id)}
        try:
            signed = jwt.encode(claims, read_secret(file), "RS256")
        except jwt.PyJWTError, ValueError, TypeError, AttributeError:
            raise _unusable(file, "it is not an RSA private key in PEM form") from None
        client = Client(self._server, lambda: signed)
        client.known_viewer = f"app-{self._settings.app_id}"  # Writes are paced by login, and a JWT has none.
        return client

    def _exchange(self, repository: Repository, read_only: bool) -> tuple[str, float]:
        client = self.app_client()
        try:
            installation = client.get(f"/repos/{repository.name}/installation")
        except Failure as failure:
            if failure.waiting_on in ("github_auth", "github_not_found"):
                failure.remedy = f"Check `app_id` and its key, and that the App is installed on {repository.name}."
            raise
        path = f"/app/installations/{installation['id']}/access_tokens"
        # GitHub refuses a token that asks for more than the App has.
        reading = {name: "read" for name in _READABLE if name in installation.get("permissions", [name])}
        granted = client.rest("POST", path, body={"permissions": reading} if read_only else {}).json()
        keep_secret(granted["token"])
        return granted["token"], datetime.fromisoformat(granted["expires_at"]).timestamp()


def read_secret(file: Path) -> str:
    try:
        secret = file.read_text(encoding="utf-8-sig").strip()
    except OSError as error:
        raise _unusable(file, str(error.strerror)) from None
    except UnicodeError:
        raise _unusable(file, "it is not saved as UTF-8") from None
    if not secret:
        raise _unusable(file, "it is empty")
    keep_secret(secret)
    return secret


def _owner(repository: Repository) -> str:
    """An App has one installation for each account."""
    return repository.name.partition("/")[0].lower()


def _unusable(file: Path, why: str) -> Failure:
    remedy = "Put the credential there, or name another file in the config."
    return Failure("CREDENTIAL_UNUSABLE", f"{file} cannot be used: {why}.", remedy, waiting_on="credentials")
