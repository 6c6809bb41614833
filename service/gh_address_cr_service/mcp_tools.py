"""The loop's tools for MCP. To add one, write its class and list it in `TOOLS`.

A class's docstring and fields are what the model is told. Like a command, it makes one call and renders the result.
"""

from abc import ABC, abstractmethod
from functools import partial
from typing import ClassVar

from mcp.types import ToolAnnotations
from pydantic import BaseModel, ConfigDict, Field

from gh_address_cr import api

# These describe what happens on the forge and in the checkout. Every tool keeps its own records in the state directory.
READS = ToolAnnotations(read_only_hint=True, open_world_hint=True)
POSTS_ONCE = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=True)
EDITS = ToolAnnotations(read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=True)


class Tool(BaseModel, ABC):
    model_config = ConfigDict(extra="forbid")
    name: ClassVar[str]
    hints: ClassVar[ToolAnnotations]

    @abstractmethod
    def run(self, app: api.App) -> api.Shown:
        """It runs in a thread of its own, beside other calls."""


class SessionTool(Tool):
    """A tool that works on one pull request."""

    target: str = Field("", description="A URL, `OWNER/REPO NUMBER` or `local`. Empty is this branch's pull request.")

    @property
    def is_dry(self) -> bool:
        return False

    @abstractmethod
    def run_on(self, session: api.Session) -> api.Shown: ...

    def run(self, app: api.App) -> api.Shown:
        target = api.find_target(app, self.target.split())
        try:
            return self.run_on(api.Session(app, target, dry=self.is_dry))
        except api.Failure as failure:
            return api.render_failure(failure, target)


class Address(SessionTool):
    """List the review feedback on a pull request that needs an answer. Each item has an alias, such as T1."""

    name = "address"
    hints = READS

    items: list[str] = Field([], description="Show these in full, settled or not, with more of a check's log.")
    new: bool = Field(False, description="Only items that have not been shown as they now are.")
    authors: list[str] = Field([], description="Only items that these logins wrote in.")
    paths: list[str] = Field([], description="Only items in these files or folders.")
    limit: int | None = Field(None, ge=0, description="A number of items, in place of the bound of 24 KB. 0 is all.")
    start: str | None = Field(None, description="The item at which an earlier listing left off.")
    lean: bool = Field(False, description="Leave out the texts and files.")
    ignore_checks: bool = Field(False, description="Leave checks out.")

    def run_on(self, session: api.Session) -> api.Shown:
        selection, render = api.Selection(**self.model_dump(exclude={"target"})), partial(api.render_summary, session)
        return render(api.list_items(session, selection, api.ruler_for(session, render), files=not self.lean))


class Apply(SessionTool):
    """Write reviewers' suggestions into the work tree, all or none. It never pushes or replies."""

    name = "apply"
    hints = EDITS

    items: list[str] = Field([], description="Aliases, such as T1.")
    all: bool = Field(False, description="Those of every item that needs an answer, in place of `items`.")
    commit: bool = Field(False, description="Commit those files alone, with the reviewers as co-authors.")

    def run_on(self, session: api.Session) -> api.Shown:
        return api.render_applied(api.apply(session, self.items, everything=self.all, commit=self.commit))


class Answer(SessionTool):
    """Decide on feedback that `address` listed, and publish the replies as one review. Push a fix before you answer
    it. With no `validations`, a fix is verified by the `run` command of the repository's .gh-address-cr.toml. If
    there is none, run the tests yourself, and name them."""

    name = "answer"
    hints = POSTS_ONCE

    answers: list[str] | str = Field(
        min_length=1,
        description="Lines such as `T1,T2 fix: What changed.` The words are fix, trivial, reject, clarify, defer,"
        " track (files an issue), rerun (a flaky check), ask and ack. Indented lines continue an answer.",
    )
    validations: list[str] = Field([], description="What you ran for the fixes, each as `COMMAND=passed`.")
    commits: list[str] = Field([], description="Cite these commits, not those that are found.")
    dry_run: bool = Field(False, description="Return the exact writes, and post and record nothing.")

    @property
    def is_dry(self) -> bool:
        return self.dry_run

    def run_on(self, session: api.Session) -> api.Shown:
        text = self.answers if isinstance(self.answers, str) else "\n".join(self.answers)
        reported = list(map(api.parse_validation, self.validations))
        proposals = api.proposals_in(session, text, self.commits, reported)
        publication = api.answer(session, proposals, sink="stdout" if self.dry_run else None)
        return api.render_publication(publication, dry=self.dry_run)


class Wait(SessionTool):
    """Wait for checks and review bots after a push, and return what is new. `exit_code` is 5 as soon as the move is
    ours, 0 when nothing is left to wait for, and 6 when the time is up: then call it again."""

    name = "wait"
    hints = READS

    for_people: bool = Field(False, description="Also wait for approvals and replies.")
    ignore_checks: bool = Field(False, description="Leave checks out.")
    timeout: float = Field(api.WaitRequest().timeout, ge=0, description="Seconds. Keep it under your limit for a call.")

    def run_on(self, session: api.Session) -> api.Shown:
        request = api.WaitRequest(**self.model_dump(exclude={"target"}))
        return api.render_wait(session, api.wait(session, request, api.ruler_for(session)))


class Inbox(Tool):
    """List the user's open pull requests, ours to act on first, each with whose move it is and the next command."""

    name = "inbox"
    hints = READS

    provider: str = Field("", description="The forge, if not the checkout's.")

    def run(self, app: api.App) -> api.Shown:
        return api.render_inbox(api.inbox(app, provider=self.provider or None))


class FinalGate(SessionTool):
    """Read the forge afresh, and prove that all feedback has been handled. It has passed only if `exit_code` is 0."""

    name = "final-gate"
    hints = READS

    require_checks: bool = Field(False, description="Judge every check, required or not. One must really pass.")
    require_required_checks: bool = Field(False, description="At least one required check must really pass.")
    ignore_checks: bool = Field(False, description="Leave checks out.")
    allow_pending: bool = Field(
        False, description="Pass while checks or review bots still run, or the merge state is unknown."
    )
    require_mergeable: bool = Field(False, description="Fail while a person must act, as for a missing approval.")
    require_verified: bool = Field(False, description="Refuse fixes whose validation was only reported.")
    stack: bool = Field(False, description="Gate each layer of the stack up to this one.")

    def run_on(self, session: api.Session) -> api.Shown:
        demands = api.demands_from(**self.model_dump(exclude={"target", "stack"}))
        try:
            return api.render_gate(api.final_gate(session, api.GateRequest(demands=demands, stack=self.stack)))
        except api.Failure as failure:
            return api.render_gate_failure(failure, session.target, stack=self.stack)


TOOLS: dict[str, type[Tool]] = {tool.name: tool for tool in (Address, Apply, Answer, Wait, FinalGate, Inbox)}
