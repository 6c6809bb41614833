"""Whose move it is, and what each demand makes of that."""

import attrs
import pytest

from gh_address_cr.api import (
    Change,
    Check,
    Checks,
    Comment,
    Demands,
    Failure,
    Marker,
    MergeState,
    Move,
    OwnCheck,
    Proposal,
    Reason,
    Repository,
    Review,
    Snapshot,
    Standing,
    Target,
    Thread,
)
from gh_address_cr.ledger.state import State
from gh_address_cr.model.decisions import Answer, Decision
from gh_address_cr.model.kinds import KINDS
from gh_address_cr.plugins.readers import Readers
from gh_address_cr.policy.eligibility import check_proposal
from gh_address_cr.policy.feedback import gather
from gh_address_cr.policy.gate import evaluate
from gh_address_cr.policy.next_step import next_step
from gh_address_cr.policy.obstacles import obstacles
from gh_address_cr.policy.standing import judge

REPOSITORY = Repository(provider="toy", host="toy.test", name="a/b")
TARGET = Target(repository=REPOSITORY, number="1", url="https://toy.test/a/b/1", words=("a/b", "1"))
CHANGE = Change(target=TARGET, id="1", head="h", head_ref="topic", base="b", base_ref="main", author="author")
CLEAN, BLOCKED = MergeState(status="clean"), MergeState(status="blocked")
OBJECTION = Comment(id="c", author="reviewer", body="Do not merge.")


def pull(*runs, merge=CLEAN, unreported=(), own=(), state="open", is_draft=False, **parts):
    change = attrs.evolve(CHANGE, state=state, is_draft=is_draft)
    checks = Checks(runs=runs, unreported=unreported, own=own)
    return Snapshot(change=change, viewer="author", checks=checks, merge=merge, **parts)


def required(state, name="unit", **more):
    return Check(name=name, state=state, required=True, **more)


def items_of(snapshot, ledger):
    return judge([*gather(snapshot, ledger, Readers(())).items, *obstacles(snapshot)], snapshot, ledger)


def gate(snapshot, ledger=None, **demands):
    ledger = ledger or State()
    return evaluate(items_of(snapshot, ledger), snapshot, ledger, Demands(**demands))


def our_reply(kind="answer", item=""):
    return Comment(id="ours", author="author", mine=True, body=Marker(kind, key="k", item=item).sign("Because."))


def answered_request():
    request = Review(comment=OBJECTION, state="changes_requested")
    [item] = items_of(pull(reviews=(request,)), State())
    return pull(merge=BLOCKED, reviews=(request,), comments=(our_reply(item=item.token),))


@pytest.mark.parametrize(
    ("snapshot", "move", "mergeable", "named"),
    [
        (pull(required("fail"), merge=BLOCKED), Move.OURS, False, "unit failed"),
        (pull(required("cancelled")), Move.OURS, False, "unit was cancelled"),
        (pull(merge=MergeState(status="conflict", conflicts=("a.py",))), Move.OURS, False, "main in a.py"),
        (pull(merge=MergeState(status="behind")), Move.OURS, False, "behind main"),
        (pull(required("pending"), state="closed"), Move.OURS, False, "closed without merging"),
        (pull(required("pending"), merge=BLOCKED), Move.MACHINE, False, "unit has not finished"),
        (pull(unreported=("e2e",), merge=BLOCKED), Move.MACHINE, False, "e2e has not reported"),
        (pull(merge=MergeState(status="unknown")), Move.MACHINE, None, "not yet worked out"),
        (pull(merge=MergeState(status="blocked", needs_approval=True)), Move.PERSON, False, "approval"),
        (pull(is_draft=True), Move.PERSON, False, "draft"),
        (pull(required("pending", manual=True), merge=BLOCKED), Move.PERSON, False, "start or approve"),
        (pull(merge=BLOCKED), Move.PERSON, False, "Another rule"),
        (answered_request(), Move.PERSON, False, "request for changes by reviewer"),
    ],
)
def test_each_obstacle_is_named_once_and_blocks_by_whose_move_it_is(snapshot, move, mergeable, named):
    verdict = gate(snapshot)
    [obstacle] = (*verdict.blockers, *verdict.awaited)
    assert (verdict.move, verdict.mergeable) == (move, mergeable) and named in str(obstacle)
    assert verdict.passed == (move is Move.PERSON)
    assert gate(snapshot, allow_pending=True).passed == (move is not Move.OURS)
    assert not gate(snapshot, mergeable=True).passed
    assert (next_step(snapshot, verdict).command == "gh-address-cr wait a/b 1") == (move is Move.MACHINE)


@pytest.mark.parametrize(
    ("snapshot", "mergeable"),
    [
        (pull(required("pass"), required("skipped", "docs"), Check(name="style", state="fail")), True),
        (pull(merge=None), None),
        (pull(required("fail"), unreported=("e2e",), merge=MergeState(status="unknown"), state="merged"), None),
    ],
)
def test_with_nothing_in_the_way_it_is_nobodys_move(snapshot, mergeable):
    verdict = gate(snapshot, mergeable=True)
    assert (verdict.passed, verdict.move, verdict.mergeable) == (True, None, mergeable)


def test_our_move_comes_before_a_machines_and_a_conflict_before_a_check():
    snapshot = pull(required("fail"), unreported=("e2e",), merge=MergeState(status="conflict", remote="origin"))
    verdict = gate(snapshot)
    assert verdict.move is Move.OURS
    assert next_step(snapshot, verdict).command == "git pull --no-rebase --no-edit origin main"


def test_a_question_of_ours_fails_the_gate_but_is_a_persons_move():
    snapshot = pull(threads=(Thread(id="t", path="a.py", comments=(OBJECTION, our_reply("ask"))),))
    verdict = gate(snapshot, allow_pending=True)
    assert (verdict.passed, verdict.move) == (False, Move.PERSON)
    assert next_step(snapshot, verdict).command == "gh-address-cr wait a/b 1 --for people"


@pytest.mark.parametrize("checks", ["all", "required"])
def test_asking_for_checks_needs_one_that_really_passed(checks):
    skipped = required("skipped")
    assert gate(pull(skipped), checks=checks).reasons == [Reason.CHECKS_MISSING]
    assert not gate(pull(skipped, required("pending", "e2e")), checks=checks, allow_pending=True).passed
    assert gate(pull(skipped, required("pass", "e2e")), checks=checks).passed


def test_ignored_checks_are_left_out_of_the_verdict_and_of_the_next_step():
    snapshot = pull(required("fail"), required("pending", "e2e"), Check(name="style", state="fail"), merge=BLOCKED)
    verdict = gate(snapshot, checks="none")
    assert (verdict.passed, verdict.advisory, verdict.awaited, verdict.mergeable) == (True, (), (), False)
    assert next_step(snapshot, verdict).command == "gh-address-cr final-gate a/b 1 --ignore-checks"


def test_in_ci_a_block_that_only_our_status_explains_is_mergeable():
    own = (OwnCheck(check=required("fail", "gh-address-cr"), is_this_run=True),)
    verdict = gate(pull(merge=BLOCKED, own=own), mergeable=True)
    assert (verdict.passed, verdict.mergeable) == (True, True)
    assert gate(pull(merge=attrs.evolve(BLOCKED, needs_approval=True), own=own)).mergeable is False


def test_outside_ci_our_red_status_is_named_only_once_it_is_out_of_date():
    own = (OwnCheck(check=required("fail", "gh-address-cr"), rerun_command="again"),)
    verdict = gate(pull(merge=BLOCKED, own=own))
    assert (verdict.passed, verdict.mergeable, [each.command for each in verdict.awaited]) == (True, False, ["again"])
    assert gate(pull(required("fail"), merge=BLOCKED, own=own)).awaited == ()


@pytest.mark.parametrize(
    ("changes", "blocks"),
    [
        ({}, True),
        ({"author": None}, True),
        ({"author": "author"}, False),
        ({"author": "coverage[bot]"}, False),
        ({"minimized": True}, False),
    ],
)
def test_only_another_persons_words_are_unread_and_only_after_a_listing(changes, blocks):
    comment = attrs.evolve(OBJECTION, **changes)
    for snapshot in (pull(comments=(comment,)), pull(reviews=(Review(comment=comment, state="approved"),))):
        assert gate(snapshot).passed
        unacked = [Reason.UNANSWERED_FEEDBACK] * bool(comment.by_bot and snapshot.reviews)
        assert gate(snapshot, State(listed=True)).reasons == [Reason.UNREAD_FEEDBACK] * blocks + unacked


@pytest.mark.parametrize("acked", [False, True])
def test_words_edited_in_are_unread_again(acked):
    [item] = items_of(pull(comments=(OBJECTION,)), State())
    ledger = State(listed=True, shown={item.id: item.coverage})
    if acked:
        decision = Decision(item=item.id, word="ack", reply="", marker=Marker("answer"), covers=item.coverage)
        ledger.published[item.id] = Answer(decision=decision, finished=True)
    assert gate(pull(comments=(OBJECTION,)), ledger).passed
    edited = pull(comments=(attrs.evolve(OBJECTION, body="Do not merge, ever."),))
    [item] = items_of(edited, ledger)
    assert item.standing is Standing.UNREAD
    with pytest.raises(Failure, match="Read it first"):
        check_proposal(item, Proposal(item.id, "ack"), edited, runs=False)


@pytest.mark.parametrize(("resolved", "can_resolve", "allowed"), [(1, 1, True), (0, 0, True), (0, 1, False)])
def test_ack_settles_a_follow_up_only_where_nothing_is_left_to_write(resolved, can_resolve, allowed):
    comments = (OBJECTION, our_reply(), attrs.evolve(OBJECTION, id="later"))
    thread = Thread(id="t", path="a.py", comments=comments, resolved=bool(resolved))
    snapshot = pull(threads=(thread,), can_resolve=bool(can_resolve))
    [item] = items_of(snapshot, State())
    if allowed:
        check_proposal(item, Proposal(item.id, "ack"), snapshot, runs=False)
    else:
        with pytest.raises(Failure, match="neither replies nor resolves"):
            check_proposal(item, Proposal(item.id, "ack"), snapshot, runs=False)


def test_checks_of_one_name_are_items_of_their_own():
    items = items_of(pull(required("fail"), required("fail")), State())
    assert [item.id for item in items] == ["check:unit", "check:unit:2"]


def test_no_two_kinds_share_a_letter_or_a_prefix():
    assert len({kind.letter for kind in KINDS.values()}) == len({kind.prefix for kind in KINDS.values()}) == len(KINDS)
