"""A proposal's commits. Launchpad lists none: it knows only the head that each preview diff was made from."""

import json
from collections.abc import Sequence

from gh_address_cr.api import Checkout, Store
from gh_address_cr_launchpad.entries import PreviewDiff, Proposal


def commits_of(
    checkout: Checkout | None, store: Store, proposal: Proposal, diffs: Sequence[PreviewDiff], head: str
) -> tuple[str, ...]:
    """Oldest first: all of them if the checkout has the head, else the heads that Launchpad has seen."""
    heads = [*_heads(store, proposal, diffs), head] if head else []
    if checkout and diffs and (commits := _local(checkout, proposal, diffs[-1], heads)):
        return commits
    return tuple(reversed(dict.fromkeys(reversed(heads))))


def _heads(store: Store, proposal: Proposal, diffs: Sequence[PreviewDiff]) -> list[str]:
    """They are remembered by diff, since Launchpad prunes old diffs, and a fix may cite the head of one."""
    key = f"launchpad/heads-1/{proposal.self_link}"
    known: dict[str, str] = json.loads(store.get(key) or "{}")
    heads = known | {str(diff.id): diff.source_revision_id for diff in diffs}
    if heads != known:
        store.put(key, json.dumps(heads))
    return [heads[diff_id] for diff_id in sorted(heads, key=int)]


def _local(checkout: Checkout, proposal: Proposal, latest: PreviewDiff, heads: Sequence[str]) -> tuple[str, ...]:
    if not (heads and (tip := checkout.commit(heads[-1]))):
        return ()
    if base := checkout.commit(latest.target_revision_id):
        others = [base]
    else:
        # The target has moved past what was fetched. What we have of it marks the start just as well.
        others = checkout.text("rev-parse", f"--remotes=*/{proposal.target_branch}").split()
    if not others and (first := checkout.commit(heads[0])):
        others = [f"{first}^@"]
    if not others:
        return ()
    if latest.prerequisite_revision_id and (prerequisite := checkout.commit(latest.prerequisite_revision_id)):
        others.append(prerequisite)
    return tuple(checkout.text("rev-list", "--reverse", "--topo-order", tip, "--not", *others, "--").split())
