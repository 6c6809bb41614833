"""The entry point."""

from gh_address_cr import hookimpl
lazy from gh_address_cr.api import Context, Provider
lazy from gh_address_cr_local.provider import LocalProvider


@hookimpl
def gh_address_cr_providers(context: Context) -> list[Provider]:
    return [LocalProvider(context)]


@hookimpl
def gh_address_cr_commands() -> dict[str, str]:
    return {"comment": "gh_address_cr_local.comment:comment"}
