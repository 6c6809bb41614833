"""Joins answers and the evidence that flags or a tool's arguments give beside them."""

from collections.abc import Iterable, Sequence

import attrs

from gh_address_cr.model.decisions import FIXES, Proposal, Validation


def with_evidence(
    proposals: Iterable[Proposal], commits: Sequence[str], validations: Sequence[Validation]
) -> list[Proposal]:
    """A line's own commits win, and only a fix takes validations."""
    return [
        attrs.evolve(
            each, commits=each.commits or tuple(commits), validations=tuple(validations) if each.word in FIXES else ()
        )
        for each in proposals
    ]
