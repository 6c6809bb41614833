"""Readers of review bots' comments. Each bot is a module with `read(text, place)`, imported when that bot has spoken.

The layouts come from public comments and are no contract, so only known boilerplate is ever dropped.
"""

from importlib import import_module

from gh_address_cr.api import Posting, Reading
lazy from gh_address_cr_producers.bots.markup import read_with

LOGINS = {
    "coderabbit": "coderabbitai",
    "copilot": "copilot-pull-request-reviewer",
    "gemini": "gemini-code-assist",
    "codex": "chatgpt-codex-connector",
    "bugbot": "cursor",
    "greptile": "greptile-apps",
}
_GREPTILE_SECTION = "<!-- greptile_"


class BotReader:
    def __init__(self, name: str, login: str) -> None:
        self.name = name
        self._login = login

    def read(self, posting: Posting) -> Reading | None:
        body = self._own_part(posting)
        if not body:
            return None
        return read_with(import_module(f"{__name__}.{self.name}").read, body, posting.place)

    def _own_part(self, posting: Posting) -> str:
        if posting.place != "description":
            return posting.body if posting.author.lower() == self._login else ""
        # Greptile edits its summary into the description, under the login of the pull request's author.
        _, marker, rest = posting.body.partition(_GREPTILE_SECTION)
        return marker + rest if self.name == "greptile" else ""
