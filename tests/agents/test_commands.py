import json
from pathlib import Path

import click
import pytest

from gh_address_cr.cli.kit import Invocation
from gh_address_cr.cli.root import root
from harness import FILE, PROGRAM

REPORT = ("--category", "tooling-bug", "--title", "It stalls", "--summary", "Stalled", "--expected", "An end")


def feedback(user, *flags, actual="It hung"):
    return user.run("submit-feedback", *REPORT, "--actual", actual, *flags, target=False)


def test_submit_action_writes_a_response_that_is_accepted(user):
    threads = user.listed(2)
    fix, decline = user.claim("T1")["request_path"], user.claim("T2", "defer")["request_path"]
    user.push()
    flags = ("--resolution", "fix", "--note", "Guarded it", "--validation-cmd", "pytest=passed@2s")
    user.run("submit-action", fix, *flags, target=False).fails(2, "MISSING_FILES")
    printed = user.run("submit-action", fix, *flags, "--files", FILE, target=False).ok().stdout
    assert Path(fix).with_name(f"action-response-github-thread_{threads[0].node_id}.json").exists()
    user.shell(printed.splitlines()[-1]).ok()
    flags = (decline, "--resolution", "defer", "--note", "Later")
    user.run("submit-action", *flags, target=False).fails(2, "MISSING_REPLY_MARKDOWN")
    resumed = (*flags, "--reply-markdown", "Next time", "--", PROGRAM, "agent", "submit", *user.target)
    assert user.run("submit-action", *resumed, target=False).ok().json["status"] == "ACTION_ACCEPTED"
    user.run("submit-action", *resumed, target=False).fails(5, "STALE_LEASE")


@pytest.mark.parametrize("flags", ["--resolution fix --validation-cmd pytest", "--resolution reject"])
def test_submit_action_closes_the_finding_of_a_loop_request(user, flags):
    waiting = user.finding()
    assert waiting["reason_code"] == "WAITING_FOR_FIX"
    user.push()
    user.run("submit-action", waiting["artifact_path"], "--note", "Handled", *flags.split(), target=False).ok()
    user.gate().ok()


def test_feedback_is_only_drafted_and_says_nothing_private(user):
    user.listed(1)
    before = len(user.twin.requests)
    private = ("ghp_" + "a1" * 18, "someone@example.test", "/home/someone/app.py", "C:\\Users\\someone", "acme/widgets")
    using = ("--using-repo", user.target[0], "--using-pr", "1", "--artifact", "/home/someone/log.txt")
    draft = feedback(user, *using, actual=" and ".join(private)).ok().json
    assert (draft["status"], draft["target_repo"], draft["title"]) == ("dry-run", None, "[AI Feedback] It stalls")
    assert not any(word in draft["body"] for word in ("ghp_", "someone", "acme"))
    assert "BLOCKED blocking_items_count=1" in draft["body"] and len(user.twin.requests) == before
    assert draft["body"].endswith(f"<!-- gh-address-cr-feedback-fingerprint: {draft['fingerprint']} -->")
    assert feedback(user, "--using-pr", "1").returncode == 2


def test_feedback_is_filed_once_where_the_user_says(user):
    tracker = user.twin.add_repo("acme/tool")
    where = ("--target-repo", tracker.name)
    assert feedback(user, *where, "--dry-run").ok().json["status"] == "dry-run"
    filed = feedback(user, *where).ok().json
    assert (filed["status"], tracker.items[filed["issue_number"]].body) == ("succeeded", filed["body"])
    assert feedback(user, *where).ok().json["status"] == "duplicate"
    tracker.items[filed["issue_number"]].state = "CLOSED"
    assert feedback(user, *where).ok().json["status"] == "cooldown"
    assert feedback(user, *where, "--cooldown-hours", "0").ok().json["status"] == "succeeded"
    failed = feedback(user, "--target-repo", "acme/absent")
    assert (failed.returncode, failed.json["status"]) == (1, "failed") and failed.json["error"]


def test_runtime_is_held_against_the_installed_skill(user):
    def check(*flags):
        return user.run("adapter check-runtime", *flags, target=False)

    assert check().ok().json["status"] == "compatible"
    skill = Path(user.env["HOME"], ".claude", "skills", "gh-address-cr")
    skill.mkdir(parents=True)
    older = {
        "minimum_runtime_version": "3.5.7",
        "supported_protocol_versions": [">=1.0,<2.0"],
        "skill_contract_version": "1.0",
    }
    for change, code in [
        ({}, "RUNTIME_COMPATIBLE"),
        ({"minimum_runtime_version": "10.0"}, "RUNTIME_TOO_OLD"),
        ({"supported_protocol_versions": [">=2.0, <3.0"]}, "PROTOCOL_UNSUPPORTED"),
        ({"skill_contract_version": "2.0"}, "SKILL_CONTRACT_UNSUPPORTED"),
    ]:
        (skill / "runtime-requirements.json").write_text(json.dumps(older | change), encoding="utf-8")
        check().fails(5 if change else 0, code)
    assert check("--requirements", skill.rename(skill.with_name("moved"))).json["status"] == "incompatible"


def test_every_agent_command_has_an_example():
    ctx = click.Context(root, obj=Invocation())
    commands = [
        root.get_command(ctx, name) for name in ("agent", "command-session", "submit-action", "submit-feedback")
    ]
    for command in commands:
        assert "Example:" in command.help, command.name
        if isinstance(command, click.Group):
            commands += [command.get_command(ctx, name) for name in command.list_commands(ctx)]
    assert len(commands) > 20
