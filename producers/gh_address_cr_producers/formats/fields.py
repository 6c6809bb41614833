"""Checks on the values of an untrusted document, and the errors that they raise."""

import marshal
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any

from gh_address_cr.api import Failure, bad_input, excerpt

MAX_FINDINGS = 100_000
_MAX_NUMBER = 2**31 - 1
_KINDS = {dict: "an object", bytes: "an object", list: "an array", str: "a string"}

type Fields = Mapping[str, Any]


class Malformed(Exception):
    """What is wrong with one entry. `each` adds which entry it is."""


def invalid(message: str, remedy: str) -> Failure:
    return bad_input("INVALID_FINDINGS_INPUT", message, remedy).but(status="BLOCKED")


def too_many() -> Failure:
    return invalid(f"The input holds more than {MAX_FINDINGS:,} findings.", "Run the tool on fewer files or rules.")


def limited[T](entries: Iterable[T]) -> tuple[T, ...]:
    taken = tuple(islice(entries, MAX_FINDINGS + 1))
    if len(taken) > MAX_FINDINGS:
        raise too_many()
    return taken


def each[Entry, T](entries: Iterable[Entry], convert: Callable[[Entry], T], what: str, remedy: str) -> tuple[T, ...]:
    """Convert every entry, or name the first that is wrong."""
    converted = []
    for position, entry in enumerate(limited(entries), 1):
        try:
            converted.append(convert(entry))
        except Malformed as error:
            raise invalid(f"{what} {position}: {error}.", remedy) from error
    return tuple(converted)


def packed(fields: dict[str, Any]) -> Fields | bytes:
    """Shrink a linter's result until `as_object` needs it. As dicts, 100,000 with fixes take over half a gigabyte."""
    return marshal.dumps(fields) if "message" in fields and ("locations" in fields or "location" in fields) else fields


def as_object(value: object) -> Fields:
    if isinstance(value, bytes):
        value = marshal.loads(value)
    if not isinstance(value, dict):
        raise Malformed(f"expected an object, not {_shown(value)}")
    return value


def get[Kind: (dict[str, Any], list[Any], str)](fields: Fields, key: str, kind: type[Kind]) -> Kind:
    """The value at *key*, or an empty one if it is absent or null."""
    value = fields.get(key)
    if value is None:
        return kind()
    if isinstance(value, bytes):
        value = as_object(value)
    if not isinstance(value, kind):
        raise Malformed(f"`{key}` must be {_KINDS[kind]}, not {_shown(value)}")
    return value


def objects(fields: Fields, key: str) -> list[Fields]:
    return [as_object(value) for value in get(fields, key, list)]


def number(fields: Fields, key: str) -> int | None:
    """A line, column or offset, which may be written as a string."""
    value = fields.get(key)
    if value is None or value == "":
        return None
    if isinstance(value, str) and len(value) < 20 and value.strip().isdecimal():
        value = int(value)
    if type(value) not in (int, float) or not 0 <= value <= _MAX_NUMBER or value % 1:
        raise Malformed(f"`{key}` must be a whole number from 0 to {_MAX_NUMBER}, not {_shown(value)}")
    return int(value)


def _shown(value: object) -> str:
    return _KINDS[type(value)] if isinstance(value, dict | list | bytes) else excerpt(repr(value), 60)
