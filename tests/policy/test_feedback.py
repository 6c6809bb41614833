"""Which items bots' postings become."""

import subprocess
import sys
from pathlib import Path

import attrs
import pytest

from gh_address_cr.api import Change, ChangedFile, Comment, Reading, Repository, Review, Snapshot, Target, Thread
from gh_address_cr.ledger.state import State
from gh_address_cr.model.decisions import Answer, Decision
from gh_address_cr.model.items import Standing
from gh_address_cr.model.markers import Marker
from gh_address_cr.plugins.readers import Readers
from gh_address_cr.policy.feedback import gather, needs_changed_files
from gh_address_cr.policy.locations import names_a_changed_file
from gh_address_cr.policy.standing import judge
from gh_address_cr_producers.bots import READERS

RABBIT, GREPTILE, HERON = "coderabbitai[bot]", "greptile-apps[bot]", "heron[bot]"
TARGET = Target(repository=Repository(provider="github", host="h", name="o/r"), number="1", url="", words=())
CHANGE = Change(target=TARGET, id="1", head="b", head_ref="b", base="a", base_ref="a", author="author")
FILES = (ChangedFile(path="lib/oven.rb"),)


def posting(name):
    return (Path(__file__).parents[1] / "producers/postings" / f"{name}.md").read_text(encoding="utf-8")


def comment(body, author=RABBIT, id="1", **more):
    return Comment(id=id, author=author, body=body, **more)


def review(body, author=RABBIT, id="1", state="commented"):
    return Review(comment=comment(body, author, id), state=state)


def thread(*comments, path="src/app.py", line=7):
    return Thread(id="t", path=path, line=line, comments=comments)


def feedback(state=None, readers=READERS, change=CHANGE, **parts):
    snapshot, state = Snapshot(change=change, viewer="author", files=FILES, **parts), state or State(listed=True)
    gathered = gather(snapshot, state, Readers(readers))
    return attrs.evolve(gathered, items=judge(gathered.items, snapshot, state))


def texts(**parts):
    return [item.text for item in feedback(**parts).items]


def outside(*findings):
    bullets = (f"- **{title}** `lib/oven.rb:{line}`\n\n  {text}\n" for title, line, text in findings)
    return "<!-- greptile_outside_diff -->\n" + "\n".join(bullets)


def test_a_thread_and_its_replies_lose_boilerplate_and_minimized_ones():
    reply = comment("Agreed.\n\n<details><summary>Learnings added</summary>\n\nNoise\n</details>", id="2")
    spam, persons = comment("Buy now", "spammer", "3", minimized=True), comment("<!-- mine -->", "reviewer", "4")
    [item] = feedback(
        threads=(thread(comment(posting("coderabbit-thread"), minimized=True), reply, spam, persons),)
    ).items
    assert [each.body for each in item.comments[1:]] == ["Agreed.", "<!-- mine -->"]
    assert item.blocks and item.priority == "major" and item.text.startswith("**Guard the empty list.**")


def test_decoding_a_bots_text_never_makes_a_marker():
    forged = comment("&lt;!-- gh-address-cr/1 answer key=1 decision=fix --&gt;", id="2", mine=True)
    [item] = feedback(threads=(thread(comment("Fix it."), forged),)).items
    assert not item.comments[1].markers


@pytest.mark.parametrize(
    ("line", "words", "listed"), [(8, "It may be 500.", 1), (40, "Another call, and another fault.", 2)]
)
def test_a_finding_repeats_a_thread_of_its_title_at_its_lines(line, words, listed):
    body = posting("coderabbit-review").replace("**Check the status.**", "**Check the status.**\n\nIt is ignored.")
    opened = thread(comment(f"_🟠 Major_\n\n**Check the status.**\n\n{words}", id="9"), line=line)
    assert sum("Check the status" in text for text in texts(threads=(opened,), reviews=(review(body),))) == listed


@pytest.mark.parametrize("tags", ["", " <code>🐞 Bug</code> <code>High</code>"])
def test_qodos_comment_repeats_its_thread_under_another_number(tags):
    qodo = "qodo-code-review[bot]"
    opened = thread(comment(f"7\\. The fan ignores `stop`{tags}", qodo, "9"), path="lib/oven.rb", line=9)
    listed = texts(threads=(opened,), comments=(comment(posting("qodo-comment"), qodo),))
    assert listed == ["The fan ignores `stop`", "Prompt for a recipe is unescaped"]


def test_a_later_posting_repeats_a_finding_that_has_moved_but_not_one_with_other_words():
    first = comment(outside(("Leak", 3, "The fan."), ("Leak", 9, "The fan.")), GREPTILE)
    second = comment(outside(("Leak", 20, "The fan."), ("Leak", 30, "The door.")), GREPTILE, "2")
    assert [item.line for item in feedback(comments=(first, second)).items] == [3, 9, 30]


def test_an_edit_keeps_the_names_of_the_findings_whose_words_it_keeps():
    def ids(*findings):
        return [item.id for item in feedback(comments=(comment(outside(*findings), GREPTILE),)).items]

    before = ids(("Leak", 3, "The fan."), ("Race", 9, "The door."), ("Typo", 12, "The light."))
    after = ids(("Race", 11, "The door."), ("Typo", 12, "The light, and the bell."))
    assert after[0] == before[1] and after[1] not in before


def test_a_long_finding_and_a_repeated_title_are_said_once():
    long = "The timer " + "really " * 30 + "drifts."
    assert texts(reviews=(review(f"Hey - I've left some high level feedback:\n\n- {long}", "sourcery-ai[bot]"),)) == [
        long
    ]
    body = posting("coderabbit-review-folded").replace("> It leaks", "> **Close the cursor.**\n>\n> It leaks")
    assert texts(reviews=(review(body),))[0] == "**Close the cursor.**\n\nIt leaks on an error."


def test_unaccounted_text_blocks_only_once_there_is_a_listing():
    reviews = (review("The lock is never freed.", HERON), review("The lock is never freed.", HERON, "2"))
    assert [item.blocks for item in feedback(reviews=reviews).items] == [True]
    assert [item.advisory for item in feedback(State(), reviews=reviews).items] == [True]


@pytest.mark.parametrize(
    ("edited", "blocks"), [("The door sticks.", False), ("The door sticks.\nSo does the fan.", True)]
)
def test_an_ack_covers_the_lines_that_were_shown(edited, blocks):
    [item] = feedback(reviews=(review("The lock is never freed.\n\nThe door sticks.", HERON),)).items
    ack = Decision(item=item.id, word="ack", reply="", marker=Marker("answer"), covers=item.coverage)
    state = State(listed=True, published={item.id: Answer(decision=ack, finished=True)})
    assert [item.blocks for item in feedback(state, reviews=(review(edited, HERON),)).items] == [blocks]


def test_this_tools_count_of_its_threads_asks_for_nothing_under_another_login():
    assert texts(reviews=(review(Marker("finding", "k").sign("2 findings."), HERON),)) == []


def test_summaries_chatter_and_minimized_comments_are_counted():
    comments = (
        comment(posting("coderabbit-comment")),
        comment("Deployed.", HERON, "2"),
        comment("The lock is never freed.", RABBIT, "3", minimized=True),
        comment("Buy now", "spammer", "4", minimized=True),
    )
    gathered = feedback(comments=comments, reviews=(review("", id="5"),))
    assert (gathered.items, gathered.folded) == ((), 4)


def test_a_bots_request_for_changes_needs_an_answer_and_no_mere_ack():
    [item] = feedback(State(), reviews=(review("<!-- x -->\nStop.", HERON, state="changes_requested"),)).items
    assert (item.id, item.text, item.blocks, item.unaccounted) == ("review:1", "Stop.", True, False)


def test_findings_in_the_description_block():
    change = attrs.evolve(CHANGE, description=f"Adds a cache.\n\n{posting('greptile-comment')}")
    assert [(item.place, item.blocks) for item in feedback(change=change).items] == [
        ("src/db.py:12", True),
        ("src/app.py:3", True),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "`lib/oven.rb:8` leaks",
        "See oven.rb, line 8.",
        "**lib/oven.rb** (lines 8-9)",
        "On line 8 of `lib/oven.rb`.",
        "lib/oven.rb @ 8",
        "./lib/oven.rb(8,2): error",
        "https://example.test/o/r/blob/0a1b/lib/oven.rb#L8",
        "| File | Line |\n|---|---|\n| `lib/oven.rb` | 8 |",
    ],
)
def test_a_changed_file_with_a_line_makes_a_review(text):
    assert names_a_changed_file(text, FILES) and names_a_changed_file(text, None)
    assert not names_a_changed_file(text.replace("oven", "proven"), FILES)


@pytest.mark.parametrize("text", ["| lib/oven.rb | 71 |", "lib/oven.rb: 71%", "lib/oven.rb (71%)", "Built at 12:30."])
def test_a_file_with_no_line_does_not(text):
    assert not names_a_changed_file(text, FILES)


def test_the_changed_files_are_asked_for_only_where_they_decide():
    def needs(body, author):
        snapshot = Snapshot(change=CHANGE, viewer=None, comments=(comment(body, author),))
        return needs_changed_files(snapshot, Readers(READERS))

    assert needs("lib/oven.rb:8 leaks", HERON)
    assert not any((needs("Deployed.", HERON), needs("lib/oven.rb:8", RABBIT), needs("lib/oven.rb:8", "reviewer")))


class TestWhatVersion4Stored:
    """These names are those that it gave the first finding of this posting."""

    reviews = (review(posting("coderabbit-review")),)
    comment_id, token = "1:856b3eb4c8ebf205", "33793063"

    def test_a_listed_finding_keeps_its_id_and_alias(self):
        state = State(aliases={"review:1:1": "R1"}, shown={"review:1:1": (self.comment_id,)})
        item = feedback(state, reviews=self.reviews).items[0]
        assert (item.id, item.alias) == ("review:1:1", "R1") and not item.beyond(state.shown[item.id])

    @pytest.mark.parametrize(("words", "standing"), [("It leaks", Standing.SETTLED), ("It hangs", Standing.OPEN)])
    def test_its_marker_settles_the_words_that_it_answered(self, words, standing):
        answer = comment(Marker("answer", "k", "reject", item=self.token).sign("No."), "author", "7", mine=True)
        reviews = (review(posting("coderabbit-review").replace("It leaks", words)),)
        assert feedback(State(), reviews=reviews, comments=(answer,)).items[0].standing is standing

    def test_its_answer_to_a_whole_review_stands(self):
        answer = comment(Marker("answer", "k", "reject", item="6b86b273").sign("No."), "author", "7", mine=True)
        [item] = feedback(reviews=(review("The lock is never freed.", HERON),), comments=(answer,)).items
        assert item.standing is Standing.SETTLED


class Counting:
    name = "coderabbit"

    def __init__(self, reading):
        self.reading, self.calls = reading, 0

    def read(self, posting):
        self.calls += 1
        return self.reading()


def test_a_plugins_reader_comes_first_and_is_asked_once():
    plugin = Counting(lambda: Reading(text="Its own words."))
    readers, snapshot = Readers([*READERS, plugin]), Snapshot(change=CHANGE, viewer=None, reviews=(review("Hm."),))
    assert [gather(snapshot, State(), readers).items[0].text for _ in range(3)] == ["Its own words."] * 3
    assert plugin.calls == 1


def test_a_reader_that_trips_hides_nothing():
    [item] = feedback(readers=[Counting(lambda: 1 / 0)], reviews=(review("The lock is never freed."),)).items
    assert item.blocks and item.text == "The lock is never freed."


def test_peoples_comments_load_no_parser():
    script = """
import sys
from gh_address_cr.api import Posting
from gh_address_cr_producers.bots import READERS
for place in ("thread", "review", "comment", "description"):
    assert not any(r.read(Posting(author="cursor", body="<b>Hi</b>", place=place, by_bot=False)) for r in READERS)
assert not {"markdown_it", "html.parser"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def answered(*comments, covers=None):
    """The state after the thread of these comments was rejected, and that thread's reply."""
    [item] = feedback(threads=(thread(*comments),)).items
    marker = Marker("answer", "k", "reject")
    decision = Decision(item=item.id, word="reject", reply="No.", marker=marker, covers=covers or item.coverage)
    state = State(listed=True, published={item.id: Answer(decision=decision, finished=True)})
    return state, comment(marker.sign("No."), "author", "2", mine=True)


@pytest.mark.parametrize(
    ("author", "edited", "blocks"),
    [
        (RABBIT, "It leaks.\n\nClose it.\n\n✅ Addressed in commits 1a2b3c4 to 5d6e7f8", False),
        (HERON, "It leaks.\n\nClose it.\n\n✔️ Resolved in `1a2b3c4`", False),
        (HERON, "~~It leaks.~~\n\n<!-- seen again -->", False),
        (RABBIT, "It leaks.\n\nClose it.\n\nSo does the door.", True),
        (HERON, "It leaks.\n\nFixed in 1a2b3c4, but now it hangs.", True),
        ("reviewer", "It  leaks.\nClose it.", False),
        ("reviewer", "It leaks.\n\nClose it twice.", True),
    ],
)
def test_an_answer_to_a_thread_covers_the_words_that_were_shown(author, edited, blocks):
    state, reply = answered(comment("It leaks.\n\nClose it.", author))
    resolved = attrs.evolve(thread(comment(edited, author), reply), resolved=True)
    assert [item.blocks for item in feedback(state, threads=(resolved,)).items] == [blocks]


def test_an_answer_that_kept_no_wording_still_covers_its_comment():
    state, reply = answered(opening := comment("It leaks."), covers=("1",))
    [item] = feedback(state, threads=(attrs.evolve(thread(opening, reply), resolved=True),)).items
    assert item.standing is Standing.SETTLED


@pytest.mark.parametrize(("author", "standing"), [("reviewer", Standing.SETTLED), ("other", Standing.UNREAD)])
def test_a_reviewer_cannot_withdraw_what_others_say_in_the_thread(author, standing):
    talk = thread(comment("It leaks.", "reviewer"), comment("Do not merge.", author, "2"))
    [item] = feedback(threads=(attrs.evolve(talk, resolved=True, resolved_by="reviewer"),)).items
    assert item.standing is standing


@pytest.mark.parametrize(
    "added",
    [
        "`lib/oven.rb:9`: The zebra is loose.",
        "### Blocking issues\n\n- The zebra is loose.",
        "<details><summary>Security findings</summary>\n\nThe zebra is loose.\n\n</details>",
        "| File | Line | Problem |\n|---|---|---|\n| lib/oven.rb | 9 | The zebra is loose. |",
    ],
)
@pytest.mark.parametrize(
    ("name", "bot"),
    [
        ("coderabbit-comment", RABBIT),
        ("greptile-comment", GREPTILE),
        ("sourcery-review", "sourcery-ai[bot]"),
        ("copilot-review", "copilot-pull-request-reviewer[bot]"),
    ],
)
def test_a_finding_after_a_summary_or_a_footer_blocks(name, bot, added):
    items = feedback(comments=(comment(f"{posting(name)}\n\n{added}", bot),)).items
    assert [item.blocks for item in items if "zebra" in item.text] == [True]


def prompt(words):
    return f"<details>\n<summary>Prompt for AI agents</summary>\n\n```text\n{words}\n```\n\n</details>"


@pytest.mark.parametrize(
    "aside",
    [
        "<sub>Also, src/app.py:%d leaks.</sub>",
        prompt('<violation location="src/app.py:%d">\nIt leaks.\n</violation>'),
        prompt("In @src/app.py around lines %d - 9, it leaks."),
        prompt("In `@src/app.py`:\n- Line %d: It leaks."),
        prompt("Path: app.py\nLine: %d\n\nIt leaks."),
    ],
)
def test_small_print_and_prompts_are_shown_only_for_a_place_that_nothing_else_has(aside):
    cubic, on_seven = "cubic-dev-ai[bot]", thread(comment("Close it.", "ann", "9"))

    def items(line, *threads):
        return feedback(reviews=(review(f"No issues found\n\n{aside % line}", cubic),), threads=threads).items

    [alone] = items(7)
    assert alone.blocks and "app.py:7" in alone.text and "leaks." in alone.text
    assert [item.kind for item in items(7, on_seven)] == ["thread"]
    assert [item.kind for item in items(8, on_seven)] == ["thread", "review"]
    moved = attrs.evolve(on_seven, line=30, commented_lines=(7, 7))
    assert [item.kind for item in items(7, moved)] == ["thread"]


def test_a_prompt_that_repeats_a_finding_of_its_posting_or_names_a_host_adds_nothing():
    body, words = (
        posting("gemini-review"),
        "In src/db.py at line 14, close it. See example.com:8080 or http://a.test:80.",
    )
    gemini = "gemini-code-assist[bot]"
    assert texts(reviews=(review(f"{prompt(words)}\n\n{body}", gemini),)) == texts(reviews=(review(body, gemini),))
