"""Prepares other people's text for a model: it should read what a person sees on the page, and know it as data.

Every pattern here takes linear time, since anyone can write the input.
"""

import html
import re
import unicodedata

from gh_address_cr.api import digest, redact

_UNUSUAL = re.compile(r"[^\t\n -~]")
# Fillers and variation selectors are blank, although Unicode files them as letters or marks.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0000-\U000e0fff]")
_UNPRINTED = frozenset(("Cc", "Cf", "Co", "Cs", "Zl", "Zp"))

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|<[?!][^<>]*+>", re.S)
_TAG = re.compile(r"""<(/?)([a-z][a-z0-9-]*+)((?:[\s/](?:"[^"]*+"|'[^']*+'|[^<>"'])*+)?)>""", re.I)
_HIDING = re.compile(
    r"\bhidden\b|display\s*+:\s*+none|(?:opacity|font-size|height|width)\s*+:\s*+0(?![.\d]*[1-9])|color\s*+:\s*+transparent",
    re.I,
)
_UNSHOWN_TAGS = frozenset(("script", "style", "template", "noscript", "iframe", "object", "svg", "video", "audio"))
_EMPTY_TAGS = frozenset(("img", "br", "hr", "input", "source", "meta", "link"))
_TITLE = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\((?:[^()\\]|\\.)*+\))"""
_LINK = re.compile(rf"(\]\(\s*+(?:<[^<>\n]*+>|(?:(?!\]\()\S)*+))(?:\s++{_TITLE}\s*+(?=\)))?", re.S)
_DEFINITION = re.compile(
    rf"^[ \t>*+-]*+\[(?!\^)(?:[^\[\]\\]|\\.)++\]:\s*+(?:<[^<>\n]*+>|\S++)(?:\s++{_TITLE})?[ \t]*+$", re.M | re.S
)
_FENCE_NOTE = re.compile(r"^([ \t>]*+(?:`{3,}+|~{3,}+)[ \t]*+[^\s`]*+)[^`\n]*+$", re.M)
_BRACKET = re.compile(r"\\.|!?\[|\]", re.S)
_ENTITY = re.compile(r"&#?\w{1,32};")


def clean(text: str) -> str:
    """A title, description or comment, without what the page hides and without anything like a token."""
    text = _without_hidden_elements(_COMMENT.sub("", _printed(text)))
    text = _LINK.sub(r"\1", _DEFINITION.sub("", _without_alt_text(text)))
    return redact(_printed(_decoded(_FENCE_NOTE.sub(r"\1", text)))).strip()


def exact(code: str) -> str:
    """*code* as it is, but with invisible characters spelt out and this process's own credentials masked."""
    spelt = _UNUSUAL.sub(lambda c: ascii(c[0])[1:-1] if _is_invisible(c[0]) else c[0], code.replace("\r\n", "\n"))
    return redact(spelt, shaped=False)


def as_data(name: str, text: str) -> str:
    """*text* between tags that it cannot close, because they hold its own hash."""
    tag = f"data-{digest(text, length=12)}"
    return f'<{tag} name="{name}">\n{text}\n</{tag}>'


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) in _UNPRINTED or bool(_BLANK.match(character))


def _decoded(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _printed(text: str) -> str:
    return _UNUSUAL.sub(lambda c: "" if _is_invisible(c[0]) else c[0], re.sub(r"\r\n?", "\n", text))


def _without_hidden_elements(text: str) -> str:
    """Drop each hidden element with its content, and the attributes of all the others."""
    kept, position, hidden, depth = [], 0, "", 0
    for tag in _TAG.finditer(text):
        closes, name, attributes = tag[1], tag[2].lower(), tag[3]
        if depth:
            depth += (-1 if closes else 1) * (name == hidden)
        elif not closes and (name in _UNSHOWN_TAGS or _HIDING.search(_decoded(attributes))):
            kept.append(text[position : tag.start()])
            hidden, depth = name, int(name not in _EMPTY_TAGS)
        else:
            kept.append(f"{text[position : tag.start()]}<{closes}{tag[2]}>")
        position = tag.end()
    return "".join(kept) + ("" if depth else text[position:])


def _without_alt_text(text: str) -> str:
    """Empty the brackets of each image, which may hold more brackets."""
    has_definitions = "]:" in text  # Then `![alt]` alone may be an image too, and not only `vec![1]`.
    opened: list[re.Match[str]] = []
    alts: list[tuple[int, int]] = []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in ("[", "!["):
            opened.append(bracket)
        elif bracket[0] == "]" and opened:
            opening = opened.pop()
            if opening[0] == "![" and (has_definitions or text.startswith(("(", "["), bracket.end())):
                while alts and alts[-1][0] > opening.end():
                    alts.pop()
                alts.append((opening.end(), bracket.start()))
    edges = [0, *(edge for alt in alts for edge in alt), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
