"""A report about this tool, and where it was filed."""

from typing import TypedDict

from gh_address_cr.agents.feedback import Draft, Filing, FilingStatus
from gh_address_cr.output.shown import Shown
from gh_address_cr.support.errors import Failure
from gh_address_cr.support.text import redact

_FAILED = 1


class Feedback(TypedDict):
    """The output of `submit-feedback`."""

    status: FilingStatus
    target_repo: str | None
    issue_number: int | str | None
    issue_url: str | None
    title: str
    body: str
    fingerprint: str
    error: str | None


def render_feedback(draft: Draft, target_repo: str | None, filing: Filing, failure: Failure | None = None) -> Shown:
    error = redact(str(failure)) if failure else None
    document: Feedback = {
        "status": filing.status,
        "target_repo": target_repo,
        "issue_number": int(filing.number) if filing.number and filing.number.isdecimal() else filing.number,
        "issue_url": filing.url,
        "title": draft.title,
        "body": draft.body,
        "fingerprint": draft.fingerprint,
        "error": error,
    }
    text = f"{filing.status}: {filing.url}" if filing.url else f"{draft.title}\n\n{draft.body}"
    if error:
        return Shown(document, text, _FAILED, warnings=[error], failure=failure)
    unfiled = "Nothing was filed. To file this draft, name a repository with --target-repo."
    return Shown(document, text, warnings=[] if target_repo else [unfiled])
