"""Judges an issue against its repository's code."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from gh_address_cr.api import Context, Issue
from gh_address_cr_producers.ai.asking import ask
from gh_address_cr_producers.ai.cleaner import as_data, clean
from gh_address_cr_producers.ai.folder import Folder, Unreadable
from gh_address_cr_producers.ai.outgoing import safe_text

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


def triage(
    context: Context,
    options: Mapping[str, Any],
    issue: Issue,
    *,
    code: Path,
    on_usage: Callable[[Mapping[str, float]], None],
) -> Triage:
    """Its texts are safe to show, and a place that does not exist in *code* is left out."""
    said = (f"{post.author or 'ghost'}: {clean(post.body)}" for post in issue.posts)
    prompt = as_data("issue", "\n\n".join((f"# {clean(issue.title)}", *said))[:_LONGEST_ISSUE])
    folder, instructions = Folder(code), "\n\n".join((_TRIAGE, options.get("extra_instructions", "")))
    given = ask(context, options, instructions, prompt, Triage, folder=folder, on_usage=on_usage)
    path, line = "", None
    with suppress(Unreadable):
        file = folder.locate(given.path)
        line = given.line if given.line in range(1, len(folder.lines(file)) + 1) else None
        path = folder.name(file)
    return Triage(
        valid=given.valid,
        summary=safe_text(given.summary),
        cause=safe_text(given.cause),
        path=path,
        line=line,
        missing=list(map(safe_text, given.missing)),
    )
