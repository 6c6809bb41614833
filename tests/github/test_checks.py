import pytest

from gh_address_cr.api import Checks
from harness import FILE, User, source
from standins.github import Check, graph_checks, json_answer
from standins.github.state import Refusal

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
        ("stale", "fail"),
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


def refuse_fields(twin, fields, otherwise=lambda request: None):
    """Answer as a server whose schema lacks these fields, wherever a query holds the text beside them."""

    def intercept(request):
        unknown = [field for field, text in fields.items() if text in str(request.body)]
        messages = (f"Field '{field}' doesn't exist on type 'PullRequest'" for field in unknown)
        errors = [{"message": message, "extensions": {"code": "undefinedField"}} for message in messages]
        return json_answer(200, {"errors": errors}) if errors else otherwise(request)

    twin.intercept = intercept


def test_rules_are_read_apart_where_the_query_cannot_hold_them(user, read):
    user.twin.world.has_stacks = False
    refuse_fields(user.twin, {"rules": " rules("})
    user.pull.repo.required_checks, user.pull.repo.ruleset_checks = ["by-protection"], ["by-ruleset"]
    assert read(rules=True).checks.unreported == ("by-protection", "by-ruleset")
    user.pull.repo.ruleset_checks = None  # A plan without rulesets.
    assert read(rules=True).checks == Checks(unreported=("by-protection",))


def test_unreadable_rulesets_are_not_green(user):
    def forbid(request):
        return json_answer(403, {"message": "Not accessible"}) if "/rules/" in request.path else None

    refuse_fields(user.twin, {"rules": " rules("}, forbid)
    user.gate().fails(5, "FINAL_GATE_PR_CHECKS_NOT_GREEN")


def test_an_older_server_gives_the_checks_of_the_last_commit(user, read):
    refuse_fields(user.twin, {"statusCheckRollup": "} } statusCheckRollup"})
    user.pull.checks += [*(Check(f"shard {n}") for n in range(120)), Check("z", "FAILURE")]
    snapshot = read()
    assert (len(snapshot.checks.runs), states(snapshot)[-1], len(user.twin.requests)) == (121, ("z", "fail"), 3)


def test_an_app_that_may_not_see_workflows_still_reads_checks(user, read, monkeypatch):
    def refuse(*_):
        raise Refusal(403, "Resource not accessible by integration")

    monkeypatch.setattr(graph_checks.CommitChecks, "run", refuse)
    user.pull.repo.required_checks = ["unit"]
    user.pull.checks += [Check("unit", "FAILURE", event="push", at=EARLY), Check("unit", at=LATE)]
    snapshot = read()
    assert (states(snapshot), snapshot.checks.unreadable) == ([("unit", "fail"), ("unit", "pass")], None)


@pytest.mark.parametrize("impostor", [{"app": "other", "app_id": 9}, {"commit_status": True}])
def test_a_pinned_check_counts_only_from_its_app(user, read, impostor):
    user.pull.repo.required_apps = {"scan": 7}
    user.pull.checks.append(Check("scan", **impostor))
    checks = read().checks
    assert (checks.unreported, [run.required for run in checks.runs]) == (("scan",), [False])
    user.pull.checks.append(Check("scan", app="scanner", app_id=7))
    assert read().checks.unreported == ()


def test_our_status_is_no_check_and_names_its_rerun(user, read):
    user.pull.repo.required_checks = ["gh-address-cr"]
    checks = read().checks
    assert (checks.unreported, [own.check.state for own in checks.own]) == ((), ["pending"])
    url = f"{user.pull.repo.url}/actions/runs/77"
    user.pull.checks.append(Check("gh-address-cr", "FAILURE", commit_status=True, url=url))
    [awaited] = user.gate().ok().json["awaited"]
    assert awaited["command"].startswith("gh run rerun 77 --repo ")
    user.env |= IN_ACTIONS
    assert user.gate("--require-mergeable").ok().json["mergeable"] is True


@pytest.mark.parametrize(("unknown_reads", "status"), [(1, "clean"), (2, "unknown")])
def test_an_unknown_merge_state_gets_a_second_look(user, read, unknown_reads, status):
    user.pull.mergeable_unknown = unknown_reads
    assert read(rules=True).merge.status == status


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
