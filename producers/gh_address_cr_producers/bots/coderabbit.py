"""CodeRabbit."""

import re

from gh_address_cr.api import Finding, Reading
from gh_address_cr_producers.bots.markup import (
    LINES,
    drop,
    finding,
    has_counted_section,
    is_boilerplate,
    items,
    plain,
    stated,
    summary,
    take,
)

_LABELS = r"Nitpick|Outside diff range(?: and nitpick)?|Duplicate|Critical|Major|Minor|Other"
_SECTION = rf"(?P<label>(?:{_LABELS}) comments?|Comments failed to post) \((?P<count>\d{{1,6}})\)"
_BOLD_SECTION = re.compile(rf"^\*\*[^\w\n]*{_SECTION}\*\*", re.M)
_FILE = r"^(?P<path>.+) \(\d+\)\s*$"
_ITEM = rf"(?:Line range hint\s+)?(?P<tick>`)?{LINES}(?(tick)`: *|: +(?=[_*]))"
_FOLDED_ITEM = rf"^(?:\s*<em>(?P<level>[^<]*)</em> · )?(?P<title>.+) · <code>(?P<path>[^<]+):{LINES}</code>"
_FIELDS = re.compile(r"\s*_[^_\n]{1,60}_(?: *\| *_[^_\n]{1,60}_)* *$", re.M)
_NOISE = (
    r"Prompt for .{0,40}AI agents|Analysis chain|Learnings (?:used|added)|^\W*Tools\s*$|Additional context used"
    r"|Review (?:details|info)|Autofix|Fix CodeRabbit comments|Additional comments(?: not posted)? \("
    r"|^\W*(?:Commits|Files (?:selected|ignored|skipped|with no))"
)
_KNOWN_LINES = (
    r"\*\*Actionable comments posted: \d+\*\*$|\[![A-Z]+\]$|Some comments are outside the diff"
    r"|Due to the large number of review comments|Inline review comments failed to post|Quiet mode is enabled"
)
_WALKTHROUGH = re.compile(r"<!-- This is an auto-generated comment: (?:summarize|rate limited|skip review|review \w+)")


def read(text: str, place: str) -> Reading | None:
    if place == "thread":
        comment = _comment(text)
        return comment if comment.priority or comment.text != text or "cr-comment:" in text else None
    rest, sections = take(text, _SECTION)
    findings = [found for section, content in sections for found in _section(content, section["label"])]
    rest, folded = take(rest, _FOLDED_ITEM)
    findings += [_folded(heading, content, "") for heading, content in folded]
    headings = [*(section for section, _ in sections), *_BOLD_SECTION.finditer(rest)]
    rest = drop(_BOLD_SECTION.sub("", rest), _NOISE)
    is_walkthrough = place == "comment" and bool(_WALKTHROUGH.search(text))
    is_known = not has_counted_section(rest) if is_walkthrough else is_boilerplate(rest, _KNOWN_LINES)
    return summary(rest, findings, understood=is_known and len(findings) == sum(int(h["count"]) for h in headings))


def _comment(text: str) -> Reading:
    """The title goes first, by which a summary's repeat of this comment is known."""
    fields = _FIELDS.match(text)
    return stated(drop(text[fields.end() if fields else 0 :], _NOISE), _level(fields[0] if fields else ""))


def _level(fields: str) -> str | None:
    """The fields come in any order. Older comments say at most that they are a nitpick."""
    levels = re.findall(r"(?<![a-z])(critical|major|minor|trivial)(?![a-z])", fields.lower())
    return next(iter(levels), "nitpick" if "nitpick" in fields.lower() else None)


def _section(content: str, label: str) -> list[Finding]:
    rest, folded = take(content, _FOLDED_ITEM)
    findings = [_folded(heading, text, label) for heading, text in folded]
    for file, entries in take(rest, _FILE)[1]:
        for lines, text in items(entries.replace("<blockquote>", "\n"), _ITEM)[1]:
            findings.append(_finding(text, plain(file["path"]), lines, label))
    return findings


def _folded(heading: re.Match[str], content: str, label: str) -> Finding:
    """The heading may give only the file's name, and then the first line gives its path."""
    content, path = content.replace("<blockquote>", "").lstrip(), plain(heading["path"])
    if full := re.match(rf"`(?P<path>[^`\n]+):{LINES}`", content):
        content, path = content[full.end() :], full["path"]
    return _finding(content, path, heading, label, plain(heading["title"]), _level(heading["level"] or ""))


def _finding(
    text: str, path: str, lines: re.Match[str], label: str, title: str = "", level: str | None = None
) -> Finding:
    comment, kind = _comment(text), label.partition(" ")[0].lower()
    level = level or comment.priority or _level(kind)
    is_minor = level in ("minor", "trivial", "nitpick") or kind in ("minor", "nitpick")
    return finding(stated(comment.text, level), path, lines, title, is_minor)
