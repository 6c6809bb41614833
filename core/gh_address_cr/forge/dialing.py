"""Opens a host's first connection in the background, so that its round trips pass while the command loads."""

import os
import socket
import ssl
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from threading import Lock, Thread
from urllib.parse import urlsplit
lazy from urllib.request import getproxies

lazy import certifi

CONNECT_SECONDS = 10
_FRESH_SECONDS = 5  # A server may hang up on a connection that stays silent.


def proxies_in(env: Mapping[str, str]) -> dict[str, str]:
    """Proxies by scheme, and under "no" the hosts that need none."""
    proxies = getproxies() if sys.platform in ("darwin", "win32") else {}  # These have settings of their own.
    for variables in (os.environ, env):
        # Sorted, so that the lower-case variable wins.
        named = {name.lower(): value for name, value in sorted(variables.items()) if name.lower().endswith("_proxy")}
        proxies |= {name.removesuffix("_proxy"): value for name, value in named.items() if value}
    return proxies


def dial(origin: str, env: Mapping[str, str], certificates: str | None) -> EarlyConnection | None:
    """None where the HTTP library must see to it: through a proxy, without TLS, or to say what is wrong."""
    if not origin.startswith("https://") or not proxies_in(env).keys().isdisjoint(("https", "all")):
        return None
    try:
        parts = urlsplit(origin)
        address = parts.hostname or "", parts.port or 443
    except ValueError:
        return None
    connection = EarlyConnection(address, certificates or certifi.where())
    connection.start()
    return connection


class EarlyConnection(Thread):
    def __init__(self, address: tuple[str, int], certificates: str) -> None:
        super().__init__(daemon=True)
        self._address = address
        self._certificates = certificates
        self._outcome: ssl.SSLSocket | Exception | None = None
        self._ended = 0.0
        self._taken = Lock()

    def take(self, address: tuple[str, int]) -> ssl.SSLSocket | None:
        """The verified connection, for the first who asks for its address in time. It raises what went wrong."""
        if address != self._address or not self._taken.acquire(blocking=False):
            return None
        self.join()
        outcome, self._outcome = self._outcome, None
        if time.monotonic() - self._ended > _FRESH_SECONDS:
            if isinstance(outcome, ssl.SSLSocket):
                outcome.close()
            return None
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def run(self) -> None:
        try:
            with socket.create_connection(self._address, CONNECT_SECONDS) as plain:
                plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._outcome = self._tls().wrap_socket(plain, server_hostname=self._address[0])
        except (OSError, ValueError) as error:
            self._outcome = error
        self._ended = time.monotonic()

    def _tls(self) -> ssl.SSLContext:
        if Path(self._certificates).is_dir():
            context = ssl.create_default_context(capath=self._certificates)
        else:
            context = ssl.create_default_context(cafile=self._certificates)
        context.hostname_checks_common_name = False  # As strict as urllib3.
        context.set_alpn_protocols(["http/1.1"])
        return context
