import pytest

from harness import FILE, User, source
from standins.github import Check, json_answer

EARLY, LATE = "2027-01-01T10:00:00Z", "2027-01-01T11:00:00Z"
IN_ACTIONS = {"GITHUB_RUN_ID": "77", "GITHUB_JOB": "gate", "GITHUB_WORKFLOW": "CI", "RUNNER_NAME": "runner 2"}


def states(snapshot):
    return [(check.name, check.state) for check in snapshot.checks.runs]


def test_latest_run_counts_for_each_name_and_event(user, read):
    user.pull.checks += [
        Check("rerun", at=LATE),
        Check("rerun", "FAILURE", at=EARLY),
        Check("queued", "QUEUED", at=None),
        Check("queued", at=LATE),
        Check("events", "TIMED_OUT", event="push", at=EARLY),
        Check("events", at=LATE),
        Check("kinds", "ERROR", commit_status=True, at=EARLY),
        Check("kinds", "NEUTRAL", at=LATE),
        Check("stale", "STALE"),
    ]
    assert sorted(states(read())) == [
        ("events", "fail"),
        ("events", "pass"),
        ("kinds", "fail"),
        ("kinds", "skipped"),
        ("queued", "pending"),
        ("rerun", "pass"),
        ("stale", "pending"),
    ]


def test_failure_on_a_later_page_blocks(user):
    user.pull.checks += [*(Check(f"shard {n}") for n in range(120)), Check("last-one", "CANCELLED")]
    assert "last-one" in user.gate("--require-checks").fails(5, "FINAL_GATE_PR_CHECKS_NOT_GREEN").stdout


def test_green_checks_of_the_old_head_do_not_count(user):
    user.pull.checks.append(Check("test"))
    user.pull.checks_sha = user.pull.head_sha
    user.push()
    user.gate("--require-checks").fails(5, "FINAL_GATE_REQUIRED_CHECKS_MISSING")


def test_required_checks_come_from_rulesets_and_protection_of_the_trunk(twin):
    repo = twin.add_repo()
    top = User(twin, repo.add_stack({FILE: source()}, {"b.py": "b\n"})[1])
    repo.required_checks, repo.ruleset_checks = ["by-protection"], ["by-ruleset"]
    blocked = top.gate("--require-required-checks")
    assert blocked.returncode == 5 and "by-protection" in blocked.stdout and "by-ruleset" in blocked.stdout
    top.pull.checks += [Check("by-protection"), Check("by-ruleset", "FAILURE")]
    assert top.gate().returncode == 5
    top.pull.checks[-1].state = "SUCCESS"
    top.gate("--require-required-checks").ok()


def test_only_the_gate_reads_rulesets_and_a_plan_without_them_has_no_rules(user):
    user.pull.repo.ruleset_checks = None
    user.run("address").ok()
    user.gate().ok()
    assert [request.method for request in user.twin.requests] == ["POST", "POST", "GET"]


def test_unreadable_rulesets_are_not_green(user):
    user.twin.intercept = lambda r: json_answer(403, {"message": "Not accessible"}) if "/rules/" in r.path else None
    user.gate().fails(5, "FINAL_GATE_PR_CHECKS_NOT_GREEN")


def test_unreadable_checks_block_only_the_gate(user):
    user.pull.checks.append(Check("test"))
    user.pull.repo.cannot_read_checks.add("agent")
    user.run("address").ok()
    assert len(user.twin.requests) == 1
    assert "not accessible" in user.gate("--require-checks").fails(5, "FINAL_GATE_PR_CHECKS_NOT_GREEN").stdout
    user.gate("--ignore-checks").ok()


@pytest.mark.parametrize("name", ["gate", "Review feedback"])
def test_own_job_and_its_earlier_runs_are_left_out_even_if_required(user, name):
    user.env |= IN_ACTIONS
    user.pull.repo.required_checks = [name, "test"]
    user.pull.checks += [
        Check(name, "FAILURE", event="pull_request_review", workflow_run=70),
        Check(name, "IN_PROGRESS", workflow_run=77),
        Check("test", workflow_run=77),
    ]
    user.gate("--require-checks").ok()


def test_other_jobs_of_our_run_still_count(user, read):
    user.env |= IN_ACTIONS
    user.pull.checks += [
        Check("gate (a)", "IN_PROGRESS", workflow_run=77, runner="runner 1"),
        Check("gate (b)", "IN_PROGRESS", workflow_run=77, runner="runner 2"),
        Check("gate (c)", "FAILURE", workflow_run=77),
        Check("other", "IN_PROGRESS", workflow_run=78),
    ]
    assert states(read()) == [("gate (a)", "pending"), ("gate (c)", "fail"), ("other", "pending")]
