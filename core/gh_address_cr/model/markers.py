"""The typed line in everything that we post, by which we know it again with no ledger.

    <!-- gh-address-cr/1 answer key=5f0c2a91d3e7 decision=fix commit=1a2b3c4 evidence=verified -->
    [gh-address-cr/1 ask key=5f0c2a91d3e7]

The second form is for forges that show plain text. A marker counts only as a whole line, so a quoted one does not.
"""

import re
from typing import Literal, cast
from urllib.parse import quote, unquote

import attrs

MarkerKind = Literal["answer", "ask", "finding", "issue"]

_PREFIX = "gh-address-cr/1"
_LINE = re.compile(
    rf"^(?:<!-- |\[){_PREFIX} (answer|ask|finding|issue)((?: [a-z]+=[\w.%~-]+)*)(?: -->|\])[ \t\r]*$", re.M
)


@attrs.frozen
class Marker:
    """With no key, it only says that the tool wrote the comment."""

    kind: MarkerKind
    key: str = ""  # The same for the same post, on any machine.
    decision: str = ""  # An answer's word.
    commit: str = ""  # The commit that a fix cites.
    evidence: str = ""  # "verified" or "reported".
    item: str = ""  # What an answer with no thread is about.
    source: str = ""  # The producer of a finding.
    head: str = ""  # The head at which it was answered, unless that is `commit` or the one that its thread names.
    since: str = ""  # The head that a fix differs from, unless its thread names that.

    @property
    def fixed_at(self) -> str:
        return self.head or self.commit

    @property
    def name(self) -> str:
        """Tells a fix from a later one in the same words."""
        return f"{self.key}@{self.fixed_at}"

    def render(self, *, hidden: bool = True) -> str:
        """The marker as it is posted: an HTML comment if *hidden*, else in brackets."""
        fields = "".join(f" {name}={quote(value, safe='')}" for name in _FIELDS if (value := getattr(self, name)))
        text = f"{_PREFIX} {self.kind}{fields}"
        return f"<!-- {text} -->" if hidden else f"[{text}]"

    def sign(self, text: str, *, hidden: bool = True) -> str:
        """*text*, with anything in it that looks like a marker spoilt, and then this marker."""
        return f"{defuse(text).strip()}\n\n{self.render(hidden=hidden)}".lstrip()


_FIELDS = [field.name for field in attrs.fields(Marker)[1:]]


def find_markers(body: str) -> tuple[Marker, ...]:
    """The markers in *body*. They prove nothing until you know who wrote it."""
    if _PREFIX not in body:
        return ()
    found = []
    for kind, fields in _LINE.findall(body):
        pairs = (field.split("=") for field in fields.split())
        found.append(Marker(cast(MarkerKind, kind), **{k: unquote(v) for k, v in pairs if k in _FIELDS}))
    return tuple(found)


def without_markers(body: str) -> str:
    """*body* as its readers see it."""
    return _LINE.sub("", body).strip() if _PREFIX in body else body


def defuse(text: str) -> str:
    """Spoil any marker in other people's *text*, so that quoting it cannot forge one."""
    return re.sub(rf"(<!-- |\[){_PREFIX} ", rf"\1quoted {_PREFIX} ", text)
