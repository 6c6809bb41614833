"""`submit-action`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from gh_address_cr.agents.formats import RESOLUTIONS
from gh_address_cr.cli.commands.agent import options
from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
from gh_address_cr.support.errors import Failure, bad_input
lazy from gh_address_cr.agents import responding
lazy from gh_address_cr.agents.formats import LoopRequest
lazy from gh_address_cr.output.agents.responding import render_decided, render_written
lazy from gh_address_cr.support.children import run_child
lazy from gh_address_cr.support.inputs import read_json

_RESUME_SECONDS = 3600


@click.command("submit-action")
@click.argument("request_file", metavar="REQUEST")
@click.argument("resume", nargs=-1, metavar="[-- COMMAND...]")
@click.option("--resolution", required=True, type=click.Choice(RESOLUTIONS, case_sensitive=False))
@click.option("--note", required=True, help="What was done, in short.")
@click.option("--reply-markdown", default="", help="The reply, for all but a fix.")
@click.option("--commit-hash", default="", metavar="SHA", help="The commit with the fix.")
@options.files_option
@click.option("--validation-cmd", "--validation", "validations", multiple=True, metavar="CMD=RESULT")
@click.option("--why", default="", help="Why the fix is right.")
@click.option("--severity", default="", metavar="P0..P4")
@options.severity_note_option
@click.option("--test-command", default="", metavar="CMD")
@click.option("--test-result", default="", metavar="RESULT")
@click.option("--agent-id", default="", metavar="ID", help="Default: the agent that holds the lease.")
@click.option("--output-dir", type=click.Path(path_type=Path), metavar="DIR", help="Default: beside the request.")
@output_flags
@pass_invocation
def submit_action(invocation: Invocation, /, request_file: str, resume: Sequence[str], **given: Any) -> int:
    """Write the response to an ActionRequest, or decide on the finding of a loop request.

    Then COMMAND is run, if there is one: after an ActionRequest, with `--input RESPONSE` added.

    \b
    Example:
      gh-address-cr submit-action request.json --resolution fix --note 'Guarded the load' --files app.py \\
          --validation-cmd pytest=passed -- gh-address-cr agent submit acme/widgets 7
    """
    data, response = read_json(request_file, responding.INVALID), responding.response_from(given)
    request = responding.parse_request(data, request_file)
    if isinstance(request, LoopRequest):
        session = invocation.open(request.target or (request.repo, request.pr_number), existing=True)
        responding.decide_finding(session, request, response)
        invocation.show(render_decided(session.view(), request.item.item_id, response.resolution))
        return _run(invocation, resume) if resume else 0
    path = responding.write_response(request, response, given["output_dir"] or Path(request_file).parent)
    if resume:
        return _run(invocation, [*resume, "--input", str(path)])
    context = request.repository_context
    return invocation.show(render_written(invocation.find(context.target or (context.repo, context.pr_number)), path))


def _run(invocation: Invocation, argv: Sequence[str]) -> int:
    try:
        done = run_child(argv, seconds=_RESUME_SECONDS, env=invocation.env)
    except Failure as failure:
        raise bad_input("RESUME_COMMAND_FAILED", failure.message, f"Run it yourself: {shlex.join(argv)}") from failure
    invocation.stdout.write(done.stdout.decode(errors="replace"))
    invocation.stderr.write(done.stderr.decode(errors="replace"))
    return done.returncode
