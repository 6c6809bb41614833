"""Holds an audit summary against its ledger and the forge."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence

import attrs

from gh_address_cr.ledger.events import Gated
from gh_address_cr.ledger.ledger import converter
from gh_address_cr.model.names import Target
from gh_address_cr.policy.verdict import Demands
from gh_address_cr.prove.audit import AUDIT_FORMAT
from gh_address_cr.prove.gating import GateResult, judge, judge_stack
from gh_address_cr.session.recording import use_case
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import bad_input
from gh_address_cr.support.inputs import read_text

_INVALID = "INVALID_AUDIT_FILE"
_FIRST_FORMAT = "audit_summary.v1"


@attrs.frozen(kw_only=True)
class Claim:
    """What an audit summary says."""

    text: str
    fields: Mapping[str, str]  # Its `- name: value` lines.
    target: str  # A URL, for `open_session`.
    demands: Demands  # What the gate was asked for.

    @property
    def is_stack(self) -> bool:
        return self.fields.get("scope") == "stack_segment"


@attrs.frozen(kw_only=True)
class Verification:
    """Whether a proof still holds, and if not, why."""

    target: Target
    claim: Claim
    doubt: str | None  # Why it never was a proof.
    changes: Sequence[str]  # Why it is none now.

    @property
    def holds(self) -> bool:
        return not self.doubt and not self.changes


def read_claim(file: str) -> Claim:
    """Read what an audit summary claims, for `verify`."""
    text = read_text(file, _INVALID).replace("\r\n", "\n")
    fields = dict(re.findall(r"^- (\w+): (.*)$", text, re.M))
    remedy = "Give the file that `final-gate` names as its audit summary, unedited."
    if fields.get("format") not in (AUDIT_FORMAT, _FIRST_FORMAT):
        raise bad_input(_INVALID, f"{file} has the format {fields.get('format')}, not {AUDIT_FORMAT}.", remedy)
    try:
        return Claim(text=text, fields=fields, target=fields["target"], demands=_demands(fields))
    except Exception as error:  # cattrs raises a bare Exception for an unknown literal.
        raise bad_input(_INVALID, f"{file} lacks a field, or has a wrong one: {error}.", remedy) from error


@use_case("verify")
def verify(session: Session, claim: Claim) -> Verification:
    """Check the ledger's hash chain, and judge a fresh read by the claim's own demands."""
    doubt = _doubt(session, claim)
    layers = judge_stack(session, claim.demands) if claim.is_stack else []
    changes = list(_changes(claim, [layer.gate for layer in layers] or [judge(session, claim.demands)]))
    changes += [f"{layer.gate.view.target} is now {layer.fault}." for layer in layers if layer.fault]
    return Verification(target=session.target, claim=claim, doubt=doubt, changes=changes)


def _demands(fields: Mapping[str, str]) -> Demands:
    demands = {"checks": fields["checks"], "verified": fields["require_verified"] == "yes"}
    if fields["format"] == _FIRST_FORMAT:  # That gate waited for checks only when it was asked to.
        demands["allow_pending"] = fields["checks"] in ("none", "failed")
    else:
        demands["allow_pending"] = fields["allow_pending"] == "yes"
        demands["mergeable"] = fields["require_mergeable"] == "yes"
    return converter.structure(demands, Demands)


def _doubt(session: Session, claim: Claim) -> str | None:
    sha256 = hashlib.sha256(claim.text.encode()).hexdigest()
    recorded = {event.sha256 for _, event in session.ledger.history() if isinstance(event, Gated)}
    if claim.fields.get("proof") != "yes":
        return "It was made from a snapshot file, and proves nothing."
    if sha256 not in recorded:
        return "This ledger has no record of the file: it was edited, or made with another ledger."
    return None if claim.fields.get("final_gate_status") == "ok" else "It records a gate that failed."


def _changes(claim: Claim, results: Sequence[GateResult]) -> Iterator[str]:
    heads = dict(pair.rpartition("=")[::2] for pair in claim.fields.get("heads", "").split())
    urls = set()
    for result in results:
        target, head = result.view.target, result.view.snapshot.change.head
        if heads.get(target.number) != head:
            yield f"The head of {target} has moved from {heads.get(target.number, 'nothing')[:7]} to {head[:7]}."
        yield from map(str, result.verdict.blockers)
        urls |= {comment.url for comment in result.view.snapshot.all_comments()}
    for url in re.findall(r"; reply <(\S+)>$", claim.text, re.M):
        if url not in urls:
            yield f"The reply {url} is gone."
