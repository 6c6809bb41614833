"""One line of JSON on stderr for each event, with no secret in it."""

import logging
import sys
from datetime import UTC, datetime

from gh_address_cr.api import Failure, excerpt, json_text, redact


def log(event: str, level: str = "info", **fields: object) -> None:
    line = {"time": datetime.now(UTC).isoformat(timespec="milliseconds"), "level": level, "event": event, **fields}
    sys.stderr.write(redact(json_text(line)) + "\n")


def as_failure(error: BaseException) -> Failure:
    return error if isinstance(error, Failure) else Failure("SYSTEM_ERROR", repr(error), "This is a bug.")


def explain(error: BaseException) -> str:
    """Its reason code and its words, fit to store and show."""
    failure = as_failure(error)
    return excerpt(redact(f"{failure.code}: {failure}"), 3000)


def capture_libraries() -> None:
    """Have libraries' warnings take the same form."""
    logging.basicConfig(handlers=[_Handler(logging.WARNING)], force=True)
    logging.captureWarnings(True)
    logging.getLogger("dbos").addHandler(logging.NullHandler())  # DBOS adds its own only if it finds none.
    logging.getLogger("urllib3").setLevel(logging.ERROR)  # It warns of each connection beyond its pool.


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        cause = {"error": explain(record.exc_info[1])} if record.exc_info and record.exc_info[1] else {}
        log("library", record.levelname.lower(), name=record.name, message=record.getMessage(), **cause)
