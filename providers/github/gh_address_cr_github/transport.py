"""HTTPS to one host. This module is imported at the first request, since `requests` is slow to load."""

import json
from collections.abc import Mapping
from typing import Any

import requests

from gh_address_cr import PROGRAM, __version__
from gh_address_cr_github import failures

_TIMEOUTS = (10, 60)  # Seconds to connect, and between bytes.


class Unreachable(Exception):
    def __init__(self, kind: failures.Kind, cause: BaseException) -> None:
        while deeper := cause.__cause__ or cause.__context__:  # Only the innermost error says what happened.
            cause = deeper
        super().__init__(str(cause) or type(cause).__name__)
        self.kind = kind


class Session(requests.Session):
    def __init__(self, certificates: str | None) -> None:
        super().__init__()
        self.verify = certificates or True
        self.headers.update({"User-Agent": f"{PROGRAM}/{__version__}", "Accept": "application/vnd.github+json"})

    def rebuild_auth(self, prepared_request: requests.PreparedRequest, response: requests.Response) -> None:
        """On a redirect, drop the token for another host. The inherited method would also apply `.netrc`."""
        if self.should_strip_auth(response.url, prepared_request.url):  # type: ignore[no-untyped-call]
            prepared_request.headers.pop("Authorization", None)

    def call(self, method: str, url: str, token: str, body: Any, headers: Mapping[str, str]) -> requests.Response:
        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            request.headers["Authorization"] = f"Bearer {token}"
            return request

        data = None
        if body is not None:
            data = json.dumps(body, ensure_ascii=False).encode(errors="replace")
            headers = {"Content-Type": "application/json; charset=utf-8", **headers}
        try:
            # Passing `auth` is what keeps `.netrc` from replacing the token.
            return self.request(
                method, url, data=data, headers=headers, auth=sign, timeout=_TIMEOUTS, verify=self.verify
            )
        except (OSError, ValueError) as error:
            is_set_up = isinstance(error, ValueError) or not isinstance(error, requests.RequestException)
            kind = failures.ENVIRONMENT if is_set_up or "certificate" in str(error).lower() else failures.NETWORK
            raise Unreachable(kind, error) from None
