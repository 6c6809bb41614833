"""Greptile. Its summary is a comment or a part of the description, and is edited in place."""

import re
import textwrap

from gh_address_cr.api import Reading
from gh_address_cr_producers.bots.markup import LINES, drop, finding, has_counted_section, items, stated, summary

_BADGE = re.compile(r'(?:<a href="#">)?<img alt="(?P<level>P[0-4])"[^<>]*>(?:</a>)? *')
_SUMMARY = re.compile(r"<!-- greptile_|Greptile (?:Summary|Overview)|^(?:<sub>)?\d+ files? reviewed, ", re.M)
_SECTION = re.compile(
    r"^.{0,100}(?:Comments Outside Diff|Additional Comments) \((?P<count>\d{1,6})\).*\n"
    r"(?P<content>(?s:.*?))(?:^</details>|(?=<!-- /?greptile_)|\Z)",
    re.M,
)
_ITEM = rf"\d+\. `(?P<path>[^`\n]+)`(?:, lines? {LINES}|(?= *(?:\(\[link|$)))(?: *\(\[link\]\(\S*\)\))?"
_PROMPT = r"Prompt To Fix (?:All )?With AI"


def read(text: str, place: str) -> Reading | None:
    shown = drop(text, _PROMPT)
    if place == "thread":
        return _comment(shown) if shown != text or _BADGE.search(text) else None
    findings, declared = [], 0
    for section in _SECTION.finditer(shown):
        declared += int(section["count"])
        for heading, entry in items(section["content"], _ITEM)[1]:
            findings.append(finding(_comment(textwrap.dedent(entry)), heading["path"], heading))
    rest = _SECTION.sub("", shown)
    is_known = bool(_SUMMARY.search(text)) and not has_counted_section(rest)
    all_read = len(findings) == declared and bool(findings or "greptile_failed_comments" not in text)
    return summary(rest, findings, understood=is_known and all_read and not _has_threadless_badge(rest))


def _comment(text: str) -> Reading:
    badge = _BADGE.search(text)
    return stated(_BADGE.sub("", text, count=1), badge["level"] if badge else None)


def _has_threadless_badge(text: str) -> bool:
    return any(_BADGE.search(line) and "#discussion_r" not in line for line in text.split("\n"))
