"""Each published format, by name. Most are the classes that the tool parses into or builds.

Those below are still built as plain dicts. tests/references/test_schemas.py holds real output to every schema.
"""

from typing import Annotated, Any, Literal, NotRequired, Required, TypedDict

from gh_address_cr.agents import formats, runtime
from gh_address_cr.model.decisions import Answer
from gh_address_cr.model.findings import SEVERITIES
from gh_address_cr.model.reasons import Move, Reason
from gh_address_cr.output.agents.claims import BatchClaim, Claim
from gh_address_cr.output.agents.feedback import Feedback
from gh_address_cr.output.agents.handouts import WorkItemBoundary
from gh_address_cr.output.agents.leases import Leases
from gh_address_cr.output.agents.orchestration import DispatchReceipt, Orchestration, WorkerPacket
from gh_address_cr.output.agents.recorded import ClassificationDocument, EvidenceDocument, EvidenceProfile
from gh_address_cr.output.agents.steps import CommandSessionResult
from gh_address_cr.output.applied import AppliedDocument
from gh_address_cr.output.failures import FailureDocument
from gh_address_cr.output.installation import Manifest, RuntimeDocument
from gh_address_cr.output.shapes import (
    Commands,
    Named,
    Outcome,
    PrimaryAction,
    Readiness,
    Remediation,
    Untrusted,
)
from gh_address_cr.output.upkeep import ActivePr, Doctor
from gh_address_cr.policy.verdict import GateVerdict
from gh_address_cr.prove import codes
from gh_address_cr.session.recording import SessionExport
from gh_address_cr.timing.events import STATUSES

Coverage = Literal["complete", "partial", "runtime-only", "unavailable"]
Side = Annotated[Literal["LEFT", "RIGHT"] | None, "On LEFT, the lines number the file in the base."]
WhoseMove = Literal[tuple(move.value for move in Move)]
SummaryCounts = TypedDict("SummaryCounts", dict.fromkeys(codes.SUMMARY_COUNTS, int))
GateCounts = TypedDict("GateCounts", dict.fromkeys(codes.gate_counts(GateVerdict((), ()), ()), int))


class Finding(TypedDict, total=False):
    """One finding, under its usual keys. Send an array of them. docs/findings.md has the aliases and envelopes."""

    path: Required[str]
    line: Required[int | str]
    title: str
    body: str
    start_line: int | str
    end_line: int | str
    severity: str
    category: str
    confidence: str | float
    head_sha: str


class HostEvent(TypedDict, total=False):
    """One line, or one element, of the file of `final-gate --host-telemetry`."""

    operation: Required[str]
    status: Required[Literal[STATUSES]]
    duration_ms: float | None
    source: str
    nested: bool


class ReplyEvidence(TypedDict):
    reply_url: str
    author_login: str | None


class Comment(TypedDict):
    author: str | None
    body: Untrusted
    url: str


class Suggestion(TypedDict):
    start_line: int
    end_line: int
    text: str | None


class Item(TypedDict, total=False):
    """A thread, or any other feedback. `--lean` has `claimable` and `reply_evidence_present` in place of the texts."""

    item_id: Required[str]
    alias: Required[str | None]
    path: Required[str | None]
    line: Required[int | None]
    state: Required[str]
    status: Required[Literal["OPEN", "STALE", "CLOSED", "CLARIFIED", "DEFERRED", "DROPPED"]]
    start_line: int | None
    side: Side
    command: Annotated[str, "The git command that clears a conflict."]
    attempt: Annotated[int | None, "Of a failed check, from 1."]
    fails_on_base: Annotated[bool | None, "Whether the same check fails on the base. Null if that is unknown."]
    thread_id: str
    is_resolved: bool
    is_outdated: bool
    accepted_response_present: bool
    advisory: bool
    unaccounted: Annotated[bool, "A bot's words that no reader understood. `ack` settles them."]
    can_apply: Annotated[bool, "It has a suggestion that `apply` can write."]
    needs_reply: bool
    waiting_for_reviewer: bool
    claimable: bool
    reply_evidence_present: bool
    item_kind: str
    author: str | None
    severity: Literal[SEVERITIES] | None
    priority: str | None
    url: str | None
    reply_evidence: ReplyEvidence | None
    untrusted: bool
    body: Untrusted
    comments: list[Comment]
    suggestion: Suggestion


class StackMember(TypedDict):
    position: int
    pr_number: str
    state: Literal["OPEN", "CLOSED", "MERGED"]
    is_draft: bool
    base_ref_name: str
    head_ref_name: str
    head_oid: str
    merge_queue_state: str | None


class Stack(TypedDict):
    number: int
    trunk_ref_name: str
    size: int
    selected_position: int
    members: list[StackMember]


class StackContext(TypedDict, total=False):
    schema_version: Required[Literal["stack_context.v1"]]
    availability: Required[Literal["absent", "present", "unavailable", "invalid"]]
    observed_at: Required[str]
    topology_fingerprint: str
    selected_pr: StackMember
    stack: Stack
    diagnostic: dict[str, str]


class Checks(TypedDict):
    availability: Literal["present", "unavailable", "not_loaded"]
    counts: dict[str, int]


class ChangedFile(TypedDict):
    path: str
    status: str
    additions: int
    deletions: int
    changes: int


class SelectedItem(TypedDict):
    """Every field is null if nothing is left to work on."""

    item_id: str | None
    path: str | None
    line: int | None
    start_line: int | None
    side: Side
    comment_excerpt: Untrusted | None
    comment_excerpt_truncated: bool | None
    full_comment_command: str | None


class PullRequest(TypedDict):
    base_ref: str
    head_ref: str
    head_sha: str


class Context(TypedDict):
    pull_request: PullRequest
    checks: Checks
    changed_files: list[ChangedFile]
    changed_files_left: NotRequired[Annotated[int, "`--limit 0` and `threads` list them all."]]
    selected_item: SelectedItem


class ReviewCounts(TypedDict, total=False):
    findings_count: int
    closed_count: int
    closed_unchanged_count: int
    awaiting_push_count: int
    left_out_count: int
    summary: Untrusted
    verdict: Literal["approve", "needs-work", "abstain"]
    usage: dict[str, float]
    problems: list[str]


class Awaited(TypedDict):
    whose_move: WhoseMove
    message: str
    command: str | None


class Judgement(Named):
    mergeable: Annotated[bool | None, "Null if the forge does not say."]
    whose_move: WhoseMove | None
    waiting_on: str | None
    exit_code: int
    next_action: str
    item_id: str | None
    item_kind: str | None
    artifact_path: str
    completion_scope: Literal["pull_request", "stack_segment"]
    commands: Commands
    stack_context: StackContext
    stack_merge_readiness: Readiness


class Rest(TypedDict, total=False):
    shortened: Annotated[dict[str, str], "For each item that was too long, the command that shows all of it."]
    left: Annotated[int, "Items for which there was no room."]
    left_command: Annotated[str, "Shows them."]


class Summary(Judgement, ReviewCounts, Rest):
    """The output of `address` and `threads`, and of `review`, `findings` and `adapter` with no sink."""

    reason_code: str
    gate_scope: Literal["inline"]
    counts: SummaryCounts
    primary_action: PrimaryAction
    context: Context
    threads: NotRequired[list[Item]]
    items: list[Item]
    awaited: NotRequired[list[Awaited]]
    awaited_left: NotRequired[int]
    settled: NotRequired[Annotated[int, "Only `threads` lists them, or `address` with their names."]]
    not_selected: NotRequired[Annotated[int, "Unsettled items that the selection leaves out."]]
    folded: NotRequired[Annotated[int, "Bots' summaries and chatter, and minimized comments, which are not listed."]]


class Waited(Outcome, Rest):
    """The output of `wait`. A list with nothing in it is left out."""

    head_sha: str
    mergeable: Annotated[bool | None, "Null if the forge does not say."]
    whose_move: WhoseMove | None
    primary_action: PrimaryAction
    threads: NotRequired[Annotated[list[Item], "Only those that are new."]]
    items: NotRequired[Annotated[list[Item], "Only those that are new."]]
    awaited: NotRequired[Annotated[list[Awaited], "What else is in the way."]]
    notes: NotRequired[list[str]]


class InboxRow(TypedDict):
    repo: str
    pr_number: str
    title: Untrusted
    whose_move: WhoseMove | None
    mergeable: bool | None
    why: str
    command: str


class UnreadRow(TypedDict):
    repo: str | None
    pr_number: str | None
    title: Untrusted
    reason_code: str
    why: str
    command: str | None


class Inbox(TypedDict):
    """The output of `inbox`."""

    status: Literal["LISTED", "INCOMPLETE"]
    exit_code: int
    hosts: list[str]
    pull_requests: Annotated[list[InboxRow], "Ours to act on come first."]
    unread: Annotated[list[UnreadRow], "What could not be read."]


class Blocker(Awaited):
    reason_code: Literal[tuple(reason.code for reason in Reason)]
    pr_number: str
    item_id: str | None
    check: str | None


class Signal(TypedDict):
    item_id: str
    signal_type: str
    gate_effect: Literal["blocking", "advisory"]
    explanation: str


class ReplyBlocker(TypedDict):
    item_id: str
    thread_id: str
    reason_code: str


class Telemetry(TypedDict):
    coverage_label: Coverage
    total_events: int
    success_rate: Annotated[float, "A percentage."]
    inefficiency_flags: list[str]
    diagnostics: list[str]
    report_artifact: str


class MemberOutcome(TypedDict):
    pr_number: str
    position: int
    status: Literal["PASSED", "FAILED"]
    reason_code: str | None
    layer_reason_code: str | None
    counts: GateCounts


class StackGate(TypedDict):
    selected_pr_number: str
    covered_pr_numbers: list[str]
    first_blocked_pr_number: str | None
    member_outcomes: list[MemberOutcome]


class GateReport(Judgement):
    """The output of `final-gate --machine`."""

    reason_code: Annotated[str | None, "Null on a pass."]
    gate_scope: Literal["final"]
    head_sha: str
    is_proof: bool
    failure_codes: list[str]
    counts: GateCounts
    check_requirement: Literal["all", "required"] | None
    blockers: list[Blocker]
    awaited: Annotated[list[Blocker], "What stands before the merge, and does not fail the gate."]
    blockers_left: NotRequired[Annotated[int, "Those for which there was no room."]]
    awaited_left: NotRequired[int]
    advisory_items: Annotated[list[str], "The first 30. `counts` has their number."]
    notes: list[str]
    logic_validation_signals: list[Signal]
    reply_evidence_blockers: list[ReplyBlocker]
    audit_summary_sha256: str
    completion_summary_line: str
    completion_summary: dict[str, str]
    completion_summary_guidance: str
    telemetry: Telemetry
    schema_version: NotRequired[Literal["stack_gate_result.v1"]]
    stack_gate: NotRequired[StackGate]


class EventSource(TypedDict):
    source: str
    source_type: Literal["runtime", "host"]
    event_count: int


class SlowOperation(TypedDict):
    operation: str
    duration_ms: int
    status: Literal[STATUSES]
    source: str


class FailingOperation(TypedDict):
    operation: str
    events: int
    failures: int


class EfficiencyReport(Telemetry):
    """efficiency-report.json."""

    schema_version: Literal["efficiency_report.v1"]
    confidence: Literal["high", "medium", "low"]
    sources: list[EventSource]
    total_observed_duration_ms: int
    slowest_operations: list[SlowOperation]
    error_prone_operations: list[FailingOperation]


class Held(TypedDict, total=False):
    item_id: Required[str]
    reason_code: Required[str]
    why: Required[str]
    alias: str | None
    untrusted: bool
    body: Untrusted


class Remaining(TypedDict):
    remaining: Annotated[list[str], "The items that still block: the first 50."]
    remaining_left: NotRequired[int]
    advisory: list[str]
    advisory_left: NotRequired[int]
    next_action: str


class ReviewRequest(TypedDict):
    """A reviewer who was asked to review again. `refusal` says why the forge would not ask them."""

    login: str
    refusal: str | None


class Publication(Named, Remaining, total=False):
    """The output of `agent publish`. It has a `reason_code` only if something did not go out."""

    published_count: int
    published_items: list[str]
    issues: dict[str, str]
    review_requests: list[ReviewRequest]
    noted_items: list[str]
    held: list[Held]
    item_id: str
    reason_code: str
    waiting_on: str | None
    exit_code: int
    remediation: Remediation
    commands: Commands


class Action(Publication, total=False):
    lease_id: str | None
    evidence_record_id: str | None
    publish: Publication | None


class Refusal(TypedDict):
    item_id: str
    reason_code: str
    next_action: str


class Answered(Action, total=False):
    """The output of `answer`, `revalidate`, `agent resolve` and `agent submit`."""

    published: bool
    submit: Action
    item_ids: list[str]
    deleted_item_ids: list[str]
    accepted_count: int
    matched_count: int
    failed_count: int
    failed: list[Refusal]


class DryRun(Named, ReviewCounts):
    """The output under `--sink stdout`. Each write has a `kind`, and its other fields depend on the sink."""

    sink: str
    writes: list[dict[str, Any]]
    held: NotRequired[list[Held]]


class Delivery(Named, ReviewCounts):
    """The output of `review` with a sink that prints no document of its own."""

    sink: str
    posted_count: int
    url: str | None
    exit_code: int
    reason_code: NotRequired[str]


class Verification(Outcome):
    """The output of `verify`."""

    in_ledger: bool
    changes: list[str]


FORMATS = {
    "finding": Finding,
    "action_response": formats.ActionResponse,
    "batch_action_response": formats.BatchActionResponse,
    "batch_action_response_skeleton": formats.BatchActionResponse,
    "workflow_decision": formats.WorkflowDecision,
    "command_session": Annotated[formats.CommandSession, "The input of `command-session`."],
    "host_event": HostEvent,
    "runtime_requirements": Annotated[runtime.Requirements, "A skill's runtime-requirements.json."],
    "failure": FailureDocument,
    "summary": Summary,
    "github_thread": Item,
    "answered": Answered,
    "publication": Publication,
    "applied": AppliedDocument,
    "dry_run": DryRun,
    "delivery": Delivery,
    "waited": Waited,
    "inbox": Inbox,
    "gate_report": GateReport,
    "efficiency_report": EfficiencyReport,
    "verification": Verification,
    "classification": ClassificationDocument,
    "claim": Claim,
    "batch_claim": BatchClaim,
    "action_request": formats.ActionRequest,
    "work_item_boundary": WorkItemBoundary,
    "leases": Leases,
    "evidence": EvidenceDocument,
    "evidence_profile": EvidenceProfile,
    "evidence_record": Annotated[Answer, "A line of evidence.jsonl in the workspace."],
    "session_export": SessionExport,
    "orchestration": Orchestration,
    "worker_packet": WorkerPacket,
    "dispatch_receipt": DispatchReceipt,
    "command_session_result": CommandSessionResult,
    "active_pr": ActivePr,
    "doctor": Doctor,
    "runtime_check": RuntimeDocument,
    "manifest": Manifest,
    "feedback": Feedback,
}
