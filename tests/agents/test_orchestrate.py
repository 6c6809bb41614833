import json

from standins.github import Check


def ask(user, words, expected, *more, stdin=""):
    name, *flags = words.split()
    done = user.run(f"agent orchestrate {name}", *flags, *more, stdin=stdin)
    assert f"{done.json['status']} {done.json['reason_code']} {done.json['next_action']}" == expected, done
    assert (done.returncode, done.stdout.count("\n")) == (2 if expected.startswith("FAILED") else 0, 1)
    return done.json


def deliver(user, packet, expected, token=None, **changes):
    words = f"submit --item-id {packet['dispatch_receipt']['item_id']} --token {token or packet['delivery_token']}"
    ask(user, words, expected, "--input", "-", stdin=json.dumps(user.read(packet["response_path"]) | changes))


def test_run_goes_from_start_to_the_real_gate(user):
    user.listed(2)
    ask(user, "status", "FAILED ORCHESTRATION_NOT_STARTED HALT")
    user.env["GH_ADDRESS_CR_ORCH_MAX_CONCURRENCY"] = "1"
    ask(user, "start", "SUCCESS INITIALIZED PROCEED")
    ask(user, "step", "WAITING MISSING_CLASSIFICATION RETRY")
    user.classify("T1", "reject")
    packet = ask(user, "step", "DISPATCHED NEW_TASK PROCEED")["packet"]
    assert packet["action_request"]["lease_id"] == packet["dispatch_receipt"]["lease_id"]
    status = ask(user, "status", "READY STATUS_OK PROCEED")
    assert (status["active_dispatches"], status["queued_items"]) == (1, 1)
    ask(user, "step", "WAITING MAX_CONCURRENCY_REACHED RETRY")
    ask(user, "stop", "FAILED ACTIVE_LEASES_EXIST HALT")
    ask(user, "resume", "SUCCESS RESUMED PROCEED")
    deliver(user, packet, "SUCCESS SUBMITTED PROCEED", note="No", reply_markdown="It is checked above")
    user.decline("T2").ok()
    ask(user, "step", "SUCCESS QUEUE_EMPTY PROCEED")
    ask(user, "stop", "FAILED GATE_FAILED HALT")
    user.run("agent publish").ok()
    user.pull.repo.required_checks = ["unit"]
    user.pull.checks[:] = [Check("unit", "FAILURE")]
    assert "unit" in ask(user, "stop", "FAILED GATE_FAILED HALT")["message"]
    user.pull.checks[:] = [Check("unit")]
    ask(user, "stop", "SUCCESS COMPLETED HALT")
    ask(user, "start", "LOCKED SESSION_LOCKED HALT")
    user.threads(1)
    ask(user, "start", "SUCCESS INITIALIZED PROCEED")


def test_bad_responses_trip_the_breaker_and_a_good_one_still_lands(user):
    user.listed(1)
    user.classify("T1", "defer")
    ask(user, "start --circuit-breaker-threshold 2", "SUCCESS INITIALIZED PROCEED")
    packet = ask(user, "step", "DISPATCHED NEW_TASK PROCEED")["packet"]
    ask(user, "step", "WAITING WAITING_FOR_LEASES RETRY")
    deliver(user, packet, "FAILED STALE_REQUEST_CONTEXT HALT", token="other")
    deliver(user, packet, "FAILED PAYLOAD_CORRUPT RETRY")
    deliver(user, packet, "FAILED HUMAN_INTERVENTION_REQUIRED HANDOFF")
    deliver(user, packet, "SUCCESS SUBMITTED PROCEED", note="Later", reply_markdown="In the next change")


def test_lease_on_a_thread_that_its_reviewer_closed_does_not_block_the_stop(user):
    [thread] = user.listed(1)
    ask(user, "start", "SUCCESS INITIALIZED PROCEED")
    ask(user, "step --role triage", "DISPATCHED NEW_TASK PROCEED")
    thread.resolved_by = "reviewer"
    ask(user, "stop", "SUCCESS COMPLETED HALT")


def test_autopilot_only_plans(user):
    user.listed(1)
    steps = ask(user, "autopilot", "PLAN_ONLY AUTOPILOT_PLAN_READY PROCEED")["steps"]
    assert [step["command"].split()[-1] for step in steps] == ["classify", "next", "submit", "publish", "final-gate"]
    ask(user, "autopilot --execute", "FAILED AUTOPILOT_EXECUTION_NOT_ENABLED HALT")
    ask(user, "start --max-concurrency 0", "FAILED INVALID_ARGUMENTS HALT")
    assert user.run("agent leases").json["leases"] == []
