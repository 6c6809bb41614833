"""Where a finding goes in a review, and its Markdown."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from gh_address_cr.api import Diff, Finding, Marker, code_span, defuse, excerpt, fenced, hunks, without_mentions

BODY_LIMIT = 65_536
_MOST_TEXT = 60_000  # The rest is room for the title, the place and the marker.


class Anchors:
    """The lines that can take a comment. A single anchor outside them would fail the whole review."""

    def __init__(self, diff: Diff) -> None:
        self._hunks = {file.path: [new for _, new in hunks(file.patch or "")] for file in diff.files}

    def lines(self, finding: Finding) -> range | None:
        """The finding's lines within one hunk, or those of its suggestion if that is at the same place."""
        if not finding.line:
            return None
        own = range(finding.line, max(finding.end_line or 0, finding.line) + 1)
        shown = self._hunks.get(finding.path, ())
        fix = _suggested_lines(finding)
        if _overlap(fix, own) and any(_overlap(fix, hunk) == fix for hunk in shown):
            return fix
        return next(filter(None, (_overlap(own, hunk) for hunk in shown)), None)


def inline(finding: Finding, lines: range) -> dict[str, Any]:
    """A thread, as GraphQL takes it."""
    body = _fitted(
        lambda most: finding.marker.sign(_text(finding, most, committable=lines == _suggested_lines(finding)))
    )
    start = {"startLine": lines[0], "startSide": "RIGHT"} if len(lines) > 1 else {}
    return {"path": finding.path, "line": lines[-1], "side": "RIGHT", **start, "body": body}


def listed(finding: Finding, head: str) -> str:
    """A finding for the review's body."""
    place = _place(finding.path, finding.line, finding.end_line) if finding.path else ""
    if place and finding.head and finding.head != head:
        place += f" at {code_span(finding.head[:7])}"
    return _fitted(lambda most: finding.marker.sign(f"{place}\n\n{_text(finding, most, committable=False)}"))


def unanchored(thread: Mapping[str, Any]) -> str:
    """A thread that GitHub would not take, for the review's body."""
    return f"{_place(thread['path'], thread.get('startLine') or thread['line'], thread['line'])}\n\n{thread['body']}"


def summary(text: str, findings: int, marker: Marker) -> str:
    text = text or f"{findings} finding{'s' * (findings != 1)}."
    return _fitted(lambda most: marker.sign(_contained(_shortened(text, most))))


def _text(finding: Finding, most: int, *, committable: bool) -> str:
    label = f"[{finding.severity}] " if finding.severity else ""
    title = excerpt(finding.title, 300)
    parts = [f"**{without_mentions(label + title)}**"]
    if finding.source:
        parts[0] += f" ({code_span(excerpt(finding.source, 80))})"
    texts = (finding.title if title != " ".join(finding.title.split()) else "", finding.body)
    if body := "\n\n".join(text for text in texts if text.strip() not in ("", title)):
        parts.append(_contained(_shortened(body, most)))
    if suggestion := finding.suggestion:
        code = suggestion.text or ""
        if committable and len(code) <= most and defuse(code) == code:
            parts.append("```suggestion\n\n```" if suggestion.text == "" else fenced(code, "suggestion"))
        else:
            lines = _place("", suggestion.start_line, suggestion.end_line)
            replacement = (
                f"with:\n\n{fenced(_shortened(code, most))}" if suggestion.text is not None else "with nothing."
            )
            parts.append(f"Replace {lines} {replacement}")
    return "\n\n".join(parts)


def _contained(text: str) -> str:
    """Markdown that pings nobody, offers nothing to commit, and cannot swallow what follows it."""
    text = without_mentions(re.sub(r"(?<=[`~]{3})[ \t]*suggestion", "text", text, flags=re.I))
    lines = re.split(r"\r\n?|\n", text)
    opening: tuple[int, str] | None = None
    for index, line in enumerate(lines):
        indent, fence, rest = re.findall(r"\A( {0,3})(`{3,}|~{3,}|)(.*)", line)[0]
        if opening is None:
            if fence and not (fence[0] == "`" and "`" in rest):
                opening = len(indent), fence
            elif re.match("<(?!https?://)", rest):  # An HTML block hides fences.
                lines[index] = line.replace("<", "&lt;", 1)
        elif line.strip() and len(line) - len(line.lstrip()) < opening[0]:
            break  # In a list this ends the block, and elsewhere it does not.
        elif fence.startswith(opening[1]) and not rest.strip(" \t"):
            opening = None
    return fenced(text) if opening else "\n".join(lines)


def _fitted(render: Callable[[int], str]) -> str:
    """The text with the longest parts that leave room for a place before it."""
    most = _MOST_TEXT
    while len(text := render(most)) > BODY_LIMIT - 2_000 and most:
        most //= 2
    return text


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}\n\n[{len(text) - most:,} more characters did not fit.]"


def _place(path: str, start: int | None, end: int | None) -> str:
    lines = f"{start}-{end}" if start and end and end > start else str(start or "")
    if not path:
        return f"line{'s' * ('-' in lines)} {lines}"
    return code_span(excerpt(path, 500) + (lines and f":{lines}"))


def _suggested_lines(finding: Finding) -> range:
    return range(finding.suggestion.start_line, finding.suggestion.end_line + 1) if finding.suggestion else range(0)


def _overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))
