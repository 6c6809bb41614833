"""The excerpts of failed jobs' logs. Each log is fetched once, and only its excerpts are kept."""

from collections.abc import Mapping

import attrs

from gh_address_cr.forge.logs import log_excerpt
from gh_address_cr.forge.workers import Workers
from gh_address_cr.ledger.ledger import Ledger
from gh_address_cr.model.checks import Explanation
from gh_address_cr.model.forge import Check, Snapshot
from gh_address_cr.plugins.checks import ExplainsChecks
from gh_address_cr.policy.explaining import AMPLE, BRIEF
from gh_address_cr.support.errors import Failure, FailureKind
from gh_address_cr.support.text import redact

MOST_LOGS = 6  # For one listing. A matrix mostly fails for one reason.
_KEPT_AS = "log-excerpts.1"  # The number is the format's.
_MISSING = frozendict(
    {
        FailureKind.NOT_FOUND: "Its log is gone: it has expired or was deleted, or the job never started.",
        FailureKind.NO_PERMISSION: "Its log is forbidden: the token has no permission to read CI logs.",
        FailureKind.TOO_LARGE: "Its log is too large to read.",
    }
)


@attrs.frozen(kw_only=True)
class Excerpts:
    brief: str = ""
    ample: str = ""
    note: str = ""  # What is missing, and why.
    is_final: bool = True  # Otherwise another try may do better.


@attrs.frozen
class _Kept:
    head: str
    by_check: dict[str, Excerpts]


def read_excerpts(
    ledger: Ledger, provider: ExplainsChecks, snapshot: Snapshot, jobs: Mapping[Check, Explanation]
) -> dict[str, Excerpts]:
    """By `Check.id`: those of the first few *jobs*, and any others that are known already."""
    head, kept = snapshot.change.head, ledger.kept(_KEPT_AS, _Kept)
    known = kept.by_check if kept and kept.head == head else {}
    wanted = [check for check in list(jobs)[:MOST_LOGS] if check.id not in known]
    with Workers() as workers:
        started = {check.id: workers.start(_fetch, provider, snapshot, check, jobs[check]) for check in wanted}
        fetched = {name: future.result() for name, future in started.items()}
    if final := {name: excerpts for name, excerpts in fetched.items() if excerpts.is_final}:
        ledger.keep(_KEPT_AS, _Kept(head, known | final))
    return known | fetched


def _fetch(provider: ExplainsChecks, snapshot: Snapshot, check: Check, explanation: Explanation) -> Excerpts:
    try:
        log = provider.read_log(snapshot, check, explanation)
    except Failure as failure:
        if failure.kind is FailureKind.CANCELLED:
            raise
        note = _MISSING.get(failure.kind, f"Its log could not be read: {failure.message}")
        return Excerpts(note=note, is_final=failure.kind is FailureKind.TOO_LARGE)
    text = redact(log.text)  # Before any cut, which could leave half of a secret.
    note = "" if text.strip() else "The step printed nothing."
    if log.skipped_bytes:
        note = f"The first {log.skipped_bytes:,} bytes of its log were not searched."
    brief, ample = (log_excerpt(text, room.log_lines, room.log) for room in (BRIEF, AMPLE))
    return Excerpts(brief=brief, ample=ample, note=note)
