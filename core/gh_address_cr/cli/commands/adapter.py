"""`adapter`."""

from collections.abc import Sequence
from typing import Any

import attrs
import click

from gh_address_cr.cli.intake import intake_options, run_review, settings_from
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.support.errors import bad_input


@click.command(context_settings={"allow_interspersed_args": False})
@target_argument("[TARGET] COMMAND...")
@intake_options
@pass_invocation
def adapter(invocation: Invocation, /, words: Sequence[str], **options: Any) -> int:
    """Run a command, and take the findings that it prints. Our own options come before the target.

    \b
    Example:
      gh-address-cr adapter --sync acme/widgets 7 ruff check --output-format sarif
    """
    target, argv = invocation.split(words, free=True)
    session = invocation.open(target, sink=options["sink"])
    if not (argv := argv[1:] if list(argv[:1]) == ["--"] else argv):
        raise bad_input("MISSING_ADAPTER_COMMAND", "No command was given.", "Put the command after the target.")
    settings = settings_from(options | {"argv": list(argv)}, None, needs_source=False)
    settings = attrs.evolve(settings, sources={"adapter": options["source"] or "adapter"})
    return run_review(invocation, session, ["adapter"], settings)
