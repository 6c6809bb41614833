"""Reads the TOML file into a `Config`. Every fault names its key."""

import difflib
import re
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from os.path import expanduser, isfile
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import attrs
import cattrs
from cattrs.cols import homogenous_tuple_structure_factory, mapping_structure_factory
from cattrs.gen import make_dict_structure_fn, override

from gh_address_cr.api import Failure, bad_input
from gh_address_cr_producers.ai import endpoints
from gh_address_cr_service.config import SCRIPTS, Command, Config, Count, Model, OwnFile, Url

type Hook = Callable[[Any, Any], Any]

_LARGEST_NUMBER = 10**9


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        remedy = "Name the service's TOML file with --config. An empty file is a valid one."
        raise bad_input("INVALID_CONFIG", f"{path} cannot be read: {error.strerror}.", remedy) from error
    except UnicodeError as error:
        raise invalid(path, ("", "it is not saved as UTF-8")) from error


def parse_config(text: str, path: Path) -> Config:
    """*path* is where the file is, or is to be saved. Relative paths are taken from its folder."""
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise invalid(path, ("", f"it is not valid TOML: {error}")) from error
    try:
        return _converter(path.parent).structure(document, Config)
    except cattrs.BaseValidationError as error:
        raise invalid(path, *_problems(error, "")) from error


def invalid(path: Path, *problems: tuple[str, str]) -> Failure:
    """Each problem is a key's path, such as `repository[0].name`, and what is wrong there."""
    said = " ".join(f"{key and f'{key}: '}{reason.rstrip('.')}." for key, reason in problems)
    listed = [{"key": key, "reason": reason.rstrip(".")} for key, reason in problems]
    return bad_input("INVALID_CONFIG", f"{path}: {said}", "Correct the file.").but(details={"problems": listed})


def _problems(error: BaseException, place: str) -> Iterator[tuple[str, str]]:
    """cattrs' own `transform_error` would name the fields, and not the file's keys."""
    if isinstance(error, cattrs.BaseValidationError):
        for inner in error.exceptions:
            yield from _problems(inner, (place + _step(error, inner)).lstrip("."))
    elif isinstance(error, cattrs.ForbiddenExtraKeysError):
        for key in sorted(error.extra_fields):
            yield f"{place}.{key}".lstrip("."), _unknown(key, list(_keys(error.cl).values()))
    else:
        header = re.sub(r"\[\d+\]", "", place)
        yield place, "it is missing" if isinstance(error, KeyError) else str(error).replace("[[]]", f"[[{header}]]")


def _step(outer: cattrs.BaseValidationError, inner: Exception) -> str:
    for note in getattr(inner, "__notes__", ()):
        if isinstance(note, cattrs.AttributeValidationNote):
            return f".{_keys(outer.cl)[note.name]}"
        if isinstance(note, cattrs.IterableValidationNote):
            return f"[{note.index}]" if isinstance(note.index, int) else f".{note.index}"
    return ""


def _unknown(key: str, keys: list[str]) -> str:
    close = difflib.get_close_matches(key.lower(), keys, cutoff=0.75)
    hint = ". A top-level key goes above the first [table]" if key in attrs.fields_dict(Config) else ""
    return f"there is no such key here. Try: {', '.join(close or keys)}{hint}"


def _keys(kind: Any) -> dict[str, str]:
    """The file's key for each field."""
    return {field.name: field.metadata.get("key", field.name) for field in attrs.fields(kind)}


def _converter(folder: Path) -> cattrs.Converter:
    converter = cattrs.Converter(forbid_extra_keys=True)
    for kind, hook in {
        **_PLAIN,
        Model: _model,
        Path: lambda given, _: _beside(folder, _text(given, str)),
        Command: lambda given, _: tuple(_anchored(folder, *each) for each in enumerate(_words(given, Command))),
    }.items():
        converter.register_structure_hook(kind, hook)

    def table(kind: Any) -> Hook:
        renamed: dict[str, Any] = {name: override(rename=key) for name, key in _keys(kind).items()}
        return _only_tables(make_dict_structure_fn(kind, converter, **renamed))

    def tables_by_name(kind: Any) -> Hook:
        return _only_tables(mapping_structure_factory(kind, converter))

    def list_of(kind: Any) -> Hook:
        return partial(_list, homogenous_tuple_structure_factory(kind, converter))

    converter.register_structure_hook_factory(attrs.has, table)
    converter.register_structure_hook_factory(_is_a(dict), tables_by_name)
    converter.register_structure_hook_factory(_is_a(tuple), list_of)
    converter.register_structure_hook_func(_is_a(Literal), _choice)
    return converter


def _is_a(origin: object) -> Callable[[Any], bool]:
    return lambda kind: get_origin(kind) is origin


def _only_tables(hook: Hook) -> Hook:
    return lambda given, kind: hook(_table(given, kind), kind)


def _list(hook: Hook, given: Any, kind: Any) -> Any:
    """One value stands for a list of one."""
    if attrs.has(get_args(kind)[0]) and not isinstance(given, list):
        raise ValueError("write each one under [[]], with two brackets")
    entries = given if isinstance(given, list) else [given]
    if any(isinstance(entry, str) and not entry.strip() for entry in entries):
        raise ValueError("it holds an empty text")
    return hook(entries, kind)


def _choice(given: Any, kind: Any) -> str:
    if (word := str(given).lower()) not in get_args(kind):
        raise ValueError(f"it must be one of {', '.join(get_args(kind))}")
    return word


def _model(given: Any, kind: Any) -> Any:
    endpoints([_text(given, str)], "http://localhost", {})  # With a base URL, it asks for no key.
    return given


def _anchored(folder: Path, position: int, word: str) -> str:
    """A command runs in the pull request's checkout, which must not supply its program, script or settings."""
    if position == 0 and "/" not in word:
        return word
    flag, equals, name = word.partition("=") if word.startswith("-") else ("", "", word)
    if Path(name).is_absolute():
        return word
    is_script = position == 1 and not flag and name.endswith(SCRIPTS)
    is_ours = position == 0 or is_script or isfile(_beside(folder, name))  # noqa: PTH113  (It never raises.)
    return OwnFile(f"{flag}{equals}{_beside(folder, name)}") if is_ours else word


def _beside(folder: Path, name: str) -> Path:
    return folder / expanduser(name.replace("\\", "/"))  # noqa: PTH111  (It never raises.)


def _must_be(wanted: str, fits: Callable[[Any], object]) -> Hook:
    """cattrs by itself would turn "no" into true, and 1 into "1"."""

    def check(given: Any, kind: Any) -> Any:
        if not fits(given):
            is_quoted = isinstance(given, str) and kind in (bool, int, float, Count)
            raise ValueError(f"it must be {wanted}{', with no quotes' * is_quoted}")
        return given

    return check


def _is_text(given: Any) -> bool:
    return isinstance(given, str) and "\0" not in given


def _is_count(given: Any) -> bool:
    return type(given) is int and 0 <= given <= _LARGEST_NUMBER


_table = _must_be("a table", lambda given: isinstance(given, dict))
_text = _must_be("text in quotes", _is_text)
_words = _must_be(
    'a list of words, such as ["ruff", "check"]',
    lambda given: isinstance(given, list) and given and given[0] and all(map(_is_text, given)),
)
_PLAIN: dict[Any, Hook] = {
    str: _text,
    bool: _must_be("true or false", lambda given: isinstance(given, bool)),
    int: _must_be(f"a whole number from 1 to {_LARGEST_NUMBER:,}", lambda given: _is_count(given) and given),
    float: _must_be(
        f"a number above 0, up to {_LARGEST_NUMBER:,}",
        lambda given: type(given) in (int, float) and 0 < given <= _LARGEST_NUMBER,
    ),
    Count: _must_be("a whole number, 0 or more", _is_count),
    Url: _must_be(
        "a URL that starts with http:// or https://",
        lambda given: _is_text(given) and re.match(r"https?://[^\s/]", given, re.I),
    ),
    int | str | None: _must_be("a number or a text", lambda given: _is_count(given) or _is_text(given)),
}
