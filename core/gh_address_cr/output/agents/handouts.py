"""The files that go with a lease: its ActionRequest, and a response to fill in."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict

from gh_address_cr.agents import PROTOCOL
from gh_address_cr.agents.formats import (
    RESOLUTIONS,
    ActionRequest,
    RepositoryContext,
    RequestItem,
    UntrustedContent,
    as_json,
)
from gh_address_cr.model.leases import Lease
from gh_address_cr.output import wire
from gh_address_cr.output.agents.leases import request_path
from gh_address_cr.output.item_rows import span
from gh_address_cr.output.stacks import stack_fields
from gh_address_cr.output.wire import Json
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.view import View
from gh_address_cr.support.text import json_text, redact


class WorkItemBoundary(TypedDict):
    """What the fix of a thread needs, and when it is complete."""

    boundary_id: str
    required_evidence: list[str]
    completion_criteria: list[str]
    terminal_failure_reasons: list[str]
    next_action: str


_FORBIDDEN = (
    "post_github_reply",
    "resolve_github_thread",
    "unstack",
    *(f"{verb}_stack" for verb in ("create", "checkout", "rebase", "push", "modify", "queue", "merge")),
)
_THREAD_FIX: WorkItemBoundary = {
    "boundary_id": "github-thread-fix",
    "required_evidence": ["classification", "files", "validation", "reply"],
    "completion_criteria": ["accepted_evidence", "published_reply", "resolved_thread", "final_gate"],
    "terminal_failure_reasons": ["UNSUPPORTED_WORK_ITEM", "BOUNDARY_CONFLICT", "MISSING_REQUIRED_EVIDENCE"],
    "next_action": "issue_action_request",
}


class Handout(NamedTuple):
    requests: list[Json]  # One for each lease.
    files: dict[Path, str]


def handout(workspace: Path, view: View, leases: Sequence[Lease], batch: Path | None = None) -> Handout:
    """A *batch* file takes the place of each lease's own response."""
    context, requests, files = _context(view), [], {}
    for lease in leases:
        skeleton = batch or workspace / f"action-response-skeleton-{lease.request_id}.json"
        request = _request(view, lease, context, skeleton)
        if not (batch or skeleton.exists()):  # It may hold the agent's work.
            files[skeleton] = file_text(_skeleton(request))
        requests.append(as_json(request))
        files[request_path(workspace, lease)] = file_text(requests[-1])
    return Handout(requests, files)


def file_text(document: Json) -> str:
    return redact(json_text(document, indent=2), shaped=False)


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
            **span(item),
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
        handling_boundary=dict(_THREAD_FIX) if is_fix and item.thread else None,
        resume_command=command(view.target, submit, "--input", shlex.quote(str(skeleton))),
        response_skeleton_path=str(skeleton),
    )


def _context(view: View) -> RepositoryContext:
    target, stack = view.target, stack_fields(view.snapshot)["stack_context"]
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
    return RepositoryContext(
        **wire.names(target), target=target.words, stack_context=dict(stack), revision_binding=binding
    )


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
