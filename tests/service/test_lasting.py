"""A worker that meets a stalled fetch, a kill or a deleted state directory."""

import shutil
import threading

from harness import FILE, source
from operator_kit import LINTED, MODELLED, events, eventually, reviews
from standins.model import submit


def test_a_push_ends_the_stalled_fetch_of_the_old_head(operator, twin, repo):
    pull, stalled, release = repo.add_pull({FILE: source()}), threading.Event(), threading.Event()

    def stall_once(request):
        if ".git/" in request.path and not stalled.is_set():
            stalled.set()
            release.wait()

    twin.intercept = stall_once
    operator.configure(LINTED, poll_seconds=0.2, concurrency=1)
    try:
        with operator.watching() as watch:
            eventually(stalled.is_set)
            assert operator.states() == ["reviewing"]
            pull.push({FILE: source(1)})
            eventually(lambda: reviews(pull))
    finally:
        release.set()
    assert [review.commit for review in reviews(pull)] == [pull.head_sha]
    assert '"level":"error"' not in watch.log()


def test_the_next_worker_clears_the_checkouts_of_a_killed_one_and_of_no_other(operator, model, repo):
    repo.add_pull({FILE: source()})
    (scratch := operator.cwd / "scratch").mkdir()
    operator.env["TMPDIR"], release = str(scratch), threading.Event()
    model.script = lambda request: release.wait() and submit()
    operator.configure(MODELLED)

    def checkouts():
        return [file for place in (scratch, operator.cwd / "state") for file in place.rglob("app.py")]

    try:
        with operator.watching():
            eventually(lambda: model.requests)
            with operator.watching() as neighbour:
                polled = operator.status()["repositories"][0]["polled_at"]
                eventually(lambda: events(neighbour.log(), "started"))
                eventually(lambda: operator.status()["repositories"][0]["polled_at"] != polled)
            assert checkouts()
    finally:
        release.set()
    operator.once()
    assert (checkouts(), list(scratch.iterdir())) == ([], [])


def test_a_worker_whose_state_directory_is_deleted_exits_and_the_next_posts_nothing_twice(operator, repo):
    pull = repo.add_pull({FILE: source()})
    operator.configure(LINTED)
    with operator.watching() as watch:
        eventually(lambda: events(watch.log(), "review_ended"))
        shutil.rmtree(operator.cwd / "state", ignore_errors=True)
        assert watch.wait(90) == 5
    assert events(watch.log(), "stopped")[0]["error"].startswith("DATABASE_LOST")
    operator.once()
    assert (len(reviews(pull)), operator.states()) == (1, ["reviewed"])
