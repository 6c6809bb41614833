"""Finds the lines of a job's log that say why it failed. They may be anywhere in it, and are seldom the last."""

import itertools
import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

MOST_LINES = 60
MOST_LOG_BYTES = 32_000_000  # Of a longer log, the end is kept.
_WIDTH = 240
_AMPLE_WIDTH = 1000
_SHORT = 20  # A log of so few lines is shown whole.
_TAIL = 3
_AMPLE_CONTEXT = 20
_MOST_SEEN = 300  # Of each sign. A log with more has told its story.
_LONGEST_TRACE = 200


class _Sign(NamedTuple):
    """A line that tells of a failure. It holds one of `words`, which are far quicker to look for than `pattern`."""

    words: tuple[str, ...]
    pattern: str
    before: int = 0
    after: int = 0


_PLACE = r"\S+[:(]\[?\d+(?:[:,]\d+)?[)\]]?"
# The surest first: test runners and compilers, then crashes, then whatever speaks of an error.
_TOOLS = (
    _Sign(("\nE ",), r"^E {2,}", 2, 2),  # pytest
    _Sign(("____",), r"^_{4,} \S.* _{4,}$"),
    _Sign(("FAILED ", "ERROR "), r"^(?:FAILED|ERROR) \S+(?:::|\.py)"),
    _Sign(("FAIL",), r"^\s*--- FAIL", 3, 4),  # go test
    _Sign(("FAIL",), r"^\s*FAIL\b", 0, 1),
    _Sign((".go:",), r"^\S+\.go:\d+:\d+: "),
    _Sign(("panic",), r"^panic: |panicked at ", 0, 6),
    _Sign(("error",), r"^error(?:\[\w+\])?: ", 0, 9),  # cargo
    _Sign(("error",), rf"^\s*{_PLACE}(?::| -) (?:fatal )?error\b", 1, 4),  # gcc, javac, tsc, MSBuild
    _Sign(("undefined reference", "Undefined symbols"), r"", 1, 1),
    _Sign(("[ERROR]",), r"^\[ERROR\] +(?:\S+:\[?\d|.*<<< (?:FAILURE|ERROR)|Tests run|Failed to execute)", 0, 3),
    _Sign(("●", "not ok ", "✖"), r"^\s*(?:● \S|not ok \d|✖ )", 0, 10),  # Jest, TAP, Node.js
)
_CRASHES = (
    _Sign(("Traceback (",), r"Traceback \(most recent call last\)"),
    _Sign(("Error", "Exception"), r"^\s*(?:Caused by: |Exception in .*)?[\w.]*(?:Error|Exception)(?::| \[|$)", 3, 4),
    _Sign(("fatal", "FATAL", "Segmentation", "Killed", "not found", "timed out", "No space left"), r"", 2, 1),
)
_WORDS = (
    _Sign(("rror", "ERR", "ail", "FAIL"), r"(?i)(?<![\w/.=-])(?:errors?|err!|fail(?:ed|ures?|ing|s)?)(?![\w/-])", 2, 3),
    _Sign((":",), rf"^{_PLACE}: (?!warning|note)"),
)
_HARMLESS = re.compile(
    r"\b(?:PASSED|XFAIL|SKIPPED)\b|\.\.\. ok$|^\s*(?:ok |--- PASS|=== RUN|[✓✔])|^\[(?:INFO|WARNING)\]"
    r"|(?i:^(?:\S+: |\W*)warn|\b(?:0|no) (?:errors|failures)\b)"
    r"|^\[ERROR\] *(?:$|-> |To see|Re-run|For more|\[Help|See |Please)"
)
_STYLING = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)")


def plain_log(text: str) -> str:
    """*text* as a terminal would leave it: with no colours, and only the last state of a progress bar."""
    text = _STYLING.sub("", text).replace("\ufeff", "").replace("\r\n", "\n")
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n")) if "\r" in text else text


def log_excerpt(text: str, most: int = MOST_LINES, characters: int = sys.maxsize) -> str:
    """At most so many lines and characters of a plain log, the `…` lines included. Give it the failed step alone.

    A caller who wants more lines than usual also gets longer ones, and those around each error.
    """
    is_ample = most > MOST_LINES
    width = _AMPLE_WIDTH if is_ample else _WIDTH
    text = "\n" + text.strip("\n")
    lines = text.split("\n")

    def fits(numbers: set[int]) -> bool:
        return _length(numbers) <= most and len(_joined(lines, numbers, width)) <= characters

    is_short = len(lines) <= (most if is_ample else _SHORT)
    if is_short and fits(whole := set(range(1, len(lines)))):
        return _joined(lines, whole, width)
    tools, crashes = _passages(text, lines, _TOOLS), _passages(text, lines, _CRASHES)
    passages = (tools + crashes[-1:] if tools else crashes) or _passages(text, lines, _WORDS)
    # The first errors are the causes, and the last ones are the tool's own summary.
    ends = [[number] for number in range(len(lines) - 1, max(0, len(lines) - 1 - most), -1)]
    wanted = [*passages[:1], *ends[:_TAIL], *passages[-2:], *passages[1:-2][:most]]
    for at, *_ in passages[:most] if is_ample else ():
        wanted.append(list(range(max(1, at - _AMPLE_CONTEXT), min(at + _AMPLE_CONTEXT, len(lines)))))
    chosen: set[int] = set()
    for passage in wanted:
        chosen = next(filter(fits, (chosen.union(passage), chosen.union(passage[:1]))), chosen)
    if not passages or is_ample:  # With no sign at all, the end is the best guess.
        for end in ends[: most // 4 if passages else most]:
            if not fits(chosen.union(end)):
                break
            chosen.update(end)
    return _joined(lines, chosen, width)


def _passages(text: str, lines: Sequence[str], signs: Sequence[_Sign]) -> list[list[int]]:
    """The numbers of each telling line and of those around it, the telling one first."""
    found = sorted(
        (number, sign) for sign in signs for number in itertools.islice(_marked(text, lines, sign), _MOST_SEEN)
    )
    return [[number, *_around(lines, number, sign)] for number, sign in found]


def _marked(text: str, lines: Sequence[str], sign: _Sign) -> Iterator[int]:
    pattern = re.compile(sign.pattern)
    for word in sign.words:
        number = position = 0
        while (found := text.find(word, position)) >= 0:
            number += text.count("\n", position, found + 1)
            line = lines[number][: 2 * _WIDTH]
            if pattern.search(line) and _is_not_harmless(line):
                yield number
            if (position := text.find("\n", found + 1)) < 0:
                break


def _around(lines: Sequence[str], number: int, sign: _Sign) -> range:
    if lines[number].endswith("(most recent call last):"):  # Python names the error after the frames.
        frames = itertools.takewhile(lambda line: line.startswith(" "), lines[number + 1 : number + _LONGEST_TRACE])
        last = number + len(list(frames)) + 1
        return range(max(number, last - 8), min(last + 1, len(lines)))
    rest = itertools.takewhile(_is_not_harmless, lines[number + 1 : number + 1 + sign.after])
    return range(max(1, number - sign.before), number + 1 + len(list(rest)))


def _is_not_harmless(line: str) -> bool:
    return not _HARMLESS.search(line[: 2 * _WIDTH])


def _length(chosen: set[int]) -> int:
    return len(chosen) + sum(number > 1 and number - 1 not in chosen for number in chosen)


def _joined(lines: Sequence[str], chosen: set[int], width: int) -> str:
    shown = []
    for number in sorted(chosen):
        shown += ["…"] if number > 1 and number - 1 not in chosen else []
        if line := lines[number].rstrip():
            shown.append(line if len(line) <= width else line[: width - 1] + "…")
    return "\n".join(shown)
