"""What the commands that list items share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

import click

from gh_address_cr.cli.kit import Invocation, target_argument
lazy from gh_address_cr.output.rulers import ruler_for
lazy from gh_address_cr.output.summary import render_summary
lazy from gh_address_cr.policy.selection import Selection
lazy from gh_address_cr.session.listing import list_items
lazy from gh_address_cr.session.targets import split_items

lean_option = click.option("--lean", "--summary", is_flag=True, help="Leave out texts, files and unneeded templates.")


def listing_options[F: Callable[..., Any]](command: F) -> F:
    for option in (
        click.option("--ignore-checks", is_flag=True, help="Leave checks out."),
        lean_option,
        click.option("--from", "start", metavar="ITEM", help="Go on from where an earlier listing left off."),
        click.option(
            "--limit", type=click.IntRange(0), metavar="N", help="List N items, whatever their size. 0 is all."
        ),
        click.option("--path", "paths", multiple=True, metavar="PATH", help="Only items in this file or folder."),
        click.option("--author", "authors", multiple=True, metavar="LOGIN", help="Only items that LOGIN wrote in."),
        click.option("--new", is_flag=True, help="Only items that no listing has shown as they now are."),
        target_argument("[TARGET] [ITEM]..."),
    ):
        command = option(command)
    return command


def show_listing(
    invocation: Invocation, words: Sequence[str], style: Literal["address", "threads"], *, lean: bool, **options: Any
) -> int:
    check_lean(invocation, lean)
    target, items = split_items(words)
    invocation.connect(target)
    selection = Selection(items=items, settled=style == "threads", lean=lean, **options)
    session, text = invocation.open(target), invocation.wants_text
    render = partial(render_summary, session, style=style)
    listing = list_items(session, selection, ruler_for(session, render, text=text), files=not (lean or text))
    return invocation.show(render(listing))


def check_lean(invocation: Invocation, lean: bool) -> None:
    """Lean rows are JSON, on a terminal too."""
    if lean and invocation.mode == "human":
        raise click.UsageError("--lean and --human exclude each other.")
    if lean:
        invocation.mode = "machine"
