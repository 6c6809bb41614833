import socket

import pytest

from gh_address_cr.api import Record
from gh_address_cr_service.database import Database
from gh_address_cr_service.postgres_store import PostgresStore
from harness import FILE, source
from operator_kit import LINTED, MODELLED, eventually, reviews
from standins.launchpad import TARGET, LaunchpadTwin
from standins.model import finding, reviewer, submit


def test_three_workers_review_each_of_100_heads_once_although_one_is_killed(operator, postgres):
    """On Launchpad, since GitHub's write budget stretches 100 reviews over minutes. benchmarks/watch.py waits."""
    with LaunchpadTwin(page_size=100) as lp:
        proposals = [lp.add_proposal() for _ in range(100)]
        operator.env |= lp.env()
        operator.configure(MODELLED | {"name": TARGET}, database_url=postgres.new_database(), concurrency=4)
        assert operator.work_with_a_death(100)
    assert [len(proposal.comments) for proposal in proposals] == [1] * 100


def test_workers_share_ledgers_and_githubs_write_budget(operator, twin, repo, postgres):
    pulls = [repo.add_pull({FILE: f"x = {number}  # TODO\n"}) for number in range(6)]
    operator.configure(LINTED, database_url=postgres.new_database(), concurrency=2)
    operator.work_with_a_death(len(pulls))
    assert [(len(pull.reviews), len(pull.threads)) for pull in pulls] == [(1, 1)] * len(pulls)
    writes = [request.at for request in twin.requests if request.is_write]
    assert writes[-1] - twin.requests[0].at >= len(writes) - 4  # Four at once, and then one a second.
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


def test_a_password_that_is_a_common_word_stays_in_a_review(operator, model, repo, postgres):
    pull = repo.add_pull({FILE: source()})
    model.script = reviewer(finding(FILE, 3, "value_3 = load(3, 0)", "Not postgres://me:postgres@db but postgres"))
    operator.configure(MODELLED, database_url=postgres.new_database().replace("service@", "service:postgres@"))
    operator.once()
    assert "postgres://me:[redacted]@" in (body := pull.threads[0].comments[0].body) and "but postgres" in body


def test_a_database_that_is_away_is_named_without_its_password(operator):
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        operator.configure(database_url=f"postgresql://me:hunter2@127.0.0.1:{unserved.getsockname()[1]}/reviews")
        done = operator.run("watch", "--once", "--json").fails(5, "DATABASE_UNAVAILABLE")
    assert "hunter2" not in done.stdout + done.stderr
