"""What `verify` found."""

from gh_address_cr.output import wire
from gh_address_cr.output.shapes import Outcome
from gh_address_cr.output.shown import Shown
from gh_address_cr.policy.suggest import command
from gh_address_cr.prove.verifying import Verification
from gh_address_cr.support.errors import BLOCKED


class VerificationDocument(Outcome):
    """The output of `verify`."""

    in_ledger: bool
    changes: list[str]


def render_verification(found: Verification) -> Shown:
    status = "PROOF_INVALID" if found.doubt else "PROOF_STALE" if found.changes else "PROOF_VALID"
    exit_code, advice = 0, "It still holds."
    if not found.holds:
        again = command(found.target, "final-gate", *(["--stack"] if found.claim.is_stack else []))
        exit_code, advice = BLOCKED, f"{found.doubt or 'It was true when it was made.'} For a new proof, run: {again}"
    document: VerificationDocument = {
        "status": status,
        "reason_code": status,
        **wire.names(found.target),
        "in_ledger": not found.doubt,
        "changes": list(found.changes),
        "next_action": advice,
        "exit_code": exit_code,
    }
    lines = (f"{status}: {found.target}", *(f"- {change}" for change in found.changes), advice)
    return Shown(document, "\n".join(lines), exit_code)
