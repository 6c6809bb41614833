"""The four promises, held against random mixes of comments, pushes, reopenings, decisions, faults and kills."""

import io
import itertools
import json
import shlex
import threading
import time
from collections import Counter
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from gh_address_cr.api import App, SqliteStore
from gh_address_cr.cli.kit import Invocation
from gh_address_cr.cli.root import run
from harness import FILE, User, item, source
from standins.github import Fault

FAULTS = (Fault.ERROR_BEFORE, Fault.ERROR_AFTER, Fault.DROP_AFTER)
index = st.integers(0, 5)
serial = itertools.count()


class Review(RuleBasedStateMachine):
    """Each answer has words of its own, so that a second copy of any is plain to see."""

    def __init__(self, twin):
        super().__init__()
        self.twin = twin
        self.last_lines = []

    @initialize(stacked=st.booleans())
    def open_pull_request(self, stacked):
        repo = self.twin.add_repo(f"acme/r{next(serial)}")
        self.pull = repo.add_stack({FILE: source()}, {"b.py": ""})[0] if stacked else repo.add_pull({FILE: source()})
        self.user = User(self.twin, self.pull)
        self.user.env["GH_ADDRESS_CR_STATE_DIR"] = f"{repo.checkout}-state"
        self.user.threads(2)
        self.user.push()

    def call(self, *argv):
        """Run a command in this process, which is far quicker than starting one."""
        out = io.StringIO()
        invocation = Invocation(App(env=self.user.env, cwd=self.user.cwd), stdout=out, stderr=io.StringIO())
        exit_code = run([*argv, "--machine"], invocation)
        assert invocation.crash is None, repr(invocation.crash)
        return exit_code, json.loads(out.getvalue())

    def thread(self, at):
        return self.pull.threads[at % len(self.pull.threads)]

    def lines(self, picks):
        chosen = {item(self.thread(at)): word for at, word in picks}
        self.last_lines = [f"{name} {word}: Answer {next(serial)}." for name, word in chosen.items()]

    def answer_argv(self):
        return [
            *self.user.target,
            "--validation",
            "pytest",
            *(word for line in self.last_lines for word in ("-m", line)),
        ]

    @rule()
    def reviewer_opens_a_thread(self):
        self.pull.add_thread(FILE, len(self.pull.threads) + 1, "New point")

    @rule(at=index)
    def reviewer_follows_up(self, at):
        self.pull.reply(self.thread(at), "One more thing")
        self.last_lines = []  # After this, the same words may be meant as a new answer.

    @rule(at=index)
    def reviewer_reopens(self, at):
        self.thread(at).resolved_by = None
        self.last_lines = []

    @rule()
    def reviewer_requests_changes(self):
        self.pull.add_review("CHANGES_REQUESTED", f"Request {next(serial)}")

    @rule()
    def push(self):
        self.user.push()

    @rule()
    def address(self):
        self.call("address", *self.user.target)

    @rule()
    def move_to_another_machine(self):
        self.user.lose_ledger()

    @precondition(lambda self: self.last_lines)
    @rule()
    def run_it_again(self):
        self.call("answer", *self.answer_argv())

    picks = st.lists(st.tuples(index, st.sampled_from(["fix", "reject", "ask"])), min_size=1, max_size=3)

    @rule(picks=picks)
    def decide(self, picks):
        self.lines(picks)
        self.call("answer", *self.answer_argv(), "--no-publish")

    @rule(picks=picks, fault=st.sampled_from(FAULTS), first=index, count=st.sampled_from([0, 1, 2, 99]))
    def answer_through_faults(self, picks, fault, first, count):
        self.lines(picks)
        requests = itertools.count()
        self.twin.intercept = lambda request: fault if first <= next(requests) < first + count else None
        self.call("answer", *self.answer_argv())
        self.twin.intercept = lambda request: None

    @rule(picks=picks, at=st.integers(1, 4), fault=st.sampled_from(FAULTS[:2]))
    def answer_and_be_killed(self, picks, at, fault):
        self.lines(picks)
        store = SqliteStore(Path(self.user.env["GH_ADDRESS_CR_STATE_DIR"]))
        for name in store.scan("github/"):
            store.put(name, "")  # The other steps did not really sit out their waits.
        requests = itertools.count()
        self.twin.intercept = lambda request: (process.kill() or fault) if next(requests) == at else None
        with self.user.start("answer", *self.answer_argv(), target=False) as process:
            process.communicate()
        while not self.twin.requests[-1].status:
            threading.Event().wait(0.01)  # The stand-in is still applying the dead process's request.
        self.twin.intercept = lambda request: None

    @rule()
    def gate(self):
        if self.call("final-gate", *self.user.target)[0] == 0:
            self.assert_nothing_blocks()

    def assert_nothing_blocks(self):
        ours = " ".join(review.body for review in self.pull.reviews if review.author == "agent")
        assert all(thread.resolved for thread in self.pull.threads) and not self.pull.pending_review("agent")
        assert all(review.body in ours for review in self.pull.reviews if review.state == "CHANGES_REQUESTED")

    @invariant()
    def no_reply_twice(self):
        for thread in self.pull.threads:
            words = Counter(c.body.partition("Answer ")[2].partition(".")[0] for c in thread.published_by("agent"))
            assert set(words.values()) <= {1}, [comment.body for comment in thread.comments]

    @invariant()
    def nothing_is_resolved_without_a_public_reply(self):
        for thread in self.pull.threads:
            assert not thread.resolved or any(" answer key=" in c.body for c in thread.published_by("agent"))

    def teardown(self):
        if not hasattr(self, "pull"):
            return
        self.user.push()
        for _ in range(60):
            exit_code, gate = self.call("final-gate", *self.user.target)
            if exit_code == 0:
                break
            line = gate["blockers"][0]["command"].replace("<what changed>", f"Answer {next(serial)}.")
            self.call(*shlex.split(line.replace("<test command>", "true").removesuffix(" --human"))[1:])
        assert exit_code == 0, gate
        self.assert_nothing_blocks()
        self.no_reply_twice()


def test_the_promises_hold(twin, monkeypatch):
    twin.world.content_limit = None
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    run_state_machine_as_test(
        lambda: Review(twin), settings=settings(max_examples=12, stateful_step_count=16, phases=[Phase.generate])
    )
