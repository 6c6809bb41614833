"""Finds `/review` and `/bot MESSAGE` in a pull request's comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gh_address_cr.api import Comment, Snapshot, code_blocks, markdown_lines

_COMMAND = re.compile(r" {0,3}/(review|bot)(?![^\s:,.!])[:,.!]?", re.I)
_QUOTING = re.compile(r"<!--|-->|<(/?)(?:blockquote|pre|code)\b", re.I)


class Command(NamedTuple):
    word: str
    message: str
    comment: Comment
    thread: str  # Empty outside a thread.


def commands_in(snapshot: Snapshot) -> list[Command]:
    """Oldest first. A comment with our login is a person's unless it has our marker."""
    threads = {comment.id: thread.id for thread in snapshot.threads for comment in thread.comments}
    return [
        Command(word, message, comment, threads.get(comment.id, ""))
        for comment in sorted(snapshot.public().all_comments(), key=lambda comment: comment.created_at)
        if comment.author and not comment.markers
        for word, message in parse(comment.body).items()
    ]


def parse(body: str) -> dict[str, str]:
    """The first use of each command at the start of a line, with the rest of the comment."""
    lines, found = markdown_lines(body), {}
    for index in _unquoted(lines):
        if (command := _COMMAND.match(lines[index])) and command[1].lower() not in found:
            found[command[1].lower()] = "\n".join(lines[index:])[command.end() :].strip()
    return {word: message for word, message in found.items() if message or word == "review"}


def _unquoted(lines: list[str]) -> Iterator[int]:
    """The lines that begin outside any code block, HTML comment or HTML quotation."""
    in_code = {index for block in code_blocks("\n".join(lines), html=False) for index in block.lines}
    depth = 0
    for index, line in enumerate(lines):
        if index in in_code:
            continue
        if not depth:
            yield index
        for tag in _QUOTING.finditer(re.sub(r"`[^`]*+`", "", line)):
            depth = max(depth + (-1 if tag[1] or tag[0] == "-->" else 1), 0)
