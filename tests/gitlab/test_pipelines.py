"""Pipelines as checks."""

import pytest

from gh_address_cr_gitlab.jobs import failed_part
from harness import FILE, source
from standins.gitlab import Job, Pipeline


@pytest.fixture
def checks(mr, read):
    mr.project.pipeline_must_succeed = True

    def checks():
        found = read().checks
        states = {
            run.name: f"{'manual' if run.manual else run.state}{'' if run.required else '?'}" for run in found.runs
        }
        return states | dict.fromkeys(found.unreported, "unreported")

    return checks


def test_each_job_is_required_unless_it_may_fail(mr, checks):
    mr.add_pipeline(
        Job("lint", "failed", allow_failure=True),
        Job("extra", "manual", allow_failure=True),
        Job("deploy", "manual"),
        Job("smoke", "created"),
        Job("scan", "failed", external=True),
        Job("novel", "a_new_word"),
    )
    expected = {"lint": "fail?", "extra": "skipped?", "deploy": "manual", "smoke": "manual", "scan": "fail"}
    assert checks() == expected | {"novel": "pending"}


@pytest.mark.parametrize("merged_results", [False, True])
def test_an_earlier_heads_pipeline_does_not_count(mr, checks, provider, read, merged_results):
    mr.add_pipeline(Job("test"), merged_results=merged_results)
    assert checks() == {"test": "pass"}
    mr.push({FILE: source(1)})
    assert checks() == {"pipeline": "unreported"} and provider().earlier_checks(read()) == ["test"]


def test_a_skipped_pipeline_passes_only_where_the_project_says_so(mr, checks):
    mr.add_pipeline()
    assert checks() == {"pipeline": "fail"}
    mr.project.skipped_pipeline_passes = True
    assert checks() == {"pipeline": "skipped"}


def test_a_childs_failure_is_required_only_if_its_trigger_waits_for_it(mr, checks):
    def child():
        return Pipeline(mr.head_sha, "child", [Job("test", "failed")], "parent_pipeline")

    mr.add_pipeline(Job("loose", downstream=child()), Job("waits", "failed", downstream=child()))
    assert checks() == {"loose > test": "fail?", "waits > test": "fail"}


def test_the_gate_as_a_job_leaves_itself_out(user, mr):
    mr.project.pipeline_must_succeed = True
    mr.add_pipeline(test := Job("test", "running"), gate := Job("any name", "running"))
    user.env |= {"CI_JOB_ID": str(gate.id), "CI_SERVER_URL": f"https://{user.env.pop('GITLAB_HOST')}"}
    user.gate().fails(5, "FINAL_GATE_PR_CHECKS_NOT_GREEN")
    test.status = "success"
    assert user.gate("--require-mergeable").ok().json["mergeable"] is True

    gate.allow_failure = True
    user.gate().ok()

    del user.env["CI_JOB_ID"]
    gate.name, gate.allow_failure = "gh-address-cr", False
    assert "glab ci retry" not in user.gate().ok().stdout
    gate.status = "failed"
    assert f"glab ci retry {gate.id} --repo {mr.project.url}" in user.gate().ok().stdout


def test_a_failed_job_is_explained_and_retried_twice_at_most(user, mr):
    mr.project.pipeline_must_succeed = True
    mr.project.pipelines.append(Pipeline(mr.project.sha("main"), "main", [Job("test", "failed")], "push"))
    pipeline = mr.add_pipeline(Job("test", "failed", log="\x1b[31mFAILED test_a.py::test_b\x1b[0m"))
    shown = user.run("address", "--human").stdout
    assert "FAILED test_a.py::test_b" in shown and "Cleaning" not in shown and "main" in shown
    for attempts in (2, 3, 3):
        done = user.answer("check:test rerun: It is flaky.")
        assert len(pipeline.jobs) == attempts, done
        pipeline.jobs[-1].status = "failed"
        user.run("address")
    assert "RERUN_LIMIT_REACHED" in done.stdout


def test_a_groups_rule_that_shows_only_on_a_second_look_makes_jobs_required(twin, mr, command):
    mr.project.pipeline_must_succeed = True
    mr.add_pipeline(Job("test", "failed"))
    setting = b'"only_allow_merge_if_pipeline_succeeds": '
    twin.rewrite = lambda request, answer: (*answer[:2], answer[2].replace(setting + b"true", setting + b"false"))
    assert command("final-gate") == 5


def test_the_probe_sees_what_leaves_the_merge_request_as_it_was(mr, provider, read):
    child = Pipeline(mr.head_sha, "child", [Job("deep", "running")], "parent_pipeline")
    mr.add_pipeline(job := Job("a", "running"), Job("b", "running"), Job("loose", downstream=child))
    (thread := mr.add_thread(FILE, 1, "Why?")).resolve("agent")
    mr.reviewers["reviewer"] = "unreviewed"
    gitlab, snapshot = provider(), read(rules=True)
    stamps = [gitlab.probe(snapshot)]
    assert gitlab.probe(snapshot) in stamps
    for change in (
        lambda: setattr(job, "status", "failed"),
        lambda: setattr(child.jobs[0], "status", "success"),
        lambda: mr.set_verdict("requested_changes"),
        lambda: thread.resolve(None),
    ):
        change()
        stamps.append(gitlab.probe(snapshot))
    assert len(set(stamps)) == len(stamps)


def test_wait_gives_the_pipeline_of_an_amended_commit_time_to_start(mr, command):
    mr.add_pipeline(Job("test"))
    mr.repo.git("commit", "-q", "--amend", "-m", "Reworded")
    mr.take_branch()
    assert command("wait", "--timeout", "0") == 6
    mr.add_pipeline(Job("test"))
    assert command("wait", "--timeout", "0") == 0


def test_a_trace_is_cut_to_its_script():
    trace = Job("test", "failed", log="one\ntwo").trace().decode()
    assert failed_part(trace) == "one\ntwo\nERROR: Job failed: exit code 1"
    tag = "2027-01-05T10:00:00.000001Z 01O"
    assert failed_part(f"{tag} half \n{tag}+and half\n{tag} ERROR: no image\n") == "half and half\nERROR: no image"
