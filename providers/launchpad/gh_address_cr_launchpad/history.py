"""A proposal's commits. Launchpad lists none: it knows only the head that each preview diff was made from."""

from collections.abc import Sequence

from gh_address_cr.api import Checkout
from gh_address_cr_launchpad.entries import PreviewDiff, Proposal


def commits_of(
    checkout: Checkout | None, proposal: Proposal, diffs: Sequence[PreviewDiff], head: str
) -> tuple[str, ...]:
    """Oldest first: all of them if the checkout has the head, else the heads that Launchpad has seen."""
    heads = [*(diff.source_revision_id for diff in diffs), head] if head else []
    if checkout and diffs and (commits := _local(checkout, proposal, diffs, head)):
        return commits
    return tuple(reversed(dict.fromkeys(reversed(heads))))


def _local(checkout: Checkout, proposal: Proposal, diffs: Sequence[PreviewDiff], head: str) -> tuple[str, ...]:
    if not (tip := checkout.commit(head)):
        return ()
    if base := checkout.commit(diffs[-1].target_revision_id):
        others = [base]
    else:
        # The target has moved past what was fetched. What we have of it marks the start just as well.
        others = checkout.text("rev-parse", f"--remotes=*/{proposal.target_branch}").split()
    if not others and (first := checkout.commit(diffs[0].source_revision_id)):
        others = [f"{first}^@"]
    if not others:
        return ()
    if diffs[-1].prerequisite_revision_id and (prerequisite := checkout.commit(diffs[-1].prerequisite_revision_id)):
        others.append(prerequisite)
    return tuple(checkout.text("rev-list", "--reverse", "--topo-order", tip, "--not", *others, "--").split())
