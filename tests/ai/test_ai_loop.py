import json
import re

import pytest

from harness import FILE, Terminal, source
from standins.github import Fault
from standins.launchpad import LaunchpadTwin
from standins.model import finding, reviewer, submit

BUG = finding(FILE, 3, "value_3 = load(3, 0)")
OTHER = "src/other.py"


def confirm_fixes(request):
    return submit(fixed=re.findall(r"local-finding:\w+", request.prompt))


def test_a_finding_blocks_the_gate_until_the_model_confirms_its_fix(repo, author_of, model):
    user = author_of(repo.add_pull({FILE: source(), OTHER: "untouched()\n"}))
    model.script = reviewer(BUG)
    user.review("--sink", "github").ok()
    (thread,) = user.pull.threads
    assert user.gate().returncode == 5

    user.pull.push({FILE: source() + "first_try()\n"})
    model.script = reviewer()
    assert user.review("--sink", "github").ok().json["verdict"] == "needs-work"
    prompt = model.requests[-1].prompt
    assert "untouched()" not in prompt and re.search(r"\* +61 \+first_try", prompt) and BUG["title"] in prompt
    assert not thread.resolved and user.gate().returncode == 5

    user.pull.push({FILE: source() + "check(value_3)\n"})
    model.script = confirm_fixes
    assert user.review("--sink", "github").ok().json["verdict"] == "approve"
    assert thread.resolved
    user.gate().ok()


def test_a_force_push_has_everything_reviewed_again(repo, author_of, model):
    user = author_of(repo.add_pull({FILE: source(), OTHER: "untouched()\n"}))
    user.review("--sink", "github").ok()
    repo.git("commit", "--amend", "-qm", "Reworded")
    user.pull.take_branch()
    user.review().ok()
    assert "untouched()" in model.requests[-1].prompt and "value_1 " in model.requests[-1].prompt


def test_what_was_raised_or_rejected_is_told_to_the_model_and_never_posted_again(user, model):
    kept = finding(FILE, 30, "value_30 = load(30, 0)", "The cache goes stale")
    model.script = reviewer(BUG, kept)
    user.review("--sink", "github").ok()
    alias = re.search(rf"\b([FT]\d)\b[^\n]*{FILE}:3\b", user.run("address", "--human").stdout)[1]
    user.answer(f"{alias} reject: load never returns None").ok()
    user.push()
    model.script = reviewer(BUG | {"title": "The value may well be missing"}, kept | {"body": "In other words."})
    user.review("--sink", "github").ok()
    prompt = model.requests[-2].prompt
    assert "[rejected]" in prompt and "load never returns None" in prompt
    assert len(user.pull.threads) == 2


@pytest.mark.parametrize("body", ["It fails.", "In other words."])
def test_another_machine_does_not_post_a_finding_again(user, model, body):
    bug = finding(FILE, 30, "value_30 = load(30, 0)", "The loaded value may be missing when the cache is still cold")
    model.script = reviewer(bug)
    user.review("--sink", "github").ok()
    user.lose_ledger()
    model.script = reviewer(bug | {"body": body})
    user.review("--sink", "github").ok()
    assert (len(user.pull.threads), len(user.pull.reviews)) == (1, 1)


def test_a_like_finding_on_another_line_is_new_although_the_first_was_rejected(user, model):
    model.script = reviewer(BUG | {"title": "value_3 may be None"})
    user.review("--sink", "github").ok()
    user.run("address")
    user.answer("F1 reject: It never is").ok()
    model.script = reviewer(finding(FILE, 5, "value_5 = load(5, 0)", "value_5 may be None"))
    user.review("--sink", "github").ok()
    assert [thread.line for thread in user.pull.threads] == [3, 5]


def test_findings_whose_delivery_failed_go_out_with_the_next_review(tmp_path, model):
    model.script = reviewer(finding("greet.py", 2, 'return "Hello " + name'))
    with LaunchpadTwin() as launchpad:
        proposal = launchpad.add_proposal()
        proposal.drafts[proposal.diffs[0].id] = {"7": "Unfinished"}
        user = Terminal(tmp_path, tmp_path, launchpad.env(), [proposal.web_url])
        user.run("review", *model.flags(), "--sink", "launchpad").fails(5, "UNSENT_DRAFTS")
        proposal.drafts.clear()
        model.script = reviewer()  # It has been told not to report them again.
        user.run("review", *model.flags(), "--sink", "launchpad").ok()
    assert [(c.vote, list(c.inline_comments)) for c in proposal.comments] == [("Needs Fixing", ["8"])]


def test_an_outage_of_the_source_neither_stops_a_review_nor_renames_its_findings(user, model, twin, tmp_path):
    model.script = reviewer(BUG)
    for_files = re.compile(r"info/refs|contents|object\(expression")
    twin.intercept = lambda request: Fault.ERROR_BEFORE if for_files.search(str(request)) else None
    elsewhere = Terminal(tmp_path, tmp_path, user.env, user.target)
    done = elsewhere.run("review", *model.flags(), "--sink", "github").ok()
    assert "only the diff was reviewed" in done.json["summary"]
    twin.intercept = lambda request: None
    user.lose_ledger()
    user.run("review", "--input", "-", "--source", "ai", "--sink", "github", stdin=json.dumps(BUG)).ok()
    assert len(user.pull.threads) == 1


def test_a_local_branch_is_reviewed_and_gated(user, model):
    model.script = reviewer(BUG)
    local = Terminal(user.cwd, user.twin.folder, target=["local"])
    assert BUG["title"] in local.run("review", *model.flags()).ok().stdout
    local.run("review", *model.flags(), "--sink", "local").ok()
    assert local.gate().returncode == 5 and not user.twin.requests


@pytest.mark.parametrize("sink", ["stdout", "launchpad"])
def test_a_proposal_whose_source_cannot_be_fetched_is_reviewed_from_its_diff(tmp_path, model, sink):
    model.script = reviewer(finding("greet.py", 2, 'return "Hello " + name'))
    with LaunchpadTwin() as launchpad:
        proposal = launchpad.add_proposal()
        user = Terminal(tmp_path, tmp_path, launchpad.env(), [proposal.web_url])
        done = user.run("review", *model.flags(), "--sink", sink).ok()
    assert "only the diff was reviewed" in done.json["summary"]
    assert f"preview-diffs/{proposal.diffs[0].id}/diff/numbered.diff" in model.requests[0].prompt
    if sink == "stdout":
        assert not proposal.comments and "Needs Fixing" in json.dumps(done.json["writes"])
    else:
        assert [(c.vote, list(c.inline_comments)) for c in proposal.comments] == [("Needs Fixing", ["8"])]
