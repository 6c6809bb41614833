"""Names a finding by what it says and the code that it flags, so that moving lines never makes it new."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import attrs

from gh_address_cr.model.findings import FINDING_PREFIX, Finding
from gh_address_cr.text import digest

_MOST_LINES = 20
_LINE_NUMBER = re.compile(r"\b(lines?) \d+")


def identify(findings: Sequence[Finding], source: str, head: str | None, files: Mapping[str, bytes]) -> list[Finding]:
    """*findings* with their ids, in the order of their places. Identical ones are told apart by that order."""
    seen: Counter[str] = Counter()
    identified, path, lines = [], None, list[bytes]()
    for finding in sorted(findings, key=lambda finding: (finding.path, finding.line or 0)):
        if finding.path != path:
            path, lines = finding.path, files.get(finding.path, b"").split(b"\n")
        words = _LINE_NUMBER.sub(
            r"\1", " ".join(f"{finding.category or ''}|{finding.title}|{finding.body}".lower().split())
        )
        key = f"{path}\0{words}\0{_flagged(finding, lines)!r}"
        name = FINDING_PREFIX + digest(source, key, seen[key])
        seen[key] += 1
        identified.append(attrs.evolve(finding, id=name, source=source, head=head))
    return identified


def _flagged(finding: Finding, lines: Sequence[bytes]) -> bytes:
    if not finding.line:
        return b""
    end = min(max(finding.end_line or 0, finding.line), finding.line + _MOST_LINES)
    return b" ".join(b" ".join(lines[finding.line - 1 : end]).split())[:2000]
