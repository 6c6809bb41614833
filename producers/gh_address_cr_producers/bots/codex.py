"""OpenAI Codex."""

import re
from urllib.parse import unquote

from gh_address_cr.api import Reading
from gh_address_cr_producers.bots.markup import LINES, drop, finding, is_boilerplate, items, stated, summary

_BADGE = re.compile(r"(?:<sub>){0,2}!\[(?P<level>P[0-3]) Badge\](?:\([^()\s]*\))?(?:</sub>){0,2} *")
_ITEM = (
    rf"https?://[^\s/]+/[^\s/]+/[^\s/]+/blob/\w+/(?P<path>[^\s#?]+)(?:\?plain=1)?(?:#L{LINES})?\s*\n(?=.*!\[P\d Badge)"
)
_KNOWN_LINES = (
    r"#+ \W*Codex Review$|Here are some automated review suggestions|\*\*Reviewed commit:\*\*"
    r"|Codex Review: Didn.t find any major issues"
)


def read(text: str, place: str) -> Reading | None:
    text = re.sub(r"(?m)^Useful\? React with .*", "", drop(text, "About Codex in GitHub"))
    if place == "thread":
        return _comment(text) if _BADGE.search(text) else None
    rest, entries = items(text, _ITEM)
    findings = [finding(_comment(entry), unquote(link["path"]), link) for link, entry in entries]
    all_read = len(findings) == len(_BADGE.findall(text))
    return summary(rest, findings, understood=all_read and is_boilerplate(rest, _KNOWN_LINES))


def _comment(text: str) -> Reading:
    badge = _BADGE.search(text)
    return stated(_BADGE.sub("", text, count=1), badge["level"] if badge else None)
