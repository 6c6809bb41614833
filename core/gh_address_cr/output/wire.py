"""The names and shapes that scripts rely on. Some mention GitHub, whatever the forge."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, TypedDict

from gh_address_cr.agents import PROTOCOL
from gh_address_cr.model.items import Item
from gh_address_cr.model.names import Target
from gh_address_cr.model.reasons import Move, Reason
from gh_address_cr.model.settings import Settings
from gh_address_cr.output.shapes import Commands, Named, Names
from gh_address_cr.output.stacks import InStack
from gh_address_cr.policy.suggest import command, run_flag
from gh_address_cr.policy.verdict import Blocker

Json = dict[str, Any]

EXCERPT_BYTES = 3000  # For the 500 characters of `comment_excerpt`, even if JSON escapes them all.
EVIDENCE_REASONS = (Reason.STALE_EVIDENCE, Reason.UNBOUND_EVIDENCE, Reason.UNVERIFIED_EVIDENCE)

_FIX = "--commit <sha> --files <paths> --summary '<what changed>' --why '<why>' --validation '<command>=passed'"
_TEMPLATES = {
    "address": ("address", "--lean"),
    "answer": ("answer", "-m '<alias> fix: <what changed>'"),
    "review_auto_simple": ("review", "--auto-simple"),
    "threads": ("threads",),
    "classify": ("agent classify", "<item_id> --classification fix --note '<note>'"),
    "next": ("agent next", "--role fixer --agent-id <agent_id>"),
    "batch_next": ("agent next", "--batch --agent-id <agent_id>"),
    "submit": ("agent submit", "--input <response.json>"),
    "resolve": ("agent resolve", f"<item_id> {_FIX}"),
    "resolve_batch": ("agent resolve", "--input <batch-response.json>"),
    "resolve_homogeneous": ("agent resolve", "--commit <sha> --files <paths> --why '<why>' --validation '<command>'"),
    "resolve_decline": ("agent resolve", "<item_id> --disposition reject --why '<why>'"),
    "resolve_stale": ("agent resolve", "--stale --commit <sha> --files <paths> --why '<why>' --validation '<command>'"),
    "publish": ("agent publish",),
    "final_gate": ("final-gate",),
}
_GATE_TEMPLATES = {
    "evidence_add_reply": ("agent evidence add", "--item-id <item_id> --reply-url <url>"),
    "evidence_add_validation": (
        "agent evidence add",
        "--item-id <item_id> --commit <sha> --files <paths> --validation '<command>=passed'",
    ),
}
_BLOCKER_BYTES = 150  # Its keys, id and place.


class AwaitedRow(TypedDict):
    whose_move: Move
    message: str
    command: str | None


class Judgement(Named, InStack):
    """What a summary and the gate's report both say."""

    mergeable: Annotated[bool | None, "Null if the forge does not say."]
    whose_move: Move | None
    waiting_on: str | None
    exit_code: int
    next_action: str
    item_id: str | None
    item_kind: str | None
    artifact_path: str
    completion_scope: Literal["pull_request", "stack_segment"]
    commands: Commands


def names(target: Target) -> Names:
    return {"repo": target.repository.name, "pr_number": target.number}


def templates(
    target: Target | None, keys: Sequence[str] = (), *, gate: bool = False, settings: Settings | None = None
) -> dict[str, str]:
    """Command templates: those with these *keys*, or all."""
    known: dict[str, tuple[str, ...]] = {**_TEMPLATES, **(_GATE_TEMPLATES if gate else {})}
    known["answer"] += run_flag(settings)
    return {key: command(target, *known[key]) for key in keys or known}


def item_kind(item: Item, target: Target) -> str:
    return item.traits.wire_name.format(forge=target.repository.provider)


def awaited_row(blocker: Blocker) -> AwaitedRow:
    return {"whose_move": blocker.move, "message": str(blocker), "command": blocker.command}


def affordable(blockers: Sequence[Blocker], room: int = 4000) -> tuple[list[Blocker], int]:
    """Those that fit in *room* bytes, and how many do not. Reasons take turns, so that none crowds another out."""
    seen: Counter[Reason] = Counter()
    turns = []
    for index, blocker in enumerate(blockers):
        seen[blocker.reasons[0]] += 1
        turns.append((seen[blocker.reasons[0]], index))
    kept: list[int] = []
    for _, index in sorted(turns):
        room -= _BLOCKER_BYTES + len(f"{blockers[index]}{blockers[index].command}".encode(errors="replace"))
        if kept and room < 0:
            break
        kept.append(index)
    return [blockers[index] for index in sorted(kept)], len(blockers) - len(kept)


def untrusted_content(item: Item, target: Target) -> Json:
    if item.finding:
        return {"source": "local_finding_producer", "body": item.text, "producer": item.finding.source}
    source = f"{target.repository.provider}_{'review_thread' if item.thread else item.kind}"
    return {"source": source, "body": item.text, "author_login": item.author}


def batch_skeleton(agent: str, rows: Iterable[Json]) -> Json:
    """A batch response, with blanks for all that *rows* leave out."""
    blank = {"item_id": "", "request_id": "", "lease_id": "", "fix_reply": {"summary": "", "why": ""}}
    return {
        "schema_version": PROTOCOL,
        "agent_id": agent,
        "resolution": "fix",
        "common": {"commit_hash": "", "files": [], "validation_commands": [{"command": "", "result": "passed"}]},
        "items": [blank | row for row in rows],
    }
