"""The one table of item kinds. A new kind is a row here, and a rule in `policy` that makes its items."""

from typing import Literal

import attrs

from gh_address_cr.model.decisions import WORDS, Word
from gh_address_cr.model.findings import FINDING_PREFIX
from gh_address_cr.model.reasons import Reason

ItemKind = Literal["thread", "finding", "review", "comment", "base", "check"]


@attrs.frozen(kw_only=True)
class Kind:
    """`{forge}` stands for the provider's name."""

    prefix: str  # Of its items' ids.
    letter: str  # Of their aliases.
    wire_name: str  # `item_kind` in JSON.
    order: int  # Lower ones are listed and worked on first.
    reason: Reason  # Why the gate fails while one blocks.
    words: tuple[Word, ...] = tuple(word for word in WORDS if word != "rerun")  # The decisions that it takes.
    blocks_until: Literal["answered", "gone"] = "answered"  # No decision settles one that the forge must show gone.

    def id(self, name: str, *, forge: str = "") -> str:
        return self.prefix.format(forge=forge) + name


KINDS: frozendict[ItemKind, Kind] = frozendict(
    {
        "thread": Kind(
            prefix="{forge}-thread:", letter="T", wire_name="{forge}_thread", order=0, reason=Reason.OPEN_THREAD
        ),
        "finding": Kind(
            prefix=FINDING_PREFIX, letter="F", wire_name="local_finding", order=1, reason=Reason.OPEN_FINDING
        ),
        "review": Kind(prefix="review:", letter="R", wire_name="review", order=2, reason=Reason.UNANSWERED_FEEDBACK),
        "comment": Kind(prefix="comment:", letter="C", wire_name="comment", order=2, reason=Reason.UNANSWERED_FEEDBACK),
        "base": Kind(
            prefix="base:",
            letter="B",
            wire_name="base",
            order=3,
            reason=Reason.BASE_NOT_MERGED,
            words=("fix", "trivial"),
            blocks_until="gone",
        ),
        "check": Kind(
            prefix="check:",
            letter="K",
            wire_name="check",
            order=4,
            reason=Reason.CHECK_NOT_GREEN,
            words=("fix", "trivial", "rerun"),
            blocks_until="gone",
        ),
    }
)


def clears_by_itself(item_id: str) -> bool:
    """Whether such an item is meant to vanish from the forge, as a failed check does once it is fixed."""
    return any(item_id.startswith(kind.prefix) for kind in KINDS.values() if kind.blocks_until == "gone")
