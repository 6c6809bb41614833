"""`review`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import attrs
import click

from gh_address_cr.cli.intake import (
    input_option,
    intake_options,
    run_review,
    settings_from,
    show_open_items,
    show_review,
)
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.cli.listing import check_lean, lean_option, show_listing
lazy from gh_address_cr.output.review_output import render_review_request
lazy from gh_address_cr.plugins.producers import TakesOptions
lazy from gh_address_cr.review.handed import review_by_handoff


class WithProducerOptions(click.Command):
    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if "producer_options" not in ctx.meta:
            producers = ctx.ensure_object(Invocation).app.producers.values()
            ctx.meta["producer_options"] = [o for p in producers if isinstance(p, TakesOptions) for o in p.options()]
        return [*ctx.meta["producer_options"], *super().get_params(ctx)]


@click.command(cls=WithProducerOptions)
@target_argument()
@input_option
@click.option("--producer", "producers", multiple=True, metavar="NAME", help="Run a plugin. Repeat it for more.")
@click.option(
    "--producer-timeout",
    type=click.FloatRange(0, min_open=True),
    default=1800,
    metavar="SECONDS",
    help="When a producer counts as hung (30 minutes).",
)
@intake_options
@click.option("--auto-simple", is_flag=True, help="The same as `address`.")
@lean_option
@pass_invocation
def review(
    invocation: Invocation,
    /,
    words: Sequence[str],
    file: str | None,
    producers: Sequence[str],
    producer_timeout: float,
    auto_simple: bool,
    lean: bool,
    **options: Any,
) -> int:
    """Take findings from a file, plugins or a model, and deliver them to a sink if there is one.

    With no input and no producer, it asks for findings through files in the workspace, and exits 6.

    \b
    Example:
      ruff check --output-format sarif | gh-address-cr review --input - --source ruff --sync --sink github
    """
    app = invocation.app
    selected = [
        name for name, each in app.producers.items() if isinstance(each, TakesOptions) and each.is_selected(options)
    ]
    names = list(dict.fromkeys([*(["input"] if file else []), *producers, *selected]))
    if auto_simple:
        if names or options["sink"]:
            raise click.UsageError("--auto-simple takes no findings and no sink.")
        return show_listing(invocation, words, "address", lean=lean)
    check_lean(invocation, lean)
    defaults = (each.default_sink for each in map(app.producer, names) if isinstance(each, TakesOptions))
    options["sink"] = options["sink"] or next(filter(None, defaults), None)
    session = invocation.open(words, sink=options["sink"])
    settings = attrs.evolve(
        settings_from(options, file, needs_source=bool(file or not names)), timeout=producer_timeout
    )
    if names:
        return run_review(invocation, session, names, settings, lean=lean)
    result, request = review_by_handoff(session, settings, files=not lean)
    if request:
        return show_open_items(invocation, session, partial(render_review_request, session, request), lean=lean)
    return show_review(invocation, session, result, lean=lean)
