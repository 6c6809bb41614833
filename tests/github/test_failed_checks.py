"""Why a check failed, and running it again, through the command line."""

import pytest

from gh_address_cr import api
from gh_address_cr.session.explaining import explained
from gh_address_cr.session.job_logs import MOST_LOGS
from harness import FILE
from standins.github import Check, Fault, actions_log, json_answer

FAILURE = "FAILED tests/test_app.py::test_load - assert None == 3"
SECRET = "ghp_" + "a" * 36


def job(user, name="unit", output=FAILURE, **fields):
    log = actions_log(("pip install .", "Collecting things\n" * 30), ("pytest", output), failed=1)
    user.pull.repo.required_checks.append(name)
    user.pull.checks.append(check := Check(name, "FAILURE", **{"log": log} | fields))
    return check


def bodies(done):
    return {row["item_id"].removeprefix("check:"): row["body"] for row in done.json["items"]}


def codes(done):
    return [(row["alias"], row["reason_code"]) for row in done.json["held"]]


def test_a_listing_says_why_from_one_fetch_that_nothing_else_makes(user):
    passing = "tests/test_app.py::test_other PASSED\n" * 2000
    notes = [{"path": FILE, "line": 3, "message": "load() is None"}, {"message": "Process completed with exit code 1."}]
    job(user, output=f"{passing}{FAILURE} {SECRET}\n{passing}", annotations=notes, attempt=2)
    user.pull.repo.base_checks.append(Check("unit", "FAILURE", event="push"))
    assert [user.gate().returncode, user.run("address", "--lean").returncode] == [5, 5]
    user.answer("K1 fix: Mended.").ok()
    assert not user.twin.blob_requests and len(user.twin.requests) == 3

    shown = user.run("address", "--human").stdout
    wanted = ("Attempt 2. Also fails on main: yes.", f"{FILE}:3: load() is None", f"| {FAILURE} [redacted]", "rerun")
    assert all(words in shown for words in wanted) and shown.count("exit code 1") == 1 and len(shown) < 2000
    assert FAILURE in bodies(user.run("address"))["unit"]
    [fetch] = user.twin.blob_requests
    assert not fetch.authorization and fetch.path not in shown


def test_each_kind_of_failure_says_what_there_is_to_know(user):
    job(user, "expired", log=None)
    job(user, "no-runner", log=None, annotations=[{"message": "The job was not acquired by a runner."}])
    hidden = job(user, "hidden")
    job(user, "app", app="sonar", title="Quality gate", summary="Coverage is 3%. " * 900)
    job(user, "status", commit_status=True, description="Deploy broke")
    user.pull.repo.base_checks += [Check("app", app="sonar"), Check("expired", "FAILURE", workflow="Other")]
    forbidden = json_answer(403, {"message": "Resource not accessible"})
    user.twin.intercept = lambda request: forbidden if f"/{hidden.id}/logs" in request.path else None
    said = bodies(user.run("address").fails(5, "BLOCKING_ITEMS_REMAIN"))
    assert "log is gone" in said["expired"] and "on main: unknown" in said["expired"]
    assert "not acquired by a runner" in said["no-runner"] and "log is forbidden" in said["hidden"]
    assert "on main: no.\nQuality gate\nCoverage is 3%." in said["app"] and len(said["app"]) < 800
    assert said["status"].endswith("Deploy broke")


def test_a_matrix_costs_a_few_requests_and_prints_one_excerpt(user):
    for number in range(50):
        job(user, f"unit ({number:02})")
    shown = user.run("address", "--human").stdout
    assert shown.count(FAILURE) == 1 and "The same log as unit (00)." in shown
    assert len(user.twin.blob_requests) == MOST_LOGS and len(user.twin.requests) == 3 + MOST_LOGS


def test_a_named_check_shows_more_of_the_same_fetch_and_a_new_attempt_is_fetched_anew(user):
    check = job(user, output="".join(f"a.ts({n},1): error TS2304: No name {n}.\n" for n in range(1, 200)))
    session = api.open_session(*user.target, app=api.App(env=user.env, cwd=user.cwd))
    [brief] = (view := api.address(session)).items
    [ample] = explained(session, view, [brief], more=True).items
    assert "No name 99." in ample.text and "No name 99." not in brief.text and len(user.twin.blob_requests) == 1
    check.id, check.log = check.id + 1000, actions_log(("pytest", FAILURE), failed=0)
    assert FAILURE in api.address(session).items[0].text


def test_a_forge_that_is_slow_to_show_a_rerun_gets_no_second_one(user):
    job(user)
    reads = []
    user.twin.rewrite = lambda request, answer: reads.append((request.body, answer)) or answer
    user.run("address", "--lean")
    query, stale = reads[0]
    user.twin.rewrite = lambda request, answer: stale if request.body == query else answer
    user.twin.intercept = lambda request: Fault.DROP_AFTER if request.is_write else None
    for _ in range(2):
        user.answer("K1 rerun: A flake.").ok()
    assert sum(request.is_write for request in user.twin.requests) == 1


def test_a_run_is_started_once_for_all_its_jobs_and_at_most_twice(user):
    jobs = [job(user, name) for name in ("a", "b", "c")]
    user.run("address", "--lean")
    [write] = user.answer("K1 K2 rerun: A flake.", flags=["--sink", "stdout"]).ok().json["writes"]
    assert (write["kind"], write["attempt"], user.twin.world.writes) == ("rerun", 2, [])
    user.answer("K1 rerun:").fails(2, "MISSING_ANSWER_TEXT")
    done = user.answer("K1 K2 rerun: A flake.").ok().json
    assert (done["published_count"], done["remaining"]) == (2, []) and " wait " in done["next_action"]
    user.answer("K1 K2 rerun: A flake.").ok()
    assert user.twin.world.writes == ["rerun"]

    for check in jobs:
        check.state = "FAILURE"
    user.answer("K3 rerun: A flake.", flags=["--no-publish"]).ok()
    assert "agent publish" in user.run("address", "--lean").json["next_action"]
    user.run("agent publish").ok()
    for check in jobs:
        check.state = "FAILURE"
    assert codes(user.answer("K1 rerun: A flake.").fails(5, "RERUN_LIMIT_REACHED")) == [("K1", "RERUN_LIMIT_REACHED")]
    assert user.twin.world.writes == ["rerun", "rerun"] and not user.twin.blob_requests


@pytest.mark.parametrize("fault", [Fault.ERROR_BEFORE, Fault.DROP_AFTER])
def test_a_rerun_happens_exactly_once_under_faults(user, fault):
    job(user)
    faults = [fault]
    user.twin.intercept = lambda request: faults.pop() if request.is_write and faults else None
    assert user.answer("check:unit rerun: A flake.").ok().json["published_items"] == ["check:unit"]
    assert user.twin.world.writes == ["rerun"] and not faults


def test_what_cannot_be_run_again_is_held_back_with_its_reason(user):
    job(user, "a", commit_status=True)
    job(user, "b", app="sonar")
    job(user, "c", workflow="Slow")
    job(user, "d", workflow="Twice", workflow_run=71, at="2026-01-01T00:00:00Z")
    job(user, "e")
    user.pull.checks += [Check("x", "IN_PROGRESS", workflow="Slow"), Check("y", workflow="Twice", workflow_run=72)]
    user.threads(1)
    user.pull.repo.readers.add("agent")
    user.run("address", "--lean")
    user.answer("T1 rerun: A flake.").fails(2, "WORD_NOT_ALLOWED")
    done = user.answer("K1,K2,K3,K4,K5 rerun: A flake.").fails(5, "RERUN_UNSUPPORTED")
    wanted = ["UNSUPPORTED", "UNSUPPORTED", "TOO_EARLY", "SUPERSEDED", "REFUSED"]
    assert codes(done) == [(f"K{number}", f"RERUN_{code}") for number, code in enumerate(wanted, 1)]
    assert "actions: write" in done.stdout and not user.twin.world.writes


def test_a_conflict_with_an_unfetched_base_names_its_files_and_a_command_that_fetches(user, tmp_path):
    repo = user.pull.repo
    user.shell(f"git clone -q --no-local --branch {user.pull.head} . {tmp_path}/clone").ok()
    repo.commit("main", {FILE: "something else\n", "other.py": "x = 1\n"}, "Upstream")
    user.cwd = tmp_path / "clone"
    user.shell(f"git remote set-url origin {repo.url}.git").ok()
    [row] = user.run("address").json["items"]
    assert f"{user.pull.head} conflicts with main, and both have changed {FILE}." in row["body"]
    assert row["command"] == "git pull --no-rebase --no-edit origin main"
