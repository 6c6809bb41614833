"""Reviews a task's pull request, or triages its issue. No sink takes part, so nothing is written to the forge."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from gh_address_cr.api import Failure, FailureKind, Issue, ReadsIssues, ReviewSettings, Session, SqliteStore, review
from gh_address_cr_producers.ai import safe_text, shell_tools, triage
from gh_address_cr_service.adapter import SandboxedAdapter
from gh_address_cr_service.budget import Allowance
from gh_address_cr_service.service import Service
from gh_address_cr_service.tasks.guard import Clearance, model_options
from gh_address_cr_service.tasks.records import Verdict


def judge(service: Service, text: str, clearance: Clearance, workspace: Path, cancelled: Callable[[], bool]) -> Verdict:
    """It counts as a review of the link's repository, even of one that is not configured."""
    setup, link, provider = service.setup, clearance.link, clearance.provider
    sandbox, watched = setup.sandbox, setup.watched(home := setup.home(link.target))
    allowance = Allowance(service, (home or link.repository).key)
    adapters = [SandboxedAdapter(sandbox, watched)] if watched and watched.adapter else []
    session = Session(setup.app_with(adapters, provider=provider, store=SqliteStore(workspace / "state")), link.target)
    options = model_options(setup, link, home) | {
        "cancelled": cancelled,
        "purse": allowance,
        "tools": None if sandbox.kind == "none" else partial(shell_tools, partial(sandbox.run, writable=False)),
        "extra_instructions": f"The person who asked for this wrote:\n\n{text}",
    }
    (checkout := workspace / "source").mkdir()
    with allowance.reviewing(), allowance.naming_the_cap():
        if link.kind == "issues" and isinstance(provider, ReadsIssues) and (issue := provider.read_issue(link)):
            return _triage(session, issue, checkout, options)
        result = review(session, ["ai", *(adapter.name for adapter in adapters)], ReviewSettings(options=options))
    assert session.snapshot
    _export(session, head := session.snapshot.change.head, checkout)
    return Verdict(
        kind="review",
        verdict=result.verdict or "abstain",
        summary="\n\n".join((result.summary, *map(safe_text, result.problems.values()))),
        revision=head,
        usage=result.usage,
        findings=result.findings,
    )


def _triage(session: Session, issue: Issue, checkout: Path, options: Mapping[str, Any]) -> Verdict:
    _export(session, issue.revision, checkout)
    usage: dict[str, float] = {}
    found = triage(session.app.context, options, issue, code=checkout, on_usage=usage.update)
    return Verdict(
        kind="triage",
        verdict="valid" if found.valid else "invalid",
        summary=found.summary,
        revision=issue.revision.removeprefix("refs/heads/"),
        usage=usage,
        cause=found.cause,
        path=found.path,
        line=found.line,
        missing=tuple(found.missing),
    )


def _export(session: Session, revision: str, checkout: Path) -> None:
    """The folder stays empty if the forge serves no code."""
    try:
        session.source().export(revision, checkout)
    except Failure as failure:
        if failure.kind is not FailureKind.UNSUPPORTED:
            raise
