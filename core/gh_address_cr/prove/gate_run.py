"""One run of the gate over a pull request or a stack, in the contract's terms."""

from collections import Counter
from collections.abc import Sequence

import attrs

from gh_address_cr.model.reasons import Move
from gh_address_cr.policy.readiness import judged_checks
from gh_address_cr.prove.codes import gate_counts
from gh_address_cr.prove.gating import GateResult, LayerResult


@attrs.frozen(kw_only=True)
class GateRun:
    results: Sequence[GateResult]  # Bottom first. The last is the selected pull request.
    layers: Sequence[LayerResult] = ()  # Only under --stack.
    is_proof: bool = True

    @property
    def selected(self) -> GateResult:
        return self.results[-1]

    @property
    def first_blocked(self) -> LayerResult | None:
        return next((layer for layer in self.layers if layer.fault), None)

    @property
    def passed(self) -> bool:
        return not self.codes

    @property
    def codes(self) -> list[tuple[str, str]]:
        """Each failed condition's code, and what it is waiting on."""
        if self.layers:
            return list(dict.fromkeys((layer_code(layer), "stack_member") for layer in self.layers if layer.fault))
        return codes_of(self.selected)

    @property
    def move(self) -> Move | None:
        moves = {result.verdict.move for result in self.results}
        faults = {layer.fault for layer in self.layers}
        moves |= {Move.MACHINE} if "queued" in faults else set()
        return next((move for move in Move if move in moves), None)

    @property
    def mergeable(self) -> bool | None:
        """A stack can merge only if each of its layers can."""
        words = {result.verdict.mergeable for result in self.results}
        return next(word for word in (False, None, True) if word in words)

    @property
    def counts(self) -> dict[str, int]:
        total: Counter[str] = Counter()
        for result in self.results:
            total.update(counts_of(result))
        return dict(total)


def codes_of(result: GateResult) -> list[tuple[str, str]]:
    return [(reason.code, reason.waiting_on) for reason in result.verdict.reasons]


def counts_of(result: GateResult) -> dict[str, int]:
    return gate_counts(result.verdict, [c.state for c in judged_checks(result.view.snapshot, result.demands)])


def layer_code(layer: LayerResult) -> str:
    return f"STACK_MEMBER_{str(layer.fault).upper()}"
