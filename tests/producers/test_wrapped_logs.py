"""A tool's output inside another program's."""

import pytest

from gh_address_cr.api import Failure
from layout_samples import FILES, TEXT

ONE = "a.py:1:1: E1 wrong\n"


def places(report):
    return [(found.path, found.line) for found in report.findings]


def hook(name, result):
    return f"{name:.<60}{result}\n"


@pytest.mark.parametrize(
    "prefix",
    [
        "@shop/web:lint: ",
        "apps/web lint:css: ",
        "web: ",
        "#12 3.456 ",
        "web-1  | ",
        "[0] ",
        "[lint] ",
        "[web]: ",
        "[CI/lint]   | ",
        "2026-01-02T10:30:15.123456Z 01O ",
        "test\tRun it\t2026-01-02T10:30:15.123Z ",
    ],
)
def test_a_runners_prefix_changes_nothing(project, prefix):
    project.write(FILES)
    for name, sample, _ in TEXT:
        plain = project.report(f"{sample}\n")
        wrapped = project.report("".join(f"{prefix}{row}\n" for row in f"{sample}\n".split("\n")))
        assert ([found.title for found in wrapped.findings], wrapped.incomplete) == (
            [found.title for found in plain.findings],
            None,
        ), name


def test_tasks_that_ran_at_once_are_told_apart_and_placed_in_their_packages(project):
    project.write({"apps/web/src/a.js": "", "apps/ui/src/a.js": ""})
    rows = ["web:lint: src/a.js", "ui:lint: src/a.js", "web:lint:   1:1  error  Bad", "ui:lint:   2:1  error  Bad"]
    report = project.report("\n".join([*rows, "web:lint: Killed"]))
    assert places(report) == [("apps/web/src/a.js", 1), ("apps/ui/src/a.js", 2)]
    assert "Line 5 is: Killed" in report.incomplete


def test_one_clean_task_does_not_speak_for_another(project):
    assert places(project.report("web:lint: All checks passed!\n")) == []
    with pytest.raises(Failure):
        project.report("ui:lint: It broke\nweb:lint: All checks passed!\n")


def test_dockers_recap_adds_nothing(project):
    report = project.report(f"#8 0.512 {ONE}#8 ERROR: it failed\n------\n > [4/4] RUN make:\n0.512 {ONE}------\n")
    assert places(report) == [("a.py", 1)]


def test_a_failed_hook_needs_a_finding_of_its_own(project):
    read, silent, passed = hook("lint", "Failed") + ONE, hook("trim", "Failed") + "Fixing a.md\n", hook("x", "Passed")
    assert project.report(passed + read + passed).incomplete is None
    for log in (silent + read, read + silent, read + silent + passed):
        assert "A hook failed" in project.report(log).incomplete
    assert places(project.report(passed + hook("y", "(no files to check)Skipped"))) == []
    with pytest.raises(Failure):
        project.report(silent + passed)


@pytest.mark.parametrize(
    "noise",
    [
        "lib/b.py:12: DeprecationWarning: old\n  warnings.warn(",
        "shop/main.go:5:\tmain\t\t100.0%\ntotal:\t(statements)\t80.0%",
        "INFO src/b.py:12 starting",
        "2026/01/02 10:00:00 main.go:12: starting",
    ],
)
def test_what_a_running_program_says_is_no_finding(project, noise):
    report = project.report(f"{noise}\n{ONE}")
    assert (places(report), report.incomplete) == ([("a.py", 1)], None)


@pytest.mark.parametrize("row", ["ERROR src/b.py:12 no disk", "[INFO] src/b.py:12 starting"])
def test_a_row_that_may_be_a_loggers_is_owned_up_to(project, row):
    report = project.report(f"{row}\n{ONE}")
    assert places(report) == [("a.py", 1)] and report.incomplete
