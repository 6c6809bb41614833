"""Writes the JSON Schemas, docs/commands.md and docs/api.md from the code. --check only says which are out of date."""

import inspect
import json
import sys
import textwrap
from collections.abc import Mapping
from enum import EnumType
from importlib.metadata import distribution
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Required,
    TypedDict,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import attrs
import click
from api_reference import api_page

from gh_address_cr import PROGRAM
from gh_address_cr.agents import formats, runtime
from gh_address_cr.api import App, Plugins
from gh_address_cr.cli.kit import Invocation
from gh_address_cr.cli.root import root
from gh_address_cr.model.decisions import Answer
from gh_address_cr.output.agents.claims import BatchClaim, Claim
from gh_address_cr.output.agents.feedback import Feedback
from gh_address_cr.output.agents.handouts import WorkItemBoundary
from gh_address_cr.output.agents.leases import Leases
from gh_address_cr.output.agents.orchestration import DispatchReceipt, Orchestration, WorkerPacket
from gh_address_cr.output.agents.recorded import ClassificationDocument, EvidenceDocument, EvidenceProfile
from gh_address_cr.output.agents.settled import Answered
from gh_address_cr.output.agents.steps import CommandSessionResult
from gh_address_cr.output.applied import AppliedDocument
from gh_address_cr.output.failures import FailureDocument
from gh_address_cr.output.gate_document import GateDocument
from gh_address_cr.output.inbox import InboxDocument
from gh_address_cr.output.installation import Manifest, RuntimeDocument
from gh_address_cr.output.item_rows import ItemRow
from gh_address_cr.output.publication import PublicationDocument
from gh_address_cr.output.review_output import DeliveryDocument, DryRun
from gh_address_cr.output.summary import Summary
from gh_address_cr.output.upkeep import ActivePr, Doctor
from gh_address_cr.output.verification import VerificationDocument
from gh_address_cr.output.waited import WaitedDocument
from gh_address_cr.prove.efficiency import EfficiencyReport
from gh_address_cr.session.recording import SessionExport
from gh_address_cr.timing.events import HostEvent
from gh_address_cr_producers.formats.review_json import FindingInput

ROOT = Path(__file__).resolve().parent.parent
SCHEMAS = ROOT / "core/gh_address_cr/output/schemas"
# Each is the class that the tool builds or parses into. tests/references/test_schemas.py holds real output to them.
FORMATS = {
    "finding": FindingInput,
    "action_response": formats.ActionResponse,
    "batch_action_response": formats.BatchActionResponse,
    "batch_action_response_skeleton": formats.BatchActionResponse,
    "workflow_decision": formats.WorkflowDecision,
    "command_session": Annotated[formats.CommandSession, "The input of `command-session`."],
    "host_event": HostEvent,
    "runtime_requirements": Annotated[runtime.Requirements, "A skill's runtime-requirements.json."],
    "failure": FailureDocument,
    "summary": Summary,
    "github_thread": ItemRow,
    "answered": Answered,
    "publication": PublicationDocument,
    "applied": AppliedDocument,
    "dry_run": DryRun,
    "delivery": DeliveryDocument,
    "waited": WaitedDocument,
    "inbox": InboxDocument,
    "gate_report": GateDocument,
    "efficiency_report": EfficiencyReport,
    "verification": VerificationDocument,
    "classification": ClassificationDocument,
    "claim": Claim,
    "batch_claim": BatchClaim,
    "action_request": formats.ActionRequest,
    "work_item_boundary": WorkItemBoundary,
    "leases": Leases,
    "evidence": EvidenceDocument,
    "evidence_profile": EvidenceProfile,
    "evidence_record": Annotated[Answer, "A line of evidence.jsonl in the workspace."],
    "session_export": SessionExport,
    "orchestration": Orchestration,
    "worker_packet": WorkerPacket,
    "dispatch_receipt": DispatchReceipt,
    "command_session_result": CommandSessionResult,
    "active_pr": ActivePr,
    "doctor": Doctor,
    "runtime_check": RuntimeDocument,
    "manifest": Manifest,
    "feedback": Feedback,
}
PLAIN = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null", None: "null"}
COMMON_OPTIONS = {"machine", "human", "pr", "provider"}
INTRODUCTION = """\
# Commands

<!-- Written by scripts/build_references.py from each command's --help. -->

{index}

A TARGET is `OWNER/REPO NUMBER`, a URL (also as `--pr URL`), `local` or `local:BASE`; `--provider NAME` names its forge.
With none, it is [this branch's pull request](loop.md#targets). `--machine` prints JSON and `--human` text, before or
after the command. [Reason codes](reason-codes.md) explains exit codes and failures, and `schema` describes the JSON.

## Shell completion

| Shell | Add | To |
|---|---|---|
| bash | `eval "$(_GH_ADDRESS_CR_COMPLETE=bash_source gh-address-cr)"` | `~/.bashrc` |
| zsh | `eval "$(_GH_ADDRESS_CR_COMPLETE=zsh_source gh-address-cr)"` | `~/.zshrc`, after `compinit` |
| fish | `_GH_ADDRESS_CR_COMPLETE=fish_source gh-address-cr \\| source` | `~/.config/fish/config.fish` |
"""


def schema(kind):
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Required, NotRequired):
        return schema(arguments[0])
    if origin is Annotated:
        return annotated(*arguments)
    if isinstance(kind, EnumType):
        return {"enum": [member.value for member in kind]}
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin in (Union, UnionType):
        plain = all(each in PLAIN for each in arguments)
        return {"type": [PLAIN[each] for each in arguments]} if plain else {"anyOf": list(map(schema, arguments))}
    if origin in (list, tuple):
        return {"type": "array", "items": schema(arguments[0])}
    if origin in (dict, Mapping):
        return {"type": "object", "additionalProperties": schema(arguments[1])}
    if is_typeddict(kind) or attrs.has(kind):
        return record(kind)
    return {} if kind is Any else {"type": PLAIN[kind]}


def annotated(plain, note):
    if isinstance(note, str):
        return schema(plain) | {"description": note}
    if isinstance(note, tuple):
        return schema(Literal[note] if plain is str else TypedDict("Keys", dict.fromkeys(note, get_args(plain)[1])))
    return schema(note)


def record(kind):
    hints = get_type_hints(kind, include_extras=True)
    needed = kind.__required_keys__ if is_typeddict(kind) else {f.name for f in attrs.fields(kind) if is_required(f)}
    return {
        **({"description": " ".join(kind.__doc__.split())} if kind.__doc__ else {}),
        "type": "object",
        "required": [name for name in hints if name in needed],
        "properties": {name: schema(hint) for name, hint in hints.items()},
    }


def is_required(field):
    return field.default is attrs.NOTHING


def schema_file(name, kind):
    """One line for each property, which keeps diffs short."""
    document = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": name, **schema(kind)}
    properties = (f"    {json.dumps(key)}: {json.dumps(value)}" for key, value in document.pop("properties").items())
    head = "".join(f"  {json.dumps(key)}: {json.dumps(value)},\n" for key, value in document.items())
    return f'{{\n{head}  "properties": {{\n' + ",\n".join(properties) + "\n  }\n}\n"


def commands(ctx=None):
    """The context of each command, groups first."""
    if ctx is None:
        plugins = Plugins()
        if strangers := {p.name for p in plugins.found} - distribution(PROGRAM).entry_points.names:
            print(f"These plugins' commands and flags are documented too: {', '.join(strangers)}", file=sys.stderr)
        ctx = click.Context(root, info_name=PROGRAM, help_option_names=[], obj=Invocation(App(plugins=plugins)))
    yield ctx
    for name in ctx.command.list_commands(ctx) if isinstance(ctx.command, click.Group) else ():
        yield from commands(click.Context(ctx.command.get_command(ctx, name), ctx, name))


def section(ctx):
    about, _, example = inspect.cleandoc(ctx.command.help or "").replace("\b\n", "").partition("Example:\n")
    usage = " ".join((name_of(ctx), *ctx.command.collect_usage_pieces(ctx)))
    options = (p for p in ctx.command.get_params(ctx) if isinstance(p, click.Option) and p.name not in COMMON_OPTIONS)
    rows = [[cell.replace("|", "\\|") for cell in row] for p in options if (row := p.get_help_record(ctx))]
    table = ["| Option | |", "|---|---|", *(f"| `{flags}` | {' '.join(text.split())} |" for flags, text in rows)]
    parts = (
        f"{'###' if ctx.parent.parent else '##'} {name_of(ctx)}",
        f"`{usage}`",
        about.strip(),
        f"```sh\n{textwrap.dedent(example).strip()}\n```",
    )
    return "\n\n".join((*parts, *["\n".join(table)] * bool(rows))) + "\n"


def name_of(ctx):
    return f"{name_of(ctx.parent)} {ctx.info_name}".strip() if ctx.parent else ""


def command_page():
    top, *contexts = commands()
    index = textwrap.fill(
        " · ".join(f"[{c.info_name}](#{c.info_name})" for c in contexts if c.parent is top), 120, break_on_hyphens=False
    )
    return "\n".join((INTRODUCTION.format(index=index), *map(section, contexts)))


def main():
    files = {SCHEMAS / f"{name}.json": schema_file(name, kind) for name, kind in FORMATS.items()}
    files[ROOT / "docs/commands.md"] = command_page()
    files[ROOT / "docs/api.md"] = api_page()
    stale = [path for path, text in files.items() if not path.exists() or path.read_text(encoding="utf-8") != text]
    stale += (path for path in SCHEMAS.glob("*.json") if path not in files)
    if stale and "--check" in sys.argv:
        sys.exit(f"Run `python scripts/build_references.py`. Out of date: {', '.join(path.name for path in stale)}")
    for path in stale:
        if path in files:
            path.write_text(files[path], encoding="utf-8", newline="\n")
        else:
            path.unlink()


if __name__ == "__main__":
    main()
