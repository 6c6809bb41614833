import socket
from contextlib import ExitStack

import pytest

from gh_address_cr.api import Record
from gh_address_cr_service.database import Database
from gh_address_cr_service.postgres_store import PostgresStore
from harness import FILE, source
from operator_kit import LINTED, MODELLED, events, eventually, reviews
from standins.model import submit


def test_three_workers_review_each_head_once_although_one_is_killed(operator, twin, repo, postgres):
    """benchmarks/watch.py does the same with 100 heads, which the write budget stretches over minutes."""
    pulls = [repo.add_pull({FILE: f"x = {number}\n"}) for number in range(9)]
    operator.configure(LINTED, database_url=postgres.new_database(), poll_seconds=1, concurrency=2)
    with ExitStack() as stack:
        workers = []
        for _ in range(3):
            operator.lose_ledger()  # Each has a machine of its own.
            workers.append(stack.enter_context(operator.watching()))
        victim = eventually(lambda: next((w for w in workers if events(w.log(), "review_ended")), None))
        eventually(lambda: len(events(victim.log(), "review_started")) > 1)
        victim.kill()
        eventually(lambda: sum(len(reviews(pull)) for pull in pulls) >= len(pulls))
        eventually(lambda: set(operator.states()) == {"reviewed"})
    assert [len(pull.reviews) for pull in pulls] == [1] * len(pulls)
    assert any(events(worker.log(), "recovered") for worker in workers)
    assert not list(operator.cwd.glob("state*/**/*.sqlite"))


def test_a_worker_outlasts_a_restart_of_the_database(operator, model, repo, postgres):
    pull = repo.add_pull({FILE: source()})
    pull.title = "A \0 in the title"
    model.script = lambda request: (len(model.requests) == 1 and postgres.restart()) or submit()
    operator.configure(MODELLED, database_url=postgres.new_database(), poll_seconds=0.5)
    with operator.watching() as watch:
        eventually(lambda: reviews(pull))
        pull.push({FILE: source(1)})
        eventually(lambda: len(reviews(pull)) == 2)
        watch.terminate()
        assert watch.wait() == 0
    assert len(pull.reviews) == 2


def test_the_store_keeps_the_cores_promises(postgres, tmp_path):
    database = Database(postgres.new_database(), tmp_path)
    store = PostgresStore(database, tmp_path)
    log, record = store.log("a/pr-1"), Record(1, "{}", "hash")
    with pytest.raises(KeyError), log.transaction():
        log.append([record])
        raise KeyError
    assert log.read(0) == []
    log.append([record])
    for name, text in (("a_b", "old"), ("a_b", "new"), ("axb", "other")):
        store.put(name, text)
    assert (log.read(0), log.read(1), log.get("a_b"), store.scan("a_")) == ([record], [], None, {"a_b": "new"})
    with store.lock("budget"), database.try_lock("budget") as taken:
        assert not taken
    assert "a/pr-1.damaged" in log.set_aside() and log.read(0) == []
    database.engine.dispose()


def test_a_database_that_is_away_is_named_without_its_password(operator):
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        operator.configure(database_url=f"postgresql://me:hunter2@127.0.0.1:{unserved.getsockname()[1]}/reviews")
        done = operator.run("watch", "--once", "--json").fails(5, "DATABASE_UNAVAILABLE")
    assert "hunter2" not in done.stdout + done.stderr
