"""Puts a question to the models in their order, within the review's bounds, until one answers it."""

import asyncio
from typing import TypeVar

from pydantic_ai import (
    Agent,
    AgentRunError,
    FunctionToolset,
    ModelAPIError,
    RunContext,
    ToolDefinition,
    ToolOutput,
    UsageLimitExceeded,
    UsageLimits,
    UserError,
)
from pydantic_ai.models import Model

from gh_address_cr.api import FailureKind, excerpt, redact, visible
from gh_address_cr_producers.ai.events import Events
from gh_address_cr_producers.ai.folder import Folder
from gh_address_cr_producers.ai.meter import Meter, MeteredModel, OverBudget
from gh_address_cr_producers.ai.models import Endpoint, connect
from gh_address_cr_producers.ai.settings import Settings
from gh_address_cr_producers.ai.tools import file_tools

Answer = TypeVar("Answer")
REPAIRS = 3
_CALLS_IN_A_TURN = 10  # On average.


class NoAnswer(Exception):
    """`reason` may be published. `detail` holds a server's own words, which are only for the user."""

    def __init__(self, reason: str, detail: str = "", kind: FailureKind = FailureKind.OTHER) -> None:
        super().__init__(f"{reason} ({detail})" if detail else reason)
        self.reason, self.kind = reason, kind


class Panel:
    """Make and use it within one event loop, and close it."""

    def __init__(self, settings: Settings, first: Model, folder: Folder, events: Events) -> None:
        self.meter = Meter(settings.bounds.max_tokens, settings.cancelled, settings.purse)
        self._bounds, self._events = settings.bounds, events
        self._order = list(dict.fromkeys(settings.endpoints))
        self._models = {self._order[0]: first}
        tools = (settings.tools or file_tools)(folder)
        self._tools = FunctionToolset(tools, max_retries=REPAIRS).filtered(self._has_turns_left)
        self._deadline = asyncio.get_running_loop().time() + self._bounds.max_seconds

    def agent(self, instructions: str, answer: type[Answer]) -> Agent[None, Answer]:
        return Agent(
            instructions=instructions,
            output_type=answer if answer is str else ToolOutput(answer, name="submit_review"),
            deps_type=type(None),
            toolsets=[self._tools],
            retries=REPAIRS,
            name="reviewer",
        )

    async def ask(self, agent: Agent[None, Answer], prompt: str) -> Answer:
        try:
            async with asyncio.timeout_at(self._deadline):
                return await self._ask_in_order(agent, prompt)
        except TimeoutError:
            raise NoAnswer("the time ran out (--max-seconds)") from None
        except OverBudget:
            raise NoAnswer("the tokens ran out (--max-tokens)", kind=FailureKind.TOO_LARGE) from None

    async def close(self) -> None:
        for model in self._models.values():
            async with model:  # Leaving a model closes its connections.
                pass

    async def _ask_in_order(self, agent: Agent[None, Answer], prompt: str) -> Answer:
        turns, faults = self._bounds.max_turns, []
        limits = UsageLimits(request_limit=turns, tool_calls_limit=turns * _CALLS_IN_A_TURN)
        for endpoint in tuple(self._order):
            try:
                result = await agent.run(prompt, model=self._model(endpoint), usage_limits=limits)
            except (AgentRunError, UserError) as error:
                reason = _reason(error)
                detail = "it never submitted" if isinstance(error, UsageLimitExceeded) else str(error)
                faults.append(f"{endpoint}: {excerpt(visible(redact(detail)), 400)}")
                self._events.debug("model_failed", detail=faults[-1])
                if isinstance(error, ModelAPIError):  # Later questions need not wait for it to fail again.
                    self._order.sort(key=endpoint.__eq__)
            else:
                return result.output
        raise NoAnswer(reason, "; ".join(faults))

    def _model(self, endpoint: Endpoint) -> Model:
        if endpoint not in self._models:
            self._models[endpoint] = connect(endpoint)
        return MeteredModel(self._models[endpoint], self.meter, self._events)

    def _has_turns_left(self, context: RunContext[None], _: ToolDefinition) -> bool:
        """The last turn offers only `submit_review`, since llama.cpp ignores a `tool_choice` that names one tool."""
        return context.run_step < self._bounds.max_turns


def _reason(error: Exception) -> str:
    if isinstance(error, UsageLimitExceeded):
        return "the turns ran out (--max-turns)"
    if isinstance(error, ModelAPIError | UserError):
        return "the request to the model failed"
    return "the model gave no valid review"
