"""A lane's statuses, and the tool with which an agent sets one. It imports little, since it runs in the sandbox too."""

import json
import socket
from collections.abc import Mapping
from typing import Any

from gh_address_cr.api import Failure, bad_input

NEEDS_REVIEW, WAIT_AUTHOR, DONE = "needs_review", "wait_author", "done"
LABELS = {NEEDS_REVIEW: "Needs review", WAIT_AUTHOR: "Waiting for author", DONE: "Done"}

ASSIGNMENT_VARIABLE = "GH_ADDRESS_CR_ASSIGNMENT"
SOCKET_VARIABLE = "GH_ADDRESS_CR_REPORT_SOCKET"

# The MCP server lists this very object, and each request to an agent quotes it.
STATUS_TOOL: dict[str, Any] = {
    "name": "pr_review_status_update",
    "description": (
        "Report the outcome of the pull request review that you were assigned. Call it when you have finished:"
        " with `done` if the change needs nothing more, or with `wait_author` if its author must change or explain"
        " something. The host knows which review is yours."
    ),
    "inputSchema": {
        "type": "object",
        "properties": {"status": {"type": "string", "enum": [DONE, WAIT_AUTHOR], "description": "The outcome."}},
        "required": ["status"],
        "additionalProperties": False,
    },
}


def status_in(arguments: Mapping[str, object]) -> str:
    if set(arguments) != {"status"} or arguments["status"] not in (DONE, WAIT_AUTHOR):
        raise bad_input("INVALID_STATUS", f"A report has one argument, `status`, which is {DONE} or {WAIT_AUTHOR}.")
    return str(arguments["status"])


def report_to_host(env: Mapping[str, str], status: str) -> dict[str, Any] | None:
    """The answer of the worker that runs this agent, or None if there is no such worker."""
    if not env.get(SOCKET_VARIABLE):
        return None
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(90)
            connection.connect(env[SOCKET_VARIABLE])
            connection.sendall(json.dumps({"token": env.get(ASSIGNMENT_VARIABLE), "status": status}).encode() + b"\n")
            answer: dict[str, Any] = json.loads(connection.makefile("rb").readline())
    except OSError, ValueError:
        return None
    if "reason_code" in answer:
        raise Failure(answer["reason_code"], answer["message"], waiting_on="lanes")
    return answer
