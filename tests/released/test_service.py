"""The database that release 4.0.0 wrote opens, and its queued jobs finish."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from gh_address_cr_service import tables
from gh_address_cr_service.database import Database
from harness import FILE, source
from operator_kit import MODELLED, Operator, events, need, reviews
from standins.model import submit
from standins.postgres import Postgres, find_programs

DUMP = Path(__file__).with_name("service.sql").read_text(encoding="utf-8")


def restore(file, dump):
    file.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(dump)


def test_each_kind_of_queued_job_finishes(twin, model, repo, tmp_path):
    operator = Operator(tmp_path, twin.env() | model.env() | {"GH_ADDRESS_CR_STATE_DIR": str(tmp_path / "state")})
    reviewed, queued = (repo.add_pull({FILE: source(version)}, author="author") for version in (0, 1))
    dump = DUMP.replace("github.example.test", operator.env["GH_HOST"])
    dump = dump.replace("1" * 40, reviewed.head_sha).replace("2" * 40, queued.head_sha)
    restore(tmp_path / "state/service/service.sqlite", dump)
    token = {"token": twin.env("reader")["GH_ENTERPRISE_TOKEN"]}
    (operator.folder / "ro-token.json").write_text(json.dumps(token), encoding="utf-8")
    model.script = lambda request: submit() if "submit_review" in request.tools else "Because."
    lanes = {"auto_submit": True, "lane": [{"name": "all", "reviewers": ["robot"], "min_files": 1}]}
    operator.configure(MODELLED | lanes, reviewer={"robot": {"model": "openai:scripted"}})

    log = operator.once().stderr

    assert not events(log, "job_failed") and not events(log, "review_queued")
    assert (len(reviews(reviewed)), len(reviews(queued))) == (0, 1)
    assert any("Because." in each.body for each in (*queued.comments, *queued.reviews))
    assert operator.run("task show", 1, "--json").json["state"] == "accept"
    assert [each["status"] for each in operator.run("lanes list", "--json").json] == ["done", "done"]
    remembered = [pull["last_review"]["head"] for pull in operator.status()["pull_requests"]]
    assert remembered == [queued.head_sha, reviewed.head_sha]


@pytest.fixture(params=["sqlite", "postgresql"])
def released_url(request, tmp_path):
    """The `database_url` of the released tables and their rows."""
    restore(file := tmp_path / "service.sqlite", DUMP)
    if request.param == "sqlite":
        yield ""
        return
    need(find_programs(), "PostgreSQL")
    with Postgres() as server:
        url, released = server.new_database(), sa.MetaData()
        engines = [sa.create_engine(each, poolclass=sa.NullPool) for each in (f"sqlite:///{file}", url)]
        with engines[0].connect() as old, engines[1].begin() as new:
            released.reflect(old, only=lambda name, _: name in tables.metadata.tables)
            for column in (column for table in released.sorted_tables for column in table.columns):
                column.type = column.type.as_generic()
            released.create_all(new)
            for table in released.sorted_tables:
                for row in old.execute(table.select()):
                    new.execute(table.insert().values(row._asdict()))
        yield url


def test_the_tables_are_migrated_once_and_keep_their_rows(released_url, tmp_path):
    for _ in range(2):
        database = Database(released_url, tmp_path)
        rows = {name: database.rows(table.select()) for name, table in tables.metadata.tables.items()}
        database.engine.dispose()
        assert rows["service_version"] == [(tables.VERSION,)]
        assert sorted((pull.number, pull.state, pull.outcome, pull.reviewed_head) for pull in rows["pulls"]) == [
            ("1", "reviewed", "reviewed", "1" * 40),
            ("2", "queued", "", ""),
        ]
        assert [(each.delivery, each.too_few) for each in rows["assignments"]] == [("pending", 0)]
        assert [len(rows[name]) for name in ("commands", "tasks", "submissions", "messages")] == [1] * 4
