"""The MCP server. Its loop tools run the command line in this process, so they answer exactly as the commands do."""

import asyncio
import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gh_address_cr import PROGRAM, __version__
from gh_address_cr.api import Failure, bad_input, json_text, redact
from gh_address_cr.cli.kit import Invocation
from gh_address_cr_service.lanes.tool import ASSIGNMENT_VARIABLE, STATUS_TOOL, report_to_host, status_in
lazy from gh_address_cr_service.lanes.reports import report_with_token
lazy from gh_address_cr_service.service import Service


class _Arguments(BaseModel):
    """A true field becomes the flag of its name. A subclass's docstring is what the model is told."""

    model_config = ConfigDict(extra="forbid")
    target: str = Field("", description="A URL, `OWNER/REPO NUMBER` or `local`. Empty is this branch's pull request.")

    def flags(self) -> list[str]:
        return [f"--{name.replace('_', '-')}" for name, value in self if value is True]


class _Address(_Arguments):
    """List the review feedback on a pull request that needs an answer. Each item has an alias, such as T1."""

    lean: bool = Field(False, description="Leave out the texts and files.")
    ignore_checks: bool = Field(False, description="Leave checks out.")


class _Answer(_Arguments):
    """Decide on feedback that `address` listed, and publish the replies as one review. Push a fix before you answer
    it. This runs no command: run the tests yourself, and name them in `validations`."""

    answers: list[str] | str = Field(
        min_length=1,
        description="Lines such as `T1,T2 fix: What changed.` The words are fix, trivial, reject, clarify, defer, ask"
        " and ack. Indented lines continue an answer.",
    )
    validations: list[str] = Field([], description="What you ran for the fixes, each as `COMMAND=passed`.")
    commits: list[str] = Field([], description="Cite these commits, not those that are found.")
    dry_run: bool = Field(False, description="Return the exact writes, and post and record nothing.")

    def flags(self) -> list[str]:
        answers = [self.answers] if isinstance(self.answers, str) else self.answers
        values = {"message": answers, "validation": self.validations, "commit": self.commits}
        values["sink"] = ["stdout"] * self.dry_run
        return [f"--{flag}={value}" for flag, given in values.items() for value in given]


class _FinalGate(_Arguments):
    """Read the forge afresh, and prove that all feedback has been handled. It has passed only if `exit_code` is 0."""

    require_checks: bool = Field(False, description="Judge every check, required or not. One must really pass.")
    require_required_checks: bool = Field(False, description="At least one required check must really pass.")
    ignore_checks: bool = Field(False, description="Leave checks out.")
    allow_pending: bool = Field(False, description="Pass while checks still run, or the merge state is unknown.")
    require_mergeable: bool = Field(False, description="Fail while a person must act, as for a missing approval.")
    require_verified: bool = Field(False, description="Refuse fixes whose validation was only reported.")
    stack: bool = Field(False, description="Gate each layer of the stack up to this one.")


_COMMANDS: dict[str, type[_Arguments]] = {"address": _Address, "answer": _Answer, "final-gate": _FinalGate}


def serve_stdio(invocation: Invocation, connect: Callable[[], Service]) -> None:
    """*connect* is called only for a report that no worker is waiting for."""
    connect = cache(connect)
    pool = ThreadPoolExecutor(1)  # A command takes over the process's stdout while it runs.

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        status = [types.Tool.model_validate(STATUS_TOOL)] if invocation.env.get(ASSIGNMENT_VARIABLE) else []
        return types.ListToolsResult(tools=[*status, *map(_tool, _COMMANDS)])

    def call(name: str, arguments: Mapping[str, Any]) -> types.CallToolResult:
        try:
            if name == STATUS_TOOL["name"]:
                return _result(_report(invocation.env, arguments, connect))
            return _run(invocation, name, arguments)
        except Failure as failure:
            return _result({"reason_code": failure.code, "message": redact(str(failure))}, is_error=True)

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        return await asyncio.wrap_future(pool.submit(call, params.name, params.arguments or {}))

    async def serve() -> None:
        server: Server[Any] = Server(PROGRAM, version=__version__, on_list_tools=list_tools, on_call_tool=call_tool)
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    asyncio.run(serve())


def _tool(name: str) -> types.Tool:
    schema = _COMMANDS[name].model_json_schema()
    del schema["title"]
    return types.Tool(name=name, description=" ".join(schema.pop("description").split()), input_schema=schema)


def _report(env: Mapping[str, str], arguments: Mapping[str, Any], connect: Callable[[], Service]) -> dict[str, Any]:
    if not (token := env.get(ASSIGNMENT_VARIABLE)):
        raise Failure("NO_ASSIGNMENT", f"No review is assigned here: {ASSIGNMENT_VARIABLE} is not set.")
    status = status_in(arguments)
    if receipt := report_to_host(env, status):
        return receipt
    return report_with_token(connect(), token, status)


def _run(invocation: Invocation, name: str, arguments: Mapping[str, Any]) -> types.CallToolResult:
    if name not in _COMMANDS:
        raise bad_input("UNKNOWN_TOOL", f"There is no tool {name!r}.", f"Choose from: {', '.join(_COMMANDS)}.")
    try:
        given = _COMMANDS[name].model_validate(arguments)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in error.errors())
        raise bad_input("INVALID_ARGUMENTS", " ".join(faults)) from None
    # A value is joined to its flag and the target follows `--`, so no text can become a flag such as --run.
    step = Invocation(invocation.app)
    exit_code, out, err = step.capture([name, "--machine", *given.flags(), "--", *given.target.split()])
    if not out:
        raise bad_input("INVALID_ARGUMENTS", err.strip().rpartition("Error: ")[2])
    return _result(json.loads(out) | {"exit_code": exit_code}, is_error=step.failure is not None)


def _result(document: dict[str, Any], *, is_error: bool = False) -> types.CallToolResult:
    text = types.TextContent(text=json_text(document))
    return types.CallToolResult(content=[text], structured_content=document, is_error=is_error)
