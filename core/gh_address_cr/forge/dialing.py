"""Opens a host's first connections in the background, so that their round trips pass while the command loads."""

import os
import socket
import ssl
import sys
import time
import weakref
from collections.abc import Mapping
from pathlib import Path
from queue import SimpleQueue
from threading import Lock, Semaphore, Thread
from urllib.parse import urlsplit
lazy from urllib.request import getproxies

lazy import certifi

CONNECT_SECONDS = 10
_FRESH_SECONDS = 5  # A server may hang up on a connection that stays silent.

type _Outcomes = SimpleQueue[tuple[ssl.SSLSocket | Exception, float]]  # Each with the time at which it came.


def proxies_in(env: Mapping[str, str]) -> dict[str, str]:
    """Proxies by scheme, and under "no" the hosts that need none."""
    proxies = getproxies() if sys.platform in ("darwin", "win32") else {}  # These have settings of their own.
    for variables in (os.environ, env):
        # Sorted, so that the lower-case variable wins.
        named = {name.lower(): value for name, value in sorted(variables.items()) if name.lower().endswith("_proxy")}
        proxies |= {name.removesuffix("_proxy"): value for name, value in named.items() if value}
    return proxies


def bundle_of(certificates: str | None) -> str:
    """The file or folder of the authorities that are trusted."""
    return certificates or certifi.where()


def dial(origin: str, env: Mapping[str, str], certificates: str | None, count: int = 1) -> EarlyConnections | None:
    """None where the HTTP library must see to it: through a proxy, without TLS, or to say what is wrong."""
    if not origin.startswith("https://") or not proxies_in(env).keys().isdisjoint(("https", "all")):
        return None
    try:
        parts = urlsplit(origin)
        address = parts.hostname or "", parts.port or 443
    except ValueError:
        return None
    return EarlyConnections(address, bundle_of(certificates), count)


class EarlyConnections:
    def __init__(self, address: tuple[str, int], certificates: str, count: int) -> None:
        self._address = address
        self._certificates = certificates
        self._context: ssl.SSLContext | None = None
        self._loading = Lock()
        self._outcomes: _Outcomes = SimpleQueue()
        self._untaken = Semaphore(count)
        self._has_failed = False
        weakref.finalize(self, _close, self._outcomes)
        for _ in range(count):
            Thread(target=self._open, daemon=True).start()

    def take(self, address: tuple[str, int]) -> ssl.SSLSocket | None:
        """A verified connection, if one is left for this address and still fresh. It raises what went wrong."""
        if address != self._address or self._has_failed or not self._untaken.acquire(blocking=False):
            return None
        outcome, ended = self._outcomes.get()
        if time.monotonic() - ended > _FRESH_SECONDS:
            if isinstance(outcome, ssl.SSLSocket):
                outcome.close()
            return None
        if isinstance(outcome, Exception):
            self._has_failed = True  # A further try must dial anew.
            raise outcome
        return outcome

    def _open(self) -> None:
        outcome: ssl.SSLSocket | Exception
        try:
            with socket.create_connection(self._address, CONNECT_SECONDS) as plain:
                plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                with self._loading:  # Once, since a bundle of certificates is slow to load.
                    self._context = self._context or _tls(self._certificates)
                outcome = self._context.wrap_socket(plain, server_hostname=self._address[0])
        except (OSError, ValueError) as error:
            outcome = error
        self._outcomes.put((outcome, time.monotonic()))


def _tls(certificates: str) -> ssl.SSLContext:
    if Path(certificates).is_dir():
        context = ssl.create_default_context(capath=certificates)
    else:
        context = ssl.create_default_context(cafile=certificates)
    context.hostname_checks_common_name = False  # As strict as urllib3.
    context.set_alpn_protocols(["http/1.1"])
    return context


def _close(outcomes: _Outcomes) -> None:
    while not outcomes.empty():
        if isinstance(unused := outcomes.get()[0], ssl.SSLSocket):
            unused.close()
