"""The Action's own script, run as a runner would, and the live check. Both meet only the stand-in."""

import json
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from harness import FILE, ROOT, User, source
from standins.github import Check, Fault

ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
ACTIONS = "github-actions[bot]"


def run_gate(user, folder, event=None, **inputs):
    values = {f"inputs.{name}": given["default"] for name, given in ACTION["inputs"].items()} | {
        "steps.install.outputs.python": sys.executable,
        "steps.install.outputs.libraries": "",
        "github.server_url": f"https://{user.twin.host}",
        "inputs.token": user.twin.env(ACTIONS)["GH_ENTERPRISE_TOKEN"],
        "inputs.repository": user.pull.repo.name,
        "inputs.pull-request": "" if event else str(user.pull.number),
        **{f"inputs.{name}": value for name, value in inputs.items()},
    }
    step, summary, event_file = ACTION["runs"]["steps"][-1], folder / "summary.md", folder / "event.json"
    summary.write_bytes(b"")
    event_file.write_text(json.dumps(event or {}), encoding="utf-8")
    env = user.env | {name: values[value.strip("${ }")] for name, value in step["env"].items()}
    env |= {
        "RUNNER_TEMP": str(folder),
        "GITHUB_STEP_SUMMARY": str(summary),
        "GITHUB_EVENT_PATH": str(event_file),
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_API_URL": f"https://{user.twin.host}/api/v3",
        "GITHUB_REPOSITORY": user.pull.repo.name,
        "GITHUB_RUN_ID": "7",
    }
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(command, env=env, cwd=folder, text=True, capture_output=True)
    return done.returncode, done.stdout, summary.read_text(encoding="utf-8")


def statuses(checks):
    return [(check.name, check.state) for check in checks if check.commit_status]


def test_one_status_follows_the_loop_and_no_job_is_left_red(user, tmp_path):
    user.pull.repo.required_checks = ["gh-address-cr", "still-running"]
    user.pull.checks.append(Check("still-running", "IN_PROGRESS"))
    user.threads(1)
    user.run("address")
    code, log, summary = run_gate(user, tmp_path)
    assert (code, statuses(user.pull.checks)) == (0, [("gh-address-cr", "FAILURE")])
    assert "final_gate_status: failed" in summary
    assert re.fullmatch(r"::stop-commands::(\w{32})\n.*Final gate BLOCKED.*\n::\1::\n", log, re.S)
    user.answer("T1 reject: No.").ok()
    code, _, summary = run_gate(user, tmp_path)
    assert (code, statuses(user.pull.checks)) == (0, [("gh-address-cr", "SUCCESS")])
    assert "final_gate_status: ok" in summary
    run_gate(user, tmp_path, checks="all")
    assert statuses(user.pull.checks) == [("gh-address-cr", "FAILURE")]
    assert run_gate(user, tmp_path, checks="yes")[0] == 2


def test_with_a_read_only_token_the_job_carries_the_verdict(twin, tmp_path):
    bottom, top = twin.add_repo().add_stack({FILE: source()}, {"b.py": "b\n"})
    top.repo.readers.add(ACTIONS)
    bottom.add_thread(FILE, 1, "Why?")
    assert run_gate(User(twin, top), tmp_path)[0] == 0
    code, log, summary = run_gate(User(twin, top), tmp_path, stack="true")
    assert code == 5 and "statuses: write" in log and "could not be evaluated" not in summary


def test_a_merge_queue_gets_the_status_on_its_own_commit(user, tmp_path):
    repo = user.pull.repo
    repo.git("branch", "queue")
    commit = repo.commit("queue", {"other.py": "x = 1\n"})
    branch = f"refs/heads/gh-readonly-queue/main/pr-{user.pull.number}-{user.pull.base_sha}"
    assert run_gate(user, tmp_path, {"merge_group": {"head_ref": branch, "head_sha": commit}})[0] == 0
    assert (statuses(repo.checks_on(commit)), user.pull.checks) == ([("gh-address-cr", "SUCCESS")], [])


def test_a_gate_that_cannot_judge_replaces_a_green_status(user, tmp_path):
    user.pull.checks.append(Check("gh-address-cr", commit_status=True))
    user.twin.intercept = lambda request: Fault.PRIMARY_LIMIT if "graphql" in request.path else None
    assert "could not be evaluated" in run_gate(user, tmp_path)[2]
    assert statuses(user.pull.checks) == [("gh-address-cr", "ERROR")]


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
