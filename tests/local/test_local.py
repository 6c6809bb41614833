"""The loop on a branch, with no forge."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr.api import Checkout, changed_file, sections
from gh_address_cr_local.branch import follow_in
from harness import Terminal, source


@pytest.fixture
def engineer(tmp_path):
    (repository := tmp_path / "my repo").mkdir()
    terminal = Terminal(repository, tmp_path)
    (repository / "src").mkdir()
    (repository / "src/a.py").write_text(source())
    terminal.shell("git init -qb main && git commit -qm Start --allow-empty && git switch -qc Feature/x").ok()
    terminal.shell("git add . && git commit -qm Add").ok()
    return terminal


def commit(terminal, path, text):
    (terminal.cwd / path).write_text(text)
    terminal.shell("git add . && git commit -qm Change").ok()


def places(terminal):
    return [(row["path"], row["line"], row["is_outdated"]) for row in terminal.run("threads").json["threads"]]


def test_threads_follow_their_lines_and_files(engineer):
    engineer.run("comment", "src\\a.py:3", "Why?").ok()
    engineer.run("comment", "src/a.py:20-21", "And this?").ok()
    commit(engineer, "src/a.py", "import os\n" + source().replace("load(3,", "get(3,"))
    engineer.shell("git mv src/a.py b.py && git commit -qm Move").ok()
    assert places(engineer) == [("src/a.py", 3, True), ("b.py", 22, False)]
    assert "value_3 = load(3, 0)" in engineer.run("address", "--human").stdout


def test_a_renamed_branch_keeps_its_threads_and_its_ledger_and_frees_its_name(engineer):
    def blockers(*target):
        return sorted(row["message"].split()[0] for row in engineer.gate(*target).json["blockers"])

    finding = json.dumps([{"title": "Unchecked", "body": "May be None", "path": "src/a.py", "line": 9}])
    engineer.run("findings", "local", "--input", "-", stdin=finding)
    engineer.shell("git branch -m second").ok()
    assert blockers() == ["F1"]
    engineer.run("comment", "src/a.py:3", "Why?").ok()
    engineer.run("address")
    engineer.shell("git branch -m third && git branch -m last && git branch -c copy && git switch -qc second").ok()
    engineer.run("comment", "src/a.py:5", "Only here.").ok()
    assert (places(engineer), blockers()) == ([("src/a.py", 5, False)], ["T1"])
    engineer.shell("git switch -q last").ok()
    assert (places(engineer), blockers()) == ([("src/a.py", 3, False)], ["F1", "T1"])
    engineer.shell("git switch -q copy").ok()
    assert blockers("local") == []


def test_a_comment_counts_lines_as_the_work_tree_shows_them(engineer):
    (engineer.cwd / "src/a.py").write_text("import os\n" + source())
    engineer.cwd /= "src"
    engineer.run("comment", "a.py:4", "Why?").ok()
    assert places(engineer) == [("src/a.py", 3, False)]
    for place in ("a.py:1", "a.py:99", "none.py:1", "a.py"):
        engineer.run("comment", place, "Why?").fails(2, "INVALID_PLACE")


def test_threads_live_in_the_repository_and_a_reply_reopens_one(engineer):
    engineer.run("address").fails(2, "NO_ACTIVE_PR_SCOPE")
    engineer.run("comment", "src/a.py:3", "Why?").ok()
    engineer.lose_ledger()
    engineer.run("address", "local:main")
    engineer.answer("T1 clarify: It is the default.").ok()
    engineer.gate().ok()
    engineer.run("comment", "T1", "Change it anyway.").ok()
    engineer.gate().fails(5, "FINAL_GATE_UNRESOLVED_REMOTE_THREADS")
    engineer.run("address")
    commit(engineer, "src/a.py", source(1))
    engineer.answer("T1 fix: Changed.", flags=("--run", "git status")).ok()
    engineer.run("verify", engineer.gate().ok().json["artifact_path"]).ok()


def test_a_review_becomes_threads_once_and_a_clean_run_closes_them(engineer):
    def review(*findings):
        flags = ("--input", "-", "--sink", "local", "--source", "lint", "--sync")
        return engineer.run("review", "local", *flags, stdin=json.dumps(findings)).ok().json

    finding = {"title": "Unchecked", "body": "May be None", "path": "src/a.py", "line": 3}
    assert [review(finding)["posted_count"] for _ in range(2)] == [1, 0]
    commit(engineer, "src/a.py", source(1))
    assert review()["closed_count"] == 1
    assert [row["is_resolved"] for row in engineer.run("threads").ok().json["threads"]] == [True]


def test_a_missing_base_and_damaged_threads_are_named(engineer):
    assert "nope" in engineer.run("address", "local:nope").fails(5, "INVALID_REPO").stdout
    engineer.run("comment", "src/a.py:3", "Why?").ok()
    [file] = engineer.cwd.glob(".git/gh-address-cr/*.json")
    file.write_text("{")
    assert str(file) in engineer.run("address", "local").fails(5, "LOCAL_THREADS_DAMAGED").stdout


@given(edits=st.lists(st.sampled_from(["keep", "drop", "insert", "change"]), min_size=1, max_size=12))
def test_an_unchanged_line_is_found_after_any_edit(tmp_path_factory, edits):
    folder, after = tmp_path_factory.mktemp("diff"), []
    for number, edit in enumerate(edits, 1):
        after += {"keep": [f"{number}"], "drop": [], "insert": [f"new {number}", f"{number}"]}.get(edit, [f"x{number}"])
    (folder / "a").write_text("".join(f"{number}\n" for number in range(1, len(edits) + 1)))
    checkout = Checkout(folder)
    checkout.run("init", "-q")
    checkout.run("add", "a")
    (folder / "a").write_text("".join(f"{line}\n" for line in after))
    file = next(map(changed_file, sections(checkout.diff("-U0"))), None)
    expected = [after.index(str(n)) + 1 if str(n) in after else None for n in range(1, len(edits) + 1)]
    assert [follow_in(file, number) for number in range(1, len(edits) + 1)] == expected
