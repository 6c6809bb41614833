"""A review that also closes fixed findings."""

import itertools
import json

import pytest

from harness import FILE
from standins.github import Fault


def review(user, title, sink="github"):
    findings = json.dumps([{"title": title, "path": FILE, "line": 3}])
    return user.run("review", "--input", "-", "--source", "lint", "--sync", "--sink", sink, stdin=findings)


@pytest.mark.parametrize("failing", [None, 0, 1, 2, 3])
def test_closing_replies_ride_in_the_new_review_whatever_fails(user, failing):
    review(user, "Old").ok()
    user.push()
    kinds = [write["kind"] for write in review(user, "New", "stdout").ok().json["writes"]]
    assert kinds == ["open_review", "reply", "submit_review", "resolve"]
    writes = itertools.count()
    user.twin.intercept = lambda request: Fault.DROP_AFTER if request.is_write and next(writes) == failing else None
    review(user, "New").ok()
    old, new = user.pull.threads
    assert (old.resolved, len(old.comments), new.resolved, len(new.comments)) == (True, 2, False, 1)
    assert [each.state for each in user.pull.reviews] == ["COMMENTED"] * 2


def test_a_thread_that_cannot_be_resolved_never_keeps_a_review_back(user):
    review(user, "Old").ok()
    user.pull.repo.cannot_resolve.add("agent")
    for title in ("New", "Newer"):
        user.push()
        assert "contents: write" in review(user, title).stdout
        assert title in user.pull.threads[-1].comments[0].body
    user.pull.repo.cannot_resolve.clear()
    review(user, "Newer").ok()
    assert [(thread.resolved, len(thread.comments)) for thread in user.pull.threads] == [
        (True, 2),
        (True, 2),
        (False, 1),
    ]
