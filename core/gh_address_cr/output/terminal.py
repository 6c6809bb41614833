"""Our text as a person at a terminal gets it: plain words for codes, and colour for what blocks."""

import re

import click

from gh_address_cr.model.kinds import KINDS

_LETTERS = "".join(kind.letter for kind in KINDS.values())
# Other people's lines are indented, so they match none of these.
_STEP_KIND = re.compile(r"^Next: [a-z_]+\. ", re.M)
_STATUS = re.compile(r"^Review workflow ([A-Z_]+)(: [A-Z_]+$)?", re.M)
_GATE_CODES = re.compile(r"(?<=^Gate FAILED: )[A-Z_, ]+$", re.M)
_BLOCKS = re.compile(
    rf"(?:Blocked|Failed|Action required|Final gate BLOCKED|Stack segment BLOCKED|Gate FAILED)\b"
    rf"|[{_LETTERS}]\d+ (?!.*\((?:advisory|settled)\)|is too long)"
)
_PASSES = re.compile(r"(?:Passed|Final gate PASSED|Stack segment PASSED)\b")
_FOR_SCRIPTS = re.compile(r"[a-z_]+=\S+$")


def for_person(text: str, *, colour: bool) -> str:
    """*text* has been made `visible` already."""
    text = _STEP_KIND.sub("Next: ", text)
    text = _STATUS.sub(lambda found: _words(found[1]).capitalize() + _words(found[2] or ""), text)
    text = _GATE_CODES.sub(lambda found: _words(found[0].replace("FINAL_GATE_", "")), text)
    return "\n".join(map(_painted, text.split("\n"))) if colour else text


def _words(code: str) -> str:
    return code.lower().replace("_", " ")


def _painted(line: str) -> str:
    if _BLOCKS.match(line):
        return click.style(line, fg="red", bold=True)
    if _PASSES.match(line):
        return click.style(line, fg="green", bold=True)
    if line.startswith(("Next:", "Next action:")):
        return click.style(line, bold=True)
    return click.style(line, dim=True) if _FOR_SCRIPTS.match(line) else line
