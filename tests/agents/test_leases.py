import json

from harness import FILE, item


def recovery(done):
    return done.json["lease_recovery"]["recovery_outcome"], done.json["lease_recovery"]["reason_code"]


def test_triage_hands_an_item_to_a_fixer(user):
    [thread] = user.listed(1)
    refused = user.next().fails(5, "MISSING_CLASSIFICATION").json
    assert refused["status"] == "REQUEST_REJECTED"
    triage, before = user.next(role="triage").ok().json, len(user.twin.requests)
    done = user.shell(refused["remediation"]["command"]).ok().json
    assert (done["status"], done["released_lease_id"]) == ("CLASSIFICATION_RECORDED", triage["lease_id"])
    leases = user.run("agent leases").ok().json["leases"]
    assert [(row["role"], row["status"]) for row in leases] == [("triage", "released")]
    assert len(user.twin.requests) == before
    assert user.next().ok().json["item_id"] == item(thread)
    flags = ("--classification", "fix", "--note", "n")
    assert (
        user.run("agent classify", "github-thread:no", *flags).fails(5, "ITEM_NOT_FOUND").json["status"]
        == "CLASSIFICATION_REJECTED"
    )


def test_decisions_are_read_from_json_and_from_markdown(user):
    first, _, _ = user.listed(3)
    request = user.next("--item-id", "T1", role="triage").ok().json["request_id"]
    decision = {"schema_version": "workflow_decision.v1", "request_id": request, "decision": "fix", "reason": "Real"}

    def classify(text):
        return user.run("agent classify", "--input", "-", stdin=text)

    classify(json.dumps(decision)).fails(2, "MISSING_ITEM_ID")
    classify(json.dumps(decision | {"item_id": "T2"})).fails(5, "STALE_REQUEST_CONTEXT")
    assert classify(json.dumps(decision | {"item_id": item(first)})).ok().json["classification"] == "fix"
    block = "```decision\nitem_id: {}\ndecision: Defer\nreason: |\n  Not now.\n  See: the plan\n```\n"
    classify(block.format("T2") + block.format("T9")).fails(2, "THREAD_ALIAS_NOT_FOUND")
    user.next("--item-id", "T2").fails(5, "MISSING_CLASSIFICATION")
    assert len(classify(f"Notes\n\n{block.format('T2')}\n{block.format('T3')}").ok().json["decisions"]) == 2
    shown = user.read(user.next("--item-id", "T3").ok().json["request_path"])["item"]
    assert (shown["classification"], shown["note"]) == ("defer", "Not now.\nSee: the plan")


def test_request_shows_the_whole_conversation_and_the_answer_covers_it(user):
    [thread] = user.listed(1)
    user.pull.reply(thread, "Also for empty input")
    claim = user.claim("T1")
    request = user.read(claim["request_path"])
    content = request["item"]["untrusted_content"]
    assert "value_1 may be None" in content["body"] and "empty input" in content["body"]
    assert content["source"] == "github_review_thread" and "body" not in request["item"]
    assert request["required_evidence"] == ["note", "files", "validation_commands", "fix_reply"]
    assert claim["handling_boundary"]["boundary_id"] == "github-thread-fix"
    assert {"post_github_reply", "unstack", "merge_stack"} <= set(request["forbidden_actions"])
    user.push()
    assert user.submit(claim, "--publish").ok().json["publish"]["published_items"] == [item(thread)]
    assert recovery(user.submit(claim).fails(5, "STALE_LEASE")) == ("already_completed", "LEASE_ALREADY_COMPLETED")


def test_finding_is_finished_on_acceptance(user):
    claim = user.claim(user.finding()["item_id"])
    assert user.read(claim["request_path"])["item"]["untrusted_content"]["source"] == "local_finding_producer"
    user.push()
    user.submit(claim, fix_reply=None).ok()
    user.gate().ok()


def test_lease_is_its_holders_alone(user):
    user.listed(1)
    claim = user.claim("T1")
    again = user.next("--item-id", "T1").ok().json
    assert (claim["acquisition"], again["acquisition"]) == ("created", "reentered")
    assert again["lease_id"] == claim["lease_id"]
    assert user.next(agent="b").fails(4, "NO_ELIGIBLE_ITEM").json["status"] == "NO_ELIGIBLE_ITEM"
    locked = user.next("--item-id", "T1", agent="b").fails(4, "LEASE_LOCKED_ITEM")
    assert (
        recovery(locked)
        == recovery(user.decline("T1").fails(4, "LEASE_LOCKED_ITEM"))
        == ("stop", "LEASE_RECOVERY_STOP")
    )
    assert user.run("agent leases").json["leases"][0]["lease_recovery"]["reason_code"] == "LEASE_ACTIVE"
    user.decline("T1", "--agent-id", "a").ok()


def test_leases_on_the_same_lines_conflict_unless_both_only_read(user):
    for text in ("One", "Two"):
        user.pull.add_thread(FILE, 4, text)
    user.run("address")
    for agent in "xy":
        user.next(role="triage", agent=agent).ok()
    user.classify("T2")
    user.claim("T1")
    assert user.next(agent="b").fails(5, "CONFLICT_KEYS_OVERLAP").json["status"] == "LEASE_REJECTED"
    user.next().ok()


def test_agents_that_ask_at_once_never_share_an_item(user):
    user.listed(5)
    blocks = "".join(f"```decision\nitem_id: T{n}\ndecision: fix\nreason: Real\n```\n" for n in range(1, 6))
    user.run("agent classify", "--input", "-", stdin=blocks).ok()
    asking = [user.start("agent next", "--role", "fixer", "--agent-id", f"a{n}") for n in range(8)]
    answers = [json.loads(process.communicate()[0]) for process in asking]
    assert sorted(answer["status"] for answer in answers) == ["ACTION_REQUESTED"] * 5 + ["NO_ELIGIBLE_ITEM"] * 3
    assert len({answer["item_id"] for answer in answers} - {None}) == 5


def test_overdue_lease_is_reclaimed_and_taken_again(user):
    user.listed(1)
    claim = user.claim("T1")
    user.push()
    assert user.run("agent reclaim").ok().json["expired_count"] == 0
    assert recovery(user.submit(claim, "--now", user.LATER).fails(5, "EXPIRED_LEASE"))[0] == "renew"
    assert user.run("agent reclaim", "--now", user.LATER).ok().json["leases"][0]["status"] == "expired"
    stale = user.submit(claim).fails(5, "STALE_LEASE")
    assert recovery(stale) == ("reclaim", "EXPIRED_LEASE_RECLAIMABLE")
    user.shell(stale.json["lease_recovery"]["resume_command"]).ok()
    user.submit(user.next("--now", user.LATER, agent="b").ok().json).ok()


def test_rejected_response_keeps_its_lease(user):
    user.listed(2)
    claim = user.claim("T1")
    user.push()
    for changes, code in [
        ({"note": " "}, "MISSING_NOTE"),
        ({"resolution": None}, "MISSING_RESOLUTION"),
        ({"resolution": "ignore"}, "UNSUPPORTED_RESOLUTION"),
        ({"resolution": "defer"}, "MISSING_REPLY_MARKDOWN"),
        ({"files": []}, "MISSING_FILES"),
        ({"files": FILE}, "INVALID_FILES"),
        ({"validation_commands": []}, "MISSING_VALIDATION_COMMANDS"),
        ({"validation_commands": [{"command": "pytest", "result": "failed"}]}, "VALIDATION_FAILED"),
        ({"fix_reply": "Fixed"}, "INVALID_FIX_REPLY"),
        ({"fix_reply": None}, "MISSING_FIX_REPLY"),
        ({"fix_reply": {"test_command": "tox", "test_result": "FAILED"}}, "VALIDATION_FAILED"),
        ({"fix_reply": {"severity": "P0"}}, "SEVERITY_OVERRIDE_NOTE_REQUIRED"),
        ({"thread_resolved": True}, "DIRECT_GITHUB_SIDE_EFFECT_FORBIDDEN"),
        ({"evidence_ref": "none"}, "EVIDENCE_PROFILE_NOT_FOUND"),
        ({"lease_id": "lease_1"}, "LEASE_NOT_FOUND"),
        ({"agent_id": "b"}, "WRONG_AGENT"),
        ({"request_id": "req_1"}, "STALE_REQUEST_CONTEXT"),
        ({"item_id": "T2"}, "ITEM_ID_MISMATCH"),
    ]:
        assert user.submit(claim, **changes).fails(5, code).json["status"] == "ACTION_REJECTED"
    user.submit(claim, lease_id="").fails(2, "MISSING_LEASE_ID")
    user.run("agent submit", "--input", "absent.json").fails(2, "RESPONSE_FILE_NOT_FOUND")
    user.submit(claim, "--publish", resolution="defer", reply_markdown="No").fails(5, "PUBLISH_UNSUPPORTED_RESPONSE")
    user.submit(claim, schema_version="1.0", fix_reply={}).ok()


def test_verifier_sends_an_answer_back_with_its_reason(user):
    user.listed(1)
    user.decline("T1").ok()
    claim = user.next("--item-id", "T1", role="verifier", agent="v").ok().json
    user.submit(claim, resolution="reject", reply_markdown="It is not checked").fails(5, "VERIFICATION_REJECTED")
    assert user.run("agent publish").ok().json["published_count"] == 0
    again = user.next(role="triage").ok().json
    assert user.read(again["request_path"])["item"]["note"] == "It is not checked"


def test_request_on_a_stack_is_bound_to_its_revision(layers):
    bottom, top = layers
    bottom.listed(1)
    top.run("address")
    claim = bottom.claim("T1")
    assert (
        bottom.read(claim["request_path"])["repository_context"]["revision_binding"]["head_oid"] == bottom.pull.head_sha
    )
    bottom.push()
    top.submit(claim).fails(5, "STACK_ACTION_CONTEXT_MISMATCH")
    stale = bottom.submit(claim).fails(5, "STALE_REQUEST_CONTEXT").json
    assert stale["waiting_on"] == "stack_refresh"
    bottom.shell(stale["remediation"]["command"]).ok()
    bottom.submit(claim).ok()


def test_bad_usage_of_next_is_explained(user):
    for flags in ("", "--role nobody", "--batch --role fixer", "--role fixer --now soon"):
        done = user.run("agent next", *flags.split())
        assert (done.returncode, done.stdout) == (2, "") and "Error" in done.stderr


def test_a_resolve_that_runs_a_command_goes_by_the_given_clock(user):
    user.listed(1)
    user.claim("T1")
    fix = ("T1", "--commit", user.push(), "--files", FILE, "--summary", "Guarded", "--why", "None", "--run", "true")
    user.run("agent resolve", *fix, "--agent-id", "other").fails(4, "LEASE_LOCKED_ITEM")
    user.run("agent resolve", *fix, "--agent-id", "other", "--now", user.LATER).ok()
