"""Gemini Code Assist."""

import re

from gh_address_cr.api import Reading
from gh_address_cr_producers.bots.markup import LINES, finding, has_counted_section, items, stated, summary, take

_BADGE = re.compile(r"!\[(?P<security>security-)?(?P<level>critical|high|medium|low)\]\([^()\s]*\) *")
_OPENING = re.compile(r"\s*#+ (?:Code Review|Summary of Changes)")
_UNPOSTED = "I am having trouble creating individual review comments"
_ITEM = rf"### (?P<path>.+) \({LINES}\) *$"


def read(text: str, place: str) -> Reading | None:
    if place == "thread":
        return _comment(text) if _BADGE.match(text.lstrip()) else None
    rest, sections = take(text, _UNPOSTED)
    findings, is_known = [], bool(sections or _OPENING.match(text))
    for _, content in sections:
        before, entries = items(content, _ITEM)
        findings += [finding(_comment(entry), heading["path"], heading) for heading, entry in entries]
        is_known = is_known and not before.strip()
    return summary(rest, findings, understood=is_known and not (_BADGE.search(rest) or has_counted_section(rest)))


def _comment(text: str) -> Reading:
    """A security badge may come before the one that gives the level."""
    badges = sorted(_BADGE.finditer(text), key=lambda badge: bool(badge["security"]))
    text = _BADGE.sub(lambda badge: "Security: " if badge["security"] else "", text)
    return stated(re.sub(r"^\s*Security:\s+", "Security: ", text), badges[0]["level"] if badges else None)
