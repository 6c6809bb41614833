"""Who may sign in to the dashboard."""

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation
from gh_address_cr_service.cli import columns, open_service, service_options
from gh_address_cr_service.json_values import moment
lazy from gh_address_cr_service.lanes import people


@click.command()
@click.argument("name", required=False)
@click.option("--admin", is_flag=True, help="They may also change the settings.")
@click.option("--revoke", is_flag=True, help="End their token, and sign them out everywhere.")
@service_options
@pass_invocation
def token(invocation: Invocation, name: str | None, admin: bool, revoke: bool) -> None:
    """Make NAME's token for the dashboard, in place of any earlier one. With no NAME, list who has one.

    \b
    Example:
      gh-address-cr lanes token maintainer --admin
    """
    if (admin and revoke) or (name is None and (admin or revoke)):
        raise click.UsageError("Give a NAME, and at most one of --admin and --revoke.")
    service = open_service(invocation)
    if name is None:
        rows = [(each.name, each.is_admin, moment(each.created_at)) for each in people.list_people(service)]
        text = columns([("NAME", "ADMIN", "CREATED"), *rows]) if rows else "Nobody has a token."
        invocation.emit([dict(zip(("name", "admin", "created_at"), row, strict=True)) for row in rows], text)
    elif revoke:
        people.revoke_token(service, name)
        invocation.emit({"name": name, "revoked": True}, f"Revoked the token of {name}.")
    else:
        issued = people.issue_token(service, name, is_admin=admin)
        invocation.progress("It is shown only this once.")
        invocation.emit({"name": name, "admin": admin, "token": issued}, issued)
