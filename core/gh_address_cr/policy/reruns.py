"""When a failed check may be run again."""

from typing import NamedTuple

from gh_address_cr.model.checks import CheckRun
from gh_address_cr.model.decisions import Answer
from gh_address_cr.model.items import Item

MOST_RERUNS = 2


class Refusal(NamedTuple):
    code: str
    why: str
    waiting_on: str = "agent_fix"


UNSUPPORTED = Refusal("RERUN_UNSUPPORTED", "This forge cannot run a check again from here. Use its link, or push.")
_NO_JOB = Refusal(
    "RERUN_UNSUPPORTED",
    "It is a status or another service's check, not a job of the forge's CI. Use its link, or push.",
)
_RUNNING = Refusal("RERUN_TOO_EARLY", "Other jobs of its run are still going. Answer again once they end.", "checks")
_SUPERSEDED = Refusal(
    "RERUN_SUPERSEDED", "A newer run of its workflow is on this head, and could be cancelled. Go by that one.", "checks"
)


def refusal(run: CheckRun | None) -> Refusal | None:
    if not run:
        return _NO_JOB
    if not run.is_newest:
        return _SUPERSEDED
    if run.is_running:
        return _RUNNING
    if not may_rerun(run.attempt):
        why = f"This was attempt {run.attempt}, and {MOST_RERUNS} reruns are the limit. Push a fix, or tell the user."
        return Refusal("RERUN_LIMIT_REACHED", why)
    return None


def may_rerun(attempt: int) -> bool:
    return attempt <= MOST_RERUNS


def is_rerun_of(answer: Answer | None, item: Item) -> bool:
    """Whether *answer* asks to run this very attempt again."""
    return answer is not None and answer.decision.word == "rerun" and answer.decision.covers == item.coverage
