"""`submit-feedback`: a report about this tool, filed only where the user says."""

from collections.abc import Sequence
from typing import Any

import click

from gh_address_cr import __version__
from gh_address_cr.agents import feedback
from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
from gh_address_cr.policy.gate import evaluate
from gh_address_cr.policy.verdict import Demands
from gh_address_cr.prove.codes import summary_counts
from gh_address_cr.session.app import App
from gh_address_cr.session.session import open_session
from gh_address_cr.session.targets import repositories_of
from gh_address_cr.support.errors import Failure
from gh_address_cr.support.text import redact

_CATEGORIES = ("workflow-gap", "tooling-bug", "docs-gap", "integration-gap", "other")
_SECTIONS = ("category", "summary", "expected", "actual", "notes")
_FACTS = (
    "source-command",
    "failing-command",
    "exit-code",
    "status",
    "reason-code",
    "waiting-on",
    "run-id",
    "audit-id",
    "skill-version",
    "agent",
)
_FAILED = 1


def _fact_options(command: Any) -> Any:
    for name in reversed(_FACTS):
        command = click.option(f"--{name}", default="", help="Listed as context.")(command)
    return command


@click.command("submit-feedback")
@click.option("--category", required=True, type=click.Choice(_CATEGORIES, case_sensitive=False))
@click.option("--title", required=True)
@click.option("--summary", required=True)
@click.option("--expected", required=True, help="What should have happened.")
@click.option("--actual", required=True, help="What happened.")
@click.option("--notes", default="")
@_fact_options
@click.option("--artifact", "artifacts", multiple=True, metavar="PATH", help="Only its file name is listed.")
@click.option("--using-repo", metavar="OWNER/REPO", help="The repository under review. Its name is masked.")
@click.option("--using-pr", metavar="NUMBER", help="Add that session's status and counts.")
@click.option("--target-repo", metavar="OWNER/REPO", help="Where to file it. With none, the draft is printed.")
@click.option("--cooldown-hours", type=click.FloatRange(0), default=24, help="Rest after the same issue was closed.")
@click.option("--dry-run", is_flag=True, help="Only print the draft.")
@output_flags
@pass_invocation
def submit_feedback(invocation: Invocation, /, target_repo: str | None, dry_run: bool, **given: Any) -> int:
    """Draft an issue about this tool, with secrets, emails, paths and your repository's name masked.

    \b
    Example:
      gh-address-cr submit-feedback --category docs-gap --title 'No word on stacks' --summary 'I looked for it' \\
          --expected 'A page' --actual 'None'
    """
    if given["using_pr"] and not given["using_repo"]:
        raise click.UsageError("--using-pr needs --using-repo.")
    if blank := [name for name in ("title", "summary", "expected", "actual") if not given[name].strip()]:
        raise click.UsageError(f"--{blank[0]} is blank.")
    draft = _draft(invocation.app, given)
    filing, error = feedback.Filing("dry-run"), None
    if target_repo and not dry_run:
        try:
            filing = feedback.file(invocation.app, target_repo, draft, given["cooldown_hours"])
        except Failure as failure:
            filing, error, invocation.failure = feedback.Filing("failed"), redact(str(failure)), failure
    if error or not target_repo:
        invocation.warn(error or "Nothing was filed. To file this draft, name a repository with --target-repo.")
    document = {
        "status": filing.status,
        "target_repo": target_repo,
        "issue_number": int(filing.number) if filing.number and filing.number.isdecimal() else filing.number,
        "issue_url": filing.url,
        "title": draft.title,
        "body": draft.body,
        "fingerprint": draft.fingerprint,
        "error": error,
    }
    invocation.emit(document, f"{filing.status}: {filing.url}" if filing.url else f"{draft.title}\n\n{draft.body}")
    return _FAILED if error else 0


def _draft(app: App, given: dict[str, Any]) -> feedback.Draft:
    facts = {"version": __version__} | {name: given[name.replace("-", "_")] for name in _FACTS}
    facts["artifacts"] = ", ".join(path.replace("\\", "/").rpartition("/")[2] for path in given["artifacts"])
    if given["using_pr"]:
        facts["session"] = _session(app, (given["using_repo"], given["using_pr"]))
    checkout = app.context.checkout
    private = [
        repository.name for repository in (repositories_of(app, checkout) if checkout else ()) if repository.host
    ]
    sections = {name.title(): given[name] for name in _SECTIONS}
    return feedback.draft(given["title"], sections, facts, [*filter(None, [given["using_repo"]]), *private])


def _session(app: App, words: Sequence[str]) -> str:
    """Its status and counts, as last read. A session that cannot be opened may be the very thing to report."""
    try:
        view = open_session(*words, app=app, dry=True).view()
    except Failure as failure:
        return failure.code
    if not view.state.opened:
        return "SESSION_NOT_FOUND"
    verdict = evaluate(view.items, view.snapshot, view.state, Demands())
    counts = (f"{name}={count}" for name, count in summary_counts(verdict).items())
    return " ".join(("PASSED" if verdict.passed else "BLOCKED", *counts))
