"""Limits. Waits are made on a false clock."""

import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gh_address_cr.api import App, Failure
from gh_address_cr.forge import pace
from gh_address_cr_github.client import Server
from harness import FILE, User, item, source
from standins.github import Fault, json_answer


class Clock:
    def __init__(self):
        self.now, self.slept = time.time(), []

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.slept.append(seconds)
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(pace, "time", false := Clock())
    return false


def pace_in(folder):
    return Server(App(env={"GH_ADDRESS_CR_STATE_DIR": str(folder)}, cwd=Path(folder)).context, "git.test").pace


@settings(max_examples=10)
@given(st.lists(st.tuples(st.sampled_from([0, 1, 10, 31]), st.sampled_from([0, 0.3, 45])), min_size=30, max_size=50))
def test_no_run_of_writes_passes_a_limit(writes):
    sent = []
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(pace, "time", clock := Clock())
        for comments, idle in writes:
            clock.now += idle
            try:
                with pace_in(folder).turn("agent", comments):
                    sent.append((clock.now, comments))
            except Failure as failure:
                assert failure.code == "GITHUB_RATE_LIMITED"
    assert max(clock.slept, default=0) <= 120
    for index, (start, _) in enumerate(sent):
        assert all(place <= 4.001 + at - start for place, (at, _) in enumerate(sent[index:], 1))
        assert sum(comments for at, comments in sent[index:] if at < start + 59.999) <= 80
        assert sum(comments for at, comments in sent[index:] if at < start + 3599.999) <= 500


def test_hours_budget_ends_the_command_with_a_time_but_lets_others_write(clock, tmp_path):
    for _ in range(50):
        with pace_in(tmp_path).turn("agent", 10):
            pass
    with pytest.raises(Failure) as raised, pace_in(tmp_path).turn("agent", 1):
        pytest.fail("It was let through.")
    assert raised.value.details["retry_at"] in raised.value.remedy
    for account, comments in (("agent", 0), ("other", 10)):
        with pace_in(tmp_path).turn(account, comments):
            assert clock.slept[-1] <= 60


def test_parallel_commands_share_the_bucket(twin):
    repo = twin.add_repo()
    users = [User(twin, repo.add_pull({FILE: source()})) for _ in range(2)]
    started = [user.start("answer", "-m", f"{item(user.threads(1)[0])} reject: No.") for user in users]
    assert [(process.communicate(), process.returncode)[1] for process in started] == [0, 0]
    times = [request.at for request in twin.requests if request.is_write]
    assert len(times) == 8 and times[-1] - twin.requests[0].at >= 4  # The first write may arrive long after its turn.


@pytest.mark.parametrize(
    ("signal", "wait"),
    [
        (json_answer(429, {"message": "Slow down"}, {"Retry-After": "7"}), 7),
        (json_answer(403, {"message": "You have exceeded a secondary rate limit."}), 60),
        (json_answer(403, {"message": "You have triggered an abuse detection mechanism."}), 60),
        (json_answer(200, {"errors": [{"type": "RATE_LIMIT", "code": "graphql_rate_limit", "message": "No"}]}), 60),
        (json_answer(200, {"errors": [{"message": "A secondary rate limit"}]}, {"Retry-After": "30"}), 30),
    ],
)
def test_short_limit_is_sat_out(user, clock, read, signal, wait):
    signals = [signal]
    user.twin.intercept = lambda request: signals.pop() if signals else None
    assert read().viewer == "agent"
    assert clock.slept == [pytest.approx(wait)]


def test_limit_that_goes_on_is_given_up_and_remembered(user, clock, read):
    user.twin.intercept = lambda request: json_answer(403, {"message": "A secondary rate limit"})
    with pytest.raises(Failure) as raised:
        read()
    assert (raised.value.code, len(user.twin.requests)) == ("GH_RATE_LIMITED", 2)
    user.twin.intercept = lambda request: None
    read()
    assert clock.slept == [pytest.approx(60), pytest.approx(120)]


def test_announced_block_stops_the_next_command_before_any_request(user):
    user.twin.intercept = lambda request: json_answer(403, {"message": "Wait"}, {"Retry-After": "900"})
    for _ in range(2):
        assert "15 min" in user.run("address").fails(5, "GH_RATE_LIMITED").stdout
    assert len(user.twin.requests) == 1


def test_spent_budget_is_only_asked_about_until_it_is_back(user):
    user.twin.intercept = lambda request: Fault.PRIMARY_LIMIT
    for _ in range(2):
        user.run("address").fails(5, "GH_RATE_LIMITED")
    assert [request.path for request in user.twin.requests] == ["/api/graphql", "/api/v3/rate_limit"]
    user.twin.intercept = lambda request: None
    user.run("address").ok()


def test_too_quickly_stops_writing_and_keeps_the_progress(user, clock, open_provider):
    threads = user.threads(12)
    user.twin.world.content_limit = (4, 60)
    stopped = user.answer(*(f"{item(thread)} reject: No." for thread in threads)).fails(5, "GITHUB_RATE_LIMITED")
    assert "too quickly" in stopped.stdout and user.twin.world.writes == ["review", *["reply"] * 3]
    assert sum(request.is_write for request in user.twin.requests) == 2
    provider = open_provider()
    with provider.client(provider.repository("acme/widgets")).server.pace.turn("agent", 1):
        assert clock.slept[0] > 55
