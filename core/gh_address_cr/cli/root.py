"""Finds the command, and turns its outcome into output and an exit code."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from gh_address_cr import PROGRAM, __version__
from gh_address_cr.cli.kit import Invocation, LazyGroup, output_flags
from gh_address_cr.support.activity import recording
from gh_address_cr.support.errors import Failure
from gh_address_cr.timing.tracer import is_tracing
lazy from gh_address_cr.output.failures import unexpected
lazy from gh_address_cr.session.recording import record_use
lazy from gh_address_cr.timing.spans import Traced, export_trace

_COMMANDS = {
    "address": "address:address",
    "answer": "answer:answer",
    "apply": "apply:apply",
    "wait": "wait:wait",
    "final-gate": "final_gate:final_gate",
    "inbox": "inbox:inbox",
    "threads": "address:threads",
    "review": "review:review",
    "findings": "findings:findings",
    "adapter": "adapter:adapter",
    "review-to-findings": "review_to_findings:review_to_findings",
    "revalidate": "answer:revalidate",
    "verify": "verify:verify",
    "agent": "agent:agent",
    "command-session": "command_session:command_session",
    "submit-action": "submit_action:submit_action",
    "submit-feedback": "submit_feedback:submit_feedback",
    "active-pr": "active_pr:active_pr",
    "doctor": "doctor:doctor",
    "rebuild": "rebuild:rebuild",
    "skill": "skill:skill",
    "schema": "schema:schema",
    "plugins": "plugins:plugins",
    "version": "version:version",
}
_ADAPTER_COMMANDS = {"check-runtime": "gh_address_cr.cli.commands.check_runtime:check_runtime"}
_INTERRUPTED = 130
# Python's default has the collector walk the modules and findings again and again while they load.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


class Root(LazyGroup):
    """Looks among the plugins' commands only for a name that is not built in."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        self._add_plugins(ctx)
        return super().list_commands(ctx)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.places:
            self._add_plugins(ctx)
        return super().get_command(ctx, cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[:2] != ["adapter", "check-runtime"]:  # `adapter` takes any command line, so it cannot be a group.
            return super().resolve_command(ctx, args)
        ctx.ensure_object(Invocation).words.append("adapter")
        _, command, rest = LazyGroup(places=_ADAPTER_COMMANDS).resolve_command(ctx, args[1:])
        return " ".join(args[:2]), command, rest

    def _add_plugins(self, ctx: click.Context) -> None:
        offered = ctx.ensure_object(Invocation).plugins.collect("commands")
        self.places |= {name: place for name, place in offered.items() if name not in self.places}


def _show_version(ctx: click.Context, option: click.Parameter, given: bool) -> None:
    if given:
        ctx.ensure_object(Invocation).write(f"{PROGRAM} {__version__}")
        ctx.exit()


@click.group(
    PROGRAM,
    cls=Root,
    places={name: f"gh_address_cr.cli.commands.{place}" for name, place in _COMMANDS.items()},
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.option(
    "-v",
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and exit.",
)
@output_flags
def root() -> None:
    """Handle a pull request's review feedback, and prove that you did.

    A TARGET is `OWNER/REPO NUMBER`, a URL, `local` or `local:BASE`. With none, it is this branch's pull request.

    \b
    Example:
      gh-address-cr address --human
      gh-address-cr answer -m 'T1 fix: Guarded the load.' --run pytest
      gh-address-cr final-gate
    """


def run(argv: Sequence[str], invocation: Invocation) -> int:
    """Run one command line, and return its exit code."""
    with recording() as activity:
        exit_code = _outcome(argv, invocation)
    if invocation.session:
        record_use(invocation.session, invocation.words, activity, invocation.failure or invocation.crash)
    return exit_code


def main() -> NoReturn:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    # To look for plugins in a zip file that is not there, as Python's own usually is, would load the zip libraries.
    sys.path[:] = [place for place in sys.path if not place.endswith(".zip") or os.path.exists(place)]  # noqa: PTH110
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    invocation = Invocation()
    with recording() as activity:
        exit_code = run(sys.argv[1:], invocation)
    if is_tracing():
        export_trace(_traced(invocation, exit_code), activity)
    gc.freeze()  # Nothing is gained by collecting on the way out.
    sys.exit(exit_code)


def _traced(invocation: Invocation, exit_code: int) -> Traced:
    return Traced(
        argv=sys.argv[1:],
        program=click.Context(root, obj=invocation),
        words=invocation.words,
        env=invocation.env,
        exit_code=exit_code,
        crash=invocation.crash,
        target=invocation.target,
        snapshot=invocation.session.snapshot if invocation.session else None,
    )


def _outcome(argv: Sequence[str], invocation: Invocation) -> int:
    try:
        exit_code = root.main(list(argv), PROGRAM, standalone_mode=False, obj=invocation, windows_expand_args=False)
        return exit_code if isinstance(exit_code, int) else 0
    except click.ClickException as error:
        error.show(invocation.stderr)
        return error.exit_code
    except click.Abort as interrupt:
        invocation.crash = interrupt.__cause__ or interrupt
        invocation.warn("Interrupted. Run the command again to go on.")
        return _INTERRUPTED
    except Failure as failure:
        return invocation.fail(failure)
    except Exception as error:
        if invocation.env.get("GH_ADDRESS_CR_DEBUG"):
            raise
        invocation.crash = error
        return invocation.fail(unexpected(error))
