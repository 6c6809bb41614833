"""Finds GitHub issue and pull request URLs in free text."""

import re
from typing import Literal

import attrs

from gh_address_cr.api import Repository

_URL = re.compile(
    r"(?:https?://|(?<![\w./@-])(?=(?:www\.)?github\.com/))(?:www\.(?=github\.com/))?"
    r"(?P<host>[a-z0-9][a-z0-9.-]{0,252}(?::[0-9]{1,5})?)/(?P<name>\w[\w-]{0,99}/(?!\.\.?/)[\w.-]{1,100})"
    r"/(?P<kind>issues|pull)/0{0,9}(?P<number>[1-9][0-9]{0,8})(?![a-z0-9])",
    re.I | re.A,
)


@attrs.frozen
class Link:
    repository: Repository
    kind: Literal["issues", "pull"]
    number: int

    @property
    def url(self) -> str:
        return f"https://{self.repository.host}/{self.repository.name}/{self.kind}/{self.number}"


def find_links(text: str) -> list[Link]:
    """In their order, on any host. Whether a host is to be trusted is the guard's question."""
    return [
        Link(
            Repository(provider="github", host=found["host"].lower().removesuffix(":443"), name=found["name"]),
            "pull" if found["kind"].lower() == "pull" else "issues",
            int(found["number"]),
        )
        for found in _URL.finditer(text)
    ]
