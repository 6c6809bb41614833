"""The one next step, and the way to what a listing had no room for."""

import shlex
from collections.abc import Collection, Iterator
from typing import Annotated, TypedDict

import attrs

from gh_address_cr.agents.leasing import free_step
from gh_address_cr.model.names import Target
from gh_address_cr.output.shapes import PrimaryAction
from gh_address_cr.policy.next_step import Step
from gh_address_cr.policy.selection import Selection
from gh_address_cr.policy.suggest import command
from gh_address_cr.policy.verdict import GateVerdict
from gh_address_cr.session.listing import Listing
from gh_address_cr.session.view import View


class Rest(TypedDict, total=False):
    shortened: Annotated[dict[str, str], "For each item that was too long, the command that shows all of it."]
    left: Annotated[int, "Items for which there was no room."]
    left_command: Annotated[str, "Shows them."]


def step_after(view: View, verdict: GateVerdict, printed: Collection[str] = ()) -> Step:
    """It starts with the items that were *printed*, and never asks for an answer to one that nobody has seen."""
    step = free_step(view, verdict)
    if not (step.kind == "resolve" and step.item and step.item.needs_decision) or step.item.id in printed:
        return step
    at_hand = tuple(b for b in verdict.blockers if b.item and b.item.id in printed and b.item.needs_decision)
    if at_hand and (nearer := free_step(view, attrs.evolve(verdict, blockers=at_hand))).kind == "resolve":
        return nearer
    if step.item.alias:
        return step
    return Step("resolve", "Some feedback has not been shown yet.", command(view.target, "address", "--new --human"))


def next_action(step: Step) -> str:
    return f"{step.why} Run: {step.command}" if step.command else step.why


def primary_action(step: Step) -> PrimaryAction:
    return {
        "kind": step.kind,
        "command": step.command,
        "item_id": step.item.id if step.item else None,
        "why_now": step.why,
        "requires_human": step.kind == "repair_environment",
    }


def rest_fields(listing: Listing) -> Rest:
    target, fields = listing.view.target, Rest()
    if listing.shortened:
        fields["shortened"] = {name: command(target, "address", name) for name in listing.shortened}
    if listing.rest:
        fields |= {"left": listing.left, "left_command": _listing_command(target, listing.rest)}
    return fields


def rest_lines(listing: Listing) -> Iterator[str]:
    target = listing.view.target
    for name in listing.shortened:
        yield f"{name} is too long, so only its start and its newest comments are here. All of it:"
        yield f"  {command(target, 'address', name, '--human')}"
    if listing.rest:
        yield f"{listing.left} more left. To see them:"
        yield f"  {_listing_command(target, listing.rest)} --human"


def _listing_command(target: Target, selection: Selection) -> str:
    words = list(selection.items)
    flags = {"--new": selection.new, "--lean": selection.lean, "--ignore-checks": selection.ignore_checks}
    words += [flag for flag, is_set in flags.items() if is_set]
    values = (
        *(("--author", author) for author in selection.authors),
        *(("--path", path) for path in selection.paths),
        ("--from", selection.start),
        ("--limit", selection.limit),
    )
    words += [word for flag, value in values if value for word in (flag, str(value))]
    return command(target, "threads" if selection.settled else "address", *map(shlex.quote, words))
