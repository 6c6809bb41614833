"""The Markdown and HTML that the bots share.

Parsers see *masked* text, in which code holds no markup and a fenced block is one line, so that a quoted sample is
never taken for a finding.
"""

import html
import re
from collections.abc import Callable, Iterator, Sequence

import attrs

from gh_address_cr.api import SEVERITIES, Finding, Reading
from gh_address_cr_producers.wording import title_and_body

LINES = r"(?P<line>\d{1,9})(?:\s?[-\u2013]\s?L?(?P<end>\d{1,9}))?"

_MARKUP, _MASKS = "<\n[*(", "\1\2\3\4\5"
_MASK, _UNMASK = str.maketrans(_MARKUP, _MASKS), str.maketrans(_MASKS, _MARKUP)
_QUOTE = re.compile(r"(?: {0,3}> ?)*")
_FENCE = re.compile(r"\s*(```+(?=[^`]*$)|~~~+)")
_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`).{1,500}?(?<!`)\1(?!`)")
_DETAILS = re.compile(
    r"<details\b[^<>]*>(?:\s*<summary\b[^<>]*>((?:(?!</?summary).){0,3000})</summary>)?|</details>", re.S
)
_HTML_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.S)


def read_with(parser: Callable[[str, str], Reading | None], body: str, place: str) -> Reading | None:
    """Run a bot's parser. A summary that it did not wholly understand keeps all its text."""
    text = "\n".join(_masked_lines(re.sub(f"[{_MASKS}]", "\ufffd", body), keep_quotes=place == "thread"))
    reading = parser(text, place)
    if reading is None:
        return None
    if text.count("<details") != text.count("</details>") or not (place == "thread" or reading.summary_only):
        return attrs.evolve(reading, text=body, summary_only=False)
    return attrs.evolve(reading, text=tidy(reading.text) or body)


def _masked_lines(body: str, *, keep_quotes: bool) -> Iterator[str]:
    fence, depth, block = "", 0, []
    for line in body.replace("\r\n", "\n").split("\n"):
        bare = _QUOTE.sub("", line, count=1)
        if fence:
            block.append(line if keep_quotes else re.sub(rf"^(?: {{0,3}}> ?){{0,{depth}}}", "", line))
            if bare.strip().startswith(fence) and not bare.strip().strip(fence[0]):
                yield "\n".join(block).translate(_MASK)
                fence, block = "", []
        elif opening := _FENCE.match(bare):
            fence, depth, block = opening[1], line.count(">") - bare.count(">"), [line if keep_quotes else bare]
        else:
            yield _CODE_SPAN.sub(lambda code: code[0].replace("<", _MASKS[0]), line if keep_quotes else bare)
    yield from block  # A fence that is never closed must not hide what follows it.


def tidy(text: str) -> str:
    """Masked text as a person should read it."""
    text = re.sub(r"</?blockquote>", "", without_comments(text))
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.split("\n")))
    return text.strip().removesuffix("\n---").strip().translate(_UNMASK)


def without_comments(text: str) -> str:
    return _HTML_COMMENT.sub("", text)


def plain(text: str) -> str:
    """A summary or title without its tags."""
    return html.unescape(re.sub(r"</?[a-z][^<>]*>", "", text)).strip()


def take(text: str, summary: str) -> tuple[str, list[tuple[re.Match[str], str]]]:
    """Cut out each `<details>` whose summary has the pattern: what is left, and each one's match and content."""
    rest, taken, position, depth, found = [], [], 0, 0, None
    for tag in _DETAILS.finditer(text):
        if found:
            depth += -1 if tag[0] == "</details>" else 1
            if not depth:
                taken.append((found, text[position : tag.start()]))
                position, found = tag.end(), None
        elif tag[1] and (found := re.search(summary, tag[1], re.I | re.S)):
            rest.append(text[position : tag.start()])
            position, depth = tag.end(), 1
    if found:  # The bot's text was cut short.
        return "".join(rest), [*taken, (found, text[position:])]
    return "".join(rest) + text[position:], taken


def drop(text: str, summary: str) -> str:
    return take(text, summary)[0]


def items(text: str, start: str) -> tuple[str, list[tuple[re.Match[str], str]]]:
    """Split *text* at each line that opens with the pattern: what comes first, and each match with what follows it."""
    starts = list(re.finditer(f"^ *(?:{start})", text, re.M))
    ends = [found.start() for found in starts] + [len(text)]
    return text[: ends[0]], [(found, text[found.end() : end]) for found, end in zip(starts, ends[1:], strict=True)]


def is_boilerplate(text: str, known: str) -> bool:
    """Whether every line of *text* is blank, a rule, or opens with the pattern."""
    return all(re.match(f"-*$|{known}", line.strip()) for line in tidy(text).split("\n"))


def has_counted_section(text: str) -> bool:
    """Whether a heading such as `Concerns (2)` is left, which would hold findings in a layout that we do not know."""
    return any(re.search(r"\([1-9]\d*\)\W*$", plain(heading)) for heading in _headings(text))


def _headings(text: str) -> Iterator[str]:
    yield from (tag[1] for tag in _DETAILS.finditer(text) if tag[1])
    yield from re.findall(r"^(?:#+ |\*\*|<h\d>).{0,300}$", text, re.M)


def stated(text: str, level: str | None) -> Reading:
    """A thread's comment, with its level as the bot gave it."""
    if level and level.upper() in SEVERITIES:
        return Reading(text=text, severity=level.upper())
    return Reading(text=text, priority=level and level.lower())


def finding(comment: Reading, path: str, lines: re.Match[str] | None, title: str = "", minor: bool = False) -> Finding:
    """A comment that has no thread. Without a *title*, its first line is one."""
    body = tidy(comment.text)
    if not title and (bold := re.match(r"\*\*(.+?)\*\*", body)):
        title, body = bold[1], body[bold.end() :].strip()
    elif not title:
        title, body = title_and_body(body)
    line, end = (int(lines["line"] or 0), int(lines["end"] or 0)) if lines else (0, 0)
    return Finding(
        title=tidy(title) or "Untitled finding",
        body=body,
        path=tidy(path).replace("\u200b", ""),
        line=line or None,
        end_line=end if end > line > 0 else None,
        severity=comment.severity,
        priority=comment.priority,
        minor=minor,
    )


def summary(text: str, findings: Sequence[Finding], *, understood: bool) -> Reading | None:
    if not (understood or findings):
        return None
    return Reading(text=text, findings=tuple(findings), summary_only=understood)
