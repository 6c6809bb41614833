"""`findings`."""

from collections.abc import Sequence
from typing import Any

import attrs
import click

from gh_address_cr.cli.intake import input_option, intake_options, run_review, settings_from
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.support.errors import bad_input


@click.command()
@target_argument()
@input_option
@intake_options
@pass_invocation
def findings(invocation: Invocation, /, words: Sequence[str], file: str | None, **options: Any) -> int:
    """Take a tool's findings into the session, without reading the forge.

    \b
    Example:
      mypy src | gh-address-cr findings --input - --source mypy --sync
    """
    session = invocation.open(words, sink=options["sink"])
    if not file:
        raise bad_input("MISSING_FINDINGS_INPUT", "No findings were given.", "Add `--input FILE`, or `--input -`.")
    settings = attrs.evolve(settings_from(options, file, needs_source=True), offline=not options["sink"])
    return run_review(invocation, session, ["input"], settings)
