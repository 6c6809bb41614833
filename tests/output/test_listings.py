"""Listings stay within their bound, and the commands that they suggest reach the rest."""

import os
import pty
import re
import subprocess

from harness import FILE, PROGRAM

BOUND = 24_000
FILLER = "this needs a closer lōōk. " * 40


def pages(user, *flags):
    """Follows the suggested command until nothing is left."""
    done = user.run("address", *flags)
    while True:
        assert done.returncode == 5 and len(done.stdout.encode()) <= BOUND
        yield done.stdout
        if "--human" in flags:
            *_, before, last = done.stdout.splitlines()
            rest = last if "more left" in before else None
        else:
            rest = done.json.get("left_command")
        if not rest:
            return
        done = user.shell(rest)


def test_the_suggested_command_reaches_every_item_once_whether_or_not_it_was_shown_before(user):
    for n in range(30):
        user.pull.add_thread(FILE, n + 1, f"Point <{n}>: {FILLER}")
    user.pull.comment(f"A remark. {FILLER}")
    first = next(followed := pages(user, "--human"))
    assert "A remark" not in first and "FINAL_GATE_UNREAD_FEEDBACK" in user.gate().json["failure_codes"]
    user.answer("T30 reject: Never printed.").fails(2, "THREAD_ALIAS_NOT_FOUND")
    read = first + "".join(followed)
    assert re.findall(r"Point <(\d+)>", read) == list(map(str, range(30))) and "A remark" in read
    assert "FINAL_GATE_UNREAD_FEEDBACK" not in user.gate().json["failure_codes"]
    again = re.findall(r'"body":"(?:Point <(\d+)>|A remark)', "".join(pages(user)))
    assert again == [*map(str, range(30)), ""]


def test_an_oversized_thread_keeps_its_ends_and_can_be_answered(user):
    thread = user.pull.add_thread(FILE, 1, "The first word.")
    for n in range(40):
        user.pull.reply(thread, f"Reply <{n}>: {FILLER}")
    user.pull.add_thread(FILE, 2, "\x1b" * 30_000)
    for flags in ([], ["--human"]):
        long, loud = pages(user, *flags)
        assert "The first word." in long and "Reply <39>" in long and "Reply <1>" not in long
        assert f"address {' '.join(user.target)} T1" in long and "T2" in loud
    assert "Reply <1>" in user.run("address", "T1").stdout
    user.answer("T1 reject: It is checked above.").ok()


def test_narrowing_changes_the_list_and_never_the_exit_code(user):
    def listed(*flags):
        done = user.run("address", *flags)
        assert (done.returncode, done.json["counts"]["blocking_items_count"]) == (5, 2)
        return [row["alias"] for row in done.json["threads"]]

    user.threads(2)
    user.pull.add_thread(FILE, 9, "Like this:\n```suggestion\nvalue_9 = 9\n```\n", author="maintainer")
    assert [row.get("can_apply") for row in user.run("address").json["threads"]] == [None, None, True]
    user.run("agent resolve", user.pull.number, "T1", "--disposition", "reject", "--why", "No.", target=False).ok()
    user.run("agent publish", user.pull.number, target=False).ok()
    assert listed("--lean") == listed("--path", "./src/") == ["T2", "T3"]
    assert listed("--author", "@Maintainer") == ["T3"]
    assert listed("--new") == listed("--path", "sr") == []
    assert (listed("t1"), listed("--limit", "1")) == (["T1"], ["T2"])


def test_findings_and_the_gate_are_bounded(user):
    report = "".join(f"{FILE}:{n % 60 + 1}:1: E{n} name_{n} is unused\n" for n in range(2000))
    taken = user.run("findings", "--input", "-", "--source", "lint", stdin=report)
    assert len(taken.stdout) <= BOUND and len(taken.json["items"]) + taken.json["left"] == 2000
    gate, text = user.gate(), user.run("final-gate").stdout
    assert len(gate.stdout) <= BOUND and len(gate.json["blockers"]) + gate.json["blockers_left"] == 2000
    assert len(text) <= BOUND and f"- and {gate.json['blockers_left']} more" in text


def test_a_refusal_is_printed_once_with_every_bad_line(user):
    user.threads(3)
    user.run("address")
    lines = ("T1 mend: Done.", "  More.", "T2 reject", "T9 reject: No.", "T3 reject: Fine.", "What?")
    done = user.answer(*lines, flags=["--human"])
    assert done.returncode == 2 and sorted(re.findall(r"Line (\d)", done.stdout + done.stderr)) == list("1346")
    one = user.answer("T9 reject: No.")
    assert (one.stdout + one.stderr).count("T9") == 1 and len(one.stdout) < 1200 and not user.twin.world.writes


def test_a_terminal_gets_text_in_plain_words_and_colour(user):
    def on_terminal(**env):
        screen, end = pty.openpty()
        subprocess.run([PROGRAM, "address"], stdout=end, cwd=user.cwd, env=user.env | env)
        os.close(end)
        with os.fdopen(screen, "rb", buffering=0) as file:
            return file.read(10_000).decode()

    clear = on_terminal(NO_COLOR="1")
    assert "Next: Nothing blocks" in clear and "\x1b" not in clear and len(clear) < 300
    user.pull.add_thread(FILE, 1, "\x1b[32mAll is well")
    blocked = on_terminal()
    assert re.search(r"\x1b\[31m\S*T1 ", blocked) and "\x1b[32m" not in blocked


def test_the_next_step_is_the_same_in_text_json_and_the_gate(user):
    user.threads(1)
    user.pull.add_thread(FILE, 5, "[P0] This loses data.")
    listing = user.run("address").json
    line = listing["primary_action"]["command"]
    assert "T2 fix" in line and listing["next_action"].endswith(line) and user.gate().json["next_action"].endswith(line)
    assert f"\n  {line}\n" in user.run("address", "--human").stdout


def test_a_bare_number_is_a_target_where_other_words_may_follow(user):
    number = str(user.pull.number)
    assert user.run("adapter", number, "echo", "[]", target=False).ok().json["pr_number"] == number
    assert user.run("doctor", f"#{number}", target=False).ok().json["pr_number"] == number
