"""Finds the URLs of issues and pull requests in free text."""

import re
from collections.abc import Iterable
from contextlib import suppress

from gh_address_cr.api import App, Failure, Link, Provider, ReadsIssues

# Where a URL may start: at a scheme, or at a host with none. One URL may hold another.
_CANDIDATE = re.compile(
    r"(?=((?:https?://|\b[a-z]{2,20}://|(?<![\w./@-])[\w-]{1,63}(?:\.[\w-]{1,63}){1,9}/)[\w.~:/?#@!$&*+,;=%-]{1,1000}))",
    re.I | re.A,
)
_PUNCTUATION = ".,:;!?*_"


def find_links(text: str, app: App | None = None) -> list[Link]:
    """In their order, on any installed forge. Whether a host is to be trusted is the guard's question."""
    providers = (app or App()).providers.values()
    return list(filter(None, (_link(providers, found[1]) for found in _CANDIDATE.finditer(text))))


def _link(providers: Iterable[Provider], candidate: str) -> Link | None:
    for provider in providers:
        if isinstance(provider, ReadsIssues) and (link := provider.link(candidate)):
            return link
        with suppress(Failure):  # It is a URL that this forge will not take.
            if "://" in candidate and (target := provider.parse([candidate.rstrip(_PUNCTUATION)])):
                return Link(target=target, url=target.url)
    return None
