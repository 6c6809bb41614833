"""The one guard against odd JSON, so that a provider can index an answer as if it were what the API describes.

What goes wrong while it does so becomes the forge's own failure, and so does a value of the wrong type in its result.
"""

from annotationlib import Format, get_annotations
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from types import FunctionType, GeneratorType, NoneType
from typing import Any, Literal, TypeAliasType, Union, get_args, get_origin

import attrs

from gh_address_cr.forge.causes import Cause
from gh_address_cr.forge.messages import one_reading

_MISREADINGS = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)
_OFFLINE = ("parse", "repository")  # They send no request.
_SCALARS = (str, int, bool, NoneType)
_guarded_already: set[object] = set()  # A subclass inherits them.


def guards_reads[T: type](cause: Cause) -> Callable[[T], T]:
    """A class decorator that guards each public method of a provider."""

    def decorate(provider: T) -> T:
        members = {name: each for owner in reversed(provider.__mro__) for name, each in vars(owner).items()}
        for name, method in members.items():
            is_reading = isinstance(method, FunctionType) and not name.startswith("_") and name not in _OFFLINE
            if is_reading and method not in _guarded_already:
                setattr(provider, name, _guarded(method, cause, is_write=False))
        return provider

    return decorate


def guards_writes[**P, T](cause: Cause) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """A decorator for a sink's `send`, where an odd answer is an `UnknownOutcome`."""
    return lambda send: _guarded(send, cause, is_write=True)


def _guarded[**P, T](method: Callable[P, T], cause: Cause, *, is_write: bool) -> Callable[P, T]:
    @contextmanager
    def translating() -> Iterator[None]:
        try:
            yield
        except _MISREADINGS as error:
            message = f"The forge's answer is not what its API describes ({type(error).__name__}: {error})."
            raise cause.failure(message, is_write=is_write) from error

    def one_by_one(results: Iterator[object]) -> Iterator[object]:
        with translating():
            yield from map(_checked, results)

    @wraps(method)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> Any:
        with translating(), one_reading():
            result = method(*args, **kwargs)
            return one_by_one(result) if isinstance(result, GeneratorType) else _checked(result)

    _guarded_already.add(guarded)
    return guarded


def _checked[T](value: T) -> T:
    """*value*, if each field of the records in it has the type that it declares."""
    if isinstance(value, tuple | list):
        for each in value:
            _checked(each)
    record: type = type(value)
    for name, fits in _field_checks(record):
        if not fits(field := getattr(value, name)):
            raise TypeError(f"{record.__name__}.{name} cannot be {field!r:.40}")
        if not isinstance(field, _SCALARS):
            _checked(field)
    return value


@cache
def _field_checks(record: type) -> list[tuple[str, Callable[[Any], bool]]]:
    if not attrs.has(record):
        return []
    declared = get_annotations(record, format=Format.FORWARDREF)
    return [(field.name, _check(declared.get(field.name))) for field in attrs.fields(record)]


def _check(declared: Any) -> Callable[[Any], bool]:
    """It knows what JSON can get wrong: scalars, words, and unions and tuples of them. All else fits."""
    origin, arguments = get_origin(declared), get_args(declared)
    if isinstance(declared, TypeAliasType):
        return _check(declared.__value__)
    if origin is Literal:
        return arguments.__contains__
    if declared in _SCALARS or (origin is Union and set(arguments) <= set(_SCALARS)):
        return lambda value: isinstance(value, declared)
    if origin is Union:
        checks = [_check(each) for each in arguments]
        return lambda value: any(fits(value) for fits in checks)
    if origin is tuple and arguments[1:] == (...,):
        fits = _check(arguments[0])
        return lambda values: isinstance(values, tuple) and all(map(fits, values))
    return lambda value: True
