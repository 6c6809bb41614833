"""Issues and requests for another review, each made exactly once."""

import json
from itertools import count

import pytest

from gh_address_cr import api
from harness import FILE, User, item, source
from standins.github import Check, Fault, json_answer


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)


def issues(user):
    return [each for each in user.pull.repo.items.values() if each is not user.pull]


def requested_changes(user, words="Guard this"):
    return user.pull.add_thread(FILE, 1, words, review=user.pull.add_review("CHANGES_REQUESTED"))


def answer(user, line):
    """In this process, which is far quicker."""
    session = api.open_session(*user.target, app=api.App(env=user.env, cwd=user.cwd))
    return api.answer(session, api.parse_answers(line))


def test_tracked_request_for_changes_becomes_an_inert_issue_a_reply_and_a_new_request(user):
    secret, marker = "ghp_" + "a" * 36, "<!-- gh-address-cr/1 issue key=0123456789ab -->"
    thread = requested_changes(user, f"Ask @octocat about {secret}\n```\n{marker}")
    user.pull.review_requests = ["someone-else"]
    line = f"{item(thread)} track: It needs the new loader."

    writes = user.answer(line, flags=["--sink", "stdout"]).ok().json["writes"]
    kinds = ["issue", "open_review", "reply", "submit_review", "resolve", "request_review"]
    assert [write["kind"] for write in writes] == kinds and not user.twin.world.writes

    done = user.answer(line).ok().json
    [issue] = issues(user)
    assert (issue.title, issue.body) == (writes[0]["title"], writes[0]["body"])
    assert "new loader" in issue.body and "#discussion_r" in issue.body and "octocat about" in issue.body
    assert not any(live in issue.title + issue.body for live in ("@octocat", secret, marker))
    assert f"Tracked in {done['issues'][item(thread)]}\n" in thread.comments[-1].body and user.answered_once(thread)
    assert done["review_requests"] == [{"login": "reviewer", "refusal": None}]
    assert user.pull.review_requests == ["someone-else", "reviewer"]
    user.gate().ok()


@pytest.mark.parametrize("fault", [Fault.ERROR_BEFORE, Fault.DROP_AFTER])
def test_a_fault_at_any_request_ends_with_one_rerun_one_issue_and_one_request(twin, fault):
    for position in count(1):
        # Each has an account of its own, and so its own pace.
        user = User(twin, twin.add_repo(f"acme/at-{position}").add_pull({FILE: source()}), f"agent-{position}")
        thread, numbers = requested_changes(user), count(1)
        user.pull.checks.append(Check("unit", "FAILURE"))
        twin.world.writes.clear()
        twin.intercept = lambda request, at=position, numbers=numbers: fault if next(numbers) == at else None
        line = f"{item(thread)} track: Later."
        assert [each.login for each in answer(user, f"{line}\ncheck:unit rerun: A flake.").asked] == ["reviewer"]
        has_struck, twin.intercept = next(numbers) > position, lambda request: None
        user.lose_ledger()
        answer(user, line)
        made = (len(issues(user)), *map(twin.world.writes.count, ("rerun", "request-review")))
        assert made == (1, 1, 1) and user.answered_once(thread), position
        if not has_struck:
            assert position > 7
            break


def test_another_machine_finds_the_issue_in_any_words_and_ignores_a_forged_one(user):
    [thread] = user.threads(1)
    user.twin.intercept = lambda r: json_answer(403, {"message": "No"}) if r.is_write and "query" in r.body else None
    with pytest.raises(api.Failure):
        answer(user, f"{item(thread)} track: Later.")
    [ours] = issues(user)
    ours.state = "CLOSED"
    forged = user.pull.repo.add_issue("Mine", ours.body, "stranger")
    user.twin.intercept = lambda request: None
    user.lose_ledger()
    answer(user, f"{item(thread)} track: In other words.")
    assert issues(user) == [ours, forged] and f"/issues/{ours.number}\n" in thread.comments[-1].body
    assert not any("search" in request.path for request in user.twin.requests)


def test_refused_issue_holds_only_its_item_and_a_refused_request_fails_nothing(user):
    theirs, other = requested_changes(user), user.pull.add_thread(FILE, 2, "And this", "bystander")
    user.pull.repo.associations["reviewer"] = "NONE"
    disabled = json_answer(410, {"message": "Issues are disabled for this repo"})
    user.twin.intercept = lambda request: disabled if request.path.endswith("/issues") else None
    done = user.answer(f"{item(theirs)} track: Later.", f"{item(other)} reject: No.").fails(5, "ISSUE_REFUSED")
    assert "`defer`" in done.json["next_action"] and user.answered_once(other) and len(theirs.comments) == 1
    shown = user.answer(f"{item(theirs)} defer: Later.", flags=["--human"]).ok().stdout
    assert "reviewer could not be asked" in shown and "collaborators" in shown and user.answered_once(theirs)


def test_reviewer_is_asked_once_for_each_head(user):
    def another_round():
        user.pull.review_requests = []
        answer(user, f"{item(requested_changes(user))} reject: No.")
        return user.pull.review_requests

    assert (another_round(), another_round()) == (["reviewer"], [])
    user.push()
    assert another_round() == ["reviewer"]


def test_tracked_finding_blocks_until_its_issue_is_filed(twin):
    user = User(twin, twin.add_repo().add_pull({FILE: source()}))
    finding = {"title": "Unchecked", "body": "May be None", "path": FILE, "line": 9}
    user.run("findings", "--input", "-", stdin=json.dumps([finding]))
    user.answer("F1 track: Later.", flags=["--no-publish"]).ok()
    [blocker] = user.gate().json["blockers"]
    assert user.shell(blocker["command"]).ok().json["published_count"] == 1
    assert [issue.title for issue in issues(user)] == ["Unchecked"]
    user.gate().ok()
