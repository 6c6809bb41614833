"""The entry point."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gh_address_cr import hookimpl

if TYPE_CHECKING:
    from gh_address_cr.api import Context, Provider


@hookimpl
def gh_address_cr_providers(context: Context) -> list[Provider]:
    from gh_address_cr_local.provider import LocalProvider

    return [LocalProvider(context)]


@hookimpl
def gh_address_cr_commands() -> dict[str, str]:
    return {"comment": "gh_address_cr_local.comment:comment"}
