"""What the stand-in forges share: HTTPS on a loopback port, and git's side of a fetch."""

import os
import socket
import ssl
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import trustme

type Answer = tuple[int, dict[str, str], bytes]
type Answerer = Callable[[str, str, Message, bytes], Answer | None]  # None drops the connection.


def certify(folder: Path) -> ssl.SSLContext:
    """A server's side of TLS. Clients trust it through `ca.pem` in *folder*."""
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost", "127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(folder / "ca.pem")
    return tls


class HttpsServer(ThreadingHTTPServer):
    """It serves from when it is made. A new connection costs two round trips of `rtt()` seconds."""

    request_queue_size = 128

    def __init__(self, answer: Answerer, tls: ssl.SSLContext, rtt: Callable[[], float]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self._tls, self._rtt = answer, tls, rtt
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def finish_request(self, request: Any, client_address: Any) -> None:
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        time.sleep(2 * self._rtt())
        with suppress(OSError), self._tls.wrap_socket(request, server_side=True) as secured:  # A client may go away.
            super().finish_request(secured, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: HttpsServer

    def serve(self) -> None:
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not (answer := self.server.answer(self.command, self.path, self.headers, raw)):
            self.close_connection = True
            return
        status, headers, data = answer
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(data))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve

    def log_message(self, *_: Any) -> None:
        pass


def serve_git(checkout: Path, method: str, tail: str, query: str, headers: Message, raw: bytes) -> Answer:
    """*tail* is what follows `.git/` in the URL."""
    cgi = {
        "PATH": os.environ["PATH"],
        "GIT_PROJECT_ROOT": str(checkout),
        "GIT_HTTP_EXPORT_ALL": "1",
        "REQUEST_METHOD": method,
        "PATH_INFO": f"/.git/{tail}",
        "QUERY_STRING": query,
        "CONTENT_TYPE": headers.get("Content-Type", ""),
        "GIT_PROTOCOL": headers.get("Git-Protocol", ""),
        "HTTP_CONTENT_ENCODING": headers.get("Content-Encoding", ""),
    }
    options = ("-c", "uploadpack.allowAnySHA1InWant=true", "-c", "uploadpack.allowFilter=true")
    done = subprocess.run(["git", *options, "http-backend"], env=cgi, input=raw, capture_output=True, check=False)
    head, _, data = done.stdout.partition(b"\r\n\r\n")
    fields = dict(line.split(": ", 1) for line in head.decode().splitlines())
    return int(fields.pop("Status", "200")[:3]), fields, data
