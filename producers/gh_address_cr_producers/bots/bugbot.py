"""Cursor Bugbot."""

import re

from gh_address_cr.api import Finding, Reading
from gh_address_cr_producers.bots.markup import LINES, drop, finding, is_boilerplate, items, stated, summary

_LEVEL = re.compile(r"^\*\*(Critical|High|Medium|Low) Severity\*\*", re.M)
_DESCRIPTION = "<!-- DESCRIPTION START -->"
_LOCATIONS = re.compile(r"<!-- LOCATIONS START\n([^<]*)LOCATIONS END -->")
_BUTTONS_AND_FOOTER = re.compile(r"^(?:(?:<div>|<p>)?<a href=\"https://cursor\.com/|<sup>.*Bugbot).*", re.M)
_ITEM = r"### (?P<title>.+)(?=\n\s*(?:\*\*\w+ Severity|<!-- ))"
_KNOWN_LINES = r"\W*(?:Cursor )?Bugbot (?:has )?reviewed your changes"


def read(text: str, place: str) -> Reading | None:
    text = _BUTTONS_AND_FOOTER.sub("", drop(text, r"Additional Locations \("))
    if place == "thread":
        return _comment(text) if _DESCRIPTION in text or _LEVEL.search(text) else None
    rest, entries = items(text, _ITEM)
    findings = [_finding(heading["title"], entry) for heading, entry in entries]
    all_read = len(findings) == text.count(_DESCRIPTION)
    return summary(rest, findings, understood=all_read and is_boilerplate(rest, _KNOWN_LINES))


def _locations(text: str) -> list[str]:
    return [line.strip() for block in _LOCATIONS.findall(text) for line in block.strip().split("\n")]


def _comment(text: str) -> Reading:
    """The first location is the thread's own."""
    level, others = _LEVEL.search(text), _locations(text)[1:]
    also = f"\n\nAlso at: {', '.join(others)}" if others else ""
    return stated(_LEVEL.sub("", text) + also, level[1] if level else None)


def _finding(title: str, entry: str) -> Finding:
    path, _, lines = next(iter(_locations(entry)), "").partition("#L")
    return finding(_comment(entry), path, re.match(LINES, lines), title)
