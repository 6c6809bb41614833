"""What scripts read in a summary or a refusal, and that the commands in them lead on."""

import json
from pathlib import Path

from harness import item
from standins.github import Check


def filled(line):
    return line.replace("<test command>", "true")


def test_primary_action_passes_over_what_others_hold(user):
    first, second = user.listed(2)
    claim = user.claim("T1")
    user.push()
    action = user.run("address").json["primary_action"]
    assert (action["kind"], action["item_id"]) == ("resolve", item(second))
    user.shell(filled(action["command"])).ok()
    action = user.run("address").fails(5, "WAITING_FOR_SIMPLE_ADDRESS").json["primary_action"]
    assert (action["kind"], action["command"], action["item_id"]) == ("wait", None, item(first))
    user.submit(claim, "--publish").ok()
    done = user.run("address").ok().json
    assert done["primary_action"]["kind"] == "run_final_gate"
    assert set(done["context"]["selected_item"].values()) == {None}


def test_lease_of_the_default_agent_leaves_the_action_as_it_is(user):
    user.listed(1)
    user.run("agent next", "--batch").ok()
    user.push()
    user.shell(filled(user.run("address").json["primary_action"]["command"])).ok()


def test_pending_checks_come_before_awaited_findings(user):
    assert user.run("review").json["primary_action"]["kind"] == "resolve"
    user.pull.checks.append(Check("test", "PENDING", commit_status=True))
    assert user.run("review").fails(6, "WAITING_FOR_EXTERNAL_REVIEW").json["primary_action"]["kind"] == "wait"


def test_summary_and_loop_request_name_the_finding_that_blocks(user):
    waiting = user.finding()
    content = user.read(waiting["artifact_path"])["item"]["untrusted_content"]
    assert content["source"] == "local_finding_producer" and "It may be None" in content["body"]
    user.threads(1)
    assert user.run("address").fails(5, "AUTO_SIMPLE_NOT_ELIGIBLE").json["item_id"] == waiting["item_id"]


def test_fault_of_the_target_or_the_session_is_no_rejection(user):
    assert user.run("address", "acme/widgets", "x", target=False).json["status"] == "FAILED"
    assert user.decline("T1").fails(5, "SESSION_NOT_FOUND").json["status"] == "FAILED"


def test_refusal_has_its_ids_a_template_and_a_command(user):
    [thread] = user.listed(1)
    claim = user.claim("T1")
    refused = user.submit(claim, files=[]).fails(5, "MISSING_FILES").json
    assert (refused["item_id"], refused["lease_id"]) == (item(thread), claim["lease_id"])
    assert user.shell(refused["remediation"]["command"]).json["item_id"] == item(thread)
    assert user.submit(claim, note="").json["commands"].keys() == {"address"}
    user.submit(claim, reply_posted=False).fails(5, "DIRECT_GITHUB_SIDE_EFFECT_FORBIDDEN")
    user.submit(claim, item_id="nothing").fails(5, "ITEM_ID_MISMATCH")
    user.submit(claim, item_id=" t1", agent_id="a ", resolution="defer", reply_markdown="Later").ok()


def test_malformed_batch_is_bad_input(user):
    user.listed(1)
    row = {"lease_id": "x", "request_id": "y", "summary": "Guarded it", "why": "It was None"}
    for batch, code in [
        ({"items": [row]}, "MISSING_BATCH_AGENT_ID"),
        ({"agent_id": "a"}, "BATCH_ITEMS_REQUIRED"),
        ({"agent_id": "a", "items": []}, "BATCH_ITEMS_REQUIRED"),
        ({"agent_id": "a", "items": [row | {"lease_id": ""}]}, "MISSING_BATCH_ITEM_LEASE_ID"),
        ({"agent_id": "a", "items": [row], "resolution": "defer"}, "BATCH_UNSUPPORTED_RESOLUTION"),
    ]:
        refused = user.run("agent resolve", "--input", "-", stdin=json.dumps(batch)).fails(2, code)
        assert refused.json["status"] == "BATCH_ACTION_REJECTED"


def test_decline_on_a_stack_is_bound_to_its_revision_too(layers):
    user = layers[0]
    user.listed(1)
    claim = user.claim("T1", "reject")
    user.push()
    stale = user.submit(claim, reply_markdown="No").fails(5, "STALE_REQUEST_CONTEXT").json
    assert (stale["waiting_on"], stale["primary_action"]["requires_human"]) == ("stack_refresh", False)
    user.shell(stale["remediation"]["command"]).ok()
    user.submit(claim, reply_markdown="No").ok()


def test_one_command_binds_a_whole_batch_again_after_its_push(layers):
    user = layers[0]
    user.listed(2)
    claim = user.run("agent next", "--batch", "--agent-id", "a").ok().json
    batch = user.read(claim["response_skeleton_path"]) | {"common": user.evidence() | {"commit_hash": user.push()}}
    batch["items"] = [row | {"summary": "Guarded it", "why": "It was None"} for row in batch["items"]]
    Path(claim["response_skeleton_path"]).write_text(json.dumps(batch), encoding="utf-8")
    stale = user.shell(claim["commands"]["resolve_batch"]).fails(5, "STALE_REQUEST_CONTEXT").json
    assert stale["lease_recovery"]["recovery_outcome"] == "refresh_state"
    user.shell(stale["remediation"]["command"]).ok()
    assert user.shell(claim["commands"]["resolve_batch"]).ok().json["accepted_count"] == 2


def test_dispatch_on_a_stack_is_told_how_to_follow_its_push(layers):
    user = layers[0]
    user.listed(1)
    user.classify("T1")
    user.run("agent orchestrate start").ok()
    packet = user.run("agent orchestrate step").ok().json["packet"]
    user.push()
    flags = ("--item-id", "T1", "--token", packet["delivery_token"], "--input", "-")
    response = user.response(packet["action_request"])
    stale = user.run("agent orchestrate submit", *flags, stdin=response).fails(2, "STALE_REQUEST_CONTEXT").json
    assert stale["next_action"] == "RETRY"
    user.shell(stale["message"].partition("Run: ")[2]).ok()
    user.run("agent orchestrate submit", *flags, stdin=response).ok()


def test_refusal_names_the_item_that_is_unknown_leased_or_misjudged(user):
    first, second = user.listed(2)
    for name in ("nothing", "github-thread:nothing"):
        refused = user.run("agent classify", name, "--classification", "fix", "--note", "Real")
        assert refused.fails(5, "ITEM_NOT_FOUND").json["item_id"] == name
    user.claim("T1")
    locked = user.decline("T1").fails(4, "LEASE_LOCKED_ITEM").json
    assert (locked["status"], locked["item_id"]) == ("LEASE_LOCKED_ITEM", item(first))
    misjudged = user.fix("t2", "--severity", "P0").fails(2, "SEVERITY_OVERRIDE_NOTE_REQUIRED").json
    assert misjudged["item_id"] == item(second)
