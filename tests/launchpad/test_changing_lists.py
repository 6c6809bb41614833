"""Launchpad prunes old preview diffs, and gives its comments in no fixed order."""

import pytest

from gh_address_cr import api
from gh_address_cr_launchpad import client
from gh_address_cr_sinks.launchpad import LaunchpadSink
from standins.launchpad import SAMPLE_DIFF, Fault


def test_head_of_a_pruned_diff_is_still_a_commit_of_the_proposal(proposal, read):
    for digit in "ab":
        proposal.add_preview_diff(SAMPLE_DIFF, source_sha=digit * 40)
    before = read().commits
    del proposal.diffs[:-1]
    assert read().commits == before and before[1:] == ("a" * 40, "b" * 40)


def test_diff_that_is_pruned_during_a_read_is_passed_over(lp, proposal, read):
    proposal.add_preview_diff(SAMPLE_DIFF)
    proposal.add_inline_comment(8, "Why?")

    def prune(request):
        if "getInlineComments" in str(request.params):
            del proposal.diffs[:-1]

    lp.fault = prune
    assert [thread.comments[0].body for thread in read().threads] == ["Why?"]


def test_review_of_a_pruned_diff_says_so(proposal, connect, read):
    provider, snapshot, sink = connect(), read(), LaunchpadSink()
    finding = api.Finding(title="Bug", path="greet.py", line=2, id="1")
    fields = {"snapshot": snapshot, "diff": provider.diff(snapshot), "marker": api.Marker("finding", "all")}
    writes = sink.plan_review(api.OutgoingReview(findings=(finding,), **fields))
    proposal.add_preview_diff(SAMPLE_DIFF)
    del proposal.diffs[0]
    with pytest.raises(api.Failure) as raised:
        list(sink.send(writes, snapshot, provider))
    assert raised.value.code == "DIFF_NOT_READY" and not proposal.comments


def test_no_comment_is_lost_when_the_order_changes_between_pages(lp, proposal, read, monkeypatch):
    monkeypatch.setattr(client, "_LARGEST_PAGE", 2)
    for text in "abcd":
        proposal.add_comment(text)
    reorderings = [proposal.comments.reverse]
    lp.fault = lambda request: reorderings.pop()() if "ws.start" in request.params and reorderings else None
    assert [comment.body for comment in read().comments] == list("abcd")


@pytest.mark.parametrize("body", ["7", "{}", '{"entries": {}}', '{"entries": [7]}', '{"entries": [{"self_link": []}]}'])
def test_odd_page_is_a_coded_failure(lp, read, body):
    lp.fault = lambda request: Fault((200, {}, body)) if request.path.endswith("all_comments") else None
    with pytest.raises(api.Failure) as raised:
        read()
    assert raised.value.code == "LAUNCHPAD_INCOMPLETE_RESPONSE"


def test_two_words_name_a_proposal_though_github_would_refuse_them(proposal, member):
    app = api.App(env=member.env, cwd=member.cwd)
    target = api.find_target(app, [proposal.web_url])
    assert api.find_target(app, [target.repository.name, target.number]) == target
    member.run("address", target.repository.name, target.number, target=False).ok()
