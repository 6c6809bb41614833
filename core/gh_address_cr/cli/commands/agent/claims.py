"""`agent classify`, `next`, `leases` and `reclaim`."""

import shlex
from collections.abc import Sequence
from datetime import datetime

import click

from gh_address_cr.agents import ROLES, leasing, triage
from gh_address_cr.agents.formats import RESOLUTIONS, Resolution, WorkflowDecision
from gh_address_cr.cli.commands.agent import handouts, options
from gh_address_cr.cli.commands.agent.recovery import explaining, lease_row, request_path
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.model.leases import Lease
from gh_address_cr.output import wire
from gh_address_cr.output.screen import card
from gh_address_cr.output.wire import Json
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import Failure
from gh_address_cr.support.inputs import read_text


@click.command()
@target_argument("[TARGET] [ITEM]")
@click.option("--classification", type=click.Choice(RESOLUTIONS, case_sensitive=False))
@click.option("--note", help="Why.")
@click.option("--input", "file", metavar="FILE|-", help="workflow_decision.v1 JSON, or Markdown `decision` blocks.")
@options.agent_option
@pass_invocation
def classify(
    invocation: Invocation,
    words: Sequence[str],
    classification: Resolution | None,
    note: str | None,
    file: str | None,
    agent_id: str,
) -> None:
    """Record what triage decided, so that a fixer can take the item.

    \b
    Example:
      gh-address-cr agent classify acme/widgets 7 T1 --classification fix --note 'It can be None'
    """
    target, item = options.target_and_item(invocation, words)
    invocation.failure_status = "CLASSIFICATION_REJECTED"
    if file and not classification and note is None:
        decisions = triage.read_decisions(read_text(file, triage.INVALID))
    elif item and classification and note is not None and not file:
        decisions = [_by_flags(item, classification, note)]
    else:
        raise click.UsageError("Give an ITEM with --classification and --note, or else --input.")
    session = invocation.open(target, existing=True)
    if file and item and len(set(map(session.view().id_of, (item, *(d.item_id for d in decisions))))) > 1:
        raise click.UsageError(f"{file} is not only about {item}. Leave the item out.")
    rows = [
        {
            "item_id": done.item,
            "classification": done.word,
            "evidence_record_id": options.record_id(done.record),
            "released_lease_id": done.released_lease,
        }
        for done in triage.classify(session, decisions, agent_id)
    ]
    document = {"status": "CLASSIFICATION_RECORDED", **wire.names(session.target), **rows[0]}
    text = "\n".join(f"{session.target}: {row['item_id']} is classified {row['classification']}." for row in rows)
    invocation.emit(document | ({"decisions": rows} if file else {}), text)


@click.command("next")
@target_argument()
@click.option("--role", type=click.Choice(ROLES, case_sensitive=False), help="Lease one item in this role.")
@click.option("--item-id", metavar="ITEM", help="This item, not the most urgent.")
@click.option("--batch", is_flag=True, help="Lease every thread that is to be fixed.")
@options.files_option
@options.agent_option
@options.now_option
@pass_invocation
def next_item(
    invocation: Invocation,
    words: Sequence[str],
    role: str | None,
    item_id: str | None,
    batch: bool,
    files: Sequence[str],
    agent_id: str,
    now: datetime,
) -> None:
    """Lease work for an hour, and get its request and a response to fill in.

    \b
    Example:
      gh-address-cr agent next acme/widgets 7 --role fixer --agent-id a1
      gh-address-cr agent next acme/widgets 7 --batch --files app.py --agent-id a1
    """
    if batch == bool(role) or (item_id if batch else files):
        raise click.UsageError("Give either --role, perhaps with --item-id, or --batch, perhaps with --files.")
    invocation.failure_status = "REQUEST_REJECTED"
    session = invocation.open(words, existing=True)
    with explaining(session, now, agent_id), leasing.desk(session, agent_id, role or "fixer", now) as desk:
        if batch:
            document = _batch(session, desk, options.paths(files), agent_id, now)
        else:
            document = _single(session, desk, item_id)
    rows = (row for row in document.get("leased_items", ()) if "untrusted_content" in row)
    news = (line for row in rows for line in card(desk.view.by_id[row["item_id"]]))
    invocation.emit(document, lambda: "\n".join((f"{session.target}: {document['next_action']}", *news)))


@click.command()
@options.pass_session
def leases(invocation: Invocation, session: Session, now: datetime) -> None:
    """List every lease, finished ones included.

    \b
    Example:
      gh-address-cr agent leases acme/widgets 7
    """
    _show_leases(invocation, session, {"status": "LEASES_READY"}, [*session.ledger.state.claims.leases.values()], now)


@click.command()
@options.pass_session
def reclaim(invocation: Invocation, session: Session, now: datetime) -> None:
    """Expire the leases that are overdue. Accepted answers stay.

    \b
    Example:
      gh-address-cr agent reclaim acme/widgets 7
    """
    expired = leasing.expire(session, now)
    _show_leases(invocation, session, {"status": "LEASES_RECLAIMED", "expired_count": len(expired)}, expired, now)


def _by_flags(item: str, word: Resolution, note: str) -> WorkflowDecision:
    if not note.strip():
        raise Failure("MISSING_CLASSIFICATION_NOTE", "--note is blank.", "Say why.", waiting_on="classification")
    return WorkflowDecision(
        schema_version=triage.SCHEMA, request_id=triage.NO_REQUEST, item_id=item, decision=word, reason=note
    )


def _single(session: Session, desk: leasing.Desk, name: str | None) -> Json:
    grant = desk.named(name) if name else desk.next()
    [request] = handouts.hand_out(session, desk.view, [grant.lease])
    path, skeleton = request_path(session.workspace, grant.lease), request["response_skeleton_path"]
    then = f"fill in {skeleton}, and run: {request['resume_command']}"
    if grant.lease.role == "triage":
        flags = "--classification <fix|clarify|defer|reject> --note '<why>'"
        then = f"and run: {command(session.target, 'agent classify', request['item']['alias'], flags)}"
    return {
        "status": "ACTION_REQUESTED",
        **wire.names(session.target),
        **_granted(grant, request),
        "request_path": str(path),
        "response_skeleton_path": skeleton,
        "resume_token": f"resume:{grant.lease.request_id}",
        **({"handling_boundary": boundary} if (boundary := request["handling_boundary"]) else {}),
        "next_action": f"Read {path}, {then}",
    }


def _batch(session: Session, desk: leasing.Desk, paths: Sequence[str], agent: str, now: datetime) -> Json:
    view, (path, earlier) = desk.view, handouts.earlier_batch(session, agent, now)
    grants = desk.batch(paths)
    held = [grant.lease for grant in grants]
    unread = {item.id for item in view.items if item.coverage != view.state.shown.get(item.id)}
    requests = handouts.hand_out(session, view, held, path)
    handouts.write_batch(view, path, earlier, held, now)
    rows = [_granted(grant, request) for grant, request in zip(grants, requests, strict=True)]
    # Nobody opens the requests of a batch, and an answer must not cover a comment that was never shown.
    for row, request in zip(rows, requests, strict=True):
        if row["item_id"] in unread:
            row["untrusted_content"] = request["item"]["untrusted_content"]
    resolve = command(view.target, "agent resolve", "--input", shlex.quote(str(path)))
    news = [row["alias"] for row in rows if "untrusted_content" in row]
    read = f"Read the new comments on {', '.join(news)}. " if news else ""
    return {
        "status": "BATCH_ACTION_REQUESTED",
        **wire.names(view.target),
        "response_skeleton_path": str(path),
        "lease_count": len(rows),
        "leased_items": rows,
        "commands": {"resolve_batch": resolve, **wire.templates(view.target, ["publish"])},
        "next_action": f"{read}Fill in `common` and each item's `fix_reply`, and run: {resolve}",
    }


def _granted(grant: leasing.Grant, request: Json) -> Json:
    return {
        "item_id": grant.lease.item,
        "alias": request["item"]["alias"],
        "lease_id": grant.lease.id,
        "request_id": grant.lease.request_id,
        "acquisition": "created" if grant.is_new else "reentered",
    }


def _show_leases(invocation: Invocation, session: Session, head: Json, shown: Sequence[Lease], now: datetime) -> None:
    view, workspace = session.view(), session.workspace
    rows = [lease_row(workspace, view, lease, now) for lease in shown]
    lines = (f"{lease.item}: {lease.status}, {lease.role} {lease.agent}, until {lease.expires_at}" for lease in shown)
    text = "\n".join((f"{session.target}: leases: {len(shown)}", *lines))
    invocation.emit(head | wire.names(session.target) | {"leases": rows}, text)
