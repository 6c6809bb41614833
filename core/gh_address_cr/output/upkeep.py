"""What `active-pr`, `doctor` and `rebuild` found."""

from collections.abc import Iterable
from typing import Literal, NotRequired, cast

from gh_address_cr.model.names import Repository, Target
from gh_address_cr.output.shapes import FailureDetails, Outcome, named
from gh_address_cr.output.shown import Shown
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.targets import BranchLookup
from gh_address_cr.support.errors import BLOCKED, NOT_ELIGIBLE, Failure


class ActivePr(Outcome):
    """The output of `active-pr`."""

    waiting_on: str | None
    head: str
    url: str | None
    state: str | None
    resolved: dict[str, str | None]
    pull_requests: NotRequired[list[dict[str, str]]]


class DoctorCheck(FailureDetails):
    name: str
    status: Literal["passed", "failed"]
    detail: str


class Doctor(Outcome):
    """The output of `doctor`."""

    checks: list[DoctorCheck]


def render_branch(lookup: BranchLookup, *, repo_given: bool, head_given: bool) -> Shown:
    repository, head, found = lookup
    sources = {"repo_source": "--repo" if repo_given else "git", "head_source": "--head" if head_given else "git"}
    rows = [{"pr_number": target.number, "url": target.url, "state": "OPEN"} for target in found]
    if len(found) == 1:
        status, exit_code, advice = "ACTIVE_PR_FOUND", 0, f"Run: {command(found[0], 'address')}"
    elif found:
        status, exit_code, advice = "AMBIGUOUS_ACTIVE_PR", BLOCKED, "Several are open. Name one of them."
    else:
        status, exit_code, advice = "NO_ACTIVE_PR", NOT_ELIGIBLE, "Open a pull request, or use the target `local`."
    number = None if exit_code else found[0].number
    document: ActivePr = {
        "status": status,
        "reason_code": status,
        "waiting_on": "open_pr" if exit_code else None,
        "repo": repository.name,
        "head": head,
        "pr_number": number,
        "url": None if exit_code else found[0].url,
        "state": None if exit_code else "OPEN",
        "resolved": {"repo": repository.name, "head": head, **sources, "pr_number": number},
        "next_action": advice,
        "exit_code": exit_code,
    }
    if exit_code:
        document["pull_requests"] = rows
    return Shown(document, "\n".join([status, *(target.url for target in found), advice]), exit_code)


def render_diagnosis(
    results: Iterable[tuple[str, str | Failure]], repository: Repository | None, target: Target | None
) -> Shown:
    checks: list[DoctorCheck] = [
        {"name": name, "status": "failed", "detail": str(found), **cast(FailureDetails, found.details)}
        if isinstance(found, Failure)
        else {"name": name, "status": "passed", "detail": found}
        for name, found in results
    ]
    failed = [check for check in checks if check["status"] == "failed"]
    document: Doctor = {
        "status": "FAILED" if failed else "PASSED",
        "reason_code": "DOCTOR_FAILED" if failed else "DOCTOR_PASSED",
        "repo": repository.name if repository else None,
        "pr_number": target.number if target else None,
        "checks": checks,
        "next_action": failed[0]["detail"] if failed else "Nothing needs repair.",
        "exit_code": BLOCKED if failed else 0,
    }
    text = "\n".join(f"{check['status']:6} {check['name']}: {check['detail']}" for check in checks)
    return Shown(document, text, BLOCKED if failed else 0)


def render_rebuild(target: Target, kept: str | None) -> Shown:
    done = f"The damaged ledger is kept as {kept}. Ingest local findings again." if kept else "The ledger is sound."
    advice = f"{done} Run: {command(target, 'address')}"
    status = "LEDGER_REBUILT" if kept else "LEDGER_SOUND"
    return Shown({**named(status, target), "damaged_ledger": kept, "next_action": advice}, advice)
