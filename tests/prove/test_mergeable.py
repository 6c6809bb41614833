"""Conflicts, checks, approvals and unread comments, through the command line."""

import json
from pathlib import Path

from gh_address_cr.api import Demands
from gh_address_cr.prove.verifying import read_claim
from harness import FILE, Terminal, source
from standins.github import Check


def conflict(user):
    user.pull.repo.commit("main", {FILE: "something else\n", "other.py": "x = 1\n"}, "Upstream")
    user.pull.repo.git("checkout", "-q", user.pull.head)


def test_address_agrees_with_the_gate_on_checks_in_one_request(user):
    user.pull.repo.required_checks = ["unit"]
    waiting = user.run("address").ok().json
    assert (waiting["status"], waiting["whose_move"], len(user.twin.requests)) == ("WAITING", "machine", 1)
    assert "checks: 0/1" in user.gate().fails(5, "FINAL_GATE_PR_CHECKS_NOT_GREEN").json["completion_summary_line"]

    user.pull.checks.append(check := Check("unit", "FAILURE", url="https://ci.test/7"))
    [row] = user.run("address", "--lean").fails(5, "BLOCKING_ITEMS_REMAIN").json["items"]
    assert row["alias"] == "K1" and "unit failed" in row["body"] and "https://ci.test/7" in row["body"]
    assert user.run("address", "--ignore-checks").ok().json["items"] == []
    user.answer("K1 reject: It is flaky.").fails(2, "WORD_NOT_ALLOWED")
    assert user.answer("K1 fix: Mended.").ok().json["remaining"] == ["K1"]

    check.state = "SUCCESS"
    assert user.answer("K1 fix: Mended.").ok().json["remaining"] == []
    assert not user.twin.world.writes


def test_ack_settles_one_run_of_a_check_that_is_not_required(user):
    user.pull.checks.append(Check("style", "FAILURE"))
    user.run("address").ok()
    assert user.answer("K1 ack").ok().json["advisory"] == []
    user.gate("--require-checks").fails(5, "FINAL_GATE_PR_CHECKS_NOT_GREEN")
    user.pull.checks[:] = [Check("style", "FAILURE")]
    assert user.gate().ok().json["advisory_items"] == ["check:style"]


def test_a_proof_keeps_its_demands(user):
    user.pull.repo.required_checks = ["unit"]
    user.pull.repo.required_approvals = 1
    user.gate("--allow-pending", "--require-mergeable").fails(5, "FINAL_GATE_NOT_MERGEABLE")
    user.pull.add_review("APPROVED")
    passed = user.gate("--allow-pending", "--require-mergeable").ok().json
    assert (passed["mergeable"], [row["check"] for row in passed["awaited"]]) == (False, ["unit"])
    user.run("verify", passed["artifact_path"], target=False).ok()
    user.pull.draft = True
    assert "draft" in user.run("verify", passed["artifact_path"], target=False).fails(5, "PROOF_STALE").stdout


def test_a_released_proof_never_claimed_that_checks_had_finished():
    proof = Path(__file__).parents[1] / "released" / "loop" / "audit_summary.md"
    assert read_claim(str(proof)).demands == Demands(allow_pending=True)


def test_a_conflict_names_its_files_with_or_without_a_checkout(user, tmp_path):
    conflict(user)
    [row] = user.run("address").fails(5, "BLOCKING_ITEMS_REMAIN").json["items"]
    assert row["alias"] == "B1" and f"conflicts with main in {FILE}." in row["body"]
    assert row["command"] == "git pull --no-rebase --no-edit origin main"
    user.cwd = tmp_path
    [blocker] = user.gate().fails(5, "FINAL_GATE_BASE_NOT_MERGED").json["blockers"]
    assert f"both have changed {FILE}." in blocker["message"]


def test_a_local_branchs_conflict_is_cleared_by_the_command_that_is_named(tmp_path):
    (folder := tmp_path / "repo").mkdir()
    engineer = Terminal(folder, tmp_path, target=["local"])
    engineer.shell("git init -qb main && git commit -qm Start --allow-empty && git branch topic").ok()
    for branch in ("main", "topic"):
        engineer.shell(f"git switch -q {branch} && echo {branch} > 'a b.py' && git add . && git commit -qm Add").ok()
    [blocker] = engineer.gate().fails(5, "FINAL_GATE_BASE_NOT_MERGED").json["blockers"]
    assert "in a b.py." in blocker["message"] and "CONFLICT" in engineer.shell(blocker["command"]).stdout
    engineer.shell("git commit -qam Merge").ok()
    assert engineer.gate("--require-mergeable").ok().json["mergeable"] is None


def test_only_a_listing_reads_a_comment_and_a_lean_one_prints_it_once(user):
    user.run("address").ok()
    user.pull.comment("Do not merge: this breaks the importer.")
    for _ in range(2):
        user.gate().fails(5, "FINAL_GATE_UNREAD_FEEDBACK")
    assert "breaks the importer" in user.run("address", "--lean").ok().json["items"][0]["body"]
    assert "body" not in user.run("address", "--lean").ok().json["items"][0]
    user.gate().ok()


def test_a_thread_shows_its_range_and_side_everywhere(user):
    user.pull.push({FILE: source(1)})
    thread = user.pull.add_thread(FILE, 26, "Why did these go?")
    thread.start_line, thread.side = 11, "LEFT"
    listing = user.run("address", "--lean").json
    user.run("agent classify", "T1", "--classification", "reject", "--note", "No").ok()
    request = Path(user.run("agent next", "--role", "fixer", "--agent-id", "a").ok().json["request_path"])
    for row in (listing["threads"][0], listing["context"]["selected_item"], json.loads(request.read_text())["item"]):
        assert (row["start_line"], row["line"], row["side"]) == (11, 26, "LEFT")
    assert f"T1 {FILE}:11-26 reviewer (old side" in user.run("address", "--human").stdout
