"""When `wait` ends, and how long bots and checks are waited for. The clock is an argument."""

from itertools import islice

import attrs
import pytest

from gh_address_cr.api import (
    BotProgress,
    Change,
    Check,
    Checks,
    Comment,
    Demands,
    Ending,
    Marker,
    MergeState,
    Move,
    Repository,
    Review,
    Snapshot,
    Target,
    Thread,
    WaitRequest,
)
from gh_address_cr.ledger.state import State
from gh_address_cr.model.settings import Settings
from gh_address_cr.plugins.readers import Readers
from gh_address_cr.policy.feedback import gather
from gh_address_cr.policy.gate import evaluate
from gh_address_cr.policy.machines import GRACE_SECONDS, SILENCE_SECONDS, WORK_SECONDS, watch
from gh_address_cr.policy.next_step import next_step
from gh_address_cr.policy.obstacles import obstacles
from gh_address_cr.policy.standing import judge
from gh_address_cr.policy.waiting import news, outlook, pauses, remarks

CLEAN, UNAPPROVED = MergeState(status="clean"), MergeState(status="blocked", needs_approval=True)
RUNNING, GREEN = Check(name="slow", state="pending"), Check(name="unit", state="pass")
REMARK = Comment(id="c", author="reviewer", body="Is this safe?")
THREAD = Thread(id="t", path="a.py", comments=(REMARK,))


def pull(*runs, head="a", state="open", host="toy.test", merge=CLEAN, unreported=(), unreadable=None, **parts):
    target = Target(repository=Repository(provider="toy", host=host, name="a/b"), number="1", url="", words=("1",))
    change = Change(target=target, id="1", head=head, head_ref="x", base="0", base_ref="main", author="us", state=state)
    checks = Checks(runs=runs, unreported=unreported, unreadable=unreadable)
    return Snapshot(change=change, viewer="us", checks=checks, merge=merge, **parts)


def vote(state, author="reviewer", commit="a"):
    return Review(comment=Comment(id=f"{author}{commit}", author=author, body=""), state=state, commit=commit)


class Story:
    """One ledger over time, and one bot that is done with the heads that it has reviewed."""

    name = "rabbit"

    def __init__(self):
        self.state, self.sighting, self.at_first, self.signs = State(), None, None, {}

    def read(self, posting):
        return None

    def progress(self, snapshot):
        head = snapshot.change.head
        reviewed = any((r.comment.author, r.commit) == ("rabbit[bot]", head) for r in snapshot.reviews)
        plain = {"name": self.name, "state": "done" if reviewed else "unknown", "ask_again": "@rabbit go"}
        return BotProgress(**plain | self.signs.get(head, {}))

    def look(self, snapshot, now=0, **request):
        machines, self.sighting = watch(snapshot, Readers([self]), self.sighting, now)
        self.snapshot = snapshot = attrs.evolve(snapshot, machines=machines)
        self.items = judge(
            [*gather(snapshot, self.state, Readers(())).items, *obstacles(snapshot)], snapshot, self.state
        )
        self.at_first = {item.id for item in self.items} if self.at_first is None else self.at_first
        found = outlook(self.items, snapshot, self.state, WaitRequest(**request), self.at_first)
        self.awaited = " ".join(map(str, found.awaited))
        return found.ending

    def show(self):
        self.state.listed = True
        for item in self.items:
            self.state.aliases[item.id], self.state.shown[item.id] = item.id, item.coverage

    def gate(self, **demands):
        return evaluate(self.items, self.snapshot, self.state, Demands(**demands))


@pytest.fixture
def story():
    return Story()


@pytest.mark.parametrize(
    ("snapshot", "ending", "without_checks"),
    [
        (pull(GREEN), Ending.CLEAR, Ending.CLEAR),
        (pull(merge=UNAPPROVED), Ending.CLEAR, Ending.CLEAR),
        (pull(attrs.evolve(RUNNING, manual=True)), Ending.CLEAR, Ending.CLEAR),
        (pull(RUNNING), None, Ending.CLEAR),
        (pull(unreported=("unit",)), None, Ending.CLEAR),
        (pull(merge=MergeState(status="unknown")), None, None),
        (pull(RUNNING, threads=(THREAD,)), Ending.OURS, Ending.OURS),
        (pull(unreported=("unit",), merge=MergeState(status="conflict")), Ending.OURS, Ending.OURS),
        (pull(RUNNING, Check(name="lint", state="fail")), Ending.OURS, Ending.CLEAR),
        (pull(RUNNING, unreadable="Forbidden"), Ending.OURS, Ending.CLEAR),
        (pull(RUNNING, state="closed"), Ending.OURS, Ending.OURS),
        (pull(RUNNING, state="merged", threads=(THREAD,)), Ending.MERGED, Ending.MERGED),
    ],
)
def test_how_a_look_ends(story, snapshot, ending, without_checks):
    assert (story.look(snapshot), story.look(snapshot, ignore_checks=True)) == (ending, without_checks)


@pytest.mark.parametrize(("required", "at_last"), [(True, Ending.OURS), (False, Ending.CLEAR)])
def test_a_failed_check_ends_one_wait_for_each_attempt(story, required, at_last):
    red = Check(name="lint", state="fail", required=required, id="1")
    assert story.look(pull(red, RUNNING)) is Ending.OURS
    story.show()
    assert story.look(pull(red, RUNNING)) is None
    assert story.look(pull(red)) is at_last and not news(story.items, story.state, WaitRequest())
    assert story.look(pull(attrs.evolve(red, id="2"), RUNNING)) is Ending.OURS


def test_only_what_no_listing_has_shown_is_news(story):
    story.look(pull(threads=(THREAD,)))
    story.show()
    assert story.look(pull(RUNNING, threads=(THREAD,))) is Ending.OURS
    assert not news(story.items, story.state, WaitRequest())
    story.look(pull(threads=(attrs.evolve(THREAD, comments=(REMARK, attrs.evolve(REMARK, id="d"))),)))
    assert [item.id for item in news(story.items, story.state, WaitRequest())] == ["toy-thread:t"]


def test_before_any_listing_only_words_that_come_meanwhile_end_it(story):
    assert story.look(pull(RUNNING, comments=(REMARK,))) is None
    assert story.look(pull(RUNNING, comments=(REMARK, attrs.evolve(REMARK, id="d")))) is Ending.OURS


def test_people_are_waited_for_until_it_can_merge_and_our_questions_have_replies(story):
    assert story.look(pull(merge=UNAPPROVED), for_people=True) is None and "approval" in story.awaited
    assert story.look(pull(RUNNING), for_people=True) is None
    assert story.look(pull(), for_people=True) is Ending.CLEAR
    question = Comment(id="q", author="us", mine=True, body=Marker("ask", key="k").sign("Which?"))
    asked = pull(threads=(attrs.evolve(THREAD, comments=(REMARK, question)),))
    assert (story.look(asked), story.look(asked, for_people=True)) == (Ending.CLEAR, None)
    replied = attrs.evolve(THREAD, comments=(REMARK, question, attrs.evolve(REMARK, id="r")))
    assert story.look(pull(threads=(replied,)), for_people=True) is Ending.OURS


@pytest.mark.parametrize(
    ("host", "votes", "ending", "said"),
    [
        ("", (), Ending.CLEAR, "Nobody approves a local branch"),
        ("toy.test", (), None, "approving vote"),
        ("toy.test", (vote("approved", "us"),), None, "approving vote"),
        ("toy.test", (vote("approved"),), Ending.CLEAR, "approving vote"),
    ],
)
def test_a_forge_with_no_merge_state_says_what_it_waits_for(story, host, votes, ending, said):
    assert story.look(pull(host=host, merge=None, reviews=votes), for_people=True) is ending
    assert said in " ".join(remarks(story.snapshot, WaitRequest(for_people=True)))


def test_each_check_of_the_earlier_head_has_two_minutes_to_start(story):
    lint = attrs.evolve(GREEN, name="lint")
    assert story.look(pull(GREEN, lint)) is Ending.CLEAR
    assert story.look(pull(head="b"), 1000) is None and story.gate().passed
    assert next_step(story.snapshot, story.gate()).kind == "wait"
    assert story.look(pull(head="b"), 1001, ignore_checks=True) is Ending.CLEAR
    assert story.look(pull(lint, head="b"), 999 + GRACE_SECONDS) is None and "start: unit." in story.awaited
    assert story.look(pull(lint, head="b"), 1000 + GRACE_SECONDS) is Ending.CLEAR
    assert story.look(pull(lint, head="c"), 2000) is Ending.CLEAR


@pytest.mark.parametrize("saw_it", [True, False])
def test_so_has_a_bot_that_reviewed_it(story, saw_it):
    if saw_it:
        story.look(pull())
    pushed = pull(head="b", reviews=(vote("commented", "rabbit[bot]"),))
    assert story.look(pushed, 10) is None and "rabbit may yet start" in story.awaited and story.gate().passed
    assert story.look(pushed, 10 + GRACE_SECONDS) is Ending.CLEAR


@pytest.mark.parametrize("sign", [{"state": "skipped"}, {"state": "done"}, {"follows_pushes": False}])
def test_a_bot_that_will_not_come_is_not_awaited(story, sign):
    story.signs["b"] = sign
    assert story.look(pull(head="b", reviews=(vote("commented", "rabbit[bot]"),))) is Ending.CLEAR


def test_a_bot_at_work_is_a_machines_move_but_not_for_ever(story):
    story.signs["a"] = {"state": "working", "check": "slow"}
    assert story.look(pull(RUNNING), 5) is None and story.awaited == "The review bot rabbit is at work on this head."
    assert (story.gate().passed, story.gate().move) == (False, Move.MACHINE)
    assert story.gate(allow_pending=True).passed and not story.gate(checks="none").passed
    assert story.look(pull(RUNNING), 5 + WORK_SECONDS) is Ending.CLEAR
    assert story.gate().passed and "`@rabbit go`" in str(story.gate().awaited[0])
    assert next_step(story.snapshot, story.gate()).kind == "run_final_gate"


def test_a_bot_may_leave_the_requested_reviewers_before_it_submits(story):
    story.signs["a"] = {"state": "working", "is_only_asked": True}
    story.look(pull(), 500)
    story.signs.clear()
    assert (story.look(pull(), 501), story.look(pull(), 500 + GRACE_SECONDS)) == (None, Ending.CLEAR)


@pytest.mark.parametrize("name", ["rabbit", "no-reader"])
def test_the_settings_wait_for_a_silent_bot_but_not_for_ever(story, name):
    silent = pull(settings=Settings(wait_for=(name,)))
    assert story.look(silent) is None and name in story.awaited and not story.gate().passed
    assert story.look(attrs.evolve(silent, reviews=(vote("commented", f"{name}[bot]"),)), 1) is Ending.CLEAR
    assert story.look(silent, SILENCE_SECONDS) is Ending.CLEAR and story.gate().move is Move.PERSON


@pytest.mark.parametrize(("state", "later"), [("done", None), ("skipped", Ending.CLEAR)])
def test_a_sign_that_names_no_commit_does_not_speak_for_the_next_head(story, state, later):
    settings = Settings(wait_for=("rabbit",))
    story.signs = {head: {"state": state, "loose_sign": "x"} for head in "ab"}
    assert story.look(pull(settings=settings)) is Ending.CLEAR
    assert story.look(pull(head="b", settings=settings), 1) is None
    assert story.look(pull(head="b", settings=settings), 1 + GRACE_SECONDS) is later


def test_the_settings_may_name_a_bot_by_its_login(story):
    story.signs["a"] = {"state": "done", "logins": ("rabbit-ai",)}
    assert story.look(pull(settings=Settings(wait_for=("rabbit-ai[bot]",)))) is Ending.CLEAR


def test_polls_slow_down_from_two_seconds_to_thirty():
    seconds = list(islice(pauses(), 20))
    assert (seconds[0], seconds[-1]) == (2, 30) and seconds == sorted(seconds)
