"""Options that several agent commands share."""

import functools
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

import click

from gh_address_cr.agents import DEFAULT_AGENT
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument


def _moment(ctx: click.Context, option: click.Parameter, text: str | None) -> datetime:
    if text is None:
        return datetime.now(UTC)
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        moment = None
    if not moment or not 1970 <= moment.year < 9999:
        raise click.BadParameter(f"{text!r} is no ISO 8601 time, such as 2030-01-31T12:00:00Z.")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _agent(ctx: click.Context, option: click.Parameter, name: str) -> str:
    if not name.strip():
        raise click.BadParameter("It is blank.")
    return name.strip()


now_option = click.option("--now", metavar="TIME", callback=_moment, help="The clock for leases, in ISO 8601.")
agent_option = click.option("--agent-id", default=DEFAULT_AGENT, metavar="ID", callback=_agent, help="Who is acting.")
publish_option = click.option("--publish", is_flag=True, help="Then send every reply that is ready.")
files_option = click.option("--files", multiple=True, metavar="A,B", help="Paths from the repository's root.")
file_option = click.option("--file", multiple=True, metavar="PATH", help="One path, which may hold a comma.")
severity_option = click.option("--severity", metavar="P0..P4", help="Never guess it.")
severity_note_option = click.option("--severity-note", default="", help="Why it differs from the reviewer's.")


def pass_session(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the invocation, its target's session, which must exist, and `now`."""

    @target_argument()
    @now_option
    @pass_invocation
    @functools.wraps(command)
    def opened(invocation: Invocation, /, words: Sequence[str], **given: Any) -> None:
        command(invocation, invocation.open(words, existing=True), **given)

    return opened


def target_and_item(invocation: Invocation, words: Sequence[str]) -> tuple[Sequence[str], str | None]:
    # An item's id has a colon, and may have a slash.
    target, rest = invocation.split(words, free=bool(words) and ":" in words[0])
    if len(rest) > 1:
        raise click.UsageError(f"Name one item, not {' '.join(rest)!r}.")
    return target, rest[0] if rest else None
