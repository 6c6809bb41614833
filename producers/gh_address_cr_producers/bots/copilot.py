"""GitHub Copilot. Its inline comments state no severity and have no boilerplate."""

import re

from gh_address_cr.api import Finding, Reading
from gh_address_cr_producers.bots.markup import LINES, finding, has_counted_section, items, plain, stated, summary, take

_OVERVIEW = re.compile(r"<!-- ccr-overview-v2 -->|^#+ Pull request overview|^Copilot reviewed \d+ out of", re.M | re.I)
_SUPPRESSED = re.compile(
    r"(?:<summary>(?:<\w+>)?|^#+ )(?:Comments suppressed due to low confidence|Suppressed comments) "
    r"\((?P<count>\d{1,6})\).*\n(?P<content>(?s:.*?))(?=</?details|^#+ |^- \*\*Files reviewed|\Z)",
    re.M,
)
_SUPPRESSED_ITEM = rf"\*\*(?P<path>[^\n]+):{LINES}\*\* *$"
_MISSED = r"Previously missed \((?P<count>\d{1,6})\)|(?<!\d)(?P<leading>\d{1,6}) previously missed"
_THREAD_LIST = r"\(\d+\)|^(?:<strong>)?\d+ "


def read(text: str, place: str) -> Reading | None:
    if place == "thread":
        return None
    rest, missed = take(text, _MISSED)
    findings = [_missed(heading.string, entry) for _, content in missed for heading, entry in take(content, "^")[1]]
    declared = sum(int(section["count"] or section["leading"]) for section, _ in missed)
    for section in _SUPPRESSED.finditer(rest):
        declared += int(section["count"])
        findings += [_suppressed(heading, entry) for heading, entry in items(section["content"], _SUPPRESSED_ITEM)[1]]
    rest, lists = take(_SUPPRESSED.sub("", rest), _THREAD_LIST)
    is_known = bool(findings or _OVERVIEW.search(text)) and not has_counted_section(rest)
    links_threads = all(_links_only_threads(content) for _, content in lists)
    return summary(rest, findings, understood=is_known and links_threads and len(findings) == declared)


def _suppressed(heading: re.Match[str], entry: str) -> Finding:
    comment = stated(re.sub(r"^[*-] ", "", entry.strip()), "low confidence")
    return finding(comment, heading["path"], heading, minor=True)


def _missed(heading: str, entry: str) -> Finding:
    level = re.search(r'alt="(\w+) severity"', heading)
    place = re.search(rf"^`(?P<path>[^`\n]+):{LINES}`", entry, re.M)
    comment = stated(entry.replace(place[0], "", 1) if place else entry, level[1] if level else None)
    return finding(comment, place["path"] if place else "", place, plain(heading))


def _links_only_threads(content: str) -> bool:
    return all("#discussion_r" in line for line in content.split("\n") if line.strip())
