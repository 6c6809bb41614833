"""Makes a model's words fit to store and publish."""

import re

import attrs

from gh_address_cr.api import Finding, excerpt, redact, visible

_LONGEST_TEXT = 4_000
_LONGEST_TITLE = 200
# A reader's browser fetches an image unasked, and its address can carry private code to any host.
_IMAGE = re.compile(r"!(?=\[(?:[^\[\]]|\[[^\[\]]*+\])*+\][(\[])|<(?=(?:img|picture|source|video)\b)", re.I)


def safe_text(text: str) -> str:
    """Without secrets, control characters or images, and of a bounded length."""
    text = _IMAGE.sub(lambda found: f"{found[0]} ", visible(redact(text)).strip())
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def safe_finding(finding: Finding) -> Finding:
    code = finding.suggestion.text or "" if finding.suggestion else ""
    # Applying a masked suggestion would commit the mask.
    is_usable = visible(redact(code)) == code and "[redacted]" not in code and len(code) <= _LONGEST_TEXT
    return attrs.evolve(
        finding,
        title=excerpt(safe_text(finding.title), _LONGEST_TITLE) or "Untitled finding",
        body=safe_text(finding.body),
        suggestion=finding.suggestion if is_usable else None,
    )
