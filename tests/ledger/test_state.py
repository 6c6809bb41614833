"""The ledger and the state directory."""

import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr.api import SqliteStore, safe_name
from gh_address_cr.ledger.events import Listed
from gh_address_cr.ledger.ledger import Ledger
from harness import FILE, PROGRAM


@pytest.fixture
def ledger(user):
    user.threads(2)
    user.run("address")
    user.answer("T1 reject: No.").ok()
    [path] = user.twin.folder.glob("state/*/*/*/ledger.sqlite")
    return path


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


def test_the_state_directory_is_private(user, ledger):
    assert stat.S_IMODE(Path(user.env["GH_ADDRESS_CR_STATE_DIR"]).stat().st_mode) == 0o700
    assert {"session.json", "evidence.jsonl", "last-machine-summary.json"} <= {p.name for p in ledger.parent.iterdir()}


def test_a_newer_format_is_refused_by_name_and_never_rebuilt(user, ledger):
    execute(ledger, "PRAGMA user_version = 9")
    assert "version 9" in user.run("address").fails(5, "LEDGER_TOO_NEW").stdout
    user.run("rebuild").fails(5, "LEDGER_TOO_NEW")


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"not a database" * 99),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: path.write_bytes(b""),
        lambda path: execute(path, "UPDATE events SET body = replace(body, 'reject', 'defer')"),
        lambda path: execute(path, "DELETE FROM events WHERE position = 1"),
    ],
)
def test_a_damaged_ledger_is_kept_and_rebuilt_from_the_forge(user, ledger, damage):
    damage(ledger)
    broken = ledger.read_bytes()
    remedy = user.gate().fails(5, "LEDGER_DAMAGED").json["remediation"]["command"]
    assert Path(user.shell(remedy).ok().json["damaged_ledger"]).read_bytes() == broken
    assert [row["state"] for row in user.run("threads").json["threads"]] == ["closed", "open"]


def test_damage_outside_the_events_has_the_same_way_out(user, ledger):
    user.pull.comment("x" * 30_000)
    user.gate()
    ledger.write_bytes(ledger.read_bytes()[:-9000] + b"\xff" * 9000)
    for lock in user.twin.folder.glob("state/locks/*"):
        lock.write_bytes(b"not a database" * 99)
    remedy = user.run("address").fails(5, "LEDGER_DAMAGED").json["remediation"]["command"]
    assert user.shell(remedy).ok().json["status"] == "LEDGER_REBUILT"
    user.run("address").fails(5, "WAITING_FOR_SIMPLE_ADDRESS")


def test_rebuild_leaves_a_sound_ledger_alone(user, ledger):
    assert user.run("rebuild").ok().json["status"] == "LEDGER_SOUND"
    user.answer("T2 reject: No.").ok()


def test_a_full_disk_is_named_and_loses_nothing(user, ledger):
    full = user.shell(f"ulimit -f 1; {PROGRAM} answer -m 'T2 reject: No.'")
    assert "GH_ADDRESS_CR_STATE_DIR" in full.fails(5, "STATE_DIR_NOT_WRITABLE").stdout
    user.answer("T2 reject: No.").ok()
    assert user.answered_once(*user.pull.threads)


def test_an_unusable_state_directory_is_named(user):
    user.env["GH_ADDRESS_CR_STATE_DIR"] = str(user.pull.repo.checkout / FILE / "state")
    user.run("address").fails(5, "STATE_DIR_NOT_WRITABLE")
    failed = [check["name"] for check in user.run("doctor").json["checks"] if check["status"] == "failed"]
    assert failed[-2:] == ["state_dir", "workspace_dir"]


def test_our_token_quoted_on_the_forge_reaches_no_file(user):
    token = user.env["GH_ENTERPRISE_TOKEN"]
    user.pull.title = user.pull.body = f"Remove {token}"
    user.pull.add_thread(FILE, 1, f"You committed {token} here")
    user.pull.add_review("CHANGES_REQUESTED", f"And {token}")
    assert "You committed [redacted] here" in user.run("address").stdout
    user.run("agent next", "--batch", "--agent-id", "agent").ok()
    user.answer("T1,R1 reject: It is revoked.").ok()
    user.gate().ok()
    files = [file for file in user.twin.folder.glob("state/**/*") if file.is_file()]
    assert [file.name for file in files if token.encode() in file.read_bytes()] == []


def test_a_store_outlives_its_deleted_directory(tmp_path):
    store = SqliteStore(tmp_path / "state")
    store.put("a", "1")
    shutil.rmtree(store.root)
    store.put("b", "2")
    assert store.scan("") == SqliteStore(store.root).scan("") == {"b": "2"}


def test_a_checkpoint_gives_the_same_state_as_the_history(tmp_path):
    store = SqliteStore(tmp_path)
    written = Ledger(store.log("a"))
    for start in range(0, 450, 50):
        written.record(*(Listed(aliases={str(n): f"T{n}"}, shown={"x": (str(n),)}) for n in range(start, start + 50)))
    assert store.log("a").get("checkpoint") and Ledger(store.log("a")).state == written.state
    store.log("a").put("checkpoint", "spoilt")
    assert Ledger(store.log("a")).state == written.state


@given(st.text(), st.text())
def test_names_from_users_are_one_distinct_component(one, other):
    name = safe_name(one)
    assert Path(name).name == name and name.strip(".") and "\\" not in name and len(name) < 200
    assert (name.lower() == safe_name(other).lower()) == (one == other)
