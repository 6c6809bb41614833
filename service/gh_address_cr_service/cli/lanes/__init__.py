"""`lanes`: route pull requests to reviewers, and report on them."""

import click

from gh_address_cr_service.cli import service_options
from gh_address_cr_service.cli.lanes.reporting import assignment, report
from gh_address_cr_service.cli.lanes.showing import list_submissions, thread
from gh_address_cr_service.cli.lanes.submitting import delete, hand_over, preview, remind, submit
from gh_address_cr_service.cli.lanes.tokens import token


@click.group(commands=[preview, submit, report, remind, delete, hand_over, list_submissions, thread, assignment, token])
@service_options
def lanes() -> None:
    """Route a pull request to its reviewers, and see who is waiting on whom.

    \b
    Example:
      gh-address-cr lanes submit https://github.com/acme/widgets/pull/7
      gh-address-cr lanes report https://github.com/acme/widgets/pull/7 done --as maintainer
      gh-address-cr lanes list
    """
