"""How far each review bot is with the head."""

import json

import pytest

from gh_address_cr.api import Change, Check, Checks, Comment, Reaction, Repository, Review, Snapshot, Target, Thread
from gh_address_cr_producers.bots import READERS

HEAD, OLD = "a1" * 20, "b2" * 20
TARGET = Target(repository=Repository(provider="toy", host="toy.test", name="a/b"), number="1", url="", words=())
CHANGE = Change(target=TARGET, id="1", head=HEAD, head_ref="x", base="0", base_ref="main")
LOGINS = {reader.name: reader.logins[0].removesuffix("[bot]") for reader in READERS if reader.logins}
MARKER = "<!-- This is an auto-generated comment: {} by coderabbit.ai -->\n"
SUMMARY, CODEX = MARKER.format("summarize"), "<!-- codex-pull-request-review-summary -->\n"


def state_of(bot, *signs, login=None):
    """The signs are a minute apart, oldest first."""
    login, parts = login or f"{LOGINS[bot]}[bot]", {}
    for minute, (field, make) in enumerate(signs):
        parts[field] = (*parts.get(field, ()), make(login, f"2030-01-01T10:{minute:02}:00Z"))
    snapshot = Snapshot(change=CHANGE, viewer="us", checks=Checks(runs=parts.pop("runs", ())), **parts)
    return next(reader for reader in READERS if reader.name == bot).progress(snapshot).state


def check(name, state, headline=""):
    return "runs", lambda login, at: Check(name=name, state=state, headline=headline, app=login.removesuffix("[bot]"))


def comment(body):
    return "comments", lambda login, at: Comment(id=at, author=login, body=body, created_at=at)


def review(commit, body="Looks fine.", has_threads=False):
    said = comment(body)[1]
    return "reviews", lambda *by: Review(comment=said(*by), state="commented", commit=commit, has_threads=has_threads)


def thread(commit):
    return "threads", lambda *by: Thread(id="t", path="a.py", commit=commit, comments=(comment("Why?")[1](*by),))


def reaction(emoji):
    return "reactions", lambda login, at: Reaction(author=login, emoji=emoji, created_at=at)


def codex_row(status, commit):
    when = '<relative-time datetime="2030-01-01T10:00:00Z">then</relative-time>'
    return comment(f"{CODEX}| 📝 **Code Review** | 🔄 **{status}** since {when} | `{commit[:7]}` | New commits |")


def codex_state(status, commit):
    state = {"security_review": {"commit_sha": HEAD, "status": "running"}}
    state["code_review"] = {"commit_sha": commit, "has_any_findings": None, "status": status}
    return comment(f"{CODEX}<!-- codex-review-state:v1 {json.dumps(state, separators=(',', ':'))} -->")


REQUESTED = "requested_reviewers", lambda login, at: login
CASES = [
    ("coderabbit", "working", [check("CodeRabbit", "pending", "Review queued"), review(HEAD)]),
    ("coderabbit", "working", [comment(f"{SUMMARY}{MARKER.format('review in progress')}between {OLD} and {HEAD}.")]),
    (
        "coderabbit",
        "done",
        [check("CodeRabbit", "pass", "Review completed"), comment(MARKER.format("review in progress"))],
    ),
    ("coderabbit", "done", [comment(f"{SUMMARY}between {OLD} and {HEAD}."), review(OLD)]),
    ("coderabbit", "skipped", [check("CodeRabbit", "pass", "Review rate limited")]),
    ("coderabbit", "skipped", [check("CodeRabbit", "pending", "Review limit reached")]),
    (
        "coderabbit",
        "skipped",
        [comment(f"{SUMMARY}{MARKER.format('rate limited')}between {OLD} and {HEAD}."), review(OLD)],
    ),
    ("coderabbit", "unknown", [check("CodeRabbit", "pass"), comment("Review finished.")]),
    ("coderabbit", "unknown", [comment(f"{SUMMARY}between {HEAD} and {OLD}.")]),
    ("coderabbit", "unknown", [comment(MARKER.format("rate limited")), review(OLD)]),
    ("coderabbit", "unknown", [thread(OLD), review(HEAD, "", has_threads=True)]),
    ("copilot", "working", [review(HEAD), REQUESTED]),
    ("copilot", "working", [check("copilot-pull-request-reviewer", "pending")]),
    ("copilot", "done", [review(HEAD)]),
    ("copilot", "done", [thread(HEAD), review(HEAD, "", has_threads=True)]),
    ("copilot", "skipped", [review(HEAD, "Copilot was unable to review this pull request because of a quota.")]),
    ("copilot", "unknown", [review(OLD)]),
    ("codex", "working", [review(HEAD), reaction("eyes")]),
    ("codex", "working", [codex_row("Running", HEAD), reaction("+1")]),
    ("codex", "working", [codex_state("running", HEAD)]),
    ("codex", "done", [codex_row("Completed", HEAD), reaction("eyes")]),
    ("codex", "done", [codex_state("completed", HEAD)]),
    ("codex", "done", [reaction("eyes"), review(HEAD)]),
    ("codex", "done", [comment(f"Didn't find any major issues.\n\n**Reviewed commit:** `{HEAD[:10]}`")]),
    ("codex", "done", [reaction("+1")]),
    ("codex", "skipped", [reaction("eyes"), comment("You have reached your Codex usage limits.")]),
    ("codex", "skipped", [codex_state("failed", HEAD)]),
    ("codex", "unknown", [codex_row("Running", OLD)]),
    ("codex", "unknown", [codex_state("completed", OLD), reaction("+1")]),
    ("bugbot", "working", [check("Cursor Bugbot", "pending")]),
    ("bugbot", "done", [check("Cursor Bugbot", "skipped")]),
    ("bugbot", "skipped", [check("Cursor Bugbot", "fail")]),
    ("greptile", "working", [check("Greptile Review", "pending")]),
    ("greptile", "done", [check("Greptile Review", "pass")]),
    ("greptile", "done", [comment(f'<sub>Last reviewed commit: ["Fix"](https://toy.test/a/b/commit/{HEAD})</sub>')]),
    ("greptile", "skipped", [comment("Too many files changed for review.")]),
    ("gemini", "working", [reaction("eyes")]),
    ("gemini", "done", [review(HEAD)]),
    ("gemini", "skipped", [reaction("eyes"), comment("The consumer version has been sunset.")]),
    ("claude", "working", [check("Claude Code Review", "pending")]),
    ("claude", "done", [check("Claude Code Review", "skipped", "2 issues found")]),
    ("claude", "skipped", [check("Claude Code Review", "skipped", "Code review timed out")]),
    ("cubic", "working", [check("cubic · AI code reviewer", "pending")]),
    ("sentry", "unknown", [check("Size analysis", "pending")]),
]


@pytest.mark.parametrize(("bot", "state", "signs"), CASES)
def test_signs(bot, state, signs):
    assert state_of(bot, *signs) == state


def test_anybody_elses_signs_can_hold_the_gate_only_by_a_running_check():
    for bot, _, signs in CASES:
        allowed = {"unknown", *(["working"] if any(field == "runs" for field, _ in signs) else [])}
        assert state_of(bot, *signs, login="impostor[bot]") in allowed, (bot, signs)
    assert state_of("claude", review(HEAD), login="claude") == "unknown"
