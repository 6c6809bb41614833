"""What review bots write, as items on the command line."""

from pathlib import Path

from harness import FILE

RABBIT = "coderabbitai[bot]"


def posting(name):
    return (Path(__file__).with_name("postings") / f"{name}.md").read_text(encoding="utf-8")


def listing(user):
    return user.run("address", "--human").stdout


def test_a_bots_thread_is_shown_without_its_boilerplate(user):
    user.pull.add_thread(FILE, 3, posting("coderabbit-thread"), RABBIT)
    shown = listing(user)
    assert "Guard the empty list." in shown and "major" in shown and "BOILERPLATE" not in shown


def test_hidden_findings_are_raised_once_and_block_until_answered(user):
    for _ in range(2):
        user.pull.add_review("COMMENTED", posting("gemini-review"), "gemini-code-assist[bot]")
    shown = listing(user)
    assert (shown.count("Close the cursor."), shown.count("Check the status.")) == (1, 1)
    assert "adds a cache" not in shown
    user.gate().fails(5, "FINAL_GATE_UNANSWERED_FEEDBACK")
    user.answer("R1 reject: The pool closes it", "R2 defer: Tracked elsewhere").ok()
    user.gate().ok()


def test_low_confidence_findings_are_listed_but_do_not_block(user):
    user.pull.add_review("COMMENTED", posting("copilot-review"), "copilot-pull-request-reviewer[bot]")
    assert "The cursor may leak." in listing(user)
    user.gate().ok()


def test_a_summarys_repeat_of_a_thread_is_not_a_second_item(user):
    user.pull.add_thread(FILE, 7, "_🟠 Major_\n\n**Check the status.**\n\nIt may be 500.", RABBIT)
    user.pull.add_review("COMMENTED", posting("coderabbit-review"), RABBIT)
    assert listing(user).count("Check the status.") == 1


def test_a_summary_with_no_finding_is_folded_and_an_unknown_one_is_shown(user):
    user.pull.comment(posting("coderabbit-comment"), RABBIT)
    user.pull.add_review("COMMENTED", "The lock is never freed.", RABBIT)
    shown = listing(user)
    assert "The lock is never freed." in shown and "Walkthrough" not in shown


def test_findings_in_the_description_block(user):
    user.pull.body = f"Adds a cache.\n\n{posting('greptile-comment')}"
    assert "Close the cursor" in listing(user)
    user.gate().fails(5, "FINAL_GATE_UNANSWERED_FEEDBACK")
