"""GitHub's limits on a review, and the form of its threads."""

from collections.abc import Mapping
from typing import Any

from gh_address_cr.api import Composer, Finding, code_span, place_text


class GitHubComposer(Composer):
    body_limit = 65_536
    most_inline = 30

    def suggestion_info(self, lines: range) -> str:
        return "suggestion"


COMPOSER = GitHubComposer()


def inline(finding: Finding, lines: range) -> dict[str, Any]:
    """A thread, as GraphQL takes it."""
    start = {"startLine": lines[0], "startSide": "RIGHT"} if len(lines) > 1 else {}
    return {"path": finding.path, "line": lines[-1], "side": "RIGHT", **start, "body": COMPOSER.inline(finding, lines)}


def unanchored(thread: Mapping[str, Any]) -> str:
    """A thread that GitHub would not take, for the review's body."""
    place = place_text(thread["path"], thread.get("startLine") or thread["line"], thread["line"])
    return f"{code_span(place)}\n\n{thread['body']}"
