"""What real tools print is read rightly."""

from pathlib import Path

import pytest

from gh_address_cr.api import Suggestion

SAMPLES = Path(__file__).with_name("samples")
APP, SPACED, TYPED, JS, SHELL = "src/app.py", "src/my file é.py", "src/typed.py", "src/app.js", "src/run.sh"
FILES = {
    APP: """import os
import subprocess, sys


def run(name: str) -> int:
    label = "é😀"; unused = f"done"
    subprocess.call(name, shell=True)
    if name == None:
        return label
    return eval(name)  # nosec
""",
    SPACED: 'import json\nx = {  "a":1 }',
    TYPED: """def size(name: str) -> int:
    return name


def size(name: int) -> int:
    return {"a": 1}.get(name, name, name)
""",
    JS: """var a = "😀"; let b = 1
function f(x) {
  if (x == 2) { return b }
  // eslint-disable-next-line no-undef
  missing();
}
""",
    SHELL: "#!/bin/sh\ncd $1\necho `date` $2\n",
}
RUFF = [(APP, 1), (APP, 1), (APP, 2), (APP, 6), (APP, 8), (SPACED, 1), (SPACED, 1)]
MYPY = [(TYPED, 2), (TYPED, 5), (TYPED, 6)]
ESLINT = [(JS, 1), (JS, 1), (JS, 3), (JS, 3)]
SHELLCHECK = [(SHELL, 2), (SHELL, 2), (SHELL, 3), (SHELL, 3), (SHELL, 3)]
READABLE = {
    **dict.fromkeys(("ruff.txt", "ruff-pylint.txt", "ruff.sarif", "ruff.rdjson"), RUFF),
    **dict.fromkeys(("mypy.txt", "mypy-pretty.txt", "mypy.jsonl"), MYPY),
    **dict.fromkeys(("eslint.txt", "eslint.xml", "eslint.rdjson", "eslint.sarif"), ESLINT),
    **dict.fromkeys(("shellcheck.txt", "shellcheck.xml", "shellcheck.json"), SHELLCHECK),
    **dict.fromkeys(("bandit.txt", "bandit.sarif"), ((APP, 2), (APP, 7))),
    **dict.fromkeys(("ruff-full.txt", "ruff-github.txt", "ruff-grouped.txt", "ruff.jsonl"), RUFF),
    **dict.fromkeys(("eslint-compact.txt", "eslint-stylish.txt"), ESLINT),
    **dict.fromkeys(("bandit.json", "bandit-junit.xml"), ((APP, 2), (APP, 7))),
    "ruff.diff": [(APP, 1), (APP, 6), (SPACED, 1)],
    "black.diff": [(SPACED, 2), (APP, 6)],
    "shellcheck.diff": [(SHELL, 2)],
}


@pytest.fixture(autouse=True)
def linted_files(project):
    project.write(FILES)


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", READABLE)
def test_every_finding_is_found_in_its_place(project, name):
    report = project.report(sample(name))
    assert [(found.path, found.line) for found in report.findings] == list(READABLE[name])
    assert report.incomplete is None
    assert {found.severity for found in report.findings} == {None}


@pytest.mark.parametrize("name", READABLE)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_that_windows_saved_says_the_same(project, name, encoding):
    saved = sample(name).replace("\n", "\r\n").encode(encoding)
    assert project.report(saved) == project.report(sample(name))


@pytest.mark.parametrize("name", READABLE)
def test_a_report_made_here_and_one_made_in_ci_say_the_same(project, name):
    assert project.report(sample(name).replace("/ci/project", project.root.as_posix())) == project.report(sample(name))


def test_every_sample_is_read():
    assert {file.name for file in SAMPLES.iterdir()} == {*READABLE, "README.md"}


@pytest.mark.parametrize("name", ["ruff-full.txt", "ruff-grouped.txt", "eslint-stylish.txt", "eslint-compact.txt"])
def test_one_log_may_hold_several_tools(project, name):
    report = project.report(sample("mypy.txt") + sample(name) + sample("shellcheck.txt"))
    assert [(found.path, found.line) for found in report.findings] == [*MYPY, *READABLE[name], *SHELLCHECK]
    assert report.incomplete is None


@pytest.mark.parametrize("name", ["ruff.sarif", "ruff.rdjson", "ruff.jsonl"])
def test_ruffs_fixes_become_whole_lines_and_the_finding_keeps_its_own_range(project, name):
    unsorted, unused, _, f_string, *_ = project.findings(sample(name))
    assert (unsorted.line, unsorted.end_line) == (1, 2)
    assert unsorted.suggestion == Suggestion(
        start_line=1, end_line=4, text="import os\nimport subprocess\nimport sys\n\n"
    )
    assert unused.suggestion == Suggestion(start_line=1, end_line=1, text=None)
    assert (unused.title, unused.category) == ("F401: `os` imported but unused", "F401")
    assert f_string.suggestion.text == '    label = "é😀"; unused = "done"'


def test_eslints_rdjson_counts_bytes_and_ends_at_the_start_of_the_next_line(project):
    constant, semicolon, *_ = project.findings(sample("eslint.rdjson"))
    assert constant.suggestion.text == 'var a = "😀"; const b = 1'
    assert (semicolon.line, semicolon.end_line, semicolon.priority) == (1, None, "error")


def test_mypys_notes_join_their_error_and_wrapped_messages_are_whole(project):
    plain, pretty = project.findings(sample("mypy.txt")), project.findings(sample("mypy-pretty.txt"))
    assert plain[2].body.startswith("Possible overload variants:\ndef get(")
    assert [(found.title, found.body) for found in pretty] == [(found.title, found.body) for found in plain]
