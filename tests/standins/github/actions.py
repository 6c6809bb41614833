"""The log of an Actions job, and the steps that it shows."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from .state import Check

EXIT = "##[error]Process completed with exit code 1."
_START = datetime(2026, 8, 18, 10, tzinfo=UTC)
_SET_UP = [
    "Current runner version: '2.328.0'",
    "##[group]Operating System", "Ubuntu", "24.04.3", "LTS", "##[endgroup]",
    "##[group]GITHUB_TOKEN Permissions", "Contents: read", "Metadata: read", "##[endgroup]",
    "Secret source: Actions", "Prepare workflow directory", "Prepare all required actions",
]  # fmt: skip
_CLEAN_UP = [
    "Post job cleanup.", "[command]/usr/bin/git version", "git version 2.51.0",
    *(f"Removing cached layer {n} of 136" for n in range(1, 137)),
    "Cleaning up orphan processes",
]  # fmt: skip


@dataclass
class Step:
    number: int
    name: str
    state: str  # as `Check.state`
    started: str
    ended: str


def actions_log(*steps: tuple[str, str], failed: int) -> str:
    """A job's log from (command, output) pairs. Steps after `failed` run too, as with `if: always()`."""
    sections = [_SET_UP]
    for index, (command, output) in enumerate(steps):
        script = command.split("\n")
        sections.append([
            f"##[group]Run {script[0]}", *(f"\x1b[36;1m{line}\x1b[0m" for line in script),
            "shell: /usr/bin/bash -e {0}", "env:", "  CI_TOKEN: ***", "##[endgroup]",
            *(output.removesuffix("\n").split("\n") if output else ()), *([EXIT] if index == failed else ()),
        ])  # fmt: skip
    return "\ufeff" + "".join(
        f"{_START + timedelta(minutes=minute, microseconds=137 * tick):%Y-%m-%dT%H:%M:%S.%f}7Z {line}\n"
        for minute, lines in enumerate([*sections, _CLEAN_UP])
        for tick, line in enumerate(lines)
    )


def steps_of(check: Check) -> list[Step]:
    """The steps in the job's log. With no log and no `failed_step` there are none, as if it got no runner."""
    if not check.is_job or check.state == "QUEUED" or not (check.log or check.failed_step):
        return []
    lines = re.findall(r"^\ufeff?(\d{4}-\S{14})\.\d+Z (.*)", check.log or "", re.MULTILINE)
    began = lines[0][0] + "Z" if lines else check.at
    steps, culprit = [Step(1, "Set up job", "SUCCESS", began, began)], None
    for at, text in lines:
        if text.startswith("##[group]Run "):
            steps.append(Step(steps[-1].number + 1, text.removeprefix("##[group]"), "SUCCESS", at + "Z", ""))
        elif text == _CLEAN_UP[0]:  # the numbers have a gap here, as on GitHub
            steps.append(Step(steps[-1].number + 4, "Post Run actions/checkout@v5", "SUCCESS", at + "Z", ""))
        elif text.startswith("##[error]"):
            culprit = culprit or steps[-1]
        steps[-1].ended = at + "Z"
    if len(steps) == 1 and check.failed_step:
        steps.append(culprit := Step(2, check.failed_step, "SUCCESS", began, steps[0].ended))
    if check.running or check.failed:
        named = next((s for s in steps if s.name == check.failed_step), None)
        culprit = named or culprit or next((s for s in reversed(steps) if s.name.startswith("Run ")), steps[-1])
        culprit.name = check.failed_step or culprit.name
        culprit.state = "IN_PROGRESS" if check.running else "CANCELLED" if check.state == "CANCELLED" else "FAILURE"
    if check.running:
        return steps[: steps.index(culprit) + 1]
    return [*steps, Step(steps[-1].number + 1, "Complete job", "SUCCESS", steps[-1].ended, steps[-1].ended)]
