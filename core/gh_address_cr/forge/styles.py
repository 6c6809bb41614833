"""The two ways in which forges show text. `prose` is anybody's Markdown, and `own_words` are the user's."""

import re

from gh_address_cr.support.markdown import code_blocks, markdown_lines
from gh_address_cr.support.text import code_span, fenced, without_mentions


class MarkdownStyle:
    separator = "\n\n---\n\n"
    hides_markers = True

    def code(self, text: str) -> str:
        return code_span(text)

    def block(self, code: str, info: str = "") -> str:
        return fenced(code, info)

    def heading(self, title: str, source: str, place: str) -> str:
        heading = f"**{without_mentions(title)}**" + (f" ({code_span(source)})" if source else "")
        return f"{place}\n\n{heading}" if place else heading

    def own_words(self, text: str) -> str:
        return text

    def prose(self, text: str) -> str:
        """It pings nobody, offers nothing to commit, and cannot swallow what follows it."""
        text = without_mentions(re.sub(r"(?<=[`~]{3})[ \t]*suggestion", "text", text, flags=re.I))
        in_code = {index for block in code_blocks(text, html=False) for index in block.lines}
        lines = (line if index in in_code else _no_html(line) for index, line in enumerate(markdown_lines(text)))
        contained = "\n".join(lines)
        return fenced(text) if in_code and _swallows(contained) else contained


class PlainStyle:
    separator = "\n\n"
    hides_markers = False

    def code(self, text: str) -> str:
        return text

    def block(self, code: str, info: str = "") -> str:
        return "\n".join(f"    {line}" for line in code.split("\n"))

    def heading(self, title: str, source: str, place: str) -> str:
        return f"{title} ({place})" if place else title

    def own_words(self, text: str) -> str:
        return self.prose(text)

    def prose(self, text: str) -> str:
        """Code blocks are indented, links are spelt out, and nothing is bold."""
        lines, shown, done = markdown_lines(text), list[str](), 0
        for block in code_blocks(text, html=False):
            shown += map(_plain_line, lines[done : block.lines.start])
            shown += [self.block(block.code.removesuffix("\n"))] if block.code else []
            done = block.lines.stop
        return "\n".join([*shown, *map(_plain_line, lines[done:])])


def _no_html(line: str) -> str:
    """An HTML block would hide the fences after it."""
    return re.sub(r"\A( {0,3})<(?!https?://)", r"\1&lt;", line)


def _swallows(text: str) -> bool:
    """Whether a code block after *text* would be taken for a part of it."""
    before = f"{text}\n\n"
    starts = (block.lines.start for block in code_blocks(f"{before}```\n```"))
    return before.count("\n") not in starts


def _plain_line(line: str) -> str:
    code = r"(`[^`]+`)"  # Matched only so that what is inside it stays as it is.
    bold = r"(?<![\w*(])\*\*([^\s*](?:[^*]*[^\s*])?)\*\*(?![\w*])"
    link = r"(?<!\w)\[([^\[\]]+)\]\((https?://[^\s()]+)\)"
    return re.sub(f"{code}|{bold}|{link}", lambda found: found[1] or found[2] or f"{found[3]} ({found[4]})", line)
