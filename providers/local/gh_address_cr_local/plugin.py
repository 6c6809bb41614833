"""The entry point."""

from gh_address_cr import hookimpl
lazy from gh_address_cr.api import Context, Provider
lazy from gh_address_cr.cli.kit import CommandEntry
lazy from gh_address_cr_local.provider import LocalProvider


@hookimpl
def gh_address_cr_providers(context: Context) -> list[Provider]:
    return [LocalProvider(context)]


@hookimpl
def gh_address_cr_commands() -> dict[str, CommandEntry]:
    return {
        "comment": CommandEntry(
            "gh_address_cr_local.comment:comment",
            "Open a thread on this branch, or reply to one, which reopens it.",
            "loop",
        )
    }
