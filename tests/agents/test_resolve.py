import pytest

from gh_address_cr.model.markers import Marker
from harness import FILE, item, source


def test_fix_is_accepted_on_one_read_and_published_later(user):
    [thread] = user.listed(1)
    sha, before = user.push(), len(user.twin.requests)
    done = user.fix("T1").ok().json
    assert (done["status"], done["published"], done["item_id"]) == ("FAST_FIX_ACCEPTED", False, item(thread))
    assert done["submit"]["status"] == "ACTION_ACCEPTED" and "reason_code" not in done
    assert len(user.twin.requests) == before + 1
    sent = user.run("agent publish", "--agent-id", "p", "--now", user.LATER).ok().json
    assert sent["published_items"] == [item(thread)]
    assert all(text in user.last_reply(thread) for text in (sha[:7], "Guarded it", "- Why: It was None"))


def test_target_may_be_a_url_or_left_out(user):
    first, second = user.listed(2)
    flags = ("--disposition", "defer", "--why", "Later", "--publish")
    done = user.run("agent resolve", f"{user.pull.repo.url}/pull/1", item(first), *flags, target=False).ok().json
    assert (done["status"], done["submit"]["publish"]["published_count"]) == ("DECLINE_COMPLETE", 1)
    user.run("agent resolve", "t2", *flags, target=False).ok()
    assert user.answered_once(first, second)


def test_agent_commands_need_a_session(user):
    user.threads(1)
    user.decline("T1").fails(5, "SESSION_NOT_FOUND")
    user.run("agent publish").fails(5, "SESSION_NOT_FOUND")


def test_bad_flags_are_refused_with_their_own_codes(user):
    user.listed(1)
    fix, no = "T1 --commit abcd --summary s --why w", "--disposition reject"
    for flags, status, code in [
        ("T1 --commit abcd --why w", "FAST_FIX", "MISSING_RESOLVE_ARGS"),
        (f"{fix} --validation v", "FAST_FIX", "MISSING_FILES"),
        (f"{fix} --file a --disposition trivial", "TRIVIAL_FIX", "MISSING_VALIDATION_COMMANDS"),
        (f"T1 {no}", "FAST_FIX", "MISSING_RESOLVE_ARGS"),
        (f"T9 {no} --why w", "FAST_FIX", "THREAD_ALIAS_NOT_FOUND"),
        (f"T1 {no} --why w --commit abcd", "FAST_FIX", "RESOLVE_EVIDENCE_INCOHERENT"),
        (f"T1 {no} --why w --files a", "FAST_FIX", "RESOLVE_AXIS_CONFLICT"),
        (f"T1 {no} --why w --closed --stale", "FAST_FIX", "RESOLVE_AXIS_CONFLICT"),
        (f"T1 {no} --why w --closed", "FAST_FIX", "THREAD_NOT_RESOLVED"),
        ("T1 --input a", "FAST_FIX", "RESOLVE_AXIS_CONFLICT"),
        ("--input a --why w", "FAST_FIX", "RESOLVE_EVIDENCE_INCOHERENT"),
        ("--input a", "FAST_FIX_ALL", "BATCH_RESPONSE_FILE_NOT_FOUND"),
        ("--disposition trivial", "FAST_FIX", "TRIVIAL_REQUIRES_ITEM_ID"),
        ("--stale", "STALE_RESOLUTION", "MISSING_FIX_REPLY_COMMIT_HASH"),
        (f"{no} --why w", "DECLINE_ALL", "MISSING_FILES"),
    ]:
        assert user.run("agent resolve", *flags.split()).fails(2, code).json["status"] == f"{status}_REJECTED"


def test_trivial_is_only_for_wording(user):
    user.pull.add_thread("README.md", 1, "Hello has two Ls")
    user.listed(1)
    user.push()
    assert user.fix("T1", "--disposition", "trivial").ok().json["status"] == "TRIVIAL_FIX_ACCEPTED"
    user.fix("T2", "--disposition", "trivial").fails(2, "TRIVIAL_THREAD_NOT_ELIGIBLE")


def test_severity_is_contradicted_only_with_a_note(user):
    [marked], plain = user.listed(1), user.pull.add_thread(FILE, 9, "Guard this")
    user.push()
    user.fix("T1", "--severity", "P0").fails(2, "SEVERITY_OVERRIDE_NOTE_REQUIRED")
    user.fix("T1", "--severity", "P0", "--severity-note", "It loses data").ok()
    user.fix(item(plain), "--review-priority", "high", "--publish").ok()
    assert "Review signal: `P0`" in user.last_reply(marked)
    assert "Review signal: `High Priority`" in user.last_reply(plain)


def test_closed_replies_on_a_thread_that_was_resolved_in_silence(user):
    thread = user.pull.add_thread(FILE, 2, "Real bug", resolved_by="agent")
    user.run("address")
    user.push()
    user.fix("T1").fails(4, "THREAD_ALREADY_RESOLVED")
    assert user.fix("T1", "--closed").ok().json["status"] == "FAST_FIX_COMPLETE"
    user.fix("T1", "--closed").fails(2, "CLOSED_THREAD_NEEDS_NO_REPLY")
    assert user.answered_once(thread)
    user.gate().ok()


def test_publish_holds_back_a_thread_with_an_unread_comment(user):
    [thread] = user.listed(1)
    user.pull.reply(thread, "It also fails on empty input")
    held = user.decline("T1", "--publish").fails(5, "NEW_COMMENT").json
    assert held["status"] == "PUBLISH_BLOCKED" and "empty input" in held["held"][0]["body"]
    assert not thread.published_by("agent")


def test_dry_run_records_and_sends_nothing(user):
    user.listed(1)
    assert "It is checked above" in user.decline("T1", "--publish", "--sink", "stdout").ok().stdout
    assert user.run("agent publish").ok().json["status"] == "NO_PUBLISH_READY_ITEMS"
    assert user.twin.world.writes == []


def test_run_gives_verified_evidence(user):
    user.listed(1)
    user.push()
    user.fix("T1", "--run", "exit 1").fails(5, "VALIDATION_FAILED")
    user.fix("T1", "--run", "exit 0", "--publish").ok()
    user.gate("--require-verified").ok()


def test_one_fix_serves_like_threads_in_the_files_of_its_commit(user):
    like = [user.pull.add_thread(FILE, 1, "Guard  this"), user.pull.add_thread(FILE, 5, "guard this")]
    user.pull.add_thread("README.md", 1, "Another matter")
    user.run("address")
    flags = ("--commit", user.push(), "--validation", "pytest")
    refused = user.run("agent resolve", *flags).fails(4, "PER_THREAD_EVIDENCE_REQUIRED").json
    assert {"batch_next", "resolve_batch"} <= refused["commands"].keys()
    done = user.run("agent resolve", *flags, "--why", "Both are guarded", "--publish").ok().json
    assert (done["status"], done["matched_count"], done["failed"]) == ("FAST_FIX_ALL_COMPLETE", 2, [])
    assert done["item_ids"] == [item(thread) for thread in like] and user.answered_once(*like)


def test_files_decline_needs_a_match_and_like_comments(user):
    user.pull.add_thread("README.md", 1, "Reword it")
    user.listed(2)
    assert (
        user.decline("--files", "other.py").fails(4, "NO_MATCHING_GITHUB_THREADS").json["status"]
        == "DECLINE_ALL_NO_MATCH"
    )
    refused = user.decline("--files", FILE).fails(4, "PER_THREAD_EVIDENCE_REQUIRED").json
    assert (refused["waiting_on"], list(refused["commands"])) == ("decline_input", ["resolve_decline"])
    assert user.decline("--file", ".\\README.md").ok().json["status"] == "DECLINE_ALL_ACCEPTED"


def test_stale_selection_keeps_the_reason_and_checks_the_comments(user):
    first, second = user.threads(2)
    user.pull.push({FILE: source(1)})
    user.run("address")
    user.run("agent resolve", *user.proof(), "--why", "Rewritten").fails(4, "NO_MATCHING_GITHUB_THREADS")
    user.run("agent resolve", *user.proof(), "--why", "Rewritten", "--stale").fails(4, "PER_THREAD_EVIDENCE_REQUIRED")
    user.decline("T2", "--stale").ok()
    done = user.run("agent resolve", *user.proof(), "--why", "Rewritten", "--stale", "--publish").ok().json
    assert done["status"] == "STALE_RESOLUTION_COMPLETE" and user.answered_once(first, second)
    assert "Rewritten" in user.last_reply(first) and "github-thread" not in user.last_reply(first)


@pytest.mark.parametrize(("pushed", "status", "accepted"), [(True, "PARTIAL", 1), (False, "NO_ACCEPTED", 0)])
def test_files_fix_names_the_threads_that_it_cannot_answer(user, pushed, status, accepted):
    user.pull.add_thread(FILE, 1, "Guard this")
    if pushed:
        user.push()
    late = user.pull.add_thread(FILE, 5, "Guard this")
    user.run("address")
    done = user.run("agent resolve", *user.proof(), "--why", "Guarded").fails(5, "FIX_NOT_PUSHED").json
    assert (done["status"], done["accepted_count"]) == (f"FAST_FIX_ALL_{status}", accepted)
    assert done["failed"][-1]["item_id"] == item(late)


def test_publish_with_no_ledger_finishes_a_draft_of_ours(user):
    user.pull.add_review("PENDING", Marker("answer", "0" * 12).sign(""), "agent")
    user.run("agent publish").ok()
    assert user.pull.pending_review("agent") is None
