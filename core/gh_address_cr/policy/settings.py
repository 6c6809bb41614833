"""Reads a repository's settings file."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple, get_args
lazy import difflib
lazy import tomllib

import attrs

from gh_address_cr.model.settings import SETTINGS_FILE, Resolving, Settings
from gh_address_cr.support.errors import Failure, FailureKind
from gh_address_cr.support.text import excerpt, visible

MOST_BYTES = 64_000
_MOST_NAMED = 10


class _Key(NamedTuple):
    expected: str
    takes: Callable[[Any], bool]
    convert: Callable[[Any], object] = lambda value: value


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "\0" not in value


_SWITCH = _Key("true or false", lambda value: isinstance(value, bool))
_KEYS = frozendict(
    run=_Key('a command, such as "make test"', _is_text, str.strip),
    resolve=_Key('"all", "bots" or "none"', lambda value: str(value).lower() in get_args(Resolving), str.lower),
    rerequest=_SWITCH,
    wait_for=_Key(
        'a list of bots\' names, such as ["coderabbit"]',
        lambda value: isinstance(value, list) and all(map(_is_text, value)),
        lambda names: tuple(name.strip().lower() for name in names),
    ),
    require_verified=_SWITCH,
)


@attrs.frozen
class Parsed:
    settings: Settings  # With the default in place of each wrong value.
    problems: tuple[str, ...] = ()

    @property
    def strictest(self) -> Settings:
        """What the file could have meant at the most."""
        return attrs.evolve(self.settings, resolve="none", require_verified=True)

    def failure(self, place: str, remedy: str) -> Failure:
        """*place* is such as "on main"."""
        more = [f"There are {left} more faults."] if (left := len(self.problems[_MOST_NAMED:])) else []
        message = " ".join((f"{SETTINGS_FILE} {place} is invalid.", *self.problems[:_MOST_NAMED], *more))
        return Failure("INVALID_SETTINGS", visible(message), remedy, kind=FailureKind.SET_UP, waiting_on="settings")


def parse_settings(data: bytes) -> Parsed:
    if len(data) > MOST_BYTES:
        return Parsed(Settings(), (f"It is larger than the limit of {MOST_BYTES:,} bytes.",))
    try:
        table = tomllib.loads(data.decode(json.detect_encoding(data)))  # UTF-8, or whatever its byte order mark says.
    except UnicodeDecodeError:
        return Parsed(Settings(), ("It is not UTF-8 text.",))
    except (ValueError, RecursionError) as error:
        return Parsed(Settings(), (f"It is not TOML: {excerpt(str(error), 200)}.",))
    values: dict[str, Any] = {}
    problems = []
    for name, value in table.items():
        if not (key := _KEYS.get(name)):
            problems.append(_unknown(name))
        elif key.takes(value):
            values[name] = key.convert(value)
        else:
            problems.append(f"`{name}` must be {key.expected}, not {excerpt(json.dumps(value, default=str), 60)}.")
    return Parsed(Settings(**values), tuple(problems))


def _unknown(name: str) -> str:
    name = excerpt(name, 60)
    close = difflib.get_close_matches(name.lower(), _KEYS, n=1)
    return f"`{name}` is no key: " + (f"did you mean `{close[0]}`?" if close else f"use {', '.join(_KEYS)}.")
