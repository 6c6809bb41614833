"""The entry point of the service."""

from gh_address_cr import hookimpl


@hookimpl
def gh_address_cr_commands() -> dict[str, str]:
    return {
        "watch": "gh_address_cr_service.cli.watch:watch",
        "task": "gh_address_cr_service.cli.task:task",
        "lanes": "gh_address_cr_service.cli.lanes:lanes",
        "serve": "gh_address_cr_service.cli.serve:serve",
        "mcp": "gh_address_cr_service.cli.serve:mcp",
    }
