"""`review --sink launchpad`."""

import json

import pytest

from gh_address_cr.api import Finding, Marker, OutgoingReview, Suggestion, find_markers
from gh_address_cr_sinks.launchpad import LaunchpadSink
from standins.launchpad import SAMPLE_DIFF


def finding(title, **fields):
    return {"title": title, "body": f"About {title}", "path": "greet.py", "line": 2} | fields


@pytest.fixture
def plan(read, connect):
    def payload(*findings, **fields):
        snapshot = read()
        findings = tuple(Finding(id=f"f{n}", source="lint", **each) for n, each in enumerate(findings))
        review = {"snapshot": snapshot, "diff": connect().diff(snapshot), "marker": Marker("finding", "summary")}
        [write] = LaunchpadSink().plan_review(OutgoingReview(findings=findings, **review, **fields))
        return write.payload

    return payload


def test_inline_comments_summary_and_vote_go_in_one_call_and_only_once(lp, proposal, member):
    findings = [
        finding("First", severity="P1"),
        finding("Range", line=1, end_line=40),
        finding("Context", line=1),
        finding("Far", line=40),
        finding("Elsewhere", path="other.py"),
    ]
    for _ in range(2):
        member.review(*findings).ok()
    [comment] = proposal.comments
    assert sorted(comment.inline_comments) == ["6", "8"]
    assert "About First" in comment.inline_comments["8"] and "Range (greet.py:1-40)" in comment.inline_comments["8"]
    assert "Far (greet.py:40)" in comment.content and "Elsewhere (other.py:2)" in comment.content
    assert proposal.votes == {lp.user: "Needs Fixing"}
    member.lose_ledger()
    member.review(*findings).ok()
    assert len(proposal.comments) == 1


def test_an_approval_replaces_our_objection_to_the_same_head_once(proposal, member):
    for verdict in ("needs-work", "approve", "approve"):
        document = json.dumps({"findings": [], "verdict": verdict})
        member.run("review", "--input", "-", "--sink", "launchpad", stdin=document).ok()
    assert [comment.vote for comment in proposal.comments] == ["Needs Fixing", "Approve"]


def test_findings_joined_on_one_line_are_answered_one_by_one(proposal, member):
    member.review(finding("First", severity="P1"), finding("Second")).ok()
    member.run("address")
    member.answer("F1 reject: It is fine")
    assert member.gate().returncode == 5
    member.answer("F2 reject: So is this").ok()
    member.gate().ok()
    assert "So is this" in proposal.comments[-1].inline_comments["8"]


def test_a_dry_run_prints_the_exact_call(proposal, member):
    shown = member.review(finding("First"), sink="stdout").ok().json
    assert not proposal.comments
    member.review(finding("First")).ok()
    [write] = shown["writes"]
    assert write["inline_comments"] == proposal.comments[0].inline_comments
    assert write["content"] == proposal.comments[0].content


def test_only_drafts_that_would_be_discarded_stop_a_review(proposal, member):
    proposal.add_inline_comment(8, "Why?")
    proposal.add_preview_diff(SAMPLE_DIFF)
    proposal.drafts.update({diff.id: {"7": "Unfinished"} for diff in proposal.diffs})
    member.review(finding("First")).fails(5, "UNSENT_DRAFTS")
    assert len(proposal.comments) == 1
    del proposal.drafts[proposal.diffs[1].id]
    member.review(finding("First")).ok()
    assert proposal.drafts and len(proposal.comments) == 2


def test_a_review_waits_for_a_diff(proposal, member):
    proposal.diffs.clear()
    member.review(finding("First")).fails(5, "DIFF_NOT_READY")
    assert not proposal.comments


@pytest.mark.parametrize(
    ("fields", "severity", "vote"),
    [
        ({"verdict": "approve"}, "P0", "Approve"),
        ({"verdict": "approve", "may_approve": False}, None, None),
        ({"verdict": "needs-work"}, None, "Needs Fixing"),
        ({"verdict": "abstain"}, "P1", "Abstain"),
        ({}, "P0", "Needs Fixing"),
        ({}, "P2", None),
    ],
)
def test_the_verdict_or_else_the_severity_sets_the_vote(plan, fields, severity, vote):
    assert plan(finding("First", severity=severity), **fields).get("vote") == vote


def test_minor_and_unlocated_findings_go_in_the_summary(plan):
    payload = plan(finding("Nit", minor=True), finding("File", line=None), finding("All", path="", line=None))
    assert payload.keys() == {"content"}
    assert [marker.key for marker in find_markers(payload["content"])] == ["summary", "f0", "f1", "f2"]


def test_markdown_becomes_plain_text_and_code_stays_exact(plan):
    body = "**Careful**: f(**a, **b), `**x**`, [docs](https://example.test/a)\n"
    body += "```py\n**y** = 1\n```\n[gh-address-cr/1 ask]"
    suggestion = Suggestion(start_line=2, end_line=2, text="return **z**")
    assert plan(finding("First", body=body, suggestion=suggestion))["inline_comments"]["8"].splitlines() == [
        "First",
        "",
        "Careful: f(**a, **b), `**x**`, docs (https://example.test/a)",
        "    **y** = 1",
        "[quoted gh-address-cr/1 ask]",
        "",
        "Replace line 2 with:",
        "",
        "    return **z**",
        "",
        "[gh-address-cr/1 finding key=f0 source=lint]",
    ]


def test_a_finding_lands_on_its_code_although_the_target_has_moved_the_lines(proposal, member):
    member.git("init")
    head = member.commit({"a.py": "one\ntwo\nours\nthree\nfour\n"})
    merged = "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -4,2 +4,3 @@\n two\n+ours\n three\n"
    proposal.add_preview_diff(merged, head)
    findings = json.dumps([finding("Ours", path="a.py", line=3), finding("Old", path="a.py", line=4)])
    member.run("review", "--input", "-", "--sink", "launchpad", "--filter", "added", stdin=findings).ok()
    [(key, text)] = proposal.comments[-1].inline_comments.items()
    assert merged.splitlines()[int(key) - 1] == "+ours" and "Ours" in text and "Old" not in text
