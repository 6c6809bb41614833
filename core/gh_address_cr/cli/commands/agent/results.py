"""What the commands that decide print."""

from gh_address_cr.agents.settling import Settled
from gh_address_cr.cli.kit import Invocation
from gh_address_cr.output import wire
from gh_address_cr.output.publication import publication_document, remaining, render_publication
from gh_address_cr.output.wire import Json


def action_document(settled: Settled, item: str) -> Json:
    """One accepted answer, as `agent submit` reports it."""
    state = settled.view.state
    answer = state.answer(item)
    leases = (lease for lease in reversed(state.claims.leases.values()) if lease.item == item)
    document = {
        "status": "ACTION_ACCEPTED",
        **wire.names(settled.view.target),
        "item_id": item,
        "lease_id": next((lease.id for lease in leases if lease.status == "accepted"), None),
        "evidence_record_id": answer and f"ev_{answer.decision.marker.key}",
        **remaining(settled.view),
    }
    return document | ({"publish": publication_document(settled.publication)} if settled.publication else {})


def show_settled(invocation: Invocation, settled: Settled, document: Json) -> int:
    """Print *document*. A publish that held something back has the last word on the status and the exit code."""
    if publication := settled.publication:
        if "exit_code" in (sent := publication_document(publication)):
            document = document | sent
        return invocation.show(
            render_publication(publication, document, dry=bool(invocation.session and invocation.session.dry))
        )
    text = f"{settled.view.target}: accepted {len(settled.items)}.\n{document['next_action']}"
    invocation.emit(document, text)
    return int(document.get("exit_code", 0))
