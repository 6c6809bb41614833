"""The two passes over each part: one conversation finds problems, and a fresh one tries to refute them."""

import asyncio
from collections.abc import Mapping

import attrs
from pydantic_ai.models import Model

from gh_address_cr.api import Finding, ReviewRequest, digest
from gh_address_cr_producers.ai import prompts
from gh_address_cr_producers.ai.events import Events
from gh_address_cr_producers.ai.grounding import Code
from gh_address_cr_producers.ai.outgoing import safe_finding, safe_text
from gh_address_cr_producers.ai.panel import NoAnswer, Panel
from gh_address_cr_producers.ai.plan import Part, Plan
from gh_address_cr_producers.ai.report import Outcome
from gh_address_cr_producers.ai.results import Dropped, Memory, PartResult
from gh_address_cr_producers.ai.settings import Settings
from gh_address_cr_producers.ai.submissions import Draft, Verification
from gh_address_cr_producers.ai.workspace import Workspace

_MOST_CLAIMS = 100


@attrs.frozen
class Job:
    request: ReviewRequest
    settings: Settings
    instructions: Mapping[str, str]
    workspace: Workspace
    plan: Plan
    memory: Memory
    events: Events

    def key(self, part: Part) -> str:
        """It leaves out what was raised earlier: delivering half a review changes that, and must not undo the half."""
        change = self.request.source.snapshot.change
        return digest(change.head, self.settings.endpoints, self.instructions, part.pieces, self.workspace.has_source)


async def review_parts(job: Job, first_model: Model) -> Outcome:
    panel = Panel(job.settings, first_model, job.workspace.folder, job.events)
    passes = _Passes(job, panel)
    try:
        results = await asyncio.gather(*(passes.review(part) for part in job.plan.parts))
    finally:
        await panel.close()
    pairs = list(zip(job.plan.parts, results, strict=True))
    failed = [(part, result) for part, result in pairs if isinstance(result, NoAnswer)]
    if not failed:
        job.memory.forget(map(job.key, job.plan.parts))
    return Outcome(
        results=tuple(result for result in results if isinstance(result, PartResult)),
        uncovered={path: fault.reason for part, fault in failed for path in part.paths},
        faults=tuple(dict.fromkeys(str(fault) for _, fault in failed)),
        kinds=frozenset(fault.kind for _, fault in failed),
        usage=panel.meter.usage,
    )


class _Passes:
    def __init__(self, job: Job, panel: Panel) -> None:
        self._job, self._panel = job, panel
        self._finder = panel.agent(prompts.system_message(prompts.FIND, job.instructions), Draft)
        self._verifier = panel.agent(prompts.system_message(prompts.VERIFY, job.instructions), Verification)
        self._code = Code(job.request.source.diff, job.workspace.head, job.plan.skipped)
        self._slots = asyncio.Semaphore(job.settings.bounds.max_parallel)
        self._finished = 0

    async def review(self, part: Part) -> PartResult | NoAnswer:
        job, key = self._job, self._job.key(part)
        async with self._slots:
            result = job.memory.load(key, PartResult)
            job.events.debug("part", files=part.paths, resumed=result is not None)
            try:
                if result is None:
                    job.memory.save(key, result := await self._find(part))
                if not result.is_verified:
                    job.memory.save(key, result := await self._verify(part, result))
            except NoAnswer as fault:
                job.events.debug("part_failed", files=part.paths, reason=str(fault))
                return result or fault  # A verification that fails is no counter-evidence.
        self._finished += 1
        job.events.notify(f"Reviewed {self._finished} of {len(job.plan.parts)} parts.")
        return result

    async def _find(self, part: Part) -> PartResult:
        job = self._job
        draft = await self._panel.ask(self._finder, prompts.find_prompt(job.request, job.workspace, job.plan, part))
        claims = sorted(draft.findings, key=lambda claim: claim.severity)[:_MOST_CLAIMS]
        checked = [(claim, self._code.ground(claim)) for claim in claims]
        findings = tuple(safe_finding(found) for _, found in checked if isinstance(found, Finding))
        dropped = tuple(_dropped(claim.title, claim.path, why) for claim, why in checked if isinstance(why, str))
        return PartResult(
            summary=safe_text(draft.summary),
            verdict=draft.verdict,
            findings=findings,
            fixed=tuple(old.id for old in part.still_open if old.id in draft.fixed),
            dropped=dropped,
            is_verified=not findings,
        )

    async def _verify(self, part: Part, result: PartResult) -> PartResult:
        prompt = prompts.verify_prompt(self._job.workspace, part, result.summary, result.findings)
        answer = await self._panel.ask(self._verifier, prompt)
        refutations = (check for check in answer.checks if check.outcome == "refuted")
        proved = {check.finding: check for check in refutations if self._code.holds(check.path, check.quote)}
        kept, refuted = [], []
        for number, finding in enumerate(result.findings, 1):
            if proof := proved.get(number):
                reason = f"refuted: {proof.reason} ({proof.path}: {proof.quote})"
                refuted.append(_dropped(finding.title, finding.path, reason))
            else:
                kept.append(finding)
        return attrs.evolve(
            result,
            summary=safe_text(answer.summary) if refuted and answer.summary else result.summary,
            findings=tuple(kept),
            dropped=(*result.dropped, *refuted),
            is_verified=True,
        )


def _dropped(title: str, path: str, reason: str) -> Dropped:
    return Dropped(safe_text(title), safe_text(path), safe_text(reason))
