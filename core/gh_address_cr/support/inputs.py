"""Reads what users hand us: a file, or `-` for standard input."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from gh_address_cr.support.errors import bad_input

MOST_BYTES = 100_000_000

_has_stdin = ContextVar("has_stdin", default=True)


@contextmanager
def without_stdin() -> Iterator[None]:
    """Within the block, standard input is empty: the real one belongs to an enclosing command."""
    with _has_stdin.set(False):
        yield


def is_interactive() -> bool:
    return _has_stdin.get() and sys.stdin is not None and sys.stdin.isatty()


def read_input(name: str, code: str = "INVALID_INPUT", *, missing: str | None = None) -> bytes:
    """*code* is the reason code of bad input, and *missing* that of a file that cannot be read."""
    if name == "-" and not _has_stdin.get():
        return b""
    if name == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise bad_input(code, "Standard input is a terminal.", "Pipe the input in, or name a file.")
    try:
        if name == "-":
            data = sys.stdin.buffer.read(MOST_BYTES + 1)
        else:
            with Path(name).open("rb") as file:
                data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise bad_input(missing or code, f"Cannot read {name}: {error.strerror}.", "Check the path.") from error
    if len(data) > MOST_BYTES:
        raise bad_input(code, f"{_label(name)} is larger than the limit of 100 MB.", "Split it, or narrow it.")
    return data


def read_text(name: str, code: str = "INVALID_INPUT", *, missing: str | None = None) -> str:
    data = read_input(name, code, missing=missing)
    try:
        return data.decode(json.detect_encoding(data))  # UTF-8, or whatever its byte order mark says.
    except UnicodeDecodeError as error:
        raise bad_input(code, f"{_label(name)} is not UTF-8 text: {error}.", "Save it as UTF-8.") from error


def read_json(name: str, code: str = "INVALID_INPUT", *, missing: str | None = None) -> Any:
    try:
        return json.loads(read_text(name, code, missing=missing))
    except (ValueError, RecursionError) as error:
        raise bad_input(code, f"{_label(name)} is not valid JSON: {error}.", "Correct it there.") from error


def _label(name: str) -> str:
    return "The input" if name == "-" else name
