"""The public face of tracing, for a program that wants the command line's settings. See docs/telemetry.md."""

from collections.abc import Sequence

import click

from gh_address_cr.cli.root import root
from gh_address_cr.timing.spans import command_words_only
from gh_address_cr.timing.tracer import initialize_telemetry, is_tracing, shutdown_telemetry

__all__ = ["initialize_telemetry", "is_tracing", "sanitize_cli_argv", "shutdown_telemetry"]


def sanitize_cli_argv(argv: Sequence[str]) -> list[str]:
    """*argv* with all but the program's and the command's names replaced."""
    return command_words_only(argv, click.Context(root))
