"""All of one person's open pull requests."""

import dataclasses
import json

from harness import Terminal
from standins.github import Check


def rows(done):
    return [(row["repo"], row["pr_number"], row["whose_move"]) for row in done.json["pull_requests"]]


def test_each_is_judged_as_by_the_gate_from_anywhere_and_nothing_is_shown(user, twin, tmp_path):
    user.run("address")
    user.pull.comment("Is this safe?")
    other = twin.add_repo("acme/gadgets")
    other.required_checks = ["unit"]
    running, draft, ready, conflicting = (other.add_pull({name: "x = 1\n"}, title=f"Add\n{name}") for name in "abcd")
    other.add_pull({"e": "x = 1\n"}, author="reviewer")
    other.commit("main", {"d": "x = 2\n"})
    running.checks, draft.checks, ready.checks = [Check("unit", "IN_PROGRESS")], [Check("unit")], [Check("unit")]
    draft.draft, conflicting.updated_at = True, "2100-01-01T00:00:00Z"
    elsewhere, before = Terminal(tmp_path, twin.folder, user.env), len(twin.requests)

    listed = elsewhere.run("inbox").ok()
    assert len(twin.requests) - before == 2
    assert rows(listed) == [
        ("acme/gadgets", "4", "ours"),
        ("acme/widgets", "1", "ours"),
        ("acme/gadgets", "1", "machine"),
        ("acme/gadgets", "2", "person"),
        ("acme/gadgets", "3", None),
    ]
    commands = [row["command"] for row in listed.json["pull_requests"]]
    assert [command.split()[1] for command in commands] == ["address", "address", "wait", "wait", "final-gate"]
    elsewhere.shell(commands[-1]).ok()
    assert "acme/gadgets#4 Add d\n  The branch feature-4 conflicts" in user.run("inbox", "--human", target=False).stdout
    user.gate().fails(5, "FINAL_GATE_UNREAD_FEEDBACK")


def test_fifty_take_three_requests(user, twin):
    repo = user.pull.repo
    for number in range(2, 51):
        repo.items[number] = dataclasses.replace(user.pull, number=number)
    assert len(rows(user.run("inbox", target=False).ok())) == 50
    assert len(twin.requests) == 3


def test_what_cannot_be_read_is_named_and_costs_no_other_its_row(user, twin):
    for title in ("Forbidden", "Hidden"):
        user.pull.repo.add_pull({title: "x = 1\n"}, title=title)

    def refuse(request, answer):
        document = json.loads(answer[2])
        if search := document["data"].get("search"):
            search["nodes"] = [None if row["title"] == "Hidden" else row for row in search["nodes"]]
        elif document["data"]["repository"].pop("pull2", None):
            document["errors"] = [{"type": "FORBIDDEN", "message": "Not yours", "path": ["repository", "pull2"]}]
        return answer[0], answer[1], json.dumps(document).encode()

    twin.rewrite = refuse
    listed = user.run("inbox", target=False)
    assert (listed.returncode, rows(listed)) == (5, [("acme/widgets", "1", None)])
    forbidden, hidden = listed.json["unread"]
    assert (forbidden["title"], forbidden["pr_number"]) == ("Forbidden", "2") and "Not yours" in forbidden["why"]
    assert hidden["title"].startswith("1 more")


def test_a_forge_that_cannot_list_and_a_missing_login_are_said_plainly(tmp_path):
    terminal = Terminal(tmp_path, tmp_path)
    terminal.run("inbox").fails(5, "INBOX_NO_LOGIN")
    for provider in ("local", "launchpad"):
        assert (
            provider in terminal.run("inbox", "--provider", provider).fails(5, "INBOX_UNSUPPORTED").json["next_action"]
        )
