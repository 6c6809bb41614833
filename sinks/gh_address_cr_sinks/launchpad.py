"""Writes to a Launchpad merge proposal. Each write is one `createComment`, which Launchpad applies whole."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from gh_address_cr.api import (
    Failure,
    Finding,
    Marker,
    OutgoingReview,
    Provider,
    Receipt,
    Replies,
    Snapshot,
    Write,
    find_markers,
    guards_writes,
    visible,
)
from gh_address_cr_launchpad.failures import INCOMPLETE
from gh_address_cr_launchpad.numbering import Anchors, split_thread_id
from gh_address_cr_launchpad.provider import LaunchpadProvider

_OPERATION = "createComment"
_VOTES = {"approve": "Approve", "needs-work": "Needs Fixing", "abstain": "Abstain"}

# The texts for each line of one diff.
Inline = dict[str, list[str]]


class LaunchpadSink:
    name = "launchpad"
    provider: str | None = "launchpad"

    def plan_replies(self, batch: Replies) -> Sequence[Write]:
        """One comment for each diff. Replies with no thread ride on the last."""
        by_diff: dict[int, Inline] = {}
        loose = []
        for reply in batch.replies:
            text = _signed(reply.marker, _plain(reply.text))
            if reply.thread_id:
                diff_id, key = split_thread_id(reply.thread_id)
                by_diff.setdefault(diff_id, {}).setdefault(key, []).append(text)
            else:
                loose.append(text)
        comments = [_inline(batch.snapshot, diff_id, by_diff[diff_id]) for diff_id in sorted(by_diff)]
        if loose:
            comments[-1:] = [{"content": _joined(loose)} | (comments[-1] if comments else {})]
        return [Write(_OPERATION, {"content": ""} | comment) for comment in comments]

    def plan_review(self, review: OutgoingReview) -> Sequence[Write]:
        anchors = Anchors(review.diff.text)
        inline: Inline = {}
        elsewhere = []
        for finding in review.findings:
            place = None
            if finding.line and not finding.minor:
                place = anchors.find(finding.path, finding.line, finding.end_line or finding.line)
            if place:
                is_one_line = (finding.end_line or finding.line) == finding.line
                inline.setdefault(str(place.key), []).append(_finding(finding, located=not is_one_line))
            else:
                elsewhere.append(_finding(finding, located=True))
        comment: dict[str, Any] = {"content": _joined([_summary(review, len(elsewhere)), *elsewhere])}
        if vote := _vote(review):
            comment["vote"] = vote
        if inline:
            comment |= _inline(review.snapshot, int(review.diff.id), inline)
        return [Write(_OPERATION, comment)]

    @guards_writes(INCOMPLETE)
    def send(self, writes: Sequence[Write], snapshot: Snapshot, provider: Provider) -> Iterator[Receipt]:
        assert isinstance(provider, LaunchpadProvider)
        client, target = provider.client, snapshot.change.target
        for write in writes:
            link = client.write(client.instance.api_url(target), write.kind, write.payload)
            url = f"{target.url}/comments/{link.rpartition('/')[2]}"
            texts = (write.payload["content"], *write.payload.get("inline_comments", {}).values())
            yield from (
                Receipt("posted", marker.key, url) for text in texts for marker in find_markers(text) if marker.key
            )


def _inline(snapshot: Snapshot, diff_id: int, texts: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    if any(draft.id == str(diff_id) for draft in snapshot.drafts):
        raise Failure(
            "UNSENT_DRAFTS",
            f"{snapshot.viewer} has unsent draft comments on preview diff {diff_id}, and posting would discard them.",
            f"Send or delete the drafts at {snapshot.change.target.url}, then run the command again.",
            waiting_on="pending_review",
        )
    return {"previewdiff_id": diff_id, "inline_comments": {key: _joined(each) for key, each in texts.items()}}


def _vote(review: OutgoingReview) -> str | None:
    if review.verdict is None:
        return "Needs Fixing" if any(finding.severity in ("P0", "P1") for finding in review.findings) else None
    return None if review.verdict == "approve" and not review.may_approve else _VOTES[review.verdict]


def _summary(review: OutgoingReview, listed: int) -> str:
    counts = ((len(review.findings) - listed, "in the diff"), (listed, "below"))
    where = ", ".join(f"{count} {place}" for count, place in counts if count)
    tally = f"Findings: {where}." if where else "No new findings."
    return _signed(review.marker, _joined([_plain(review.summary), tally, *review.snapshot.notes]))


def _finding(finding: Finding, *, located: bool) -> str:
    heading = f"[{finding.severity}] {finding.title}" if finding.severity else finding.title
    if located and finding.path:
        heading += f" ({finding.path}{f':{_span(finding.line, finding.end_line)}' if finding.line else ''})"
    parts = [heading, _plain(finding.body) if finding.body != finding.title else ""]
    if suggestion := finding.suggestion:
        lines = f"{finding.path}:{_span(suggestion.start_line, suggestion.end_line)}"
        if suggestion.text is None:
            parts.append(f"Suggestion: delete {lines}.")
        else:
            parts += [f"Suggestion: replace {lines} with", "\n".join(f"    {x}" for x in suggestion.text.split("\n"))]
    return _signed(finding.marker, _joined(parts))


def _span(first: int, last: int | None) -> str:
    return f"{first}-{last}" if last and last != first else str(first)


def _signed(marker: Marker, text: str) -> str:
    return marker.sign(visible(text), hidden=False)


def _joined(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))


def _plain(markdown: str) -> str:
    """Light Markdown as Launchpad should show it: code blocks indented, links spelt out and no bold."""
    lines, fence = [], ""
    for line in markdown.replace("\r\n", "\n").split("\n"):
        if not fence and (opening := re.fullmatch(r" {0,3}(`{3,})[^`]*", line)):
            fence = opening[1]
        elif fence and re.fullmatch(rf" {{0,3}}{fence}`*\s*", line):
            fence = ""
        else:
            lines.append(f"    {line}" if fence else _plain_line(line))
    return "\n".join(lines)


def _plain_line(line: str) -> str:
    code = r"(`[^`]+`)"  # Matched only so that what is inside it stays as it is.
    bold = r"(?<![\w*(])\*\*([^\s*](?:[^*]*[^\s*])?)\*\*(?![\w*])"
    link = r"(?<!\w)\[([^\[\]]+)\]\((https?://[^\s()]+)\)"
    return re.sub(f"{code}|{bold}|{link}", lambda found: found[1] or found[2] or f"{found[3]} ({found[4]})", line)
