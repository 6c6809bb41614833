"""Reads the TOML file into a `Config`. Every fault names its place."""

import difflib
import re
import tomllib
from os.path import expanduser, isfile
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import attrs

from gh_address_cr.api import Failure, bad_input
from gh_address_cr_producers.ai.models import endpoints
from gh_address_cr_service.config import SCRIPTS, Command, Config, Count, Model, OwnFile, Url

_LARGEST_NUMBER = 10**9
_WANTED: dict[object, str] = {
    bool: "true or false",
    int: f"a whole number from 1 to {_LARGEST_NUMBER:,}",
    float: f"a number above 0, up to {_LARGEST_NUMBER:,}",
    Count: "a whole number, 0 or more",
    Command: 'a list of words, such as ["ruff", "check"]',
    Url: "a URL that starts with http:// or https://",
}


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        remedy = "Name the service's TOML file with --config. An empty file is a valid one."
        raise bad_input("INVALID_CONFIG", f"{path} cannot be read: {error.strerror}.", remedy) from error
    except UnicodeError as error:
        raise invalid(path, "", "it is not saved as UTF-8") from error


def parse_config(text: str, path: Path) -> Config:
    """*path* is where the file is, or is to be saved. Relative paths are taken from its folder."""
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise invalid(path, "", f"it is not valid TOML: {error}") from error
    config: Config = _Reader(path).table(document, Config, "")
    return config


def invalid(path: Path, place: str, reason: str) -> Failure:
    return bad_input("INVALID_CONFIG", f"{path}: {place and f'{place}: '}{reason.rstrip('.')}.", "Correct the file.")


@attrs.frozen
class _Reader:
    path: Path

    def table(self, given: object, kind: Any, place: str) -> Any:
        fields = {field.metadata.get("key", field.name): field for field in attrs.fields(kind)}
        values = {}
        for key, value in self._mapping(given, place).items():
            inner = f"{place}.{key}".lstrip(".")
            if key not in fields:
                known = difflib.get_close_matches(key.lower(), fields, cutoff=0.75) or fields
                hint = ". A top-level key goes above the first [table]" if key in attrs.fields_dict(Config) else ""
                raise invalid(self.path, inner, f"there is no such key here. Try: {', '.join(known)}{hint}")
            values[fields[key].name] = self._value(value, fields[key].type, inner)
        for key, field in fields.items():
            if field.default is attrs.NOTHING and field.name not in values:
                raise invalid(self.path, place, f"`{key}` is missing")
        try:
            return kind(**values)
        except ValueError as error:
            raise invalid(self.path, place, str(error)) from error

    def _mapping(self, given: object, place: str) -> dict[str, Any]:
        if not isinstance(given, dict):
            raise invalid(self.path, place, "it must be a table")
        return given

    def _value(self, given: Any, kind: Any, place: str) -> Any:
        origin, arguments = get_origin(kind), get_args(kind)
        if origin in (Union, UnionType):
            wanted = type(given) if type(given) in arguments else next(a for a in arguments if a is not NoneType)
            return self._value(given, wanted, place)
        if origin is tuple:
            return self._list(given, arguments[0], place)
        if origin is dict:
            return {k: self._value(v, arguments[1], f"{place}.{k}") for k, v in self._mapping(given, place).items()}
        if origin is Literal:
            if str(given).lower() not in arguments:
                raise invalid(self.path, place, f"it must be one of {', '.join(arguments)}")
            return given.lower()
        return self.table(given, kind, place) if attrs.has(kind) else self._single(given, kind, place)

    def _list(self, given: Any, kind: Any, place: str) -> tuple[Any, ...]:
        if attrs.has(kind) and not isinstance(given, list):
            header = re.sub(r"\[\d+\]", "", place)
            raise invalid(self.path, place, f"write each one under [[{header}]], with two brackets")
        entries = given if isinstance(given, list) else [given]
        if any(isinstance(entry, str) and not entry.strip() for entry in entries):
            raise invalid(self.path, place, "it holds an empty text")
        return tuple(self._value(entry, kind, f"{place}[{index}]") for index, entry in enumerate(entries))

    def _single(self, given: Any, kind: Any, place: str) -> Any:
        if not _fits(given, kind):
            is_quoted = isinstance(given, str) and kind in (bool, int, float, Count)
            wanted = _WANTED.get(kind, "text in quotes") + (", with no quotes" if is_quoted else "")
            raise invalid(self.path, place, f"it must be {wanted}")
        if kind is Model:
            try:
                endpoints([given], "http://localhost", {})  # With a base URL, it asks for no key.
            except Failure as failure:
                raise invalid(self.path, place, str(failure)) from failure
        if kind is Command:
            return tuple(self._anchored(word, position) for position, word in enumerate(given))
        return self._beside(given) if kind is Path else given

    def _anchored(self, word: str, position: int) -> str:
        """A command runs in the pull request's checkout, which must not supply its program, script or settings."""
        if position == 0 and "/" not in word:
            return word
        flag, equals, name = word.partition("=") if word.startswith("-") else ("", "", word)
        if Path(name).is_absolute():
            return word
        is_script = position == 1 and not flag and name.endswith(SCRIPTS)
        is_ours = position == 0 or is_script or isfile(self._beside(name))  # noqa: PTH113  (It never raises.)
        return OwnFile(f"{flag}{equals}{self._beside(name)}") if is_ours else word

    def _beside(self, name: str) -> Path:
        return self.path.parent / expanduser(name.replace("\\", "/"))  # noqa: PTH111  (It never raises.)


def _fits(given: Any, kind: Any) -> bool:
    if kind is Command:
        return isinstance(given, list) and bool(given) and all(_fits(word, str) for word in given) and bool(given[0])
    if kind in (int, float, Count):
        is_number = type(given) is int or type(given) is kind
        return is_number and (given >= 0 if kind is Count else given > 0) and given <= _LARGEST_NUMBER
    if kind is bool:
        return isinstance(given, bool)
    is_text = isinstance(given, str) and "\0" not in given
    return is_text and (kind is not Url or bool(re.match(r"https?://[^\s/]", given, re.I)))
