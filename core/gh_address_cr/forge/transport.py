"""One exchange over HTTP, bounded in time and size. It is imported at the first request: `requests` is slow to load.

It uses an adapter and no session, which would apply `.netrc`, and read a redirect's body however large it is.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from threading import Thread
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from requests.utils import default_headers, should_bypass_proxies
from urllib3 import HTTPSConnectionPool
from urllib3.connection import HTTPSConnection

from gh_address_cr import PROGRAM, __version__
from gh_address_cr.forge.causes import TOO_LARGE, Cause, Causes
from gh_address_cr.forge.dialing import CONNECT_SECONDS, EarlyConnections, proxies_in
from gh_address_cr.forge.messages import MOST_BYTES, PARALLEL_READS, Request, Response
from gh_address_cr.support.deadline import time_left

SILENCE_SECONDS = 20  # For a read. A write is given all of its time, since giving up leaves a doubt.
READ_SECONDS = 40
WRITE_SECONDS = 60
DOWNLOAD_SECONDS = 120

_CHUNK = 256 * 1024


class NoAnswer(Exception):
    def __init__(self, cause: Cause, why: str) -> None:
        super().__init__(why)
        self.cause = cause


class Transport:
    def __init__(
        self, env: Mapping[str, str], certificates: str | None, causes: Causes, early: EarlyConnections | None
    ) -> None:
        self.causes = causes
        self._verify = certificates or True
        self._adapter = HTTPAdapter(pool_maxsize=PARALLEL_READS)
        self._proxies = proxies_in(env)
        if early:
            pools = self._adapter.poolmanager
            pools.pool_classes_by_scheme = pools.pool_classes_by_scheme | {"https": partial(_Pool, early=early)}

    def exchange(self, request: Request) -> Response:
        """Any status is an answer, and no redirect is followed."""
        usual = DOWNLOAD_SECONDS if request.most_bytes > MOST_BYTES else READ_SECONDS
        if not (seconds := time_left(WRITE_SECONDS if request.is_write else usual)):
            raise NoAnswer(self.causes.unreachable, "was not asked, as the time was up")
        return _Exchange(self, request).within(seconds)

    def open(self, request: Request) -> requests.Response:
        headers = {**default_headers(), "User-Agent": f"{PROGRAM}/{__version__}", **request.headers}
        body = None
        if request.json is not None:
            body = json.dumps(request.json, ensure_ascii=False).encode(errors="replace")
            headers["Content-Type"] = "application/json; charset=utf-8"
        prepared = requests.Request(request.method, request.url, headers, data=body or request.form).prepare()
        proxies = {} if should_bypass_proxies(request.url, self._proxies.get("no")) else self._proxies
        timeout = CONNECT_SECONDS, WRITE_SECONDS if request.is_write else SILENCE_SECONDS
        return self._adapter.send(prepared, stream=True, timeout=timeout, verify=self._verify, proxies=proxies)


class _Connection(HTTPSConnection):
    """It takes over a connection that was opened early, if one is still to be had."""

    def __init__(self, *args: Any, early: EarlyConnections, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._early = early

    def connect(self) -> None:
        if opened := self._early.take((self.host, self.port)):
            self.sock, self.is_verified = opened, True
        else:
            super().connect()


class _Pool(HTTPSConnectionPool):
    ConnectionCls = _Connection


class _Exchange(Thread):
    """A socket's timeout starts anew with each byte and leaves out the name's look-up, so another thread keeps time."""

    def __init__(self, transport: Transport, request: Request) -> None:
        super().__init__(daemon=True)
        self._transport = transport
        self._request = request
        self._opened: requests.Response | None = None
        self._is_wanted = True
        self._outcome: Response | Exception | None = None

    def within(self, seconds: float) -> Response:
        self.start()
        self.join(seconds)
        if self._outcome is None:
            self._is_wanted = False
            if self._opened is not None:
                with suppress(OSError, ValueError, RuntimeError):  # It has just ended by itself.
                    self._opened.raw.shutdown()
            raise NoAnswer(self._transport.causes.unreachable, f"gave no whole answer in {seconds:.0f} s")
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return self._outcome

    def run(self) -> None:
        try:
            with self._transport.open(self._request) as self._opened:
                self._outcome = self._read(self._opened)
        except (OSError, ValueError) as error:
            self._outcome = _unreached(error, self._transport.causes)
        except Exception as error:
            self._outcome = error

    def _read(self, opened: requests.Response) -> Response | None:
        request, kept, size = self._request, bytearray(), 0
        chunks = opened.iter_content(_CHUNK)
        while self._is_wanted and (chunk := next(chunks, b"")):
            if (size := size + len(chunk)) > request.most_bytes:
                raise NoAnswer(TOO_LARGE, f"answered with over {request.most_bytes:,} bytes")
            kept += chunk
            if request.tail is not None:
                del kept[: max(len(kept) - request.tail, 0)]
        status, next_link = (opened.status_code, opened.reason), opened.links.get("next", {}).get("url", "")
        response = Response(request, status, opened.headers, next_link, self._transport.causes.incomplete)
        response.content, response.skipped = bytes(kept), size - len(kept)
        return response if self._is_wanted else None


def _unreached(error: BaseException, causes: Causes) -> NoAnswer:
    is_set_up = isinstance(error, ValueError) or not isinstance(error, requests.RequestException)
    cause = causes.set_up if is_set_up or "certificate" in str(error).lower() else causes.unreachable
    while deeper := error.__cause__ or error.__context__:  # Only the innermost error says what happened.
        error = deeper
    why = re.sub(r"\?\S+|(?<=//)[^/\s]*@", "", str(error))  # A URL's query or login may be a secret.
    return NoAnswer(cause, f"could not be reached: {why or type(error).__name__}")
