"""What `agent next` has leased."""

import shlex
from pathlib import Path

from gh_address_cr.agents.claiming import Batch
from gh_address_cr.agents.leasing import Grant
from gh_address_cr.output import wire
from gh_address_cr.output.agents.handouts import file_text, handout
from gh_address_cr.output.agents.leases import request_path
from gh_address_cr.output.shown import Shown
from gh_address_cr.output.wire import Json
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.session import View
lazy from gh_address_cr.output.screen import card


def render_claim(workspace: Path, view: View, grant: Grant) -> Shown:
    [request], files = handout(workspace, view, [grant.lease])
    path, skeleton = request_path(workspace, grant.lease), request["response_skeleton_path"]
    then = f"fill in {skeleton}, and run: {request['resume_command']}"
    if grant.lease.role == "triage":
        flags = "--classification <fix|clarify|defer|reject> --note '<why>'"
        then = f"and run: {command(view.target, 'agent classify', request['item']['alias'], flags)}"
    document = {
        "status": "ACTION_REQUESTED",
        **wire.names(view.target),
        **_granted(grant, request),
        "request_path": str(path),
        "response_skeleton_path": skeleton,
        "resume_token": f"resume:{grant.lease.request_id}",
        **({"handling_boundary": boundary} if (boundary := request["handling_boundary"]) else {}),
        "next_action": f"Read {path}, {then}",
    }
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
    document = {
        "status": "BATCH_ACTION_REQUESTED",
        **wire.names(view.target),
        "response_skeleton_path": str(path),
        "lease_count": len(rows),
        "leased_items": rows,
        "commands": {"resolve_batch": resolve, **wire.templates(view.target, ["publish"])},
        "next_action": f"{read}Fill in `common` and each item's `fix_reply`, and run: {resolve}",
    }
    cards = (line for lease in leases if lease.item in batch.unread for line in card(view.by_id[lease.item]))
    return Shown(document, lambda: "\n".join((f"{view.target}: {document['next_action']}", *cards)), files=files)


def _granted(grant: Grant, request: Json) -> Json:
    return {
        "item_id": grant.lease.item,
        "alias": request["item"]["alias"],
        "lease_id": grant.lease.id,
        "request_id": grant.lease.request_id,
        "acquisition": "created" if grant.is_new else "reentered",
    }
