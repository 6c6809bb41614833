"""The postings are written for these tests, after the layouts of the bots' public comments."""

from pathlib import Path

import pytest

from gh_address_cr.api import Posting
from gh_address_cr_producers.bots import READERS
from gh_address_cr_producers.plugin import gh_address_cr_readers

POSTINGS = {f.stem: f.read_text(encoding="utf-8") for f in sorted(Path(__file__).with_name("postings").iterdir())}
LOGINS = {reader.name: reader.logins[0].removesuffix("[bot]") for reader in READERS if reader.logins}
HIDDEN = {
    "coderabbit-review": [
        ("src/db.py", 12, 20, "Close the cursor.", "critical", False),
        ("src/db.py", 31, None, "Name the timeout.", "minor", True),
        ("docs/a (draft).md", 4, None, "Fix the heading's level.", "nitpick", True),
        ("src/app.py", 7, 9, "Check the status.", "major", False),
    ],
    "coderabbit-review-folded": [
        ("src/db.py", 12, 20, "Close the cursor", "major", False),
        ("src/app.py", 1, None, "Sort the imports", "trivial", True),
    ],
    "coderabbit-comment": [],
    "copilot-review": [
        ("src/db.py", 12, None, "The cursor may leak.", "low confidence", True),
        ("src/app.py", 3, None, "The name is unclear.", "low confidence", True),
    ],
    "copilot-review-heading": [("src/db.py", 12, None, "The cursor may leak.", "low confidence", True)],
    "copilot-review-v2": [("src/db.py", 12, None, "Close the cursor", "medium", False)],
    "gemini-review": [
        ("src/db.py", 12, 20, "Close the cursor.", "critical", False),
        ("src/app.py", 3, None, "Check the status.", "medium", False),
    ],
    "codex-review": [("src/my db.py", 12, 20, "Close the cursor", "P2", False)],
    "bugbot-review": [],
    "claude-comment": [],
    "cubic-review": [],
    "devin-review": [],
    "coderabbit-review-indented": [
        ("lib/oven.rb", 5, 6, "Spell out the unit.", "trivial", True),
        ("lib/oven.rb", 30, None, "Minor version is pinned twice.", "nitpick", True),
    ],
    "copilot-review-verdict": [
        ("", None, None, "The timer keeps running after the door opens.", None, False),
        ("lib/oven.rb", None, None, "`a \\| b` is read as minutes.", None, False),
    ],
    "copilot-review-details": [
        ("lib/oven.rb", 8, None, "The fan never stops.", None, False),
        ("lib/door.rb", 2, None, "The name is vague.", "low confidence", True),
    ],
    "greptile-comment-outside": [
        ("lib/oven.rb", 8, None, "The fan never stops", "P1", False),
        ("lib/door.rb", 2, 4, "`Door#open` is vague", "P2", False),
    ],
    "greptile-comment-summary": [("", None, None, "The light flickers", "P2", False)],
    "sourcery-review": [
        ("", None, None, "The two timers share no code.", None, False),
        ("", None, None, "A cold oven is logged and forgotten.", None, False),
    ],
    "sourcery-review-older": [("", None, None, "The two timers share no code.", None, False)],
    "qodo-comment": [
        ("lib/oven.rb", 8, 9, "The fan ignores `stop`", "high", False),
        ("", None, None, "Prompt for a recipe is unescaped", "medium", False),
    ],
    "qodo-comment-guide": [
        ("", None, None, "Security concerns", None, False),
        ("", None, None, "Endless Loop", None, False),
        ("", None, None, "Vague Name", None, False),
    ],
    "greptile-comment": [
        ("src/db.py", 12, 20, "Close the cursor", "P1", False),
        ("src/app.py", 3, None, "Check the status", None, False),
    ],
}


def read(name, body=None, *, author=None, place=None, by_bot=True):
    bot, usual_place, *_ = name.split("-")
    posting = Posting(
        author=author or LOGINS[bot], body=body or POSTINGS[name], place=place or usual_place, by_bot=by_bot
    )
    return next(filter(None, (reader.read(posting) for reader in gh_address_cr_readers())), None)


def rows(reading):
    return [(f.path, f.line, f.end_line, f.title, f.severity or f.priority, f.minor) for f in reading.findings]


def everything(reading):
    return "\n".join((reading.text, *(f"{found.title}\n{found.body}" for found in reading.findings)))


def quoted(body):
    return "\n".join(f"> {line}" for line in body.split("\n"))


@pytest.mark.parametrize(
    ("bot", "severity", "priority"),
    [
        ("coderabbit", None, "major"),
        ("gemini", None, "high"),
        ("codex", "P1", None),
        ("bugbot", None, "high"),
        ("greptile", "P2", None),
        ("sourcery", None, "issue"),
        ("qodo", None, "high"),
        ("cubic", "P2", None),
        ("devin", None, "severe"),
        ("claude", None, "nit"),
        ("sentry", None, "medium"),
    ],
)
def test_a_thread_keeps_the_bots_own_level_and_loses_its_boilerplate(bot, severity, priority):
    reading = read(f"{bot}-thread")
    assert (reading.severity, reading.priority, reading.findings) == (severity, priority, ())
    assert "Guard the empty list" in reading.text.partition("\n")[0]
    assert not any(noise in reading.text for noise in ("BOILERPLATE", "<!--", "https://", "Useful?", "---"))


def test_a_thread_keeps_its_proposed_fix_its_reasons_and_its_other_locations():
    assert "```diff\n-first = rows[0]\n+first = next(iter(rows), None)\n```" in read("coderabbit-thread").text
    assert "A search may match nothing." in read("claude-thread").text
    assert read("bugbot-thread").text.endswith("Also at: src/db.py#L12-L20")


@pytest.mark.parametrize("name", HIDDEN)
@pytest.mark.parametrize(
    "saved", [str, quoted, lambda body: body.replace("\n", "\r\n")], ids=["plain", "quoted", "crlf"]
)
def test_findings_with_no_thread_are_raised_and_the_rest_is_folded(name, saved):
    reading = read(name, saved(POSTINGS[name]))
    assert rows(reading) == HIDDEN[name]
    assert reading.summary_only and reading.findings == read(name).findings
    assert not any(noise in everything(reading) for noise in ("BOILERPLATE", "</"))


def test_code_in_a_finding_is_kept_exactly():
    assert read("coderabbit-review").findings[0].body == (
        "It leaks on an error, as the `<details>` of the log show.\n\n"
        "```python\n>>> cursor.closed\n`99-99`: **A sample, not a finding.**\n```"
    )
    assert read("qodo-comment").findings[0].body == "spin loops while n < 2 * m * k.\n\n```diff\n+  spin\n```"


@pytest.mark.parametrize(
    "body",
    [
        "Drop the `<!-- x -->`, `![a](b)` and `<img src=x>` from `__init__`, and __main__ too.",
        "```html\n<details><summary>Prompt for AI Agents</summary>\n\n<!-- kept -->\n</details>\n```",
        "<details>\n<summary>Fix `<img>`</summary>\n~~~\n<dd>\n\n</details>\n~~~\n</details>",
        "Like so:\n\n    <!-- kept -->\n    <img src=x>",
        "A List<Order> may be null, and 2**3 < 4**5.\n\n> As the guide says.\n\n1. One\n   - Two\n2. [Three](https://x.test/a%20b)",
        "| Rule | Use |\n|---|---|\n| or | `a || b` | and more |",
        "<details>\n<summary>Prompt injection</summary>\n\nThe name reaches the model.\n</details>",
        "<details>\n<summary>Prompt for AI Agents</summary>\n\nThis fold is never closed.",
        "<!-- This comment is never closed.\n\nThe lock is never freed.",
    ],
)
def test_what_only_looks_like_boilerplate_is_content(body):
    assert read("heron-review", body, author="heron").text == body


@pytest.mark.parametrize(
    "name", ["coderabbit-review", "coderabbit-review-folded", "copilot-review", "greptile-comment"]
)
def test_a_count_that_differs_is_shown_beside_the_findings(name):
    reading = read(name, POSTINGS[name].replace("(2)", "(3)", 1))
    assert rows(reading) == HIDDEN[name]
    assert "(3)" in reading.text and not reading.summary_only


@pytest.mark.parametrize("name", HIDDEN)
def test_an_unknown_section_is_all_that_is_left(name):
    section = "<details>\n<summary>New concerns (1)</summary>\n\nThe lock is never freed.\n</details>"
    before, footer, after = POSTINGS[name].partition("\n***\n")
    reading = read(name, f"{before}\n{section}\n{footer}{after}")
    assert (reading.text, reading.summary_only, rows(reading)) == (section, False, HIDDEN[name])


@pytest.mark.parametrize("bot", LOGINS)
def test_prose_is_shown_and_a_persons_comment_is_left_alone(bot):
    reading = read(f"{bot}-comment", "The lock is never freed.")
    assert (reading.text, reading.summary_only, reading.is_review) == ("The lock is never freed.", False, True)
    assert read(f"{bot}-comment", "The lock is never freed.", author="claude", by_bot=False) is None


@pytest.mark.parametrize(
    ("body", "is_review"),
    [
        ("## Code Review\n\nThe lock is never freed.", True),
        ("**Claude finished @baker's task** —— [View job](https://x.test)\n\nThe lock is never freed.", True),
        ("## Coverage report\n\n| lib/oven.rb:8 | 71% |", False),
        ("Review app deployed.", None),
    ],
)
def test_a_workflows_comment_is_told_by_its_first_line(body, is_review):
    assert read("actions-comment", body, author="github-actions").is_review is is_review


def test_pr_agent_is_known_under_a_persons_login():
    assert rows(read("qodo-comment-guide", author="helper", by_bot=False)) == HIDDEN["qodo-comment-guide"]


def test_a_review_that_was_cut_short_raises_what_it_holds_and_says_what_it_promised():
    reading = read("coderabbit-review", POSTINGS["coderabbit-review"].partition("> ---")[0])
    assert rows(reading) == HIDDEN["coderabbit-review"][:1] and "comments (2)" in reading.text


def test_findings_are_raised_from_the_small_print_too():
    body = f"<details><summary>Recent review details</summary>\n\n{POSTINGS['coderabbit-review-indented']}\n</details>"
    assert rows(read("coderabbit-comment", body)) == HIDDEN["coderabbit-review-indented"]


@pytest.mark.parametrize("name", ["coderabbit-review", "copilot-review", "gemini-review"])
def test_a_paths_underscores_and_brackets_are_no_markup(name):
    path = "app/[id]/__tests__/my_db_v2.py"
    assert read(name, POSTINGS[name].replace("src/db.py", path)).findings[0].path == path


@pytest.mark.parametrize(
    ("bot", "body"),
    [
        ("codex", "You have reached your Codex usage limits for code reviews."),
        ("codex", "Codex Review: Didn't find any major issues. Nice.\n\n**Reviewed commit:** `0a1b2c3`"),
        ("sourcery", "Sorry @baker, you have reached your weekly rate limit.\n\nPlease try again later."),
        ("sourcery", "### Sourcery assessment\n\n**Approved.**"),
        ("copilot", "Copilot encountered an error and was unable to review this pull request."),
        ("copilot", "## Pull request overview\n\nAdds a timer.\n\n### Key changes\n\n- A fan."),
        ("devin", "## ✅ Devin Review: No Issues Found\n\nDevin Review analyzed this PR and found no bugs to report."),
        ("bugbot", "<!-- BUGBOT_REVIEW -->\n✅ Bugbot reviewed your changes and found no new issues!"),
        ("gemini", "## Summary of Changes\n\nAdds a timer.\n\n### Highlights\n\n* A fan."),
        ("qodo", "<h3>PR Summary by Qodo</h3>\n\n<details><summary>Files changed (2)</summary>\n\nTwo.\n</details>"),
        ("coderabbit", "<details><summary>✅ Actions performed</summary>\n\nReview triggered.\n</details>"),
    ],
)
def test_a_summary_or_notice_asks_for_nothing(bot, body):
    reading = read(f"{bot}-comment", body)
    assert reading.summary_only and not reading.findings


def test_a_notice_that_is_never_closed_still_asks_for_nothing():
    body = "<!-- This is an auto-generated comment: rate limited by coderabbit.ai -->\n\n> [!WARNING]\n> ## Wait a bit"
    assert read("coderabbit-comment", body).summary_only


def test_bugbot_may_put_a_finding_in_a_comment():
    assert rows(read("bugbot-thread", place="comment")) == [("src/app.py", 3, 4, "Guard the empty list", "high", False)]


def test_only_greptiles_part_of_a_description_is_read():
    description = f"### Steps (2)\n\n{POSTINGS['greptile-comment']}\n### Notes (1)"
    reading = read("greptile-description", description, author="author", by_bot=False)
    assert rows(reading) == HIDDEN["greptile-comment"] and reading.summary_only
    sample = read("greptile-description", f"````\n{description}\n````", author="author", by_bot=False)
    assert sample.summary_only and not sample.findings


@pytest.mark.parametrize("unit", ["<details>", "<b>", "> ", "- ", "word " * 3000], ids=lambda unit: unit[:9])
def test_past_a_bound_the_text_is_shown_as_it_is(unit):
    body = f"{unit * 50}The lock is never freed. <!-- kept -->"
    reading = read("coderabbit-review", body)
    assert (reading.text, reading.summary_only) == (body, False)
