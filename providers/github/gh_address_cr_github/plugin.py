"""The entry point."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gh_address_cr import hookimpl

if TYPE_CHECKING:
    from gh_address_cr.api import Context, Provider


@hookimpl
def gh_address_cr_providers(context: Context) -> list[Provider]:
    from gh_address_cr_github.provider import GitHubProvider

    return [GitHubProvider(context)]
