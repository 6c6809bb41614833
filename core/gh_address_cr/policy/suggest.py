"""The command lines that we suggest. Words in <angle brackets> are for the user to fill in."""

import shlex
from collections.abc import Sequence
from functools import lru_cache

from gh_address_cr import PROGRAM
from gh_address_cr.model.forge import Target
from gh_address_cr.model.items import Item

_joined = lru_cache(shlex.join)


def command(target: Target | None, name: str, *rest: str) -> str:
    """*rest* is shell text already."""
    return " ".join((PROGRAM, name, _joined(target.words) if target else "<owner/repo> <pr_number>", *rest))


def answer_command(target: Target, items: Sequence[Item]) -> str:
    lines = (f"-m {shlex.quote(f'{item.name} fix: <what changed>')}" for item in items)
    return command(target, "answer", *lines, "--run '<test command>'")


def revalidate_command(target: Target) -> str:
    return command(target, "revalidate", "--run '<test command>'")


def update_command(remote: str, branch: str) -> str:
    """Merges the base into the checked-out branch. With no *remote*, the base is a local one."""
    words = ("pull", "--no-rebase", "--no-edit", remote) if remote else ("merge", "--no-edit")
    return shlex.join(("git", *words, f"refs/heads/{branch}" if branch.startswith(("-", "+")) else branch))
