"""Gives a title to a finding whose tool or bot wrote only a message."""

from gh_address_cr.api import excerpt

_TITLE_LENGTH = 160


def title_and_body(message: str, rule: str = "") -> tuple[str, str]:
    """The first line is the title. The body repeats it only if it had to be cut."""
    message = message.strip()
    first, _, rest = message.partition("\n")
    if len(first) > _TITLE_LENGTH:
        first, rest = excerpt(first, _TITLE_LENGTH), message
    first = first.strip()
    return f"{rule}: {first}" if rule and first else rule or first, rest.strip()
