"""Runs the code of plugins.md, and the packages in examples/."""

import json
import re
import shlex
import shutil
import typing

import pytest

from gh_address_cr.plugins import hookspecs, producers, providers, serving, sinks
from harness import FILE, ROOT, source

MANUAL = (ROOT / "plugins.md").read_text(encoding="utf-8")
ON_A_BRANCH = """git init -q -b main && git commit -q --allow-empty -m Start && git switch -q -c change &&
printf 'one\\ntwo\\n' > README.md && git add README.md && git commit -q -m Change"""


def section(title):
    return MANUAL.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def blocks(title, languages):
    return re.findall(rf"^```(?:{languages})\n(.*?)^```$", section(title), re.M | re.S)


def save(title, folder):
    """Each block's first line names its file."""
    for block in blocks(title, "python|toml"):
        (folder / block.partition("\n")[0].removeprefix("# ")).write_text(block, encoding="utf-8")


@pytest.fixture
def board(developer, install):
    install("board", "\n\n".join(blocks("The hooks", "python")))
    return developer


def test_the_tutorial_works_as_written(developer):
    save("Tutorial", developer.cwd)
    script = "".join(blocks("Tutorial", "sh")).replace("pip install pytest\n", "")
    output = developer.shell(f"set -e\n{script}").ok().stdout
    steps = ("producers: leftovers", "F1 app.py:1", "Exit 5", "Review workflow PASSED", "Final gate PASSED", "5 passed")
    assert re.search(".*".join(map(re.escape, steps)), output, re.S), output


def test_the_reference_names_every_hook_and_protocol():
    for name, each in vars(serving).items():
        if typing.is_protocol(each) and each.__module__ == serving.__name__:
            [row] = [line for line in MANUAL.splitlines() if line.startswith(f"| `{name}` |")]
            assert all(f"`{method}(" in row for method in typing.get_protocol_members(each))
    hooks = [f"def {name}(" for name in vars(hookspecs) if name.startswith("gh_address_cr_")]
    found = [(module, each) for module in (producers, providers, sinks) for each in vars(module).values()]
    abilities = [each for module, each in found if typing.is_protocol(each) and each.__module__ == module.__name__]
    members = [member for each in abilities for member in vars(each).items()]
    methods = [f"{name}(" for name, value in members if name[0] != "_" and callable(value)]
    assert len(hooks) >= 5
    assert [
        name for name in (*hooks, *methods, *(a.__name__ for a in abilities)) if name not in section("The hooks")
    ] == []


def test_the_toy_forge_passes_the_suites(board):
    save("Testing", board.cwd)
    assert "skipped" not in board.shell("pytest -q test_board.py").ok().stdout


def test_the_reference_examples_work_through_the_command_line(board, tmp_path):
    board.shell(ON_A_BRANCH).ok()
    board.env["BOARD"] = str(tmp_path)
    summary = {"on": "", "by": "nitbot[bot]", "body": "- [ ] Add a title\n-- Sent by nitbot"}
    (tmp_path / "change.jsonl").write_text(json.dumps(summary) + "\n", encoding="utf-8")
    listing = board.run("address", "--human").stdout
    assert "Add a title" in listing
    assert "Sent by" not in listing
    assert board.run("review", "--most-added", 1, "--sink", "count").ok().stdout == "1 writes\n"
    assert board.run("review", "--most-added", 1, "--sink", "board").ok().json["posted_count"] == 1
    assert board.run("tally").ok().json == {"blocking": 2}
    assert "board_folder" in board.run("doctor").stdout
    words = board.run("findings", "--input", "-", "--human", stdin="file,row,word\r\n.\\README.md,2,two\r\n").stdout
    assert "README.md:2" in words and "Misspelt: two" in words


def test_the_api_example_runs_the_whole_loop(developer):
    developer.shell(ON_A_BRANCH).ok()
    save("Python API", developer.cwd)
    lines = developer.shell("python loop.py").ok().stdout.splitlines()
    assert {"event: Reported", "event: Decided", "event: Posted"} <= set(lines)
    assert lines[-3:] == ["published: 1", "event: Gated", "passed: True"]
    developer.gate("local").ok()


def test_the_examples_install_from_outside_and_work_on_a_forge(developer, site, user):
    shutil.copytree(ROOT / "examples", developer.cwd / "examples")
    (script,) = re.findall("```sh\n(.*?)```", (ROOT / "examples/README.md").read_text(encoding="utf-8"), re.S)
    assert re.search(r"\b8 passed", developer.shell(f"set -e\n{script}").ok().stdout)
    user.env["PYTHONPATH"] = str(site)
    user.pull.push({FILE: source() + "# TODO: check\n"})
    done = user.run("review", *shlex.split("--producer todo --sink markdown")).ok()
    assert done.stdout == f"# Review of acme/widgets#1\n\n- [ ] `{FILE}:61` `New TODO`\n"
    user.gate().fails(5, "FINAL_GATE_BLOCKING_LOCAL_ITEMS")
