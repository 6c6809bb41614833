"""The entry point of the service."""

from gh_address_cr import hookimpl
lazy from gh_address_cr.cli.kit import CommandEntry


@hookimpl
def gh_address_cr_commands() -> dict[str, CommandEntry]:
    return {
        "watch": CommandEntry(
            "gh_address_cr_service.cli.watch:watch",
            "Review pull requests as they open and change, answer /review and /bot, and run tasks.",
            "service",
        ),
        "task": CommandEntry(
            "gh_address_cr_service.cli.task:task",
            "Review a pull request or triage an issue, without writing to the forge.",
            "service",
        ),
        "lanes": CommandEntry(
            "gh_address_cr_service.cli.lanes:lanes",
            "Route a pull request to its reviewers, and see who is waiting on whom.",
            "service",
        ),
        "serve": CommandEntry(
            "gh_address_cr_service.cli.serve:serve", "Run the dashboard, and all that `watch` does.", "service"
        ),
        "mcp": CommandEntry(
            "gh_address_cr_service.cli.serve:mcp",
            "Serve the loop's commands to an agent, by MCP over stdio.",
            "service",
        ),
    }
