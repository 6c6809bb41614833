"""One exchange over HTTP, bounded in time and size. It is imported at the first request: urllib3 is slow to load.

`requests` is slower still, and is loaded only for its rules on proxies.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Lock, Thread
from typing import Any
from urllib.parse import urlencode

from urllib3 import BaseHTTPResponse, HTTPHeaderDict, HTTPSConnectionPool, PoolManager, Timeout, make_headers
from urllib3.connection import HTTPSConnection
from urllib3.exceptions import HTTPError
lazy from requests.adapters import HTTPAdapter
lazy from requests.utils import select_proxy, should_bypass_proxies

from gh_address_cr import PROGRAM, __version__
from gh_address_cr.forge.causes import TOO_LARGE, Cause, Causes
from gh_address_cr.forge.dialing import CONNECT_SECONDS, EarlyConnections, bundle_of, proxies_in
from gh_address_cr.forge.messages import MOST_BYTES, PARALLEL_READS, Request, Response
from gh_address_cr.support.deadline import time_left

SILENCE_SECONDS = 20  # For a read. A write is given all of its time, since giving up leaves a doubt.
READ_SECONDS = 40
WRITE_SECONDS = 60
DOWNLOAD_SECONDS = 120

_CHUNK = 256 * 1024
_NEXT_LINK = re.compile(r"""<([^<>]*)>[^<]*?;\s*rel\s*=\s*["']?next\b""")
_HEADERS = {"Accept": "*/*", **make_headers(accept_encoding=True, user_agent=f"{PROGRAM}/{__version__}")}


class NoAnswer(Exception):
    def __init__(self, cause: Cause, why: str) -> None:
        super().__init__(why)
        self.cause = cause


class Transport:
    def __init__(
        self, env: Mapping[str, str], certificates: str | None, causes: Causes, early: EarlyConnections | None
    ) -> None:
        self.causes = causes
        self._bundle = Path(bundle_of(certificates))
        self._trust: dict[str, Any] = {"ca_cert_dir" if self._bundle.is_dir() else "ca_certs": str(self._bundle)}
        self._proxies = proxies_in(env)
        self._adapter: HTTPAdapter | None = None
        self._lock = Lock()
        self._direct = pools = PoolManager(maxsize=PARALLEL_READS, **self._trust)
        if early:
            early_pool: Any = partial(_Pool, early=early)
            pools.pool_classes_by_scheme = pools.pool_classes_by_scheme | {"https": early_pool}

    def exchange(self, request: Request) -> Response:
        """Any status is an answer, and no redirect is followed."""
        usual = DOWNLOAD_SECONDS if request.most_bytes > MOST_BYTES else READ_SECONDS
        if not (seconds := time_left(WRITE_SECONDS if request.is_write else usual)):
            raise NoAnswer(self.causes.unreachable, "was not asked, as the time was up")
        return _Exchange(self, request).within(seconds)

    def open(self, request: Request) -> BaseHTTPResponse:
        if request.url.startswith("https:") and not self._bundle.exists():
            raise ValueError(f"there are no certificates at {self._bundle}")
        headers, body = HTTPHeaderDict(_HEADERS), None
        headers.update(request.headers)
        if request.json is not None:
            body = json.dumps(request.json, ensure_ascii=False).encode(errors="replace")
            headers["Content-Type"] = "application/json; charset=utf-8"
        elif request.form:
            body = urlencode(request.form, doseq=True, errors="replace").encode()
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        return self._pools_for(request.url).urlopen(
            request.method,
            request.url,
            body=body,
            headers=headers,
            timeout=Timeout(connect=CONNECT_SECONDS, read=WRITE_SECONDS if request.is_write else SILENCE_SECONDS),
            retries=False,
            redirect=False,
            preload_content=False,
        )

    def _pools_for(self, url: str) -> PoolManager:
        if self._proxies.keys() <= {"no"} or should_bypass_proxies(url, self._proxies.get("no")):
            return self._direct
        if not (proxy := select_proxy(url, self._proxies)):
            return self._direct
        proxy = proxy if "://" in proxy else f"http://{proxy}"
        with self._lock:
            self._adapter = self._adapter or HTTPAdapter(pool_maxsize=PARALLEL_READS)
            pools: PoolManager = self._adapter.proxy_manager_for(proxy, **self._trust)
        return pools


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
        self._opened: BaseHTTPResponse | None = None
        self._is_wanted = True
        self._outcome: Response | Exception | None = None

    def within(self, seconds: float) -> Response:
        self.start()
        self.join(seconds)
        if self._outcome is None:
            self._is_wanted = False
            if self._opened is not None:
                with suppress(OSError, ValueError, RuntimeError):  # It has just ended by itself.
                    self._opened.shutdown()
            raise NoAnswer(self._transport.causes.unreachable, f"gave no whole answer in {seconds:.0f} s")
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return self._outcome

    def run(self) -> None:
        try:
            with self._transport.open(self._request) as self._opened:
                self._outcome = self._read(self._opened)
        except (HTTPError, OSError, ValueError) as error:
            self._outcome = _unreached(error, self._transport.causes)
        except Exception as error:
            self._outcome = error

    def _read(self, opened: BaseHTTPResponse) -> Response | None:
        request, kept, size = self._request, bytearray(), 0
        chunks = opened.stream(_CHUNK, decode_content=True)
        while self._is_wanted and (chunk := next(chunks, b"")):
            if (size := size + len(chunk)) > request.most_bytes:
                raise NoAnswer(TOO_LARGE, f"answered with over {request.most_bytes:,} bytes")
            kept += chunk
            if request.tail is not None:
                del kept[: max(len(kept) - request.tail, 0)]
        status, link = (opened.status, opened.reason or ""), _NEXT_LINK.search(opened.headers.get("Link", ""))
        response = Response(
            request, status, opened.headers, link[1].strip() if link else "", self._transport.causes.incomplete
        )
        response.content, response.skipped = bytes(kept), size - len(kept)
        return response if self._is_wanted else None


def _unreached(error: BaseException, causes: Causes) -> NoAnswer:
    is_set_up = isinstance(error, ValueError) or "certificate" in str(error).lower()
    cause = causes.set_up if is_set_up else causes.unreachable
    while deeper := error.__cause__ or error.__context__:  # Only the innermost error says what happened.
        error = deeper
    why = re.sub(r"\?\S+|(?<=//)[^/\s]*@", "", str(error))  # A URL's query or login may be a secret.
    return NoAnswer(cause, f"could not be reached: {why or type(error).__name__}")
