"""`serve` and `mcp`."""

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation
from gh_address_cr_service.cli import check_extra, open_service, service_options
lazy from gh_address_cr_service.mcp_server import serve_stdio
lazy from gh_address_cr_service.service import Service
lazy from gh_address_cr_service.web.server import start_dashboard
lazy from gh_address_cr_service.worker import CANNOT_WORK, Worker, leave, stop_on_signals


@click.command()
@click.option("--host", metavar="ADDRESS", help="Listen here. [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), metavar="PORT", help="0 takes a free one. [default: 8377]")
@service_options
@pass_invocation
def serve(invocation: Invocation, host: str | None, port: int | None) -> None:
    """Run the dashboard, and all that `watch` does.

    \b
    Example:
      gh-address-cr lanes token maintainer --admin --config service.toml
      gh-address-cr serve --config service.toml
    """
    service = open_service(invocation)
    stop_on_signals(service)
    worker, settings = Worker(service), service.config.dashboard
    url = start_dashboard(service, host or settings.host, settings.port if port is None else port)
    invocation.emit({"url": url}, f"The dashboard is at {url}\nSign in with a token from `lanes token NAME`.")
    leave(0 if worker.run() else CANNOT_WORK)


@click.command()
@service_options
@pass_invocation
def mcp(invocation: Invocation) -> None:
    """Serve the loop's commands to an agent, by MCP over stdio.

    With GH_ADDRESS_CR_ASSIGNMENT set, it also offers pr_review_status_update. Only that tool reads --config,
    and only outside the sandbox.

    \b
    Example:
      gh-address-cr mcp
    """
    check_extra()
    context = click.get_current_context()

    def connect() -> Service:
        with context.scope(cleanup=False):  # Tools run in another thread.
            return open_service(invocation)

    serve_stdio(invocation, connect)
