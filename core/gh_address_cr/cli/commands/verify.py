"""`verify`: holds an audit summary against its ledger and the forge."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence

import click

from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
from gh_address_cr.ledger.events import Gated
from gh_address_cr.ledger.ledger import converter
from gh_address_cr.output import wire
from gh_address_cr.policy.gate import Demands
from gh_address_cr.policy.suggest import command
from gh_address_cr.prove.audit import AUDIT_FORMAT
from gh_address_cr.prove.gating import GateResult, gate, gate_stack
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import BLOCKED, bad_input
from gh_address_cr.support.inputs import read_text

_INVALID = "INVALID_AUDIT_FILE"


@click.command()
@click.argument("audit_file")
@output_flags
@pass_invocation
def verify(invocation: Invocation, audit_file: str) -> int:
    """Check a proof against its ledger's hash chain and the forge, and say what has changed since.

    \b
    Example:
      gh-address-cr verify audit_summary.md
    """
    text = read_text(audit_file, _INVALID).replace("\r\n", "\n")
    fields = dict(re.findall(r"^- (\w+): (.*)$", text, re.M))
    words, demands = _claims(audit_file, fields)
    session = invocation.open(words)
    doubt = _doubt(session, text, fields)
    stacked = fields.get("scope") == "stack_segment"
    layers = gate_stack(session, demands) if stacked else []
    changes = list(_changes(text, fields, [layer.gate for layer in layers] or [gate(session, demands)]))
    changes += [f"{layer.gate.view.target} is now {layer.fault}." for layer in layers if layer.fault]
    status = "PROOF_INVALID" if doubt else "PROOF_STALE" if changes else "PROOF_VALID"
    exit_code = BLOCKED if doubt or changes else 0
    again = command(session.target, "final-gate", *(["--stack"] if stacked else []))
    advice = (
        f"{doubt or 'It was true when it was made.'} For a new proof, run: {again}" if exit_code else "It still holds."
    )
    document = {
        "status": status,
        "reason_code": status,
        **wire.names(session.target),
        "in_ledger": not doubt,
        "changes": changes,
        "next_action": advice,
        "exit_code": exit_code,
    }
    invocation.emit(document, "\n".join([f"{status}: {session.target}", *(f"- {line}" for line in changes), advice]))
    return exit_code


def _claims(file: str, fields: Mapping[str, str]) -> tuple[list[str], Demands]:
    remedy = "Give the file that `final-gate` names as its audit summary, unedited."
    if fields.get("format") != AUDIT_FORMAT:
        raise bad_input(_INVALID, f"{file} has the format {fields.get('format')}, not {AUDIT_FORMAT}.", remedy)
    try:
        demands = {"checks": fields["checks"], "verified": fields["require_verified"] == "yes"}
        return [fields["target"]], converter.structure(demands, Demands)
    except Exception as error:  # cattrs raises a bare Exception for an unknown literal.
        raise bad_input(_INVALID, f"{file} lacks a field, or has a wrong one: {error}.", remedy) from error


def _doubt(session: Session, text: str, fields: Mapping[str, str]) -> str | None:
    sha256 = hashlib.sha256(text.encode()).hexdigest()
    recorded = {event.sha256 for _, event in session.ledger.history() if isinstance(event, Gated)}
    if fields.get("proof") != "yes":
        return "It was made from a snapshot file, and proves nothing."
    if sha256 not in recorded:
        return "This ledger has no record of the file: it was edited, or made with another ledger."
    return None if fields.get("final_gate_status") == "ok" else "It records a gate that failed."


def _changes(text: str, fields: Mapping[str, str], results: Sequence[GateResult]) -> Iterator[str]:
    heads = dict(pair.rpartition("=")[::2] for pair in fields.get("heads", "").split())
    urls = set()
    for result in results:
        target, head = result.view.target, result.view.snapshot.change.head
        if heads.get(target.number) != head:
            yield f"The head of {target} has moved from {heads.get(target.number, 'nothing')[:7]} to {head[:7]}."
        yield from map(str, result.verdict.blockers)
        urls |= {comment.url for comment in result.view.snapshot.all_comments()}
    for url in re.findall(r"; reply <(\S+)>$", text, re.M):
        if url not in urls:
            yield f"The reply {url} is gone."
