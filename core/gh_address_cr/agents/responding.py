"""`submit-action`: answers a request file from flags."""

import re
from pathlib import Path
from typing import Any

import attrs

from gh_address_cr.agents import DEFAULT_AGENT
from gh_address_cr.agents.arguments import paths, require
from gh_address_cr.agents.formats import ActionRequest, ActionResponse, FixReply, LoopRequest, as_json, parse
from gh_address_cr.agents.responses import fix_proposal, reports_of, validations_of
from gh_address_cr.answer.deciding import decide
from gh_address_cr.answer.validation import parse_validation
from gh_address_cr.model.decisions import Proposal
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import bad_input
from gh_address_cr.support.text import json_text, redact

INVALID = "INVALID_ACTION_REQUEST"


def parse_request(data: object, label: str) -> ActionRequest | LoopRequest:
    if isinstance(data, dict) and not data.keys() & {"request_id", "lease_id", "repository_context"}:
        return parse(LoopRequest, data, INVALID, label)
    return parse(ActionRequest, data, INVALID, label)


def response_from(given: dict[str, Any]) -> ActionResponse:
    """What the flags say. The ids are the request's to give."""
    require("MISSING_NOTE", note=given["note"])
    said = {name: given[name].strip() for name in ("resolution", "note", "reply_markdown", "agent_id")}
    response = ActionResponse(request_id="", lease_id="", **said)
    if response.resolution != "fix":
        return response
    require("MISSING_VALIDATION_COMMANDS", validation_cmd=given["validations"])
    words = {name: given[name].strip() for name in attrs.fields_dict(FixReply) if name not in ("summary", "files")}
    response = attrs.evolve(
        response,
        files=paths(given["files"]),
        validation_commands=reports_of(map(parse_validation, given["validations"])),
        fix_reply=FixReply(summary=response.note, **words),
    )
    validations_of(response)  # Refuses a --test-result that is a failure.
    return response


def write_response(request: ActionRequest, response: ActionResponse, folder: Path) -> Path:
    if response.resolution == "fix":
        require("MISSING_FILES", files=response.files)
    else:
        require("MISSING_REPLY_MARKDOWN", reply_markdown=response.reply_markdown)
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


def decide_finding(session: Session, request: LoopRequest, response: ActionResponse) -> None:
    item, agent = request.item.item_id, response.agent_id or DEFAULT_AGENT
    if response.resolution == "fix":
        proposal = fix_proposal(item, response, response.note, agent)
    else:
        proposal = Proposal(item, response.resolution, response.reply_markdown or response.note, agent=agent)
    decide(session, [proposal])
