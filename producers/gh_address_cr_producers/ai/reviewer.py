"""One review, from start to end: prepare, plan, find and verify, reduce."""

import asyncio
import json
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import attrs

from gh_address_cr.api import Report, ReviewRequest, digest
from gh_address_cr_producers.ai.events import Events
from gh_address_cr_producers.ai.instructions import INSTRUCTION_FILES, BaseRules, MissingInstructions, read_base_rules
from gh_address_cr_producers.ai.models import connect
from gh_address_cr_producers.ai.plan import Outline, outline, plan_review
from gh_address_cr_producers.ai.report import build_report
from gh_address_cr_producers.ai.results import Memory
from gh_address_cr_producers.ai.settings import Settings
from gh_address_cr_producers.ai.skipping import left_out
from gh_address_cr_producers.ai.workspace import Workspace, prepare_workspace
lazy from gh_address_cr_producers.ai.passes import Job, review_parts

_ABANDONED_AFTER = 30 * 24 * 3600


def review(request: ReviewRequest, settings: Settings) -> Report:
    home, events = request.workspace / "ai", Events(request.notify, settings.debug)
    memory = Memory(home)
    _sweep(home)
    with ThreadPoolExecutor(1) as loader, _scratch(settings.scratch or home, keep=settings.keep_workspace) as root:
        model = loader.submit(connect, settings.endpoints[0])  # The SDK loads while we wait for the forge.
        rules = read_base_rules(request.source)
        instructions = _instructions(rules, settings)
        workspace = prepare_workspace(request.source, root, instructions)
        omitted = left_out(request.source, rules.attributes, workspace.head)
        seen = memory.load(digest(request.reviewed_head), Outline)
        plan = plan_review(request, omitted, seen, settings.bounds.max_part_chars)
        events.debug("workspace", path=str(root), no_source=workspace.no_source, instructions=list(instructions))
        events.notify(f"Reviewing {request.source.target} with {settings.endpoints[0]}.")
        first_model = model.result()
        job = Job(request, settings, instructions, workspace, plan, memory, events)
        outcome = asyncio.run(review_parts(job, first_model))
    report, dropped = build_report(request, plan, outcome, _notes(rules, workspace), settings.bounds.max_findings)
    head = request.source.snapshot.change.head
    if not report.incomplete:
        memory.save(digest(head), outline(request.source.diff))
    record = {"head": head, "dropped": [attrs.asdict(entry) for entry in dropped]}
    (home / "dropped.json").write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    for entry in dropped:
        events.debug("dropped", **attrs.asdict(entry))
    events.debug("usage", **report.usage)
    return report


def _instructions(rules: BaseRules, settings: Settings) -> Mapping[str, str]:
    default = {"default_instructions.md": settings.default_instructions} if settings.default_instructions else {}
    instructions = rules.instructions or default
    if settings.require_instructions and not instructions:
        raise rules.unreadable or MissingInstructions(
            "MISSING_INSTRUCTIONS",
            "The base has no instructions for reviewers.",
            f"Add {' or '.join(INSTRUCTION_FILES)} to it, or set `default_instructions`.",
            waiting_on="instructions",
        )
    extra = {"extra_instructions.md": settings.extra_instructions} if settings.extra_instructions else {}
    return {**instructions, **extra}


def _notes(rules: BaseRules, workspace: Workspace) -> list[str]:
    notes = [] if workspace.has_source else ["The source could not be fetched, so only the diff was reviewed."]
    return notes + (["The base's review instructions could not be read."] if rules.unreadable else [])


@contextmanager
def _scratch(home: Path | str, *, keep: bool) -> Iterator[Path]:
    """A folder for this run alone, since several reviews of one pull request may run at once."""
    root = Path(tempfile.mkdtemp(prefix="workspace-", dir=home))
    try:
        yield root
    finally:
        if keep:
            sys.stderr.write(f"The workspace is kept in {root}\n")
        else:
            shutil.rmtree(root, ignore_errors=True)


def _sweep(home: Path) -> None:
    """Remove what killed runs left behind, and kept workspaces that are old."""
    for leftover in (*home.glob("workspace-*"), *home.glob("memory-*/*")):
        with suppress(OSError):
            if time.time() - leftover.stat().st_mtime > _ABANDONED_AFTER:
                shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
