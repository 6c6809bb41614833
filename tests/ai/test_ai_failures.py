import threading

import pytest

from harness import FILE, source
from standins.model import KEYS, Call, Status, finding, refute, reviewer, submit, turns

BUG = finding(FILE, 3, "value_3 = load(3, 0)")
IN_TWO_PARTS = ("--max-part-chars", 2500, "--max-parallel", 1)


@pytest.fixture
def two_files(repo, author_of):
    return author_of(repo.add_pull({FILE: source(), "src/second.py": source(1)}))


def is_second(request):
    return "=== src/second.py" in request.prompt


def test_malformed_output_is_sent_back_for_repair(user, model):
    model.script = turns(Call("submit_review", '{"findings": ['), submit(BUG | {"severity": "grave"}), submit(BUG))
    assert BUG["title"] in user.review().ok().stdout
    assert "severity" in model.requests[2].results[-1]


@pytest.mark.parametrize(
    ("reply", "flags", "cause", "most_requests"),
    [
        ("Looks good to me!", [], "no valid review", 4),
        (Status(401, f"Bad key {KEYS['OPENAI_API_KEY']}"), [], "Bad key [redacted]", 1),
        (Call("list"), ["--max-turns", 3], "--max-turns", 3),
        (Call("list"), ["--max-tokens", 5000], "--max-tokens", 2),
    ],
)
def test_with_no_review_nothing_is_posted(user, model, reply, flags, cause, most_requests):
    model.script, model.usage = lambda request: reply, (2500, 20)
    done = user.review("--sink", "github", *flags).fails(5, "AI_REVIEW_FAILED")
    assert cause in done.stdout and not user.twin.world.writes
    assert done.json["usage"]["requests"] == len(model.requests) == most_requests


def test_a_model_that_hangs_is_given_up(user, model):
    released = threading.Event()
    model.script = lambda request: released.wait(60) and submit()
    done = user.review("--max-seconds", 1)
    released.set()
    assert "--max-seconds" in done.fails(5, "AI_REVIEW_FAILED").stdout


def test_the_last_turn_must_submit_and_unreported_usage_is_estimated(user, model):
    model.script = lambda request: Call("list") if "list" in request.tools else submit()
    model.usage = None
    done = user.review("--max-turns", 3).ok()
    assert done.json["usage"]["requests"] == 3 and done.json["usage"]["input_tokens"] > 1000
    assert not done.stderr


def test_a_failed_verification_drops_nothing(user, model):
    model.script = lambda request: Status(400) if request.is_verifying else submit(BUG)
    done = user.review().ok()
    assert BUG["title"] in done.stdout and "could not be verified: 1" in done.json["summary"]


def test_a_partial_review_names_the_rest_never_approves_and_is_finished_by_the_next_run(two_files, model):
    model.script = lambda request: Status(400, "Private detail") if is_second(request) else submit()
    done = two_files.review("--sink", "github", *IN_TWO_PARTS).fails(5, "REVIEW_INCOMPLETE")
    (review,) = two_files.pull.reviews
    assert done.json["verdict"] == "abstain" and review.state == "COMMENTED"
    assert "`src/second.py`" in review.body and FILE not in review.body and "Private detail" not in review.body

    model.script, model.requests = reviewer(), []
    assert two_files.review("--sink", "github", *IN_TWO_PARTS).ok().json["verdict"] == "approve"
    assert [is_second(request) for request in model.requests] == [True]


def test_a_killed_review_resumes_from_its_finished_parts(two_files, model):
    reached, released = threading.Event(), threading.Event()

    def stall_on_the_second(request):
        if is_second(request):
            reached.set()
            released.wait(60)
        return refute() if request.is_verifying else submit(BUG)

    model.script = stall_on_the_second
    with two_files.start("review", "--model", "openai:scripted", "--sink", "github", *IN_TWO_PARTS) as process:
        assert reached.wait(60)
        process.kill()
    released.set()
    model.script, model.requests = reviewer(), []
    two_files.review("--sink", "github", *IN_TWO_PARTS).ok()
    assert [is_second(request) for request in model.requests] == [True]
    assert [thread.line for thread in two_files.pull.threads] == [3]
