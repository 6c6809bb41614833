"""The input of `answer`: `T1,T2 fix: What changed.`, continued by indented lines."""

import re
import textwrap
from typing import cast

from gh_address_cr.answer.faults import together
from gh_address_cr.model.decisions import FIXES, WORDS, Proposal, Word
from gh_address_cr.support.errors import Failure, bad_input

MOST_CHARACTERS = 10_000_000
_NAME = r"[^\s,]++"
_LINE = re.compile(
    rf"(?P<names>{_NAME}(?:\s*+,\s*+{_NAME}|\s++[tfrckb]\d++\b)*+),?\s++(?P<word>[a-z]++)"
    r"(?:@(?P<commits>[^\s:]*[^\s:.]))?\s*+(?::(?P<text>.*)|\.?)",
    re.I,
)
_FORM = f"Write `T1,T2 fix: What changed.`, and indent further lines. The words are {', '.join(WORDS)}."


def parse_answers(text: str) -> list[Proposal]:
    """Read the lines of `answer` with no session. The failure names every line that cannot be read."""
    proposals, faults = read_answers(text)
    if faults:
        raise together(faults)
    return proposals


def read_answers(text: str) -> tuple[list[Proposal], list[Failure]]:
    """The good lines, and what is wrong with the others. Blank lines and `#` comments are passed over."""
    if len(text) > MOST_CHARACTERS:
        raise _invalid(f"The answers are longer than the limit of {MOST_CHARACTERS:,} characters.")
    entries: list[tuple[int, re.Match[str], list[str]]] = []
    faults: list[Failure] = []
    further: list[str] | None = None  # The lines that continue the latest answer, good or bad.
    for number, line in enumerate(re.split(r"\r\n|\r|\n", textwrap.dedent(text.replace("\r\n", "\n"))), 1):
        if line.startswith("#"):
            continue
        try:
            if further is not None and (not line or line[0].isspace()):
                _refuse_swallowed(number, line)
                further.append(line.rstrip())
            elif line.strip():
                further = []
                entries.append((number, _head(number, line.strip()), further))
        except Failure as fault:
            faults.append(fault.with_traceback(None))
    if not entries and not faults:
        raise _invalid("No answer was given.")
    return [proposal for entry in entries for proposal in _proposals(*entry)], faults


def _head(number: int, line: str) -> re.Match[str]:
    found = _LINE.fullmatch(line)
    if not found:
        raise _invalid(f"Line {number}: cannot read {line[:60]!r}.")
    if found["word"].lower() not in WORDS:
        raise _invalid(f"Line {number}: {found['word']!r} is no decision.")
    if found["commits"] and found["word"].lower() not in FIXES:
        raise _invalid(f"Line {number}: only a fix names a commit.")
    return found


def _refuse_swallowed(number: int, line: str) -> None:
    """An answer that was indented by mistake would be posted as part of the one before."""
    found = _LINE.fullmatch(line.strip())
    if found and found["word"].lower() in WORDS and re.match(r"[tfrckb]\d+\b|[\w-]+:\S", found["names"], re.I):
        message = f"Line {number} is indented, but reads like an answer of its own."
        raise bad_input("INVALID_ANSWER", message, "Remove the indent, or reword it.")


def _proposals(number: int, head: re.Match[str], rest: list[str]) -> list[Proposal]:
    text = "\n".join(((head["text"] or "").strip(), textwrap.dedent("\n".join(rest)))).strip()
    word = cast(Word, head["word"].lower())
    names, commits = (tuple((head[part] or "").replace(",", " ").split()) for part in ("names", "commits"))
    return [Proposal(name, word, text, commits=commits, origin=f"Line {number}") for name in names]


def _invalid(message: str) -> Failure:
    return bad_input("INVALID_ANSWER", message, _FORM)
