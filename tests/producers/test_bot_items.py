"""What review bots write, as items on the command line. `tests/policy/test_feedback.py` has the rules."""

from pathlib import Path

from harness import FILE

RABBIT = "coderabbitai[bot]"


def posting(name):
    return (Path(__file__).with_name("postings") / f"{name}.md").read_text(encoding="utf-8")


def listing(user):
    return user.run("address", "--human").stdout


def test_hidden_findings_are_raised_once_and_block_until_answered(user):
    for _ in range(2):
        user.pull.add_review("COMMENTED", posting("gemini-review"), "gemini-code-assist[bot]")
    shown = listing(user)
    assert (shown.count("Close the cursor."), shown.count("Check the status.")) == (1, 1)
    assert "adds a cache" not in shown
    user.gate().fails(5, "FINAL_GATE_UNANSWERED_FEEDBACK")
    user.answer("R1 reject: The pool closes it", "R2 defer: Tracked elsewhere").ok()
    user.gate().ok()


def test_what_no_reader_knows_blocks_from_the_first_listing_until_it_is_acked(user):
    user.pull.comment(posting("coderabbit-comment"), RABBIT)
    user.pull.comment("untouched.py:3 was last built today.", "heron[bot]")
    review = user.pull.comment(f"<!-- run 1 -->\n{FILE}:3 may divide by zero.", "heron[bot]")
    user.gate().ok()
    shown = user.run("address", "--human")
    assert shown.returncode == 5 and "1 blocking" in shown.stdout and "2 folded away" in shown.stdout
    assert "C1 comment heron[bot] (`ack` it if it asks for nothing)" in shown.stdout and "<!--" not in shown.stdout
    user.gate().fails(5, "FINAL_GATE_UNANSWERED_FEEDBACK")
    user.answer("C1 ack").ok()
    review.body = review.body.replace("run 1", "run 2")
    user.gate().ok()
    review.body += " It may also overflow."
    user.gate().fails(5, "FINAL_GATE_UNANSWERED_FEEDBACK")
    assert not user.twin.world.writes
