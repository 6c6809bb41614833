"""Who is asked for another review."""

import attrs
import pytest

from gh_address_cr.api import Change, Comment, Item, Repository, Review, Settings, Snapshot, Standing, Target
from gh_address_cr.policy.asking_again import to_ask_again

TARGET = Target(repository=Repository(provider="toy", host="toy.test", name="a/b"), number="1", url="", words=())
CHANGE = Change(target=TARGET, id="1", head="h", head_ref="topic", base="b", base_ref="main", author="author")


def said(author, minute):
    return Comment(id=f"{author}{minute}", author=author, body="Words", created_at=f"2026-01-01T00:0{minute}:00Z")


def review(author="ann", state="changes_requested", minute=1):
    return Review(comment=said(author, minute), state=state)


def thread(*authors, standing=Standing.SETTLED):
    comments = tuple(said(author, 1) for author in authors)
    return Item(id="+".join(authors), kind="thread", standing=standing, comments=comments, reply=said("author", 2))


def asked(items, *reviews, just_answered=(), change=CHANGE, **settings):
    snapshot = Snapshot(change=change, viewer="author", reviews=reviews, settings=Settings(**settings))
    return list(to_ask_again(items, snapshot, just_answered))


def test_only_those_whose_every_point_is_answered_are_asked():
    items = [thread("ann"), thread("bob"), thread("cy"), thread("dee", "bob", standing=Standing.OPEN)]
    assert asked(items, review("ann"), review("bob"), review("cy", "commented")) == ["ann"]
    assert asked([thread("ann", standing=Standing.ASKED)], review()) == []


@pytest.mark.parametrize("later", ["approved", "dismissed", "commented", "changes_requested"])
def test_nobody_is_asked_who_has_reviewed_since_our_answer(later):
    assert asked([thread("ann")], review(), review(state=later, minute=3)) == []


def test_answer_that_is_just_going_out_counts_whatever_the_clocks_say():
    items = [thread("ann", standing=Standing.READY)]
    assert asked(items, review(minute=3), just_answered=["ann"]) == ["ann"]


def test_bots_closed_pull_requests_and_the_setting_get_no_request():
    assert asked([thread("linty[bot]")], review("linty[bot]")) == []
    assert asked([thread("ann")], review(), change=attrs.evolve(CHANGE, state="merged")) == []
    assert asked([thread("ann")], review(), rerequest=False) == []
