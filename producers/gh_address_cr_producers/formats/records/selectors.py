"""Picks values out of a JSON or XML report.

A selector is steps joined by dots: a key, `^` for the enclosing object, `*` for every value of an object, `$` for the
key that `*` passed, or `key?flag` for the members of a list whose `flag` is set. A list stands for its members, and
`a|b` is `a`, or `b` if there is none. In XML, a key is an attribute, a child's tag, or `#` for the text.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

from gh_address_cr_producers.formats.fields import as_object, get, number


class Node:
    __slots__ = ("key", "parent", "value")

    def __init__(self, value: object, parent: Node | None = None, key: str = "") -> None:
        self.value: Any = as_object(value) if isinstance(value, bytes) else value
        self.parent, self.key = parent, key

    def all(self, selector: str) -> Iterator[Node]:
        """With `|`, the matches of every alternative."""
        for steps in _parsed(selector):
            yield from self._walk(steps)

    def first(self, selector: str) -> Any:
        key, is_in_parent = _plain_key(selector)
        if key is not None:  # The usual case, and many times quicker.
            holder = self.parent.value if is_in_parent and self.parent else self.value
            value = holder.get(key) if type(holder) is dict else None
            if type(value) is not list:
                return None if value == "" else value
        return next((node.value for node in self.all(selector) if node.value != ""), None)

    def text(self, selector: str) -> str:
        value = self.first(selector)
        if type(value) is str:
            return value
        return str(value) if type(value) is int else get({selector: value}, selector, str)

    def number(self, selector: str) -> int | None:
        value = self.first(selector)
        return None if value in (None, -1, "-1", "undefined") else number({selector: value}, selector)

    def _walk(self, steps: tuple[str, ...]) -> Iterator[Node]:
        if not steps:
            yield self
            return
        for node in self._step(steps[0]):
            yield from node._walk(steps[1:])

    def _step(self, step: str) -> Iterator[Node]:
        if step == "^":
            yield from filter(None, [self.parent])
        elif step == "$":
            yield Node(self.key)
        elif isinstance(self.value, dict):
            name, _, flag = step.partition("?")
            for key in self.value if name == "*" else [name]:
                value = self.value.get(key)
                members = value if isinstance(value, list) else [value]
                nodes = (Node(member, self, key) for member in members if member is not None)
                yield from (node for node in nodes if not flag or node.first(flag) not in (None, False, "false"))


@cache
def _plain_key(selector: str) -> tuple[str | None, bool]:
    """The key of a selector that is only `key` or `^.key`, and whether it is the second."""
    key = selector.removeprefix("^.")
    return (key if set(key).isdisjoint(".|*$?") else None), key != selector


@cache
def _parsed(selector: str) -> list[tuple[str, ...]]:
    alternatives = selector.split("|") if selector else []
    return [() if steps == "." else tuple(steps.split(".")) for steps in alternatives]
