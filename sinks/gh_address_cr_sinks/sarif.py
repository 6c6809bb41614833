"""Prints a review as a SARIF 2.1.0 log, for code scanning and editors."""

import json
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from gh_address_cr import PROGRAM, __version__
from gh_address_cr.api import Finding, OutgoingReview, Provider, Receipt, Snapshot, Suggestion, Write, redact

_LEVELS = {
    **dict.fromkeys(("P0", "P1", "error", "critical", "major", "high"), "error"),
    **dict.fromkeys(("P3", "P4", "note", "info", "style", "minor", "low"), "note"),
}


class SarifSink:
    name = "sarif"
    provider: str | None = None

    def plan_review(self, review: OutgoingReview) -> Sequence[Write]:
        change = review.snapshot.change
        results = [_result(finding) for finding in review.findings]
        rules = [{"id": rule} for rule in dict.fromkeys(result["ruleId"] for result in results)]
        run = {
            "tool": {"driver": {"name": PROGRAM, "version": __version__, "rules": rules}},
            # Without this, a reader would close every alert of a producer that crashed.
            "invocations": [{"executionSuccessful": not review.incomplete}],
            "columnKind": "unicodeCodePoints",
            "results": results,
            "properties": {"pullRequest": change.target.url, "head": change.head, "summary": review.summary},
        }
        log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
        return [Write("sarif", log)]

    def send(self, writes: Sequence[Write], snapshot: Snapshot, provider: Provider) -> Iterator[Receipt]:
        for write in writes:
            yield Receipt("output", detail=json.dumps(write.payload))


def _result(finding: Finding) -> dict[str, Any]:
    rule = finding.category or finding.source or "finding"
    stated = {name: getattr(finding, name) for name in ("source", "severity", "priority", "confidence")}
    text = "\n\n".join(filter(None, (finding.title.removeprefix(f"{rule}: "), finding.body)))
    result: dict[str, Any] = {
        "ruleId": rule,
        "level": _LEVELS.get(finding.severity or finding.priority or "", "warning"),
        "message": {"text": redact(text)},
        "partialFingerprints": {f"{PROGRAM}/v1": finding.marker.key},
        "properties": {name: value for name, value in stated.items() if value},
    }
    if not finding.path:
        return result
    file = {"uri": quote(finding.path, errors="replace"), "uriBaseId": "%SRCROOT%"}
    region = {"region": {"startLine": finding.line, "endLine": finding.end_line or finding.line}}
    result["locations"] = [{"physicalLocation": {"artifactLocation": file, **(region if finding.line else {})}}]
    if finding.suggestion:
        change = {"artifactLocation": file, "replacements": [_replacement(finding.suggestion)]}
        result["fixes"] = [{"artifactChanges": [change]}]
    return result


def _replacement(fix: Suggestion) -> dict[str, Any]:
    """A region with no columns stops before its last newline, so a deletion runs on to the start of the next line."""
    if fix.text is None:
        return {"deletedRegion": {"startLine": fix.start_line, "endLine": fix.end_line + 1, "endColumn": 1}}
    region = {"startLine": fix.start_line, "endLine": fix.end_line}
    return {"deletedRegion": region, "insertedContent": {"text": redact(fix.text)}}
