"""Cuts the step that failed out of an Actions job's log, which marks where steps begin and not which is which."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from gh_address_cr.api import JobStep, plain_log

_TIME = r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.\d{1,9})?Z"
# These start with a newline, which is far quicker to look for than `^`.
_STAMP = re.compile(rf"\n{_TIME} ?")
_CLEAN_UP = r"Post job cleanup\.|Cleaning up orphan processes|Stop and remove container"
_OPENING = re.compile(rf"\n(?:{_TIME} )?(?:##\[group\](Run [^\r\n]*)|{_CLEAN_UP})")
_TAG = re.compile(r"^(?:##\[(?:group|endgroup|error|warning|notice|debug|command|section)\]|\[command\])+", re.M)
_NOISE = re.compile(r"\n##\[(?:endgroup|debug|(?:add|remove)-matcher|(?:start|end)-action)[^\n]*")
_BARE_ERROR = re.compile(r"\n##\[error\](?!Process completed with|[^\n]{0,500}?(?i:error|FAIL))")
_SETTINGS = re.compile(r"^(?:shell: |with:$|env:$)", re.M)
_ERROR, _END_GROUP = "##[error]", "##[endgroup]"
_MOST_OPENINGS = 2000


class _Section(NamedTuple):
    """One step, or one of a composite action's. Times are to the second, or empty."""

    title: str  # Empty for the job's set-up and clean-up.
    started: str
    ended: str
    output: str


def failed_step(log: str, step: JobStep | None) -> str:
    """The plain output of *step*. Where the forge names none, it is that of the first step with an error."""
    sections = list(_sections("\n" + log.replace("\ufeff", "")))
    if step:
        sections = [section for section in sections if _overlaps(section, step)] or sections
    name = step.name if step else None
    with_error = [section for section in sections if _ERROR in section.output]
    named = [section for section in with_error or sections if section.title == name]
    chosen = next(iter(named or with_error), None) or _likeliest(sections, step)
    return _plain(chosen.output)


def _sections(log: str) -> Iterator[_Section]:
    openings = list(itertools.islice(_OPENING.finditer(log), _MOST_OPENINGS))
    ends = [*(opening.start() for opening in openings[1:]), len(log)]
    title, started, output_at = "", "", 0
    for opening, end in zip(openings, ends, strict=False):
        if (after_heading := _after_heading(log, opening, end)) is not None:
            yield _section(title, started, log[output_at : opening.start()])
            title, started, output_at = opening[2] or "", opening[1] or "", after_heading
    yield _section(title, started, log[output_at:])


def _after_heading(log: str, opening: re.Match[str], end: int) -> int | None:
    """Where a step's output begins, after its script and settings. None for a group that a step printed itself."""
    if not opening[2]:
        return opening.start()
    close = log.find(_END_GROUP, opening.end(), end)
    if close < 0 or log.find(_ERROR, opening.end(), close) >= 0:
        return None
    heading = plain_log(_STAMP.sub("\n", log[opening.end() : close])).strip()
    is_runners = not heading or heading.startswith(opening[2].removeprefix("Run ")) or _SETTINGS.search(heading)
    return close + len(_END_GROUP) if is_runners else None


def _section(title: str, started: str, output: str) -> _Section:
    last = _STAMP.match(output, max(output.rfind("\n20"), 0))
    return _Section(title, started, last[1] if last else started, output)


def _overlaps(section: _Section, step: JobStep) -> bool:
    started, ended = step.started_at[:19], step.ended_at[:19]
    return bool(ended) and section.started <= ended and section.ended >= started


def _likeliest(sections: list[_Section], step: JobStep | None) -> _Section:
    """With no error to go by, the step that began when *step* did, or else the last that ran a command."""
    commands = [section for section in sections if section.title] or sections
    if step and (on_time := [section for section in commands if section.started == step.started_at[:19]]):
        return max(on_time, key=lambda section: (section.ended, len(section.output)))
    return commands[-1] if commands[-1].title else commands[0]


def _plain(output: str) -> str:
    text = plain_log(_STAMP.sub("\n", output))
    # A line that only its tag marked as an error must still read as one.
    return _TAG.sub("", _BARE_ERROR.sub("\nError: ", _NOISE.sub("", text))).strip("\n")
