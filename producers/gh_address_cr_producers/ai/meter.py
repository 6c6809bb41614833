"""Counts what a review uses, and stops it at its budget. All of a review's conversations share one meter."""

from collections import Counter
from collections.abc import Callable, Sequence

from pydantic_ai import ModelMessage, ModelResponse, ModelSettings, ToolCallPart
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.wrapper import WrapperModel

from gh_address_cr.api import Failure, excerpt, operation, redact
from gh_address_cr_producers.ai.events import Events
from gh_address_cr_producers.ai.models import LONGEST_ANSWER
from gh_address_cr_producers.ai.settings import Purse

_CHARACTERS_IN_A_TOKEN = 4


class OverBudget(Exception):
    pass


class Meter:
    def __init__(self, max_tokens: int, cancelled: Callable[[], bool], purse: Purse | None) -> None:
        self.used = Counter(input_tokens=0, output_tokens=0, requests=0)
        self._cost = 0.0
        self._left = max_tokens
        self._cancelled = cancelled
        self._purse = purse

    @property
    def usage(self) -> dict[str, float]:
        return {**self.used, **({"cost_usd": round(self._cost, 6)} if self._cost else {})}

    def reserve(self, tokens: int) -> int:
        """Set aside a request's input, so that requests side by side cannot all spend the same. Returns the rest."""
        if self._cancelled():
            raise Failure("REVIEW_CANCELLED", "The review was cancelled.", details={"usage": self.usage})
        left = self._left - tokens
        if self._purse and left > 0:
            left = min(left, self._purse.reserve(tokens))
        if left <= 0:
            raise OverBudget
        self._left -= tokens
        self.used["requests"] += 1
        return left

    def release(self, tokens: int) -> None:
        self._take(-tokens)

    def charge(self, response: ModelResponse, estimate: int) -> None:
        """A server that reports no usage is charged our estimate."""
        read, written = response.usage.input_tokens or estimate, response.usage.output_tokens or _estimate([response])
        self.used.update(input_tokens=read, output_tokens=written)
        self._take(read + written - estimate)
        self._cost += float(response.usage.cost or 0)

    def _take(self, tokens: int) -> None:
        self._left -= tokens
        if self._purse:
            self._purse.charge(tokens)


class MeteredModel(WrapperModel):
    def __init__(self, wrapped: Model, meter: Meter, events: Events) -> None:
        super().__init__(wrapped)
        self._meter, self._events = meter, events

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        instructions = sum(len(part.content) for part in model_request_parameters.instruction_parts or ())
        estimate = _estimate(messages) + instructions // _CHARACTERS_IN_A_TOKEN
        if (left := self._meter.reserve(estimate)) < LONGEST_ANSWER:
            model_settings = {**(model_settings or {}), "max_tokens": left}
        self._events.debug("request", model=self.model_name, messages=len(messages), estimated_tokens=estimate)
        try:
            with operation("model"):
                response = await super().request(messages, model_settings, model_request_parameters)
        except Exception:  # A request that we break off is billed all the same, so that one stays paid.
            self._meter.release(estimate)
            raise
        self._meter.charge(response, estimate)
        self._events.debug("response", text=excerpt(redact(response.text or ""), 500), **self._meter.usage)
        for call in response.tool_calls:
            self._events.debug("tool_call", tool=call.tool_name, arguments=excerpt(redact(str(call.args)), 2000))
        return response


def _estimate(messages: Sequence[ModelMessage]) -> int:
    parts = (part for message in messages for part in message.parts)
    contents = (part.args if isinstance(part, ToolCallPart) else getattr(part, "content", "") for part in parts)
    return sum(len(str(content)) for content in contents) // _CHARACTERS_IN_A_TOKEN
