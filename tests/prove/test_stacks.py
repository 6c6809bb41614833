import pytest

from harness import FILE, User, item, source

REPORTED = ("--validation", "pytest=passed")


@pytest.fixture
def layers(twin):
    return [User(twin, pull) for pull in twin.add_repo().add_stack({FILE: source()}, {"b.py": "b = 1\n"}, {"c.py": ""})]


def test_the_gate_goes_from_the_bottom_up_and_needs_no_sessions(layers):
    bottom, middle, top = layers
    [thread] = bottom.threads(1)
    top.pull.add_review("CHANGES_REQUESTED", "No.")
    blocked = middle.gate("--stack").fails(5, "STACK_MEMBER_BLOCKED").json["stack_gate"]
    assert (blocked["first_blocked_pr_number"], blocked["covered_pr_numbers"]) == ("1", ["1", "2"])
    bottom.answer(f"{item(thread)} reject: No.").ok()
    bottom.gate().ok()
    assert middle.run("final-gate", "--stack").ok().stdout.startswith("Stack segment PASSED: #1, #2\n")
    bottom.pull.draft = True
    middle.gate("--stack").fails(5, "STACK_MEMBER_DRAFT")
    bottom.pull.state = "MERGED"
    assert middle.gate("--stack").ok().json["stack_gate"]["covered_pr_numbers"] == ["2"]


def test_a_fix_with_another_layer_checked_out_is_told_where_to_go(layers):
    bottom = layers[0]
    bottom.threads(1)
    assert "to feature-1" in bottom.run("address").json["next_action"]
    assert "to feature-1" in bottom.answer("T1 fix: Done.", flags=REPORTED).fails(5, "FIX_NOT_PUSHED").stdout


def test_unpublished_evidence_is_dropped_when_the_head_moves(layers):
    bottom = layers[0]
    [thread] = bottom.threads(1)
    bottom.run("address")
    bottom.push()
    bottom.answer("T1 fix: Done.", flags=(*REPORTED, "--no-publish")).ok()
    bottom.push()
    assert bottom.run("address").json["primary_action"]["kind"] == "resolve"
    bottom.run("agent publish").fails(5, "STALE_REQUEST_CONTEXT")
    bottom.answer("T1 fix: Done.", flags=REPORTED).ok()
    assert bottom.answered_once(thread)


def test_one_command_revalidates_a_restacked_layer_and_a_lower_commit_is_evidence(layers):
    bottom, middle, top = layers
    threads = [middle.pull.add_thread("b.py", 1, f"Point {n}") for n in range(2)]
    middle.run("address")
    lower = bottom.push()
    middle.pull.rebase()
    middle.answer("T1,T2 fix: Fixed below.", flags=(*REPORTED, "--commit", lower)).ok()
    top.pull.rebase()
    middle.gate("--stack").ok()
    bottom.push()
    middle.pull.rebase()
    blockers = middle.gate().fails(5, "FINAL_GATE_STALE_REVISION_EVIDENCE").json["blockers"]
    middle.shell(blockers[0]["command"].replace("<test command>", "git status")).ok()
    middle.gate("--stack").ok()
    assert middle.answered_once(*threads)


def test_a_fix_from_before_the_stack_needs_a_validation_in_it(user):
    [thread] = user.threads(1)
    user.push()
    user.answer(f"{item(thread)} fix: Done.", flags=REPORTED).ok()
    user.pull.stack.append(user.pull)
    user.gate().fails(5, "FINAL_GATE_UNBOUND_REVISION_EVIDENCE")
    user.run("revalidate", *REPORTED).ok()
    user.gate().ok()


def test_a_commit_of_a_higher_layer_is_refused_at_once(layers):
    bottom, middle, _ = layers
    [thread] = bottom.threads(1)
    bottom.push()
    flags = (*REPORTED, "--commit", middle.pull.push({"b.py": "b = 2\n"}), "--no-publish")
    refused = bottom.answer(f"{item(thread)} fix: Done.", flags=flags).fails(5, "COMMIT_NOT_IN_PR")
    assert "to feature-1" in refused.stdout


def test_an_acknowledged_fix_still_needs_a_validation_after_the_head_moves(layers):
    bottom = layers[0]
    [thread] = bottom.threads(1)
    bottom.push()
    bottom.answer(f"{item(thread)} fix: Done.", flags=REPORTED).ok()
    bottom.pull.reply(thread, "Thanks!")
    bottom.answer(f"{item(thread)} ack").ok()
    bottom.gate().ok()
    bottom.push()
    bottom.gate().fails(5, "FINAL_GATE_STALE_REVISION_EVIDENCE")
    bottom.run("revalidate", *REPORTED).ok()
    bottom.gate().ok()


def test_a_stacks_proof_is_stale_once_a_layer_is_closed(layers):
    audit = layers[1].gate("--stack").ok().json["artifact_path"]
    layers[0].pull.state = "CLOSED"
    assert "#1 is now closed" in layers[1].run("verify", audit, target=False).fails(5, "PROOF_STALE").stdout
