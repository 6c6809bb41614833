"""The one JSON shape of every failure."""

from typing import Annotated, Any, cast

from gh_address_cr import PROGRAM
from gh_address_cr.model.names import Target
from gh_address_cr.output import wire
from gh_address_cr.output.shapes import Commands, FailureDetails, Outcome, PrimaryAction, Remediation
from gh_address_cr.output.shown import Shown
from gh_address_cr.policy.suggest import command
from gh_address_cr.prove.codes import SUMMARY_COUNTS
from gh_address_cr.support.errors import BAD_INPUT, Failure, FailureKind
from gh_address_cr.support.text import excerpt, redact

_SEE_ADVICE = "See next_action."
# The templates that help, by what the failure waits on.
_HELPFUL: dict[str | None, tuple[str, ...]] = {
    "batch_action_response": ("batch_next", "resolve_batch"),
    "decline_input": ("resolve_decline",),
    "classification": ("classify", "next"),
    "lease": ("next", "submit"),
}


class FailureDocument(Outcome, FailureDetails):
    """What any command prints, in place of its own document, when it cannot go on."""

    waiting_on: str | None
    remediation: Remediation
    item_id: str | None
    item_kind: None
    artifact_path: None
    counts: Annotated[dict[str, None], "The keys of a summary's counts, all null."]
    primary_action: PrimaryAction
    context: dict[str, Any]
    commands: Commands


def render_failure(
    failure: Failure, target: Target | None, status: str | None = None, *, in_loop: bool = True
) -> Shown:
    """*status* is the command's own word for a refusal. A command is *in_loop* once it has looked for a target."""
    if failure.kind is FailureKind.DAMAGED and not failure.command:
        failure = failure.but(command=command(target, "rebuild"))
    document = _document(failure, target, status)
    step = f"Review workflow {document['status']}: {failure.code}\nNext: {document['primary_action']['kind']}."
    text = f"{step} {failure}" if in_loop else f"{failure.code}: {failure}"
    for_the_log = str(failure) if failure.needs_person or not in_loop else failure.code
    return Shown(document, text, failure.exit_code, warnings=[for_the_log], failure=failure)


def unexpected(error: Exception) -> Failure:
    """The failure that reports a bug of ours, with secrets masked."""
    remedy = "This is a bug. Set GH_ADDRESS_CR_DEBUG=1 for a traceback, and report it with `submit-feedback`."
    return Failure("SYSTEM_ERROR", excerpt(redact(repr(error)), 500), remedy, status="FAILED")


def _document(failure: Failure, target: Target | None, status: str | None) -> FailureDocument:
    advice, is_own_work = redact(str(failure)), not failure.needs_person
    # With no command that clears it, this one says how things stand.
    look = command(target, "address") if is_own_work or failure.kind is FailureKind.NO_TARGET else f"{PROGRAM} doctor"
    helpful = _HELPFUL.get(failure.waiting_on, ("address",))
    if failure.kind in (FailureKind.NO_TARGET, FailureKind.NO_SESSION):
        status = "FAILED"  # The command never got as far as refusing anything.
    return {
        "status": failure.status or status or ("FAILED" if failure.exit_code == BAD_INPUT else "BLOCKED"),
        "reason_code": failure.code,
        "waiting_on": failure.waiting_on,
        "exit_code": failure.exit_code,
        "next_action": advice,
        "repo": target.repository.name if target else None,
        "pr_number": target.number if target else None,
        "remediation": {"summary": redact(failure.remedy) or _SEE_ADVICE, "command": failure.command or look},
        "item_id": None,
        "item_kind": None,
        "artifact_path": None,
        "counts": dict.fromkeys(SUMMARY_COUNTS),
        "primary_action": {
            "kind": "resolve" if is_own_work else "repair_environment",
            "command": failure.command,
            "item_id": None,
            "why_now": _SEE_ADVICE,
            "requires_human": not is_own_work,
        },
        "context": {},
        "commands": wire.templates(target, helpful) if target and is_own_work else {},
        **cast(FailureDetails, failure.details),
    }
