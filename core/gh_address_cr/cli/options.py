"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from gh_address_cr.answer.validation import RUN_SECONDS

sink_option = click.option("--sink", metavar="NAME", help="Where to write. `stdout` is a dry run.")


def validation_options[F: Callable[..., Any]](command: F) -> F:
    for option in (
        click.option(
            "--run-timeout",
            type=click.FloatRange(0, min_open=True),
            default=RUN_SECONDS,
            metavar="SECONDS",
            help="The limit for each --run (30 minutes).",
        ),
        click.option(
            "--validation",
            "--validation-cmd",
            "validations",
            multiple=True,
            metavar="CMD=RESULT",
            help="A run that you report.",
        ),
        click.option("--run", "runs", multiple=True, metavar="CMD", help="Run this at the head, as verified evidence."),
    ):
        command = option(command)
    return command
