"""Reviews a task's pull request, or triages its issue. No sink takes part, so nothing is written to the forge."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import attrs
from pydantic import BaseModel, Field

from gh_address_cr.api import App, ReviewSettings, Session, SqliteStore, Target, review
from gh_address_cr_github.provider import GitHubProvider
from gh_address_cr_producers.ai.cleaner import as_data, clean
from gh_address_cr_producers.ai.folder import Folder, Unreadable
from gh_address_cr_producers.ai.outgoing import safe_text
from gh_address_cr_service.adapter import SandboxedAdapter
from gh_address_cr_service.asking import TRUST, ask
from gh_address_cr_service.sandbox import Sandbox
from gh_address_cr_service.service import Setup
from gh_address_cr_service.tasks.guard import Clearance
from gh_address_cr_service.tasks.records import Verdict
from gh_address_cr_service.tasks.tools import sandboxed_tools

_TRIAGE = """\
You triage an issue. The workspace is the repository's default branch, which you can read, list and search. Say \
whether the issue is valid, find its likely cause in the code, and list what the report lacks. Name only a file and \
line that you have read. Finish by calling submit_review."""
_LONGEST_ISSUE = 60_000


class Triage(BaseModel):
    valid: bool = Field(description="Whether the issue describes a real fault or a sound request.")
    summary: str
    cause: str = Field("", description="The likely cause, if you found one.")
    path: str = Field("", description="The file of the cause.")
    line: int | None = Field(None, description="Its line.")
    missing: list[str] = Field([], description="What the reporter should add.")


def judge(
    text: str, clearance: Clearance, setup: Setup, sandbox: Sandbox, workspace: Path, cancelled: Callable[[], bool]
) -> Verdict:
    link, watched = clearance.link, setup.watched(clearance.link.repository)
    adapters = [SandboxedAdapter(sandbox, watched, cancelled)] if watched and watched.adapter else []
    app = setup.app_as(clearance.token, SqliteStore(workspace / "state"), adapters)
    provider = app.provider("github")
    assert isinstance(provider, GitHubProvider)
    options = {
        **clearance.options,
        "cancelled": cancelled,
        "tools": partial(sandboxed_tools, sandbox),
        "default_instructions": setup.config.default_instructions,
        "extra_instructions": f"The person who asked for this wrote:\n\n{text}",
    }
    target = provider.hosts.target(link.repository, link.number)
    (checkout := workspace / "source").mkdir()
    if link.kind == "issues":
        issue = provider.client(link.repository).get(f"/repos/{link.repository.name}/issues/{link.number}")
        if "pull_request" not in issue:  # GitHub serves a pull request at an issue's URL too.
            return _triage(app, provider, target, issue, checkout, options)
    session = Session(app, target)
    result = review(session, ["ai", *(adapter.name for adapter in adapters)], ReviewSettings(options=options))
    assert session.snapshot
    provider.export(target, head := session.snapshot.change.head, checkout)
    return Verdict(
        kind="review",
        verdict=result.verdict or "abstain",
        summary="\n\n".join((result.summary, *map(safe_text, result.problems.values()))),
        revision=head,
        usage=result.usage,
        findings=result.findings,
    )


def _triage(
    app: App, provider: GitHubProvider, target: Target, issue: Any, checkout: Path, options: Mapping[str, Any]
) -> Verdict:
    client, path = provider.client(target.repository), f"/repos/{target.repository.name}"
    posts = [issue, *client.pages(f"{path}/issues/{target.number}/comments")]
    said = (f"{(post['user'] or {}).get('login', 'ghost')}: {clean(post['body'] or '')}" for post in posts)
    prompt = as_data("issue", "\n\n".join((f"# {clean(issue['title'])}", *said))[:_LONGEST_ISSUE])
    branch = client.get(path)["default_branch"]
    provider.export(target, f"refs/heads/{branch}", checkout)
    usage: dict[str, float] = {}
    folder, instructions = Folder(checkout), "\n\n".join((_TRIAGE, TRUST, options["extra_instructions"]))
    triage = ask(app.context, options, instructions, prompt, Triage, folder=folder, on_usage=usage.update)
    verdict = Verdict(
        kind="triage",
        verdict="valid" if triage.valid else "invalid",
        summary=safe_text(triage.summary),
        revision=branch,
        usage=usage,
        cause=safe_text(triage.cause),
        missing=tuple(map(safe_text, triage.missing)),
    )
    with suppress(Unreadable):  # A place that does not exist is left out.
        file = folder.locate(triage.path)
        line = triage.line if triage.line in range(1, len(folder.lines(file)) + 1) else None
        verdict = attrs.evolve(verdict, path=folder.name(file), line=line)
    return verdict
