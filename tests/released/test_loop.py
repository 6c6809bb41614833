"""What 4.0.0 stored for a local branch still opens, and its session can be finished.

The files in `loop/` are as 4.0.0 wrote them on the repository of `make_branch`: a session that passed its gate, and
then got a thread that is decided but unpublished, an open finding and a lease.
"""

import hashlib
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from gh_address_cr.api import App, find_target
from gh_address_cr.ledger.events import Gated
from gh_address_cr.ledger.index import Index
from gh_address_cr.ledger.ledger import Ledger
from harness import Terminal, source

STORED = Path(__file__).with_name("loop")
DATES = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T00:00:00Z")


def make_branch(terminal):
    (terminal.cwd / "a.py").write_text(source(), encoding="utf-8")
    terminal.shell("git init -qb main && git commit -qm Start --allow-empty && git switch -qc change").ok()
    terminal.shell("git add . && git commit -qm Add && git tag reviewed").ok()
    terminal.shell("sed -i.old '3s/load/checked/' a.py && rm a.py.old && git commit -qam Fix").ok()


@pytest.fixture
def upgraded(tmp_path):
    (folder := tmp_path / "repository").mkdir()
    make_branch(terminal := Terminal(folder, tmp_path, DATES, target=["local"]))
    (folder / ".git/gh-address-cr").mkdir()
    shutil.copy(STORED / "change.json", folder / ".git/gh-address-cr")
    app = App(env=terminal.env, cwd=folder)
    terminal.address = find_target(app, ["local"])
    index = Index(app.context.store)
    (workspace := index.folder(terminal.address)).mkdir(parents=True)
    with closing(sqlite3.connect(workspace / "ledger.sqlite")) as connection:
        connection.executescript((STORED / "ledger.sql").read_text(encoding="utf-8"))
    terminal.log = app.context.store.log(index.log_name(terminal.address))
    return terminal


def test_the_session_opens_whole_and_finishes(upgraded):
    assert upgraded.run("agent leases").ok().json["leases"][0]["agent_id"] == "fixer-1"
    blocked = upgraded.gate()
    assert sorted(row["message"].split()[0] for row in blocked.json["blockers"]) == ["F2", "T2"]
    assert upgraded.run("agent publish").ok().json["published_count"] == 1
    upgraded.run("findings", "--input", STORED / "findings.json", "--source", "lint")
    assert [row["alias"] for row in upgraded.run("address").json["items"]] == ["F2"]  # F1 stays rejected.
    upgraded.answer("F2 defer: Later.", flags=["--agent-id", "fixer-1"]).ok()
    upgraded.gate().ok()


def test_the_proof_is_in_the_chain_and_is_still_judged(upgraded):
    proof = (STORED / "audit_summary.md").read_bytes()
    ledger = Ledger(upgraded.log)
    [gated] = (event for _, event in ledger.history() if isinstance(event, Gated))
    assert gated.sha256 == hashlib.sha256(proof).hexdigest()
    # A proof names its repository's folder, so the copy that names this one needs its own record.
    moved = proof.replace(b"file:///repository#...change", upgraded.address.url.encode())
    ledger.record(Gated(passed=True, head=gated.head, sha256=hashlib.sha256(moved).hexdigest()))
    (file := upgraded.cwd.parent / "proof.md").write_bytes(moved)
    verified = upgraded.run("verify", file, target=False).fails(5, "PROOF_STALE").json
    assert verified["in_ledger"] and sorted(change.split()[0] for change in verified["changes"]) == ["F2", "T2"]
