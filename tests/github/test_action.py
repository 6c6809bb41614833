"""The Action's own script, run as a runner would, and the live check. Both meet only the stand-in."""

import json
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from harness import FILE, PROGRAM, ROOT, User, source

ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())


def run_gate(user, folder, **inputs):
    values = {f"inputs.{name}": given["default"] for name, given in ACTION["inputs"].items()} | {
        "steps.install.outputs.program": PROGRAM,
        "github.server_url": f"https://{user.twin.host}",
        "inputs.token": user.twin.env("github-actions[bot]")["GH_ENTERPRISE_TOKEN"],
        "inputs.repository": user.pull.repo.name,
        "inputs.pull-request": str(user.pull.number),
        **{f"inputs.{name}": value for name, value in inputs.items()},
    }
    step, summary = ACTION["runs"]["steps"][-1], folder / "summary.md"
    summary.write_bytes(b"")
    env = user.env | {name: values[value.strip("${ }")] for name, value in step["env"].items()}
    env |= {"RUNNER_TEMP": str(folder), "GITHUB_STEP_SUMMARY": str(summary)}
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(command, env=env, cwd=folder, text=True, capture_output=True)
    return done.returncode, done.stdout, summary.read_text(encoding="utf-8")


def test_action_gates_without_a_ledger_and_writes_a_summary(user, tmp_path):
    user.threads(1)
    user.run("address")
    code, log, summary = run_gate(user, tmp_path)
    assert code == 5 and "final_gate_status: failed" in summary
    assert re.fullmatch(r"::stop-commands::(\w{32})\n.*Final gate BLOCKED.*\n::\1::\n", log, re.S)
    user.answer("T1 reject: No.").ok()
    code, _, summary = run_gate(user, tmp_path)
    assert code == 0 and "final_gate_status: ok" in summary
    assert run_gate(user, tmp_path, checks="all")[0] == 5
    assert run_gate(user, tmp_path, checks="yes")[0] == 2


def test_action_gates_a_stack(twin, tmp_path):
    bottom, top = twin.add_repo().add_stack({FILE: source()}, {"b.py": "b\n"})
    bottom.add_thread(FILE, 1, "Why?")
    assert run_gate(User(twin, top), tmp_path)[0] == 0
    code, _, summary = run_gate(User(twin, top), tmp_path, stack="true")
    assert code == 5 and "could not be evaluated" not in summary


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_documented_workflow_and_the_actions_steps_pass_actionlint(tmp_path):
    [example] = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/github.md").read_text(encoding="utf-8"), re.S)
    # actionlint reads only the inputs of an action, so its steps are checked as those of a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"gate": job}})
    (folder := tmp_path / ".github/workflows").mkdir(parents=True)
    (folder / "example.yml").write_text(example.replace("OWNER/gh-address-cr@main", "./"), encoding="utf-8")
    (folder / "steps.yml").write_text(steps, encoding="utf-8")
    shutil.copy(ROOT / "action.yml", tmp_path)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    subprocess.run(["actionlint"], cwd=tmp_path, check=True)


def live_check(user, *args):
    command = [sys.executable, ROOT / "scripts/live_check.py", *args, "--manifest", "live.json"]
    return subprocess.run(command, env=user.env, cwd=user.twin.folder, text=True, capture_output=True)


def test_live_check_refuses_a_repository_that_is_no_sandbox(user):
    refused = live_check(user, "provision", "--repo", "acme/widgets")
    assert refused.returncode == 1 and "--allow-non-sandbox" in refused.stderr and user.twin.world.writes == []


def test_live_check_runs_and_removes_only_what_it_made(user):
    repo = user.pull.repo
    repo.commit("main", {".gh-address-cr-sandbox": ""})
    for args in (["provision", "--repo", "acme/widgets"], ["exercise"], ["cleanup"]):
        user.lose_ledger()  # And with it the minute's budget, which the stand-in does not need.
        done = live_check(user, *args)
        assert done.returncode == 0, done.stdout + done.stderr
        assert args != ["exercise"] or re.search("holds +The stack gate passes.*not tried", done.stdout, re.S)
    assert [pull.state for pull in repo.pulls] == ["OPEN", "CLOSED", "CLOSED", "CLOSED"]
    assert repo.git("branch", "--format=%(refname:short)").split() == ["feature-1", "main"]
    assert json.loads((user.twin.folder / "live.json").read_bytes())["pulls"] == []
