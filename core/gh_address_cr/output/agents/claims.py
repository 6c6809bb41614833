"""What `agent next` has leased."""

import shlex
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from gh_address_cr.agents.claiming import Batch
from gh_address_cr.agents.formats import UntrustedContent
from gh_address_cr.agents.leasing import Grant
from gh_address_cr.output import wire
from gh_address_cr.output.agents.handouts import WorkItemBoundary, file_text, handout
from gh_address_cr.output.agents.leases import request_path
from gh_address_cr.output.shapes import Commands, Named, named
from gh_address_cr.output.shown import Shown
from gh_address_cr.output.wire import Json
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.view import View
lazy from gh_address_cr.output.screen import card


class GrantRow(TypedDict):
    item_id: str
    alias: str
    lease_id: str
    request_id: str
    acquisition: Literal["created", "reentered"]
    untrusted_content: NotRequired[Annotated[dict[str, Any], UntrustedContent]]


class Claim(Named, GrantRow):
    """The output of `agent next --role`."""

    request_path: str
    response_skeleton_path: str
    resume_token: str
    handling_boundary: NotRequired[WorkItemBoundary]
    next_action: str


class BatchClaim(Named):
    """The output of `agent next --batch`."""

    response_skeleton_path: str
    lease_count: int
    leased_items: list[GrantRow]
    commands: Commands
    next_action: str


def render_claim(workspace: Path, view: View, grant: Grant) -> Shown:
    [request], files = handout(workspace, view, [grant.lease])
    path, skeleton = request_path(workspace, grant.lease), request["response_skeleton_path"]
    then = f"fill in {skeleton}, and run: {request['resume_command']}"
    if grant.lease.role == "triage":
        flags = "--classification <fix|clarify|defer|reject> --note '<why>'"
        then = f"and run: {command(view.target, 'agent classify', request['item']['alias'], flags)}"
    document: Claim = {
        **named("ACTION_REQUESTED", view.target),
        **_granted(grant, request),
        "request_path": str(path),
        "response_skeleton_path": skeleton,
        "resume_token": f"resume:{grant.lease.request_id}",
        "next_action": f"Read {path}, {then}",
    }
    if boundary := request["handling_boundary"]:
        document["handling_boundary"] = boundary
    return Shown(document, f"{view.target}: {document['next_action']}", files=files)


def render_batch(workspace: Path, batch: Batch) -> Shown:
    view, path, leases = batch.view, batch.path, [grant.lease for grant in batch.grants]
    requests, files = handout(workspace, view, leases, path)
    skeleton = wire.batch_skeleton(leases[0].agent, batch.rows)
    files[path] = file_text(skeleton | {"common": batch.common or skeleton["common"]})
    rows = [_granted(grant, request) for grant, request in zip(batch.grants, requests, strict=True)]
    # Nobody opens the requests of a batch, and an answer must not cover a comment that was never shown.
    for row, request in zip(rows, requests, strict=True):
        if row["item_id"] in batch.unread:
            row["untrusted_content"] = request["item"]["untrusted_content"]
    resolve = command(view.target, "agent resolve", "--input", shlex.quote(str(path)))
    news = [row["alias"] for row in rows if "untrusted_content" in row]
    read = f"Read the new comments on {', '.join(news)}. " if news else ""
    document: BatchClaim = {
        **named("BATCH_ACTION_REQUESTED", view.target),
        "response_skeleton_path": str(path),
        "lease_count": len(rows),
        "leased_items": rows,
        "commands": {"resolve_batch": resolve, **wire.templates(view.target, ["publish"])},
        "next_action": f"{read}Fill in `common` and each item's `fix_reply`, and run: {resolve}",
    }
    cards = (line for lease in leases if lease.item in batch.unread for line in card(view.by_id[lease.item]))
    return Shown(document, lambda: "\n".join((f"{view.target}: {document['next_action']}", *cards)), files=files)


def _granted(grant: Grant, request: Json) -> GrantRow:
    return {
        "item_id": grant.lease.item,
        "alias": request["item"]["alias"],
        "lease_id": grant.lease.id,
        "request_id": grant.lease.request_id,
        "acquisition": "created" if grant.is_new else "reentered",
    }
