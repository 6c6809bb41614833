"""Answers that are not what GitHub's API describes."""

import copy
import json
import random

import pytest

from gh_address_cr import api
from harness import item, places
from standins.github import json_answer

ODD = [None, 7, 1.5, True, "text", [], [None], {}, {"a": 1}]


def test_any_odd_value_gives_a_view_or_a_coded_failure(user, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    user.threads(1)
    user.pull.add_review("CHANGES_REQUESTED", "Add a test.")
    session = api.open_session(*user.target, app=api.App(env=user.env, cwd=user.cwd))
    answers = []
    user.twin.rewrite = lambda request, answer: answers.append(json.loads(answer[2])) or answer
    session.provider.read(session.target)
    chance, codes = random.Random(1), set()
    for _ in range(150):
        spoilt = copy.deepcopy(answers[0])
        container, key = chance.choice(list(places(spoilt)))
        container[key] = chance.choice(ODD)
        user.twin.intercept = lambda request, spoilt=spoilt: json_answer(200, spoilt)
        try:
            session.read()
        except api.Failure as failure:
            codes.add(failure.code)
    assert codes - {"GITHUB_NOT_FOUND"} == {"GITHUB_INCOMPLETE_RESPONSE"}  # A null pull request is a missing one.


@pytest.mark.parametrize("name", ["reviewThreads", "comments", "pullRequests"])
def test_cursor_that_does_not_advance_is_refused(user, open_provider, name):
    def stuck(request, answer):
        document = json.loads(answer[2])
        for container, key in places(document):
            if key == name and "pageInfo" in container[key]:
                container[key]["pageInfo"] = {"hasNextPage": True, "endCursor": None}
        first.append(json_answer(200, document))
        return first[0]

    user.threads(1)
    first, provider = [], open_provider()
    user.twin.rewrite, user.twin.intercept = stuck, lambda request: first[0] if first else None
    target = provider.parse(user.target)
    with pytest.raises(api.Failure, match="does not advance") as raised:
        provider.open_changes(target.repository) if name == "pullRequests" else provider.read(target)
    assert raised.value.code == "GITHUB_INCOMPLETE_RESPONSE" and len(user.twin.requests) < 8


def test_odd_answer_to_a_write_is_a_doubt_and_nothing_is_posted_twice(user):
    [thread] = user.threads(1)
    odd = [json_answer(200, {"data": {"m0": {"pullRequestReview": 7}}})]
    user.twin.rewrite = lambda request, answer: odd.pop() if request.is_write and odd else answer
    user.answer(f"{item(thread)} reject: No.").ok()
    assert user.answered_once(thread) and not odd


@pytest.mark.parametrize(("token", "is_fine_grained"), [("github_pat_" + "a" * 30, True), ("ghp_" + "a" * 30, False)])
def test_refused_fine_grained_token_is_told_of_its_one_owner(user, read, token, is_fine_grained):
    user.env["GH_ENTERPRISE_TOKEN"] = token
    user.twin.intercept = lambda request: json_answer(403, {"message": "Resource not accessible"})
    with pytest.raises(api.Failure) as raised:
        read()
    assert ("use a classic token" in raised.value.remedy) is is_fine_grained
