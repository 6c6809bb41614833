"""Rewords the command lines that the core suggests as calls of MCP tools."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

from gh_address_cr import PROGRAM
from gh_address_cr.api import json_text, split_items
from gh_address_cr_service.mcp_tools import TOOLS

_LINES = ("command", "left_command", "full_comment_command")
_ADVICE = re.compile(rf"\b([Rr])un: ({PROGRAM} .*)")
# The flags that take a value, and the argument for each.
_LISTS = {"-m": "answers", "--run": "validations", "--author": "authors", "--path": "paths"}
_VALUES = {"--from": "start", "--limit": "limit"}


def reworded(value: Any, key: str = "") -> Any:
    """A document without shell templates. A command that has no tool, such as git's, stays a command."""
    if isinstance(value, dict):
        kept = (name for name in value if name != "commands")
        return {name: reworded(value[name], "command" if key == "shortened" else name) for name in kept}
    if isinstance(value, list):
        return [reworded(each) for each in value]
    if isinstance(value, str) and key in _LINES:
        return tool_call(value) or value
    return _ADVICE.sub(_advice, value) if isinstance(value, str) and key == "next_action" else value


def tool_call(line: str) -> str | None:
    """`gh-address-cr wait o/r 7 --for people` is `wait {"target":"o/r 7","for_people":true}`."""
    try:
        program, name, *words = shlex.split(line)
    except ValueError:
        return None
    if program != PROGRAM or name not in TOOLS:
        return None
    arguments = _arguments(iter(words))
    return f"{name} {json_text(arguments)}" if arguments.keys() <= TOOLS[name].model_fields.keys() else None


def _advice(found: re.Match[str]) -> str:
    call = tool_call(found[2])
    return f"{'Call' if found[1] == 'R' else 'call'} the tool: {call}" if call else found[0]


def _arguments(words: Iterator[str]) -> dict[str, Any]:
    plain: list[str] = []
    flags: dict[str, Any] = {}
    for word in words:
        if word in _LISTS:
            # No tool runs a command of the caller's choosing, so the caller runs it and reports that.
            flags.setdefault(_LISTS[word], []).append(next(words, "") + ("=passed" if word == "--run" else ""))
        elif word in _VALUES:
            value = next(words, "")
            flags[_VALUES[word]] = int(value) if value.isdecimal() else value
        elif word == "--for":
            flags[f"for_{next(words, '')}"] = True
        elif not word.startswith("--"):
            plain.append(word)
        elif word != "--human":
            flags[word.removeprefix("--").replace("-", "_")] = True
    target, items = split_items(plain)
    named = {"target": " ".join(target), "items": items}
    return {name: value for name, value in named.items() if value and "<" not in value} | flags
