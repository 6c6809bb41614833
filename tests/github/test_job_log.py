"""Which part of a job's log is the step that failed."""

import random
import re

import pytest

from gh_address_cr.api import JobStep
from gh_address_cr.forge.logs import log_excerpt
from gh_address_cr_github.job_log import failed_step
from standins.github import Check, actions_log
from standins.github.actions import EXIT, steps_of

ENDED = EXIT.removeprefix("##[error]")
STEPS = (("make", "error: not this one"), ("pytest", "\x1b[31mboom\x1b[0m"), ("report", "error: nor this one"))


def step_of(log, name):
    [step] = (step for step in steps_of(Check("job", "FAILURE", log=log)) if step.name == name)
    return JobStep(name=step.name, started_at=step.started, ended_at=step.ended)


def test_it_is_the_first_step_with_an_error_if_the_forge_names_none():
    assert failed_step(actions_log(*STEPS, failed=1), None) == f"boom\n{ENDED}"


@pytest.mark.parametrize("name", ["Run pytest", "A name of its own"])
def test_the_times_tell_it_from_steps_that_may_fail_or_always_run(name):
    log = actions_log(*STEPS, failed=-1).replace("error: ", "##[error]")
    step = step_of(log, "Run pytest")
    assert failed_step(log, JobStep(name=name, started_at=step.started_at, ended_at=step.ended_at)) == "boom"


def test_steps_within_one_second_are_told_apart_by_the_error_or_the_name():
    second = "2026-08-18T10:00:00"
    step = JobStep(name="Run pytest", started_at=f"{second}Z", ended_at=f"{second}Z")
    for failed, wanted in ((1, f"boom\n{ENDED}"), (-1, "boom")):
        assert failed_step(re.sub(r"2026-\S{14}", second, actions_log(*STEPS, failed=failed)), step) == wanted


def test_with_nothing_to_go_by_it_is_the_last_command_and_never_the_clean_up():
    assert failed_step(actions_log(*STEPS[:2], failed=-1).replace("\n", "\r\n"), None) == "boom"


def test_a_failure_while_setting_up_is_shown():
    log = actions_log(failed=-1).replace("Prepare all required actions", "##[error]No such action")
    assert failed_step(log, step_of(log, "Set up job")).endswith("directory\nError: No such action")


def test_a_steps_own_groups_and_tagged_lines_belong_to_it():
    output = "before\n##[group]Run the tests\ninside\n##[endgroup]\n##[debug]x\n##[error]a.ts(1,1): error TS1: No."
    wanted = f"before\nRun the tests\ninside\na.ts(1,1): error TS1: No.\n{ENDED}"
    assert failed_step(actions_log(("npm test", output), failed=0), None) == wanted


def test_a_log_that_lost_its_start_keeps_the_rest_of_the_step():
    assert failed_step(actions_log(*STEPS, failed=1).partition("\x1b[31m")[2], None) == f"boom\n{ENDED}"


@pytest.mark.parametrize("seed", range(40))
def test_any_output_gives_a_bounded_and_plain_excerpt_of_the_failed_step_alone(seed):
    chance = random.Random(seed)
    pieces = ["error: ", "FAILED ", "E   ", "\x1b[1m", "\r", "\ufeff", "é", "x" * 300, "\n", "\n", "\n##[warning]"]
    pieces += ["\n##[group]Sub\n", "\n##[endgroup]\n", "\n##[error]", "\nTraceback (most recent call last):\n"]
    count = chance.randint(1, 5)
    failed = chance.randrange(count)
    outputs = ["".join(f"{chance.choice(pieces)}<{n}>" for _ in range(chance.randint(1, 300))) for n in range(count)]
    log = actions_log(*((f"step {n}", output) for n, output in enumerate(outputs)), failed=failed)
    step = step_of(log, f"Run step {failed}")

    shown = log_excerpt(failed_step(log, step), 60, 1500)
    assert set(re.findall(r"<(\d)>", shown)) <= {str(failed)} and ENDED in shown
    assert len(shown) <= 1500 and shown.count("\n") < 60
    assert not re.search(r"##\[|\x1b|\r|\ufeff|2026-|cached layer", shown)

    start, end = sorted(chance.randrange(len(log)) for _ in range(2))
    assert len(log_excerpt(failed_step(log[:start] + log[end:], step), 60, 1500)) <= 1500
