"""Binds evidence to one revision of a stack's layer."""

from gh_address_cr.model.decisions import Binding, Decision
from gh_address_cr.model.forge import Layer, Snapshot, Stack
from gh_address_cr.support.errors import Failure, FailureKind
from gh_address_cr.support.text import digest


def layers(snapshot: Snapshot) -> tuple[Layer, ...]:
    return snapshot.stack.layers if snapshot.stack and not snapshot.stack.problem else ()


def layers_below(snapshot: Snapshot) -> tuple[Layer, ...]:
    numbers = [layer.target.number for layer in layers(snapshot)]
    number = snapshot.change.target.number
    return layers(snapshot)[: numbers.index(number)] if number in numbers else ()


def current_binding(snapshot: Snapshot) -> Binding | None:
    order = tuple(layer.target.number for layer in layers(snapshot))
    return Binding(head=snapshot.change.head, layers=order) if order else None


def binding_moved(decision: Decision, snapshot: Snapshot) -> bool:
    unreadable = snapshot.stack is not None and snapshot.stack.problem is not None
    return not unreadable and decision.evidence is not None and decision.evidence.binding != current_binding(snapshot)


def fingerprint(stack: Stack) -> str:
    return digest(stack.trunk, *((layer.target.number, layer.head, layer.state) for layer in stack.layers), length=64)


def stack_problem(snapshot: Snapshot, *, needed: bool) -> Failure | None:
    """Why the stack cannot be relied on. It is *needed* once the pull request has been seen in one."""
    problem = snapshot.stack.problem if snapshot.stack else None
    if problem is None or (problem == "unavailable" and not needed):
        return None
    return Failure(
        f"STACK_CONTEXT_{problem.upper()}",
        f"What the forge says of the stack of {snapshot.change.target} is {problem}.",
        "Check the stack on the forge, and run the command again. On a server without stacks, leave out --stack.",
        kind=FailureKind.STACK,
        waiting_on="stack_refresh",
    )


def wrong_layer(snapshot: Snapshot, branch: str | None) -> str:
    """A sentence for somebody who has another layer checked out, or nothing."""
    own = snapshot.change.head_ref
    if branch != own and any(layer.head_ref == branch for layer in layers(snapshot)):
        return f"A fix belongs on the layer that owns the code: switch from the branch {branch} to {own}."
    return ""
