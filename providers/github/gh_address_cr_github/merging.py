"""GitHub's word on whether a pull request can merge."""

from contextlib import suppress

import attrs

from gh_address_cr.api import Checkout, Failure, MergeState, MergeStatus
from gh_address_cr_github.client import Client
from gh_address_cr_github.reading import Pull, dig

# Any other word blocks. UNSTABLE is for a check that is not required.
_STATUSES: dict[str, MergeStatus] = {
    "CLEAN": "clean",
    "HAS_HOOKS": "clean",
    "UNSTABLE": "clean",
    "BEHIND": "behind",
    "DIRTY": "conflict",
    "UNKNOWN": "unknown",
}


def merge_state(pull: Pull) -> MergeState | None:
    node = pull.node
    if node["state"] != "OPEN":
        return None
    status = "unknown" if pull.is_merge_state_unknown else _STATUSES.get(node["mergeStateStatus"], "blocked")
    return MergeState(
        status="conflict" if node["mergeable"] == "CONFLICTING" else status,
        needs_approval=node["reviewDecision"] == "REVIEW_REQUIRED",
    )


def with_files(merge: MergeState, client: Client, repository: str, pull: Pull, checkout: Checkout | None) -> MergeState:
    """GitHub does not name a conflict's files. git does, if it has both commits; else we narrow them down."""
    head = pull.node["headRefOid"]
    tip = (dig(pull.node, "baseRef", "target") or {}).get("oid") or pull.node["baseRefOid"]
    if conflicts := checkout and checkout.conflicts(head, tip):
        return attrs.evolve(merge, conflicts=conflicts)
    with suppress(Failure):  # The conflict is still worth reporting.
        both = _changed(client, repository, head, tip) & _changed(client, repository, tip, head)
        return attrs.evolve(merge, changed_by_both=tuple(sorted(both)))
    return merge


def _changed(client: Client, repository: str, other: str, commit: str) -> set[str]:
    """The paths that *commit* has changed since it parted from *other*."""
    rows = client.get(f"/repos/{repository}/compare/{other}...{commit}", {"per_page": 1}).get("files") or ()
    return {path for row in rows for path in (row.get("previous_filename"), row["filename"]) if path}
