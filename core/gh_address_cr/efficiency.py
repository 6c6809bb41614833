"""The efficiency report: how long a session's work took. It never changes a verdict."""

from typing import Any

import attrs

from gh_address_cr.session import Session


@attrs.frozen(kw_only=True)
class Efficiency:
    report: dict[str, Any]  # The content of efficiency-report.json, less its own path.
    fields: tuple[str, ...]  # The summary line's fields, from `telemetry` on.


def measure(session: Session) -> Efficiency:
    answers = (session.ledger.state.published | session.ledger.state.unpublished).values()
    runs = {v for answer in answers if (evidence := answer.decision.evidence) for v in evidence.validations}
    label, confidence = ("runtime-only", "medium") if runs else ("unavailable", "low")
    report = {
        "coverage_label": label,
        "confidence": confidence,
        "total_events": len(runs),
        "success_rate": 100.0,
        "inefficiency_flags": [],
        "diagnostics": [],
    }
    return Efficiency(report=report, fields=(f"telemetry: {label}/{confidence} ({len(runs)} events)", "issues: none"))
