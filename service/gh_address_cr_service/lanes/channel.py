"""The one way out of the sandbox: a Unix socket that takes a token and a status, and answers with a receipt."""

import json
import socketserver
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from gh_address_cr.api import Failure
from gh_address_cr_service.lanes.reports import report_with_token
from gh_address_cr_service.service import Service

_LONGEST_LINE = 4096
_MOST_REPORTS = 100  # From one run, so that no agent can flood its thread.


@contextmanager
def listening(service: Service, place: Path) -> Iterator[Path]:
    allowance = threading.Semaphore(_MOST_REPORTS)

    def answer(line: bytes) -> dict[str, Any]:
        try:
            if not allowance.acquire(blocking=False):
                raise Failure("TOO_MANY_REPORTS", f"One run may report {_MOST_REPORTS} times.")
            given = json.loads(line)
            return report_with_token(service, str(given["token"]), given["status"])
        except Failure as failure:
            return {"reason_code": failure.code, "message": str(failure)}
        except ValueError, KeyError, TypeError, RecursionError:
            return {"reason_code": "INVALID_STATUS", "message": "Send one line of JSON, with `token` and `status`."}

    class Handler(socketserver.StreamRequestHandler):
        timeout = 5

        def handle(self) -> None:
            with suppress(OSError):
                self.wfile.write(json.dumps(answer(self.rfile.readline(_LONGEST_LINE))).encode() + b"\n")

    with socketserver.UnixStreamServer(str(place), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield place
        finally:
            server.shutdown()
