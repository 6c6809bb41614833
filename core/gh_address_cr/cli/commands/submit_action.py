"""`submit-action`: answers a request file from flags."""

import re
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs
import click

from gh_address_cr.agents import DEFAULT_AGENT
from gh_address_cr.agents.formats import (
    RESOLUTIONS,
    ActionRequest,
    ActionResponse,
    FixReply,
    LoopRequest,
    as_json,
    parse,
)
from gh_address_cr.agents.responses import fix_proposal, reports_of, validations_of
from gh_address_cr.answer.deciding import decide
from gh_address_cr.answer.validation import parse_validation
from gh_address_cr.cli.commands.agent import options
from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
from gh_address_cr.model.decisions import Proposal
from gh_address_cr.output import wire
from gh_address_cr.output.publication import remaining
from gh_address_cr.policy.suggest import command
from gh_address_cr.support.errors import bad_input
from gh_address_cr.support.inputs import read_json
from gh_address_cr.support.text import json_text, redact

_INVALID = "INVALID_ACTION_REQUEST"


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
    data, response = read_json(request_file, _INVALID), _response(given)
    if isinstance(data, dict) and not data.keys() & {"request_id", "lease_id", "repository_context"}:
        _decide(invocation, parse(LoopRequest, data, _INVALID, request_file), response)
        return _run(invocation, resume) if resume else 0
    request = parse(ActionRequest, data, _INVALID, request_file)
    path = _write_response(request, response, given["output_dir"] or Path(request_file).parent)
    if resume:
        return _run(invocation, [*resume, "--input", str(path)])
    context = request.repository_context
    target = invocation.find(context.target or (context.repo, context.pr_number))
    submit = command(target, "agent submit", "--input", shlex.quote(str(path)))
    document = {"status": "RESPONSE_WRITTEN", **wire.names(target), "response_path": str(path), "command": submit}
    invocation.emit(document, f"Wrote {path}\nSubmit it with:\n{submit}", prose=True)
    return 0


def _response(given: dict[str, Any]) -> ActionResponse:
    """What the flags say. The ids are the request's to give."""
    options.require("MISSING_NOTE", note=given["note"])
    said = {name: given[name].strip() for name in ("resolution", "note", "reply_markdown", "agent_id")}
    response = ActionResponse(request_id="", lease_id="", **said)
    if response.resolution != "fix":
        return response
    options.require("MISSING_VALIDATION_COMMANDS", validation_cmd=given["validations"])
    words = {name: given[name].strip() for name in attrs.fields_dict(FixReply) if name not in ("summary", "files")}
    response = attrs.evolve(
        response,
        files=options.paths(given["files"]),
        validation_commands=reports_of(map(parse_validation, given["validations"])),
        fix_reply=FixReply(summary=response.note, **words),
    )
    validations_of(response)  # Refuses a --test-result that is a failure.
    return response


def _write_response(request: ActionRequest, response: ActionResponse, folder: Path) -> Path:
    if response.resolution == "fix":
        options.require("MISSING_FILES", files=response.files)
    else:
        options.require("MISSING_REPLY_MARKDOWN", reply_markdown=response.reply_markdown)
    response = attrs.evolve(
        response,
        request_id=request.request_id,
        lease_id=request.lease_id,
        item_id=request.item.item_id,
        agent_id=response.agent_id or request.agent_id,
    )
    name = re.sub(r"[^\w.=+-]", "_", request.item.item_id)
    path = folder.absolute() / f"action-response-{name}.json"
    text = json_text({field: value for field, value in as_json(response).items() if value}, indent=2)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(redact(text, shaped=False), encoding="utf-8")
    except OSError as error:
        message = f"Cannot write {path}: {error.strerror}."
        raise bad_input("OUTPUT_NOT_WRITABLE", message, "Name another folder with --output-dir.") from error
    return path


def _decide(invocation: Invocation, request: LoopRequest, response: ActionResponse) -> None:
    session = invocation.open(request.target or (request.repo, request.pr_number), existing=True)
    item, agent = request.item.item_id, response.agent_id or DEFAULT_AGENT
    if response.resolution == "fix":
        proposal = fix_proposal(item, response, response.note, agent)
    else:
        proposal = Proposal(item, response.resolution, response.reply_markdown or response.note, agent=agent)
    decide(session, [proposal])
    document = {"status": "ACTION_ACCEPTED", **wire.names(session.target), "item_id": item, **remaining(session.view())}
    text = f"{session.target}: accepted `{response.resolution}` for {item}.\n{document['next_action']}"
    invocation.emit(document, text, prose=True)


def _run(invocation: Invocation, argv: Sequence[str]) -> int:
    # Its output passes through our streams, which a command session collects.
    try:
        done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    except OSError as error:
        message = f"Cannot run {argv[0]}: {error.strerror}."
        raise bad_input("RESUME_COMMAND_FAILED", message, f"Run it yourself: {shlex.join(argv)}") from error
    invocation.stdout.write(done.stdout)
    invocation.stderr.write(done.stderr)
    return done.returncode
