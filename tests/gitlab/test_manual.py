"""The CI job of docs/gitlab.md, and the live check."""

import re
import subprocess
import sys

import yaml

from harness import ROOT, Terminal
from standins.gitlab import Job


def test_the_ci_job_runs_with_no_checkout_and_leaves_itself_out(twin, mr, user, tmp_path):
    text = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/gitlab.md").read_text(encoding="utf-8"), re.S)[1]
    [(name, job)] = yaml.safe_load(text).items()
    mr.project.pipeline_must_succeed = True
    mr.add_pipeline(Job("test"), own := Job(name, "running"))
    env = twin.env(scope="read_api") | {"CI_JOB_ID": str(own.id), "CI_MERGE_REQUEST_IID": "1"}
    env |= {"CI_SERVER_URL": f"https://{env.pop('GITLAB_HOST')}", "CI_MERGE_REQUEST_PROJECT_URL": mr.project.url}
    runner, [script] = Terminal(tmp_path, tmp_path, env), job["script"]
    [thread] = user.threads(1)
    assert runner.shell(script).returncode == 5
    mr.reply(thread, "Done.", "agent")
    thread.resolve("agent")
    runner.shell(script).ok()


def test_the_live_check_needs_a_sandbox_and_cleans_up(mr, user):
    def live_check():
        argv = [sys.executable, ROOT / "scripts/live_check_gitlab.py", mr.project.path]
        return subprocess.run(argv, env=user.env, cwd=user.twin.folder, capture_output=True, text=True)

    assert "no .gh-address-cr-sandbox file" in live_check().stderr and user.twin.world.writes == []
    mr.repo.commit("main", {".gh-address-cr-sandbox": ""})
    done = live_check()
    assert (done.returncode, done.stdout.count("holds ")) == (0, 9), done
    assert [each.state for each in mr.project.merge_requests] == ["opened", "closed"]
    assert "live-check" not in mr.repo.git("branch")
