"""`review-to-findings`."""

from collections.abc import Sequence
from pathlib import Path

import click

from gh_address_cr.cli.intake import INVALID
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.support.errors import BAD_INPUT, Failure
lazy from gh_address_cr.review.handed import convert_blocks
lazy from gh_address_cr.review.handoff import CONVERTED
lazy from gh_address_cr.support.inputs import read_input


@click.command("review-to-findings")
@target_argument()
@click.option("--input", "file", default="-", metavar="FILE|-", help="Text with `finding` blocks. Default: stdin.")
@click.option("--output", metavar="FILE|-", help="Where to write them too. Default: where `review` looks.")
@click.option("--workspace", type=click.Path(path_type=Path), metavar="DIR", help="The folder of the default output.")
@pass_invocation
def review_to_findings(
    invocation: Invocation, words: Sequence[str], file: str, output: str | None, workspace: Path | None
) -> int:
    """Turn `finding` blocks into findings JSON. It ingests nothing.

    \b
    Example:
      gh-address-cr review-to-findings acme/widgets 7 --input review.md
    """
    session = invocation.open(words)
    path = None if output == "-" else Path(output) if output else (workspace or session.workspace) / CONVERTED
    try:
        rows = convert_blocks(session, read_input(file, INVALID), path)
    except (Failure, OSError) as error:
        invocation.warn(str(error))
        return BAD_INPUT
    invocation.emit(rows)
    return 0
