"""The command lines that we suggest. Words in <angle brackets> are for the user to fill in."""

import shlex
from collections.abc import Sequence
from functools import lru_cache

from gh_address_cr import PROGRAM
from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.items import Item
from gh_address_cr.model.names import Target
from gh_address_cr.model.settings import Settings

_joined = lru_cache(shlex.join)


def command(target: Target | None, name: str, *rest: str) -> str:
    """*rest* is shell text already."""
    return " ".join((PROGRAM, name, _joined(target.words) if target else "<owner/repo> <pr_number>", *rest))


def answer_command(snapshot: Snapshot, items: Sequence[Item]) -> str:
    lines = [f"-m {shlex.quote(f'{item.name} fix: <what changed>')}" for item in items]
    return command(snapshot.change.target, "answer", *lines, *run_flag(snapshot.settings))


def revalidate_command(snapshot: Snapshot) -> str:
    return command(snapshot.change.target, "revalidate", *run_flag(snapshot.settings))


def run_flag(settings: Settings | None) -> tuple[str, ...]:
    return () if settings and settings.run else ("--run '<test command>'",)


def update_command(remote: str, branch: str) -> str:
    """Merges the base into the checked-out branch. With no *remote*, the base is a local one."""
    words = ("pull", "--no-rebase", "--no-edit", remote) if remote else ("merge", "--no-edit")
    return shlex.join(("git", *words, f"refs/heads/{branch}" if branch.startswith(("-", "+")) else branch))
