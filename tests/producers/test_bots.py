"""The postings are written for these tests, after the layouts of the bots' public comments."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gh_address_cr.api import Posting
from gh_address_cr_producers.bots import LOGINS
from gh_address_cr_producers.plugin import gh_address_cr_readers

POSTINGS = {f.stem: f.read_text(encoding="utf-8") for f in sorted(Path(__file__).with_name("postings").iterdir())}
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
    "greptile-comment": [
        ("src/db.py", 12, 20, "Close the cursor", "P1", False),
        ("src/app.py", 3, None, "Check the status", None, False),
    ],
}


def read(name, body=None, *, author=None, place=None):
    bot, usual_place, *_ = name.split("-")
    posting = Posting(author=author or LOGINS[bot], body=body or POSTINGS[name], place=place or usual_place)
    return next(filter(None, (reader.read(posting) for reader in gh_address_cr_readers())), None)


def rows(reading):
    return [(f.path, f.line, f.end_line, f.title, f.severity or f.priority, f.minor) for f in reading.findings]


def is_shown_whole(reading, body):
    return reading is None or (reading.text == body and not reading.summary_only)


@pytest.mark.parametrize(
    ("bot", "severity", "priority"),
    [
        ("coderabbit", None, "major"),
        ("gemini", None, "high"),
        ("codex", "P1", None),
        ("bugbot", None, "high"),
        ("greptile", "P2", None),
    ],
)
def test_a_thread_keeps_the_bots_own_level_and_loses_its_boilerplate(bot, severity, priority):
    reading = read(f"{bot}-thread")
    assert (reading.severity, reading.priority, reading.findings) == (severity, priority, ())
    assert "Guard the empty list" in reading.text.partition("\n")[0]
    assert not any(noise in reading.text for noise in ("BOILERPLATE", "<!--", "https://", "Useful?"))


def test_a_thread_keeps_its_proposed_fix_and_its_other_locations():
    assert "```diff\n-first = rows[0]\n+first = next(iter(rows), None)\n```" in read("coderabbit-thread").text
    assert read("bugbot-thread").text.endswith("Also at: src/db.py#L12-L20")


@pytest.mark.parametrize("name", HIDDEN)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_findings_with_no_thread_are_raised_and_the_rest_is_folded(name, newline):
    reading = read(name, POSTINGS[name].replace("\n", newline))
    assert rows(reading) == HIDDEN[name]
    assert reading.summary_only
    assert not any("BOILERPLATE" in found.body or "</" in found.body for found in reading.findings)


def test_code_in_a_finding_is_kept_exactly():
    assert read("coderabbit-review").findings[0].body == (
        "It leaks on an error, as the `<details>` of the log show.\n\n"
        "```python\n>>> cursor.closed\n`99-99`: **A sample, not a finding.**\n```"
    )


@pytest.mark.parametrize(
    "name", ["coderabbit-review", "coderabbit-review-folded", "copilot-review", "greptile-comment"]
)
def test_a_count_that_differs_shows_the_whole_text_beside_the_findings(name):
    body = POSTINGS[name].replace("(2)", "(3)", 1)
    reading = read(name, body)
    assert rows(reading) == HIDDEN[name] and is_shown_whole(reading, body)


@pytest.mark.parametrize("name", HIDDEN)
def test_an_unknown_section_shows_the_whole_text(name):
    body = f"{POSTINGS[name]}\n<details><summary>New concerns (1)</summary>\n\nThe lock is never freed.\n</details>"
    body = body if name != "codex-review" else body.replace("Review\n", "Review\nThe lock is never freed.\n", 1)
    assert is_shown_whole(read(name, body), body)


@pytest.mark.parametrize("name", POSTINGS)
def test_an_unknown_layout_or_another_author_is_left_alone(name):
    assert read(name, "The lock is never freed.") is None
    assert read(name, author="reviewer") is None


def test_a_review_that_was_cut_short_still_raises_what_it_holds():
    body = POSTINGS["coderabbit-review"].partition("> ---")[0]
    reading = read("coderabbit-review", body)
    assert rows(reading) == HIDDEN["coderabbit-review"][:1] and is_shown_whole(reading, body)


def test_bugbot_may_put_a_finding_in_a_comment():
    assert rows(read("bugbot-thread", place="comment")) == [("src/app.py", 3, 4, "Guard the empty list", "high", False)]


def test_greptiles_part_of_a_description_is_read_under_the_authors_login():
    description = f"Adds a cache.\n\n### Steps (2)\n\n{POSTINGS['greptile-comment']}"
    reading = read("greptile-comment", description, author="author", place="description")
    assert rows(reading) == HIDDEN["greptile-comment"] and reading.summary_only


@settings(max_examples=300)
@given(
    st.sampled_from(list(POSTINGS)),
    st.sampled_from(["thread", "review"]),
    st.text("<>`*(1)\n \1", max_size=4),
    st.data(),
)
def test_a_damaged_posting_never_crashes_or_shows_a_mask(name, place, noise, data):
    start = data.draw(st.integers(0, len(POSTINGS[name])))
    body = POSTINGS[name][:start] + noise + POSTINGS[name][start + data.draw(st.integers(0, 30)) :]
    if reading := read(name, body, place=place):
        shown = "".join((reading.text, *(found.title + found.body + found.path for found in reading.findings)))
        assert reading.text and set(shown) & set("\1\2\3\4\5") <= set(body)


@pytest.mark.parametrize("bot", LOGINS)
@pytest.mark.parametrize("unit", ["#", "*", "`", " ", "<details>", "<!--"])
def test_a_flood_of_one_opening_is_no_known_layout(bot, unit):
    posting = Posting(author=LOGINS[bot], body=f"{unit * 65_000}x", place="review")
    assert not any(reader.read(posting) for reader in gh_address_cr_readers())
