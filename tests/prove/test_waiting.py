"""`wait` against the stand-in. Its sleeps are replaced by what happens meanwhile."""

import itertools
import json

import pytest

from gh_address_cr import api
from gh_address_cr.prove import waiting
from harness import FILE
from standins.github import Check, Fault

BOTS = ("copilot-pull-request-reviewer[bot]", "chatgpt-codex-connector[bot]")


@pytest.fixture
def wait(user, monkeypatch):
    """Waits in this process, with one step in place of each sleep. It returns the JSON and each look's requests."""
    for name, value in user.env.items():
        monkeypatch.setenv(name, value)

    def run(*steps, **request):
        steps, marks, said = list(steps), [len(user.twin.requests)], []

        def sleep(seconds):
            marks.append(len(user.twin.requests))
            steps.pop(0)()

        monkeypatch.setattr(waiting, "_sleep", sleep)
        session = api.open_session(*user.target, app=api.App(env=user.env, cwd=user.cwd, notify=said.append))
        shown = api.render_wait(session, api.wait(session, api.WaitRequest(**request)))
        assert not steps
        marks.append(len(user.twin.requests))
        run.requests, run.said = [after - before for before, after in itertools.pairwise(marks)], said
        return json.loads(api.json_text(shown.document))

    return run


def nothing():
    pass


def test_it_polls_with_one_query_sits_out_a_fault_and_ends_in_a_few_lines(user, wait, monkeypatch):
    monkeypatch.setattr("gh_address_cr.forge.client._READ_PAUSES", ())
    user.pull.checks.append(check := Check("unit", "IN_PROGRESS"))

    def break_down():
        user.twin.intercept = lambda request: Fault.ERROR_BEFORE

    def recover():
        user.twin.intercept, check.state = lambda request: None, "SUCCESS"

    assert wait(nothing, break_down, recover)["reason_code"] == "WAIT_OVER"
    assert wait.requests[:2] == [1, 1] and wait.requests[-1] == 1
    assert [line.partition(":")[0] for line in wait.said] == ["Waiting", "Trying again"]
    assert len(user.run("wait", "--human").ok().stdout.splitlines()) == 3


def test_a_long_pull_request_is_probed_and_what_is_printed_counts_as_shown(user, wait):
    for number in range(101):
        user.pull.comment(f"Coverage is {number}%.", "coverage[bot]")
    user.pull.checks.append(Check("unit", "IN_PROGRESS"))
    user.threads(1)
    user.run("address")
    user.answer("T1 ask: Where?")

    def answer_meanwhile():  # It needs the session's lock.
        user.answer("T1 reject: It is checked above.").ok()

    waited = wait(nothing, nothing, nothing, answer_meanwhile, lambda: user.pull.comment("Is this safe?"))
    assert wait.requests[2:4] == [1, 1]
    assert (waited["exit_code"], [row["body"] for row in waited["items"]]) == (5, ["Is this safe?"])
    assert "wait" in waited["primary_action"]["command"]
    user.gate().ok()


def test_much_news_is_bounded_and_the_rest_is_not_shown(user):
    for number in range(30):
        user.pull.add_thread(FILE, number + 1, "Look closer. " * 100)
    waited = user.run("wait")
    assert len(waited.stdout) <= 24 * 1024 and len(waited.json["threads"]) + waited.json["left"] == 30
    user.answer("T30 reject: No.").fails(2, "THREAD_ALIAS_NOT_FOUND")


def test_after_a_push_the_forge_and_the_earlier_heads_checks_get_time(user, wait):
    pull = user.pull
    pull.checks.append(Check("unit"))
    pull.repo.commit(pull.head, {"b.py": "b = 1\n"})
    pull.repo.git("update-ref", f"refs/remotes/origin/{pull.head}", "HEAD")
    assert "latest push" in wait(timeout=0)["awaited"][0]["message"]
    user.lose_ledger()
    pull.take_branch()
    assert "start: unit" in wait(timeout=0)["awaited"][0]["message"]
    failed = wait(lambda: pull.checks.append(Check("unit", "FAILURE", log="##[error]It broke")))
    assert (failed["exit_code"], failed["items"][0]["alias"]) == (5, "K1") and "It broke" in failed["items"][0]["body"]
    assert wait()["notes"] == ["These checks are still red, but not required: K1."]


def test_bots_at_work_hold_the_gate_until_they_are_done_or_skip(user, wait):
    pull = user.pull
    status = Check(
        "CodeRabbit", "PENDING", commit_status=True, creator="coderabbitai[bot]", description="Review queued"
    )
    pull.checks.append(status)
    pull.review_requests = ["copilot-pull-request-reviewer[bot]", "acme/team", "reviewer"]
    pull.comment("@codex review", "agent").reactions.append(("chatgpt-codex-connector[bot]", "eyes"))
    blockers = user.gate().fails(5, "FINAL_GATE_REVIEW_BOT_PENDING").json["blockers"]
    assert [blocker["message"].split()[3] for blocker in blockers] == ["coderabbit", "copilot", "codex"]
    user.gate("--allow-pending").ok()

    def skip():
        status.state, status.description = "SUCCESS", "Review rate limited"

    reviews = (lambda login=login: pull.add_review("COMMENTED", "", login) for login in BOTS)
    waited = wait(skip, *reviews)
    assert waited["exit_code"] == 0 and "`@coderabbitai review`" in waited["notes"][0]
    user.gate().ok()


def test_it_names_what_is_awaited_when_the_time_is_up_and_follows_a_merge(user, wait):
    user.pull.repo.required_approvals = 1
    late = user.run("wait", "--for", "people", "--timeout", "0").fails(6, "WAIT_TIMED_OUT").json
    assert "approval" in late["awaited"][0]["message"] and late["primary_action"]["command"].endswith("--for people")
    assert wait(lambda: setattr(user.pull, "state", "MERGED"), for_people=True)["status"] == "MERGED"
    user.run("wait", "--timeout", "nan").fails(2, "INVALID_ARGUMENTS")


def test_a_forge_that_never_answers_is_no_pass_and_a_lasting_fault_ends_it(user, wait):
    user.twin.intercept = lambda request: Fault.PRIMARY_LIMIT
    with pytest.raises(api.Failure) as raised:
        wait(timeout=0)
    assert (raised.value.exit_code, raised.value.kind) == (6, api.FailureKind.RATE_LIMITED)
    user.twin.intercept = lambda request: None
    user.env["GH_ENTERPRISE_TOKEN"] = "ghp_unknown"
    user.run("wait").fails(5, "GH_AUTH_FAILED")


def test_a_sleep_can_be_cancelled():
    with api.cancelled_when(lambda: True), pytest.raises(api.Failure) as raised:
        waiting._sleep(3600)
    assert raised.value.kind is api.FailureKind.CANCELLED


def test_a_local_branch_is_not_kept_waiting_for_an_approval(user):
    waited = user.run("wait", "local", "--for", "people", target=False).ok().json
    assert waited["mergeable"] is None and "Nobody approves a local branch" in waited["notes"][0]
