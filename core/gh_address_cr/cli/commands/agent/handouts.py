"""The files that go with a lease: its ActionRequest, and a response to fill in."""

import shlex
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from gh_address_cr.agents import PROTOCOL
from gh_address_cr.agents.formats import (
    RESOLUTIONS,
    ActionRequest,
    RepositoryContext,
    RequestItem,
    UntrustedContent,
    as_json,
)
from gh_address_cr.agents.leasing import at_work
from gh_address_cr.cli.commands.agent.recovery import request_path
from gh_address_cr.model.leases import Lease
from gh_address_cr.output import wire
from gh_address_cr.output.wire import Json
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.session import Session, View
from gh_address_cr.support.errors import Failure, bad_input
from gh_address_cr.support.inputs import read_json
from gh_address_cr.support.state_files import safe_name, write_file
from gh_address_cr.support.text import json_text, redact

_FORBIDDEN = (
    "post_github_reply",
    "resolve_github_thread",
    "unstack",
    *(f"{verb}_stack" for verb in ("create", "checkout", "rebase", "push", "modify", "queue", "merge")),
)
_THREAD_FIX = {
    "boundary_id": "github-thread-fix",
    "required_evidence": ["classification", "files", "validation", "reply"],
    "completion_criteria": ["accepted_evidence", "published_reply", "resolved_thread", "final_gate"],
    "terminal_failure_reasons": ["UNSUPPORTED_WORK_ITEM", "BOUNDARY_CONFLICT", "MISSING_REQUIRED_EVIDENCE"],
    "next_action": "issue_action_request",
}
_INVALID_BATCH = "INVALID_BATCH_RESPONSE_JSON"


def hand_out(session: Session, view: View, leases: Sequence[Lease], batch: Path | None = None) -> list[Json]:
    """Write and return each lease's ActionRequest. It is a listing: the answer covers what it shows."""
    view = session.show(view, [view.by_id[lease.item] for lease in leases])
    workspace, context, requests = session.workspace, _context(view), []
    for lease in leases:
        skeleton = batch or workspace / f"action-response-skeleton-{lease.request_id}.json"
        request = _request(view, lease, context, skeleton)
        if not (batch or skeleton.exists()):  # It may hold the agent's work.
            _write(skeleton, _skeleton(request))
        requests.append(as_json(request))
        _write(request_path(workspace, lease), requests[-1])
    return requests


def earlier_batch(session: Session, agent: str, now: datetime) -> tuple[Path, Json]:
    """The agent's batch file, and what it has written there. A file that another agent is using stays theirs."""
    own = session.workspace / f"batch-response-skeleton-{safe_name(agent)}.json"
    path = own if own.exists() else session.workspace / "batch-response-skeleton.json"
    try:
        earlier = read_json(str(path), _INVALID_BATCH) if path.exists() else {}
        if not isinstance(earlier, dict) or not isinstance(earlier.get("items", []), list):
            raise bad_input(_INVALID_BATCH, f"{path} is not a batch response.")
    except Failure as failure:
        failure.remedy = "It may hold your work, so it was left alone. Correct it or delete it."
        raise
    owner = earlier.get("agent_id")
    if owner == agent:
        return path, earlier
    return own if any(lease.agent == owner for lease in session.ledger.state.claims.held(now)) else path, {}


def write_batch(view: View, path: Path, earlier: Json, leases: Sequence[Lease], now: datetime) -> None:
    """Keeps what the agent has written, except the words of answers that were accepted."""
    spent = {lease.id for lease in view.state.claims.leases.values() if lease.status == "accepted"}
    rows = (row for row in earlier.get("items", ()) if isinstance(row, dict) and str(row.get("lease_id")) not in spent)
    written = {str(row.get("item_id")): row for row in rows}
    # A batch for other files leaves the rows of leases that the agent still holds.
    held = {lease.item: lease for lease in leases}
    held |= {old.item: old for old in at_work(view, now) if old.agent == leases[0].agent and old.item in written}
    items = (
        written.get(item, {}) | {"item_id": item, "request_id": lease.request_id, "lease_id": lease.id}
        for item, lease in held.items()
    )
    batch = wire.batch_skeleton(leases[0].agent, items)
    _write(path, batch | {"common": earlier.get("common") or batch["common"]})


def _write(path: Path, document: Json) -> None:
    write_file(path, redact(json_text(document, indent=2), shaped=False))


def _request(view: View, lease: Lease, context: RepositoryContext, skeleton: Path) -> ActionRequest:
    item = view.by_id[lease.item]
    word = view.state.claims.classified.get(item.id)
    is_fix = word == "fix"
    needs = ("files", "validation_commands", *["fix_reply"] * bool(item.thread)) if is_fix else ("reply_markdown",)
    submit = "agent resolve" if skeleton.name.startswith("batch") else "agent submit"
    return ActionRequest(
        request_id=lease.request_id,
        lease_id=lease.id,
        session_id=str(view.target),
        agent_id=lease.agent,
        agent_role=lease.role,
        item=RequestItem(
            item_id=item.id,
            item_kind=wire.item_kind(item, view.target),
            alias=item.alias,
            path=item.path or None,
            line=item.line,
            **wire.span(item),
            state="claimed",
            severity=item.severity,
            is_outdated=bool(item.thread and item.thread.outdated),
            url=item.comments[0].url if item.comments else None,
            classification=word,
            note=view.state.claims.notes.get(item.id),
            untrusted_content=UntrustedContent(**wire.untrusted_content(item, view.target)),
        ),
        allowed_actions=tuple(sorted(RESOLUTIONS)),
        required_evidence=("note", *needs),
        forbidden_actions=_FORBIDDEN,
        repository_context=context,
        handling_boundary=_THREAD_FIX if is_fix and item.thread else None,
        resume_command=command(view.target, submit, "--input", shlex.quote(str(skeleton))),
        response_skeleton_path=str(skeleton),
    )


def _context(view: View) -> RepositoryContext:
    target, stack = view.target, wire.stack_fields(view.snapshot)["stack_context"]
    binding = None
    if stack["availability"] == "present":
        binding = {
            "schema_version": "revision_binding.v1",
            "pr_number": target.number,
            "head_oid": view.snapshot.change.head,
            "stack_number": stack["stack"]["number"],
            "stack_position": stack["stack"]["selected_position"],
            "topology_fingerprint": stack["topology_fingerprint"],
            "captured_at": stack["observed_at"],
        }
    return RepositoryContext(**wire.names(target), target=target.words, stack_context=stack, revision_binding=binding)


def _skeleton(request: ActionRequest) -> Json:
    blanks = {
        "note": "",
        "reply_markdown": "",
        "files": [],
        "validation_commands": [{"command": "", "result": ""}],
        "fix_reply": {"summary": "", "why": "", "commit_hash": ""},
    }
    return {
        "schema_version": PROTOCOL,
        "request_id": request.request_id,
        "lease_id": request.lease_id,
        "agent_id": request.agent_id,
        "item_id": request.item.item_id,
        "resolution": request.item.classification or "",
        **{field: blanks[field] for field in request.required_evidence},
    }
