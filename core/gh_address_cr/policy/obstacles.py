"""The items that nobody wrote: a conflict with the base, and failed checks."""

from collections import Counter
from collections.abc import Iterator, Sequence

from gh_address_cr.model.forge import Change, Check, MergeState, Snapshot
from gh_address_cr.model.items import Item
from gh_address_cr.model.kinds import KINDS
from gh_address_cr.policy.suggest import update_command

_MOST_FILES = 20


def obstacles(snapshot: Snapshot) -> Iterator[Item]:
    """Only an open pull request has any."""
    if snapshot.change.state != "open":
        return
    if snapshot.merge and snapshot.merge.status in ("conflict", "behind"):
        yield Item(
            id=KINDS["base"].id("merge"),
            kind="base",
            problem=_against_base(snapshot.merge, snapshot.change),
            command=update_command(snapshot.merge.remote, snapshot.change.base_ref),
        )
    alike: Counter[str] = Counter()
    failed = (check for check in snapshot.checks.runs if check.failed)
    for check in sorted(failed, key=lambda check: not check.required):
        alike[check.name] += 1  # One name can run under several workflows or events.
        name = KINDS["check"].id(check.name if alike[check.name] == 1 else f"{check.name}:{alike[check.name]}")
        yield Item(
            id=name,
            kind="check",
            advisory=not check.required,
            commit=snapshot.change.head,
            check=check,
            problem=_failure(check),
        )


def _against_base(merge: MergeState, change: Change) -> str:
    branch, base = change.head_ref, change.base_ref  # The command merges into whichever branch is checked out.
    if merge.status == "behind":
        return f"The branch {branch} is behind {base}, which the forge forbids. Merge it in, and push."
    where = ""
    if merge.conflicts:
        where = f" in {_listed(merge.conflicts)}"
    elif merge.changed_by_both:
        where = f", and both have changed {_listed(merge.changed_by_both)}"
    then = ", resolve, and push" if merge.remote else ", and resolve"
    return f"The branch {branch} conflicts with {base}{where}. Merge it in{then}."


def _failure(check: Check) -> str:
    outcome = check.outcome or ("failed" if check.state == "fail" else "was cancelled")
    which = "required check" if check.required else "check"
    return f"The {which} {check.name} {outcome}. Push a fix, or run it again. {check.url}".strip()


def _listed(paths: Sequence[str]) -> str:
    rest = len(paths) - _MOST_FILES
    return ", ".join(paths[:_MOST_FILES]) + (f" and {rest} more" if rest > 0 else "")
