"""Finds the fenced code blocks of a Markdown text, as a forge would render them."""

import re
from functools import cache
from typing import NamedTuple

lazy from markdown_it import MarkdownIt


class CodeBlock(NamedTuple):
    """A fenced block of Markdown."""

    info: str  # What follows the opening fence, such as "python" or "suggestion:-1+0".
    code: str  # Each line ends with "\n", and has lost the indentation and `>` of its containers.
    lines: range  # Indexes into `markdown_lines(text)`, fences included.
    fence: str  # The backticks or tildes that open it.
    is_closed: bool  # If not, it ran to the end of the text, or of its list item or quotation.
    is_nested: bool  # In a list or a quotation.


def markdown_lines(text: str) -> list[str]:
    """*text* split where Markdown ends a line. `str.splitlines` also splits at form feeds and more."""
    return re.split(r"\r\n?|\n", text)


def code_blocks(text: str, *, html: bool = True) -> list[CodeBlock]:
    """In order. A fence right under an HTML tag, with no blank line between, counts only without *html*."""
    if "```" not in text and "~~~" not in text:
        return []  # The parser is slow to load.
    blocks = []
    for token in _parser(html).parse(text if text.endswith("\n") else text + "\n"):
        if token.type == "fence" and token.map:
            lines = range(*token.map)
            is_closed = len(lines) == token.content.count("\n") + 2
            blocks.append(CodeBlock(token.info.strip(), token.content, lines, token.markup, is_closed, token.level > 0))
    return blocks


@cache
def _parser(html: bool) -> MarkdownIt:
    # These rules never move a fence, and they are the slow ones.
    return MarkdownIt("commonmark", {"html": html}).disable(["inline", "text_join", "reference"])
