"""The daily caps of a whole repository, and what `watch status` says of each pull request."""

import json

import pytest

from gh_address_cr_service.budget import Allowance, repository_budget
from gh_address_cr_service.service import Service
from harness import FILE, source
from operator_kit import MODELLED, reviews
from standins.model import Status, finding, reviewer

LANES = {"auto_submit": True, "lane": [{"name": "all", "reviewers": ["robot"], "min_files": 1}]}
ROBOT = {"robot": {"model": "openai:scripted"}}


def test_many_pull_requests_and_their_lanes_share_one_cap_until_it_is_raised(operator, model, repo):
    pulls = [repo.add_pull({FILE: source(version)}) for version in range(2)]
    operator.configure(MODELLED | LANES, reviewer=ROBOT, max_repository_reviews_per_day=1)

    def waiting():
        deliveries = [each["delivery"] for each in operator.run("lanes list", "--json").json]
        return [*operator.states(), *deliveries].count("capped")

    operator.once()
    [use] = operator.status()["repositories"]
    assert (use["reviews_today"], use["cap_reached"]) == (1, "max_repository_reviews_per_day")
    assert (len(model.requests), waiting()) == (1, 3)

    operator.configure(MODELLED | LANES | {"max_repository_reviews_per_day": 4}, reviewer=ROBOT)
    operator.once()
    assert (len(model.requests), waiting(), [len(reviews(pull)) for pull in pulls]) == (4, 0, [1, 1])
    assert "4 of 4" in operator.run("watch status").stdout


def test_a_review_that_is_too_large_for_the_rest_of_the_day_holds_up_no_other(operator, model, repo):
    large, small = repo.add_pull({FILE: source(lines=1200)}), repo.add_pull({FILE: "x = 1\n"})
    operator.configure(MODELLED, max_repository_tokens_per_day=8000)
    operator.once()
    status = operator.status()
    assert (len(reviews(large)), len(reviews(small))) == (0, 1)
    assert status["pull_requests"][1]["reason"].startswith("DAILY_CAP: It has reached `max_repository_tokens_per_day`")
    assert (status["repositories"][0]["reviews_today"], status["repositories"][0]["tokens_today"]) == (1, 120)
    assert "review_started" not in operator.once().stderr


def test_reviews_side_by_side_cannot_spend_the_same_tokens_and_a_crash_stays_counted(operator):
    operator.configure(max_repository_tokens_per_day=1000)
    service = Service(operator.config, operator.env)
    first, second = Allowance(service, "shared"), Allowance(service, "shared")
    with pytest.raises(ZeroDivisionError), first.reviewing(), second.reviewing():
        assert (first.reserve(600), second.reserve(600)) == (400, 0)
        first.charge(100)
        raise ZeroDivisionError
    budget = repository_budget(service, "shared")
    assert (budget.reviews, budget.tokens, second.reserve(299)) == (1, 700, 1)
    service.database.engine.dispose()


def test_a_task_counts_and_waits_at_the_cap(operator, twin, model, repo):
    (operator.folder / "ro-token.json").write_text(json.dumps({"token": twin.env()["GH_ENTERPRISE_TOKEN"]}), "utf-8")
    operator.configure(MODELLED, max_repository_reviews_per_day=1)
    url = f"{repo.url}/pull/{repo.add_pull({FILE: source()}).number}"
    for _ in range(2):
        operator.run("task create", url).ok()
    operator.run("task run", 1).ok()
    operator.run("task run", 2, "--json").fails(5, "DAILY_CAP")
    [use] = operator.status()["repositories"]
    assert (len(model.requests), use["reviews_today"], use["tokens_today"]) == (1, 1, 120)


def test_status_says_why_there_is_no_review_and_remembers_one_after_the_merge(operator, model, repo):
    merged, _, _ = (repo.add_pull({FILE: source(n)}, draft=n == 1) for n in range(3))
    found = reviewer(finding(FILE, 3, "value_3 = load(3, 0)"))
    model.script = lambda request: Status(400, "No such model") if "load(1, 2)" in request.prompt else found(request)
    operator.configure(MODELLED)
    operator.once()
    merged.state = "MERGED"
    operator.once()
    status = operator.status()
    failed, draft, closed = status["pull_requests"]
    assert "No such model" in failed["reason"] and "draft" in draft["reason"] and draft["last_review"] is None
    last = closed["last_review"]
    assert (closed["state"], closed["reason"], last["head"], last["findings"]) == ("closed", None, merged.head_sha, 1)
    assert last["url"].startswith(closed["url"])
    assert status["repositories"][0]["reviews_today"] == 1  # The model that failed cost nothing.
    assert f"{merged.head_sha[:7]}, 1 finding\n" in operator.run("watch status").stdout
