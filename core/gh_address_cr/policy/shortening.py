"""Cuts down one item that is larger than a whole listing may be."""

from bisect import bisect_left
from collections.abc import Callable

import attrs

from gh_address_cr.model.items import Item


def shortened(item: Item, fits: Callable[[Item], bool], room: int) -> Item:
    """*item* with its first comment and as many of the newest as fit. If two are too much, their ends go too."""
    middle = range(max(len(item.comments) - 2, 0))
    dropped = bisect_left(middle, True, key=lambda count: fits(_without(item, count)))
    if fits(item := _without(item, dropped)):
        return item
    too_long = bisect_left(range(room), True, key=lambda length: not fits(_cut(item, length)))
    return _cut(item, max(too_long - 1, 0))


def _without(item: Item, count: int) -> Item:
    return attrs.evolve(item, comments=item.comments[:1] + item.comments[1 + count :])


def _cut(item: Item, length: int) -> Item:
    def cut(text: str) -> str:
        return text if len(text) <= length else f"{text[:length]}…"

    if finding := item.finding:
        fix = finding.suggestion  # A part of one would be wrong code.
        fix = fix if fix and len(fix.text or "") <= length else None
        finding = attrs.evolve(finding, title=cut(finding.title), body=cut(finding.body), suggestion=fix)
    comments = tuple(attrs.evolve(comment, body=cut(comment.body)) for comment in item.comments)
    return attrs.evolve(item, comments=comments, finding=finding, problem=cut(item.problem), why=cut(item.why))
