"""`verify`."""

import click

from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
lazy from gh_address_cr.output.verification import render_verification
lazy from gh_address_cr.prove import verifying


@click.command()
@click.argument("audit_file")
@output_flags
@pass_invocation
def verify(invocation: Invocation, audit_file: str) -> int:
    """Check a proof against its ledger's hash chain and the forge, and say what has changed since.

    \b
    Example:
      gh-address-cr verify audit_summary.md
    """
    claim = verifying.read_claim(audit_file)
    return invocation.show(render_verification(verifying.verify(invocation.open([claim.target]), claim)))
