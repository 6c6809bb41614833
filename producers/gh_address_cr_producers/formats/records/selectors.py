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
        if not selector or not isinstance(self.value, dict):
            return None
        if isinstance(value := self.value.get(selector), str | int) and value != "":
            return value  # The usual case, and many times quicker.
        return next((node.value for node in self.all(selector) if node.value != ""), None)

    def text(self, selector: str) -> str:
        value = self.first(selector)
        return str(value) if isinstance(value, int) else get({selector: value}, selector, str)

    def number(self, selector: str) -> int | None:
        value = self.first(selector)
        return None if value in (-1, "-1", "undefined") else number({selector: value}, selector)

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
def _parsed(selector: str) -> list[tuple[str, ...]]:
    alternatives = selector.split("|") if selector else []
    return [() if steps == "." else tuple(steps.split(".")) for steps in alternatives]
