"""`agent orchestrate`. Every outcome, a usage error too, is one small JSON document."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, Unpack

import click

from gh_address_cr.agents import ROLES, leasing, orchestration
from gh_address_cr.cli.commands.agent import options
from gh_address_cr.cli.kit import Invocation, output_flags
from gh_address_cr.model.leases import Orchestration
from gh_address_cr.output.agents.leases import explaining
from gh_address_cr.output.agents.orchestration import (
    Progress,
    Then,
    render_dispatch,
    render_outcome,
    render_plan,
    render_stop,
)
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import Failure, bad_input


class _Orchestrate(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        invocation = ctx.ensure_object(Invocation)
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            failure = bad_input("INVALID_ARGUMENTS", error.format_message())
        except Failure as error:
            failure = error
        return invocation.show(render_stop(invocation.target, failure))


def _show(
    invocation: Invocation, status: str, code: str, message: str, then: Then = "PROCEED", **more: Unpack[Progress]
) -> None:
    invocation.show(render_outcome(invocation.target, status, code, message, then, **more))


def _limit[F: Callable[..., Any]](flag: str, text: str) -> Callable[[F], F]:
    variable = f"GH_ADDRESS_CR_ORCH_{flag[2:].upper().replace('-', '_')}"
    return click.option(flag, type=click.IntRange(1), default=3, envvar=variable, show_envvar=True, help=text)


@click.group(cls=_Orchestrate)
@output_flags
def orchestrate() -> None:
    """Dispatch items to workers, a few at a time.

    \b
    Example:
      gh-address-cr agent orchestrate start acme/widgets 7
    """


@orchestrate.command()
@_limit("--max-concurrency", "How many dispatches may be out. Default: 3.")
@_limit("--circuit-breaker-threshold", "How many refused responses to one dispatch call for a person. Default: 3.")
@options.pass_session
def start(
    invocation: Invocation, session: Session, max_concurrency: int, circuit_breaker_threshold: int, now: datetime
) -> None:
    """Start a run.

    \b
    Example:
      gh-address-cr agent orchestrate start acme/widgets 7 --max-concurrency 2
    """
    run = Orchestration(
        id=leasing.new_id("run"), max_concurrency=max_concurrency, most_refusals=circuit_breaker_threshold
    )
    queued = orchestration.begin(session, run, now)
    _show(invocation, "SUCCESS", "INITIALIZED", f"Started, with {queued} queued.", run_id=run.id)


@orchestrate.command()
@options.pass_session
def resume(invocation: Invocation, session: Session, now: datetime) -> None:
    """Go on with the run, on a fresh read of the forge.

    \b
    Example:
      gh-address-cr agent orchestrate resume acme/widgets 7
    """
    queued = orchestration.begin(session, run := orchestration.current(session), now)
    _show(invocation, "SUCCESS", "RESUMED", f"Resumed, with {queued} queued.", run_id=run.id)


@orchestrate.command()
@options.pass_session
def status(invocation: Invocation, session: Session, now: datetime) -> None:
    """Count the dispatches and the queue, without reading the forge.

    \b
    Example:
      gh-address-cr agent orchestrate status acme/widgets 7
    """
    run, view = orchestration.current(session), session.view()
    active, queued = len(orchestration.dispatches(view, now)), len(leasing.queue(view, now))
    message = f"{active} dispatched, {queued} queued."
    _show(invocation, "READY", "STATUS_OK", message, run_id=run.id, active_dispatches=active, queued_items=queued)


@orchestrate.command()
@click.option("--role", type=click.Choice(ROLES, case_sensitive=False), default="fixer", help="Default: fixer.")
@options.pass_session
def step(invocation: Invocation, session: Session, role: str, now: datetime) -> None:
    """Dispatch the next item, and print its worker's packet.

    \b
    Example:
      gh-address-cr agent orchestrate step acme/widgets 7 --role fixer
    """
    invocation.show(render_dispatch(session.workspace, *orchestration.dispatch(session, role, now)))


@orchestrate.command()
@click.option("--item-id", required=True, metavar="ITEM", help="The item that was dispatched.")
@click.option("--token", required=True, help="The packet's `delivery_token`.")
@click.option("--input", "file", required=True, metavar="FILE|-", help="The worker's ActionResponse.")
@options.pass_session
def submit(invocation: Invocation, session: Session, item_id: str, token: str, file: str, now: datetime) -> None:
    """Accept a worker's response.

    \b
    Example:
      gh-address-cr agent orchestrate submit acme/widgets 7 --item-id T1 --token delivery_1a2b --input response.json
    """
    with explaining(session, now):
        orchestration.deliver(session, item_id, token, file, now)
    _show(invocation, "SUCCESS", "SUBMITTED", f"Accepted the response to {item_id}.")


@orchestrate.command()
@options.pass_session
def stop(invocation: Invocation, session: Session, now: datetime) -> None:
    """End the run, if the final gate would pass.

    \b
    Example:
      gh-address-cr agent orchestrate stop acme/widgets 7
    """
    orchestration.finish(session, now)
    _show(invocation, "SUCCESS", "COMPLETED", "Nothing blocks. `final-gate` writes the proof.", "HALT")


@orchestrate.command()
@click.option("--execute", is_flag=True, help="Refused: every step needs an agent's judgement.")
@options.pass_session
def autopilot(invocation: Invocation, session: Session, execute: bool, now: datetime) -> None:
    """Print the steps that are left, and change nothing.

    \b
    Example:
      gh-address-cr agent orchestrate autopilot acme/widgets 7
    """
    if execute:
        raise bad_input("AUTOPILOT_EXECUTION_NOT_ENABLED", "Autopilot only plans.", "Leave out --execute.")
    invocation.show(render_plan(session.target, orchestration.plan(session.view(), now)))
