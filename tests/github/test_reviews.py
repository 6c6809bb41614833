import json
import re
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gh_address_cr import api
from gh_address_cr.api import Finding, Marker, OutgoingReview, Suggestion, find_markers
from gh_address_cr_github import client
from gh_address_cr_sinks.github import GitHubSink, comments
from harness import FILE, User, source
from standins.github import Fault, json_answer


def as_json(*lines):
    return json.dumps([{"title": f"Problem {n}.", "body": "Details", "path": FILE, "line": n} for n in lines])


def finding(key="1", **fields):
    return Finding(**{"title": f"Problem {key}.", "path": FILE, "id": f"local-finding:{key}", **fields})


def public(pull):
    bodies = [review.body for review in pull.reviews if review.state != "PENDING"]
    return "\n".join(bodies + [comment.body for thread in pull.threads for comment in thread.seen_by("")])


@pytest.fixture
def user(twin):
    """A pull request with two hunks: lines 7 to 13, and 37 to 43."""
    repo = twin.add_repo()
    repo.commit("main", {FILE: source()})
    return User(twin, repo.add_pull({FILE: source().replace("(10, 0)", "(10, 1)").replace("(40, 0)", "(40, 1)")}))


@pytest.fixture
def send(open_provider, read):
    def send(*findings):
        provider, snapshot, sink = open_provider(), read(), GitHubSink()
        diff, marker = provider.diff(snapshot), Marker("finding", "summary")
        review = OutgoingReview(snapshot=snapshot, diff=diff, findings=findings, marker=marker, verdict="approve")
        return [receipt.key for receipt in sink.send(sink.plan_review(review), snapshot, provider)]

    return send


def test_anchors_and_suggestions_follow_the_hunks(user, send):
    def fix(start, end, text="@cached\nx = '```'"):
        return Suggestion(start_line=start, end_line=end, text=text)

    send(
        finding("range", line=8, end_line=10),
        finding("clamped", line=12, end_line=38),
        finding("fixed", line=10, suggestion=fix(9, 11)),
        finding("deleted", line=10, suggestion=fix(10, 10, None)),
        finding("elsewhere", line=10, suggestion=fix(40, 40)),
        finding("across", line=12, suggestion=fix(12, 20)),
        finding("between", line=25),
        finding("minor", line=10, minor=True),
        finding("nowhere", path=""),
    )
    [review], threads = user.pull.reviews, user.pull.threads
    assert [(t.start_line, t.line) for t in threads] == [(8, 10), (12, 13), (9, 11), (None, 10), (None, 10), (None, 12)]
    assert ["```suggestion" in t.comments[0].body for t in threads] == [False, False, True, True, False, False]
    assert "````suggestion\n@cached\nx = '```'\n````" in threads[2].comments[0].body
    assert "```suggestion\n```" in threads[3].comments[0].body
    assert [marker.key for marker in find_markers(review.body)] == ["summary", "between", "minor", "nowhere"]
    assert (review.state, review.commit) == ("COMMENTED", user.pull.head_sha)


def test_no_finding_is_lost_past_30_comments_or_the_size_of_a_body(user, send, read):
    findings = [finding(str(n), line=10, body="x" * 9000) for n in range(40)] + [finding("huge", body="`" * 90_000)]
    keys = {"summary", *(each.marker.key for each in findings)}
    assert sorted(send(*findings)) == sorted(keys)
    assert len(user.pull.threads) == 30 and set(read().posted_markers()) == keys
    assert all(public(user.pull).count(each.title) == 1 for each in findings)


def test_anchor_that_github_refuses_sends_the_findings_to_the_body(user, send):
    error = {"type": "UNPROCESSABLE", "message": "Line could not be resolved", "path": ["m0"]}
    refusal = json_answer(200, {"data": {"m0": None}, "errors": [error]})
    user.twin.intercept = lambda request: refusal if request.is_write and "RIGHT" in str(request.body) else None
    assert send(finding(line=10)) == ["summary", "1"]
    assert f"`{FILE}:10`" in user.pull.reviews[0].body and not user.pull.threads


TOO_HEAVY = {"type": "RESOURCE_LIMITS_EXCEEDED", "message": "Resource limits for this query exceeded.", "path": ["m0"]}


@pytest.mark.parametrize(
    "refusal", [json_answer(200, {"data": {"m0": None}, "errors": [TOO_HEAVY]}), (413, {}, b""), Fault.ERROR_BEFORE]
)
def test_review_that_is_too_large_goes_out_in_parts(user, monkeypatch, refusal):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.setattr(client, "RULES", api.RateRules())
    user.twin.intercept = lambda request: refusal if str(request.body).count("RIGHT") > 12 else None
    session = api.open_session(*user.target, app=api.App(env=user.env, cwd=user.cwd))
    data = json.dumps([{"title": f"Problem {n}.", "body": "Details", "path": FILE, "line": 10} for n in range(30)])
    api.review(session, ["input"], api.ReviewSettings(options={"data": data.encode()}, sink="github"))
    assert len(user.pull.threads) == 30 and {review.state for review in user.pull.reviews} == {"COMMENTED"}
    assert [public(user.pull).count(f"Problem {n}.") for n in range(30)] == [1] * 30


@pytest.mark.parametrize("place", range(2))
@pytest.mark.parametrize("fault", [Fault.ERROR_BEFORE, Fault.ERROR_AFTER, Fault.DROP_AFTER, Fault.PRIMARY_LIMIT])
def test_fault_at_any_write_and_a_rerun_elsewhere_post_once(user, fault, place):
    places = count()
    user.twin.intercept = lambda request: fault if request.is_write and next(places) == place else None
    user.run("review", "--input", "-", "--sink", "github", stdin=as_json(10, 25))
    user.lose_ledger()
    user.run("review", "--input", "-", "--sink", "github", stdin=as_json(10, 25)).ok()
    assert [review.state for review in user.pull.reviews] == ["COMMENTED"]
    assert [public(user.pull).count(f"Problem {n}.") for n in (10, 25)] == [1, 1]


def test_persons_draft_stops_a_review(user):
    user.pull.add_review("PENDING", "Mine", "agent")
    user.run("review", "--input", "-", "--sink", "github", stdin=as_json(10)).fails(5, "PUBLISH_FOREIGN_DRAFT")
    assert user.twin.world.writes == []


PIECES = ["```", "````", "~~~", "```suggestion", "\n", "\n\n", "\r", "  ", "\t", "- ", "1. ", "> ", "<div>", "<!--"]
PIECES += ["<pre>", "`", "@team", "text", Marker("answer", "forged").render()]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(max_examples=1000)
@given(TEXTS, TEXTS, TEXTS.filter(lambda text: "forged" not in text and "\r" not in text and text.strip()))
def test_findings_text_stays_text(title, body, code):
    subject = finding(title=title, body=body, line=3, suggestion=Suggestion(start_line=3, end_line=3, text=code))
    posted = comments.inline(subject, range(3, 4))["body"]
    *blocks, suggestion, marker = MarkdownIt().parse(posted)
    assert find_markers(posted) == (subject.marker,)
    assert (marker.type, marker.content) == ("html_block", subject.marker.render())
    assert (suggestion.info, suggestion.content) == ("suggestion", code + "\n")
    assert not any(re.search(r"\B@team", block.content) or block.info.startswith("suggestion") for block in blocks)
