"""Prints a review as GitLab's Code Quality report, which a CI job hands over as an artifact."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from gh_address_cr.api import Finding, OutgoingReview, Provider, Receipt, Snapshot, Write, redact

_SEVERITIES = {
    **dict.fromkeys(("p0", "fatal", "blocker"), "blocker"),
    **dict.fromkeys(("p1", "critical"), "critical"),
    **dict.fromkeys(("p2", "error", "major", "high"), "major"),
    **dict.fromkeys(("p4", "trivial", "nitpick", "nit", "style", "info", "note", "hint"), "info"),
}


class CodeQualitySink:
    name = "codequality"
    provider: str | None = None

    def plan_review(self, review: OutgoingReview) -> Sequence[Write]:
        return [Write("codequality", {"issues": list(map(_issue, review.findings))})]

    def send(self, writes: Sequence[Write], snapshot: Snapshot, provider: Provider) -> Iterator[Receipt]:
        return (Receipt("output", detail=json.dumps(write.payload["issues"])) for write in writes)


def _issue(finding: Finding) -> dict[str, Any]:
    """GitLab needs every one of these fields, so a finding with no place stands at the repository's root."""
    return {
        "description": redact(finding.title),
        "check_name": finding.category or finding.source,
        "fingerprint": finding.marker.key,
        "severity": _SEVERITIES.get((finding.severity or finding.priority or "").lower(), "minor"),
        "location": {"path": finding.path or ".", "lines": {"begin": finding.line or 1}},
    }
