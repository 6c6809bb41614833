"""The repository's instructions for reviewers. A pull request can change neither them nor what is skipped."""

from collections.abc import Mapping

import attrs

from gh_address_cr.api import Failure, Snapshot, Source
from gh_address_cr_producers.ai.cleaner import exact

INSTRUCTION_FILES = (".github/review_instructions.md", "AGENTS.md")
_ATTRIBUTES = ".gitattributes"
_LONGEST = 60_000


class MissingInstructions(Failure):
    """Instructions are required, and there are none. Trying again will not help."""


@attrs.frozen(kw_only=True)
class BaseRules:
    instructions: Mapping[str, str] = attrs.Factory(dict)  # By file name, in the order of their authority.
    attributes: str = ""  # The text of `.gitattributes`.
    unreadable: Failure | None = None


def read_base_rules(source: Source) -> BaseRules:
    """Read the base branch, and the base commit if that fails or has no instructions."""
    found: list[BaseRules] = []
    failure = None
    for revision, is_branch in _trusted_revisions(source.snapshot):
        try:
            files = source.read(revision, (*INSTRUCTION_FILES, _ATTRIBUTES), from_forge=is_branch)
        except Failure as error:
            failure = error
            continue
        texts = {path: exact(data.decode("utf-8-sig", errors="replace")).strip() for path, data in files.items()}
        instructions = {path.rpartition("/")[2]: _fitted(texts[path]) for path in INSTRUCTION_FILES if texts.get(path)}
        found.append(BaseRules(instructions=instructions, attributes=texts.get(_ATTRIBUTES, "")))
        if instructions:
            return found[-1]
    return found[0] if found else BaseRules(unreadable=failure)


def _trusted_revisions(snapshot: Snapshot) -> list[tuple[str, bool]]:
    change, trunk = snapshot.change, snapshot.stack.trunk if snapshot.stack else ""
    if trunk and trunk != change.base_ref:
        return [(trunk, True)]  # The base commit belongs to a lower layer, which nobody has merged.
    return [(change.base_ref, True), (change.base, False)]


def _fitted(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}\n[The rest of this file is too long to include.]"
