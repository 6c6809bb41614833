"""The entry point."""

from gh_address_cr import hookimpl
lazy from gh_address_cr.api import Context, Provider
lazy from gh_address_cr_gitlab.provider import GitLabProvider


@hookimpl
def gh_address_cr_providers(context: Context) -> list[Provider]:
    return [GitLabProvider(context)]
