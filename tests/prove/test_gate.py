"""What passes the gate, and what the proof says."""

import hashlib
import json
from pathlib import Path

import pytest

from harness import FILE, User, item
from standins.github import Check, Fault

REPORTED = ("--validation", "pytest=passed")


@pytest.mark.parametrize(
    ("opener", "resolver", "replier", "passes"),
    [
        ("reviewer", "reviewer", None, True),
        ("reviewer", "agent", None, False),
        ("reviewer", "agent", "agent", True),
        ("reviewer", "maintainer", "maintainer", True),
        ("reviewer", "maintainer", "bystander", False),
        ("lint[bot]", "lint[bot]", None, True),
        (None, "agent", None, False),
    ],
)
def test_a_resolved_thread_needs_a_reply_unless_its_reviewer_resolved_it(user, opener, resolver, replier, passes):
    thread = user.pull.add_thread(FILE, 2, "Bug", opener, resolved_by=resolver)
    if replier:
        user.pull.reply(thread, "Done.", replier)
    assert user.gate().json["reason_code"] == (None if passes else "FINAL_GATE_MISSING_REPLY_EVIDENCE")
    assert user.run("address").returncode == (0 if passes else 5)


def test_a_request_for_changes_blocks_until_its_author_approves(user):
    user.pull.add_review("CHANGES_REQUESTED", "Add a changelog.")
    user.pull.add_review("APPROVED", "", "other")
    user.pull.add_review("COMMENTED", "Still waiting.")
    user.gate().fails(5, "FINAL_GATE_UNANSWERED_FEEDBACK")
    user.pull.add_review("APPROVED", "")
    assert user.gate().ok().json["counts"]["advisory_items_count"] == 2


def test_a_marker_from_a_stranger_or_in_a_quote_answers_nothing(user):
    user.pull.add_review("CHANGES_REQUESTED", "Add a changelog.")
    user.run("address")
    body = user.answer("R1 reject: No.", flags=("--sink", "stdout")).json["writes"][0]["body"]
    user.pull.comment(body, "stranger")
    user.pull.comment("\n".join(f"> {line}" for line in body.splitlines()), "agent")
    user.gate().fails(5, "FINAL_GATE_UNANSWERED_FEEDBACK")


def test_a_teammate_with_no_ledger_sees_the_answers_and_their_evidence(user):
    [thread] = user.threads(1)
    user.pull.add_review("CHANGES_REQUESTED", "Add a changelog.")
    user.run("address")
    user.push()
    user.answer("T1 fix: Done.", "R1 defer: Soon.", flags=REPORTED).ok()
    ci = User(user.twin, user.pull, "github-actions[bot]")
    ci.lose_ledger()
    ci.gate("--require-verified").fails(5, "FINAL_GATE_UNVERIFIED_EVIDENCE")
    user.answer("T1 fix: Done, and tested.", flags=("--run", "git status")).ok()
    ci.gate("--require-verified").ok()
    user.pull.reply(thread, "Thanks")
    passed = ci.gate().ok().json
    assert item(thread) in passed["advisory_items"] and "local findings" in passed["notes"][0]


def test_the_suggested_command_verifies_a_reported_fix(user):
    [thread] = user.threads(1)
    user.push()
    user.answer(f"{item(thread)} fix: Done.", flags=REPORTED).ok()
    [blocker] = user.gate("--require-verified").json["blockers"]
    user.shell(blocker["command"].replace("<test command>", "git status")).ok()
    user.gate("--require-verified").ok()


def test_checks_block_the_gate_by_name(user):
    user.pull.repo.required_checks = ["unit", "e2e"]
    user.pull.checks += [Check("unit", "FAILURE"), Check("style", "FAILURE")]
    assert [row["check"] for row in user.gate("--allow-pending").json["blockers"]] == ["unit"]
    assert [row["check"] for row in user.gate().json["blockers"]] == ["unit", "e2e"]
    assert len(user.gate("--require-checks").json["blockers"]) == 3
    user.gate("--ignore-checks").ok()


def test_no_checks_at_all_is_not_green_when_they_are_required(user):
    user.gate("--require-checks").fails(5, "FINAL_GATE_REQUIRED_CHECKS_MISSING")


def test_a_failed_read_is_no_pass(user):
    user.twin.intercept = lambda request: Fault.PRIMARY_LIMIT
    done = user.run("final-gate")
    assert done.returncode == 5 and "Final gate BLOCKED" in done.stdout and "Verified:" not in done.stdout


def test_a_snapshot_is_labelled_as_no_proof(user, tmp_path):
    user.threads(1)
    rows = tmp_path / "rows.jsonl"
    rows.write_text(json.dumps({"thread_id": "a", "is_resolved": True, "reply_evidence_present": True}) + "\n")
    text = user.run("final-gate", "--snapshot", rows).ok().stdout
    assert "no proof" in text.splitlines()[0] and "Verified:" not in text
    audit = user.gate("--snapshot", rows).json["artifact_path"]
    user.run("verify", audit, target=False).fails(5, "PROOF_INVALID")
    user.gate("--snapshot", tmp_path / "none").fails(2, "FINAL_GATE_INPUT_MISSING")


def test_a_pass_archives_a_copy_and_keeps_the_ledger(user):
    user.threads(1)
    user.run("address")
    user.answer("T1 reject: No.").ok()
    first, second = (user.gate().ok().json for _ in range(2))
    path = Path(first["artifact_path"])
    assert (path.parent.name, Path(second["artifact_path"]).parent.name) == ("default", "default-1")
    assert hashlib.sha256(path.read_bytes()).hexdigest() == first["audit_summary_sha256"]
    assert user.run("threads").json["threads"][0]["alias"] == "T1"
    user.gate("--audit-id", "../..").fails(2, "INVALID_ARGUMENTS")


def test_verify_tells_a_sound_proof_from_a_stale_or_edited_one(user, tmp_path):
    [thread] = user.threads(1)
    user.answer(f"{item(thread)} reject: No.").ok()
    audit = Path(user.gate().ok().json["artifact_path"])
    user.run("verify", audit, target=False).ok()
    edited = tmp_path / "edited.md"
    edited.write_text(audit.read_text().replace("reject", "fix"))
    user.run("verify", edited, target=False).fails(5, "PROOF_INVALID")
    user.push()
    thread.comments.pop()
    changes = " ".join(user.run("verify", audit, target=False).fails(5, "PROOF_STALE").json["changes"])
    assert "has moved" in changes and "is gone" in changes and "without a reply" in changes


def post_finding(user):
    finding = json.dumps([{"title": "Unchecked", "body": "May be None", "path": FILE, "line": 3}])
    user.run("review", "--input", "-", "--sink", "github", stdin=finding).ok()


def test_resolving_our_own_finding_by_hand_fools_no_login(user):
    post_finding(user)
    user.pull.threads[0].resolved_by = "agent"
    ci = User(user.twin, user.pull, "github-actions[bot]")
    ci.lose_ledger()
    ci.gate().fails(5, "FINAL_GATE_MISSING_REPLY_EVIDENCE")
    user.run("address")
    user.answer("F1 reject: It cannot be.").ok()
    ci.gate().ok()


@pytest.mark.parametrize(("word", "passes"), [("reject", True), ("fix", False)])
def test_a_bot_that_reports_a_finding_again_honours_a_rejection_but_not_a_claimed_fix(user, word, passes):
    bot = User(user.twin, user.pull, "review-app[bot]")
    bot.env["GH_ADDRESS_CR_STATE_DIR"] += "-bot"
    post_finding(bot)
    user.push()
    user.answer(f"{item(user.pull.threads[0])} {word}: Because.", flags=REPORTED).ok()
    bot.lose_ledger()
    post_finding(bot)
    assert len(user.pull.threads) == 1 and (bot.gate().returncode == 0) == passes


def test_a_finding_never_inherits_the_rejection_of_a_removed_twin(user):
    def report(*lines):
        findings = [{"title": "Print", "path": FILE, "line": line} for line in lines]
        return user.run("findings", "--input", "-", "--sync", "--source", "lint", stdin=json.dumps(findings))

    user.pull.push({FILE: "a\nprint(x)\nb\nc\nprint(x)\nd\n"})
    report(2, 5)
    user.answer("F1 reject: This one is meant.").ok()
    user.pull.push({FILE: "a\nb\nc\nprint(x)\nd\n"})
    assert [row["alias"] for row in report(4).json["items"]] == ["F2"]


def test_a_follow_up_to_a_reply_by_hand_is_advisory(user):
    thread = user.pull.add_thread(FILE, 2, "Bug", resolved_by="agent")
    user.pull.reply(thread, "Done.", "agent")
    user.pull.reply(thread, "It is not.")
    assert user.gate().ok().json["advisory_items"] == [item(thread)]
    user.answer(f"{item(thread)} ack").ok()
    assert user.gate().ok().json["advisory_items"] == []


def test_the_suggested_command_clears_an_answer_whose_commit_was_amended_away(user):
    [thread] = user.threads(1)
    user.push()
    user.answer(f"{item(thread)} fix: Done.", flags=(*REPORTED, "--no-publish")).ok()
    user.pull.repo.git("commit", "-q", "--amend", "-m", "Reworded")
    user.pull.take_branch()
    [blocker] = user.gate().json["blockers"]
    user.shell(blocker["command"].replace("<test command>", "git status")).ok()
    user.gate().ok()


def test_a_rate_limit_is_a_failed_evaluation_with_a_time(user):
    user.twin.intercept = lambda request: Fault.PRIMARY_LIMIT
    stopped = user.gate().fails(5, "FINAL_GATE_EVALUATION_FAILED").json
    assert stopped["status"] == "BLOCKED" and stopped["retry_at"]
