"""What the core hands to a sink, and what the sink reports back."""

from collections.abc import Mapping
from typing import Any, Literal

import attrs

from gh_address_cr.model.findings import Finding, Verdict
from gh_address_cr.model.forge import Diff, Snapshot
from gh_address_cr.model.markers import Marker


@attrs.frozen(kw_only=True)
class Reply:
    """Post `marker.sign(text)`. One with no thread goes in the review's body; its text quotes what it answers."""

    text: str
    marker: Marker
    thread_id: str | None = None
    as_comment: bool = False  # With no thread, it is a comment of its own in the conversation instead.
    is_private: bool = False  # What it answers is, so it must be too.


@attrs.frozen(kw_only=True)
class Replies:
    """Everything that is still to be written. A draft of ours may already hold some of it."""

    snapshot: Snapshot
    replies: tuple[Reply, ...] = ()
    resolve: tuple[str, ...] = ()  # Thread ids. Leave one open if its reply was refused.


@attrs.frozen(kw_only=True)
class OutgoingReview:
    """Findings to deliver, most severe first. A forge's own sink gets only those that are not there yet."""

    snapshot: Snapshot
    diff: Diff
    findings: tuple[Finding, ...]
    marker: Marker  # Sign the summary with it.
    summary: str = ""
    verdict: Verdict | None = None
    may_approve: bool = True  # Whether the sink may cast an approving vote.
    incomplete: bool = False  # A producer failed, or left part of the change out.


@attrs.frozen
class Write:
    """One exact write. `payload` is plain JSON, since a dry run prints it."""

    kind: str  # The sink's own word for it.
    payload: Mapping[str, Any]


@attrs.frozen
class Receipt:
    """What became of a write.

    posted: `key` is a marker's key, now public at the URL in `detail`.
    resolved: `key` is a thread's id.
    requested: `key` is a login, now asked for a review.
    refused: `key` is a marker's key, a thread's id or a login that can never be written; `detail` says why.
    output: `detail` is a document for the command to print in place of its own.
    """

    kind: Literal["posted", "resolved", "requested", "refused", "output"]
    key: str = ""  # A marker's key, a thread's id, a login or a run's key.
    detail: str = ""  # A URL, why it was refused, or the document to print.
