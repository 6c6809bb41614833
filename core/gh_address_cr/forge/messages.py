"""A request and its response, and the bounds on them. It does not load the HTTP library."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from gh_address_cr.forge.causes import TOO_LARGE, Cause

MOST_BYTES = 50_000_000  # Of one answer, unpacked.
MOST_JSON_VALUES = 2_000_000  # `{},` is three bytes to send and seventy to hold.
MOST_READING_BYTES = 250_000_000  # Of all the JSON of one reading, which holds its pages together.
MOST_READING_VALUES = 5_000_000
PARALLEL_READS = 12

_read_so_far: ContextVar[Counter[str] | None] = ContextVar("read_so_far", default=None)


@contextmanager
def one_reading() -> Iterator[None]:
    """Bound the JSON that the block parses, over all its answers."""
    token = _read_so_far.set(_read_so_far.get() or Counter())
    try:
        yield
    finally:
        _read_so_far.reset(token)


class Request(NamedTuple):
    """One HTTP request to a forge."""

    method: str
    url: str
    json: Any = None  # A body to send as JSON.
    form: Mapping[str, str] | None = None  # A body to send as a form.
    headers: Mapping[str, str] = frozendict()
    is_write: bool = False  # It is paced, and never retried. A GraphQL query is a POST, and no write.
    comments: int = 0  # How many a write makes.
    is_signed: bool = True  # False sends no credentials.
    most_bytes: int = MOST_BYTES  # A larger answer is a failure.
    tail: int | None = None  # Keep only so many bytes from the end.
    lighter: Callable[[], Any] | None = None  # Gives the `json` for a further try, such as with a smaller page.


class Response:
    """A whole answer. `skipped` counts the bytes before `content` that its request's `tail` left out."""

    def __init__(
        self, request: Request, status: tuple[int, str], headers: Mapping[str, str], next_link: str, odd: Cause
    ) -> None:
        self.request = request
        self.status_code, self.reason = status
        self.headers = headers
        self.next_link = next_link  # From the `Link` header.
        self.content = b""
        self.skipped = 0
        self._odd = odd
        self._document: Any = None

    @property
    def ok(self) -> bool:
        return self.status_code < 400

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")

    def json(self) -> Any:
        """The parsed body."""
        if self._document is None:
            self._document = self._parsed()
        return self._document

    def rows(self, key: str = "") -> list[Any]:
        """The JSON list, or the one under *key*. An empty object or text in its place is not an empty list."""
        document = self.json()
        rows = document.get(key) if key and isinstance(document, dict) else document
        if not isinstance(rows, list):
            raise self._odd.failure(f"The answer of {host_of(self.request.url)} lacks its list.")
        return rows

    def _parsed(self) -> Any:
        host, is_write = host_of(self.request.url), self.request.is_write and self.ok
        if (values := sum(map(self.content.count, (b"{", b"[", b",")))) > MOST_JSON_VALUES:
            raise TOO_LARGE.failure(f"The answer of {host} has over {MOST_JSON_VALUES:,} values.", is_write=is_write)
        if (so_far := _read_so_far.get()) is not None:
            so_far.update(bytes=len(self.content), values=values)
            if so_far["bytes"] > MOST_READING_BYTES or so_far["values"] > MOST_READING_VALUES:
                raise TOO_LARGE.failure(f"The pages of {host} are too large to hold together.", is_write=is_write)
        try:
            return json.loads(self.text.removeprefix("\ufeff"))
        except ValueError, RecursionError:
            raise self._odd.failure(f"The answer of {host} is not JSON.", is_write=is_write) from None


def origin_of(url: str) -> str:
    """The scheme, host and port of an HTTP URL, in one spelling. Empty for anything else, or one with a login."""
    try:
        scheme, place, *_ = urlsplit(url)
    except ValueError:
        return ""
    if scheme not in ("http", "https") or not place or "@" in place:
        return ""
    return f"{scheme}://{place.lower()}".removesuffix(":443" if scheme == "https" else ":80")


def host_of(url: str) -> str:
    return origin_of(url).partition("://")[2]
