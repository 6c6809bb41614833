"""Readers of what bots post. A posting is parsed into a tree, and the bot's layout labels the parts.

`layouts/` has a module for each bot. It and the parsers are imported only when that bot has spoken.
"""

import re
from importlib import import_module

import attrs

from gh_address_cr.api import Posting, Reading
lazy from gh_address_cr_producers.bots import tokens
lazy from gh_address_cr_producers.bots.labelling import read_outline, read_thread
lazy from gh_address_cr_producers.bots.layouts.shared import is_review
lazy from gh_address_cr_producers.bots.parsing import parse
lazy from gh_address_cr_producers.bots.rules import Layout


@attrs.frozen
class BotReader:
    """A login with `[bot]` is one that a person may have too. `opening` tells the layout under any bot's login."""

    name: str
    logins: tuple[str, ...] = ()
    opening: str = ""
    posts_as_a_person: bool = False
    is_fallback = True  # A plugin's reader of the same bot comes first.

    def read(self, posting: Posting) -> Reading | None:
        if posting.place == "description":
            return _read_description(posting.body) if self.name == "greptile" else None
        if not self._is_author(posting):
            return None
        try:
            parts = parse(posting.body)
        except tokens.TooIntricateError:
            return Reading(text=posting.body, is_review=True if self.logins else None)
        layout = _layout(self.name) if self.logins else Layout(())
        if posting.place == "thread":
            return read_thread(parts, layout)
        return attrs.evolve(read_outline(parts, layout), is_review=True if self.logins else is_review(parts))

    def _is_author(self, posting: Posting) -> bool:
        login = posting.author.lower()
        if login in self.logins or (posting.by_bot and (f"{login}[bot]" in self.logins or not self.logins)):
            return True
        may_be = posting.by_bot or self.posts_as_a_person
        return bool(may_be and self.opening and re.match(self.opening, posting.body))


_PR_AGENT = r"[\s>]*#+ (?:Incremental )?PR Reviewer Guide"
_CLAUDE = r"[\s>*]*(?:#+ Code review\s+)?(?:Claude (?:finished|encountered) |No issues found\. Checked for bugs)"

READERS = (
    BotReader("coderabbit", ("coderabbitai",)),
    BotReader("copilot", ("copilot-pull-request-reviewer", "copilot")),
    BotReader("greptile", ("greptile-apps",)),
    BotReader("sourcery", ("sourcery-ai",)),
    BotReader("qodo", ("qodo-code-review", "qodo-merge-pro"), _PR_AGENT, posts_as_a_person=True),
    BotReader("cubic", ("cubic-dev-ai",)),
    BotReader("devin", ("devin-ai-integration",)),
    BotReader("claude", ("claude[bot]",), _CLAUDE),
    BotReader("sentry", ("sentry[bot]", "seer-by-sentry")),
    BotReader("codex", ("chatgpt-codex-connector",)),
    BotReader("bugbot", ("cursor[bot]",)),
    BotReader("gemini", ("gemini-code-assist",)),
    BotReader("other-bots"),
)


def _layout(name: str) -> Layout:
    layout: Layout = import_module(f"{__name__}.layouts.{name}").LAYOUT
    return layout


def _read_description(body: str) -> Reading | None:
    """Greptile edits its summary into the description. The words around that are the author's."""
    if "<!-- greptile_" not in body:
        return None
    try:
        parts = parse(body)
    except tokens.TooIntricateError:
        return Reading(text=body)
    markers = [(place, part.text) for place, part in enumerate(parts) if part.kind == "marker"]
    start = next((place for place, text in markers if text.startswith("greptile_")), len(parts))
    end = next((place for place, text in markers if text == "/greptile_comment"), len(parts))
    return read_outline(parts[start:end], _layout("greptile"), otherwise="summary")
