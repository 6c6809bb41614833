"""The one JSON shape of every failure."""

from typing import Any

from gh_address_cr.cli import wire
from gh_address_cr.errors import BAD_INPUT, Failure
from gh_address_cr.model.forge import Target
from gh_address_cr.suggest import command
from gh_address_cr.text import redact


def failure_document(failure: Failure, target: Target | None, status: str | None = None) -> dict[str, Any]:
    advice = redact(str(failure))
    return {
        "status": failure.status or status or ("FAILED" if failure.exit_code == BAD_INPUT else "BLOCKED"),
        "reason_code": failure.code,
        "waiting_on": failure.waiting_on,
        "exit_code": failure.exit_code,
        "next_action": advice,
        **wire.names(target),
        "remediation": {"summary": redact(failure.remedy or failure.message), "command": failure.command},
        "item_id": None,
        "item_kind": None,
        "artifact_path": None,
        "counts": dict.fromkeys(wire.SUMMARY_COUNTS),
        "primary_action": {
            "kind": "repair_environment",
            "command": None,
            "item_id": None,
            "why_now": redact(failure.message),
            "requires_human": True,
        },
        "context": {},
        "commands": {"address": command(target, "address"), "final_gate": command(target, "final-gate")},
        **failure.details,
    }
