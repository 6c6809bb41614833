"""Markdown's tokens and HTML's tags, from parsers that are set to lose no word."""

import re
from html.parser import HTMLParser

import attrs
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

MOST_CHARACTERS = 300_000
MOST_DEPTH = 40

_TAG = re.compile("<")
_OWN_END = re.compile(r"<(?:!--|pre\b)", re.I)
_MARKDOWN_AGAIN = re.compile(r"$|```|~~~|#+ |[-*] |\*\*|\||>\s*\w")


class TooIntricateError(Exception):
    """The posting is past a bound, and is shown as it is."""


@attrs.frozen
class Tag:
    name: str  # Empty for what is no tag, such as `<?php ?>`.
    closes: bool = False
    attributes: dict[str, str | None] = attrs.Factory(dict)
    comment: str | None = None


class _TagParser(HTMLParser):
    tag = Tag("")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tag = Tag(tag, attributes=dict(attrs))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self.tag = Tag(tag, closes=True)

    def handle_comment(self, data: str) -> None:
        if self.rawdata.startswith("<!--"):
            self.tag = Tag("", comment=data)


class _Markdown(MarkdownIt):
    """Links are only shown, so they stay as they were written."""

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True


def _html_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Bots forget the blank line after a tag, so HTML also ends where Markdown plainly begins."""

    def opens(pattern: re.Pattern[str], line: int) -> bool:
        return bool(pattern.match(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line]))

    if not silent and opens(_TAG, first) and not opens(_OWN_END, first):
        end = next((line for line in range(first + 1, end) if opens(_MARKDOWN_AGAIN, line)), end)
    return html_block(state, first, end, silent)


# Tables and references would drop words, and a line above `---` is no heading to a bot.
_MARKDOWN = _Markdown("commonmark", {"maxNesting": MOST_DEPTH + 2}).enable("strikethrough")
_MARKDOWN.disable(["reference", "lheading", "autolink", "text_join"])
_MARKDOWN.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "blockquote"]})
_PREFORMATTED = MarkdownIt("zero", {"html": True}).enable(["html_inline", "entity", "newline"])


def blocks(text: str) -> list[Token]:
    if len(text) > MOST_CHARACTERS:
        raise TooIntricateError
    tokens = _MARKDOWN.parse(text)
    if any(token.level >= MOST_DEPTH for token in tokens):
        raise TooIntricateError
    return tokens


def inlines(block: Token) -> list[Token]:
    """What a paragraph or a block of HTML holds."""
    if block.type == "inline":
        return block.children or []
    parser = _PREFORMATTED if block.content.lstrip().lower().startswith("<pre") else _MARKDOWN
    return parser.parseInline(block.content.strip())[0].children or []


def tag(html: str) -> Tag:
    parser = _TagParser()
    parser.feed(html)
    return parser.tag
