"""From `address` to a passing gate, on a merge proposal."""

import stat

import pytest

from standins.launchpad import SAMPLE_DIFF, TARGET

SOURCE = "~alice/demo/+git/demo"
GREETINGS = ('"Hello"', '"Hello " + name')  # Before and after the sample diff.


def ours(lp, proposal):
    return [comment for comment in proposal.comments if comment.author == lp.user]


def test_answers_go_out_as_one_plain_comment_for_each_diff_and_never_vote(lp, proposal, member):
    proposal.add_inline_comment(7, "Why remove this?")
    proposal.add_inline_comment(8, "Why not an f-string?")
    proposal.add_preview_diff(SAMPLE_DIFF)
    proposal.add_inline_comment(8, "Still no f-string")
    proposal.add_comment("Needs a test", vote="Needs Fixing")
    assert member.run("address").returncode == 5
    member.answer("T1 reject: null", "T2 reject: Old Pythons", "T3 clarify: As before", "R1 defer: Next week").ok()
    first, second = ours(lp, proposal)
    assert [(c.previewdiff_id, sorted(c.inline_comments)) for c in (first, second)] == [
        (proposal.diffs[0].id, ["7", "8"]),
        (proposal.diffs[1].id, ["8"]),
    ]
    assert first.inline_comments["7"].startswith("null\n\n[gh-address-cr/1 answer ")
    assert "Next week" in second.content and "<!--" not in second.content
    assert lp.user not in proposal.votes
    member.gate().ok()
    member.lose_ledger()
    member.gate().ok()


def test_an_ask_leaves_a_thread_open_and_a_later_comment_reopens_an_answered_one(proposal, member):
    proposal.add_inline_comment(8, "Why?")
    member.run("address")
    member.answer("T1 ask: Why not?")
    assert "Why not?" in proposal.comments[-1].inline_comments["8"]
    assert member.gate().returncode == 5
    member.answer("T1 reject: It is fine").ok()
    member.gate().ok()
    proposal.add_inline_comment(8, "It is not")
    assert member.gate().returncode == 5
    assert "It is not" in member.run("address").stdout


@pytest.mark.parametrize("vote", ["Needs Fixing", "Needs Information", "Needs Resubmitting", "Disapprove"])
def test_a_vote_against_blocks_until_another_vote_replaces_it(proposal, member, vote):
    proposal.add_comment("", vote=vote)
    proposal.add_comment("A comment is no vote")
    member.gate().fails(5, "FINAL_GATE_UNANSWERED_FEEDBACK")
    proposal.add_comment("", vote="Abstain")
    member.gate().ok()


@pytest.mark.parametrize("in_checkout", [True, False])
def test_a_fix_needs_a_push_and_cites_it(proposal, member, in_checkout):
    proposal.diffs.clear()
    if in_checkout:
        member.git("init")
    commit = member.commit if in_checkout else lambda files: ""
    base = commit({"greet.py": "old\n"}) or "0a" * 20
    proposal.add_preview_diff(SAMPLE_DIFF, commit({"greet.py": "new\n"}), base)
    proposal.add_inline_comment(8, "name may be None")
    member.run("address")
    flags = ("--run", "git --version") if in_checkout else ("--validation", "pytest=passed")
    assert member.answer("T1 fix: Guarded it", flags=flags).returncode == 5
    fixed = SAMPLE_DIFF.replace("+ name", "+ str(name)")
    if not in_checkout:
        proposal.add_preview_diff(SAMPLE_DIFF.replace("-1,2 +1,2", "-5,2 +5,2"), target_sha=(base := "0b" * 20))
        member.answer("T1 fix: Guarded it", flags=flags).fails(5, "FIX_NOT_PUSHED")
    head = proposal.add_preview_diff(fixed, commit({"greet.py": "fixed\n"}), base).source_sha
    member.answer("T1 fix: Guarded it", flags=flags).ok()
    reply = proposal.comments[-1]
    assert reply.previewdiff_id == proposal.diffs[0].id
    assert head[:7] in reply.inline_comments["8"] and "greet.py" in reply.inline_comments["8"]
    member.gate().ok()
    proposal.add_preview_diff(SAMPLE_DIFF, commit({"greet.py": "new\n"}), base)
    assert "fix is gone" in member.run("final-gate").stdout


def test_unsent_drafts_stop_an_answer_until_they_are_gone(lp, proposal, member):
    proposal.add_inline_comment(8, "Why?")
    proposal.drafts[proposal.diffs[0].id] = {"7": "Unfinished"}
    member.run("address")
    done = member.answer("T1 reject: No")
    assert done.returncode == 5 and "draft" in done.stdout
    assert proposal.drafts and not ours(lp, proposal)
    proposal.drafts.clear()
    member.answer("T1 reject: No").ok()
    assert len(ours(lp, proposal)) == 1


def test_ci_reports_decide_a_gate_that_requires_checks(proposal, member):
    proposal.add_status_report("unit", "Failed")
    assert member.gate("--require-checks").returncode == 5
    proposal.add_status_report("unit", "Succeeded")
    member.gate("--require-checks").ok()


def test_a_missing_or_stale_diff_conflicts_and_a_prerequisite_are_said(proposal, member):
    proposal.diffs.clear()
    assert "not generated" in member.run("address").stdout
    proposal.fields["prerequisite_git_path"] = "refs/heads/groundwork"
    proposal.add_preview_diff(SAMPLE_DIFF, stale=True, conflicts="Conflict in greet.py\n")
    shown = member.run("address").stdout
    assert all(words in shown for words in ("is stale", "B1", "in greet.py", "groundwork"))
    member.gate().fails(5, "FINAL_GATE_BASE_NOT_MERGED")


@pytest.mark.parametrize("access", ["anonymous", "read-only"])
def test_reading_needs_no_right_to_write(lp, proposal, member, access):
    proposal.add_inline_comment(8, "Why?")
    if access == "anonymous":
        member.log_out()
    lp.read_only = True
    [row] = member.run("address").json["threads"]
    assert (row["path"], row["line"]) == ("greet.py", 2)
    done = member.answer("T1 reject: No").fails(5, "LAUNCHPAD_AUTH_FAILED")
    assert "launchpad login" in done.stdout


def test_a_private_proposal_needs_a_token(proposal, member):
    proposal.fields["private"] = True
    member.gate().ok()
    member.log_out()
    member.run("address").fails(5, "LAUNCHPAD_AUTH_FAILED")


def test_the_secret_reaches_only_the_api(lp, proposal, member, tmp_path):
    (tmp_path / ".netrc").write_text("default login alice password hidden\n", encoding="utf-8")
    proposal.add_inline_comment(8, "Why?")
    runs = [member.run("address"), member.answer(f"T1 reject: It printed {lp.secret}").ok()]
    assert lp.librarian_requests and not any(request.authorization for request in lp.librarian_requests)
    assert lp.secret not in proposal.comments[-1].inline_comments["8"]
    member.env["LP_ACCESS_TOKEN"] = "expiredtoken"
    runs.append(member.run("address").fails(5, "LAUNCHPAD_AUTH_FAILED"))
    written = b"".join(file.read_bytes() for file in (tmp_path / "state").rglob("*") if file.is_file())
    written += "".join(done.stdout + done.stderr for done in runs).encode()
    assert lp.secret.encode() not in written and b"expiredtoken" not in written


def test_a_bazaar_proposal_is_refused_by_name(lp, member):
    done = member.run("address", lp.add_bazaar_proposal().web_url, target=False).fails(2, "BAZAAR_UNSUPPORTED")
    assert "Bazaar" in done.stdout


@pytest.mark.parametrize("site", ["launchpad.net", "qastaging.launchpad.net"])
def test_a_proposal_on_another_instance_names_the_setting(lp, member, site):
    done = member.run("address", f"https://code.{site}/{SOURCE}/+merge/1", target=False)
    assert f"LP_API_ROOT=https://api.{site}/devel" in done.fails(2, "LAUNCHPAD_SETTING_INVALID").stdout
    assert not lp.requests


def test_provider_and_pr_flags_name_a_proposal(proposal, member):
    assert proposal.web_url in member.run("address --provider launchpad --pr", proposal.url, target=False).ok().stdout


@pytest.mark.parametrize("remotes", [{"origin": SOURCE}, {"origin": "demo", "mine": SOURCE}])
def test_a_checkout_finds_its_branchs_proposal_among_namesakes(lp, proposal, member, remotes):
    lp.aliases["demo"] = TARGET
    lp.add_proposal(source="~bob/demo/+git/demo")
    lp.add_proposal(source_git_path="refs/heads/other")
    lp.add_proposal(queue_status="Superseded")
    member.git("init", "--initial-branch=feature")
    for name, path in remotes.items():
        member.git("remote", "add", name, f"git+ssh://alice@git.launchpad.net/{path}")
    assert proposal.web_url in member.run("address", target=False).ok().stdout


def test_a_forks_main_branch_is_not_taken_for_ours(lp, member):
    lp.add_proposal(source="~bob/demo/+git/demo", source_git_path="refs/heads/main")
    member.git("init", "--initial-branch=main")
    member.git("remote", "add", "origin", f"lp:{TARGET}")
    assert member.run("address", target=False).returncode == 2


def test_login_saves_a_private_token_that_doctor_accepts(lp, member, tmp_path):
    member.log_out()
    done = member.run("launchpad login", "--output", tmp_path / "my token", stdin="\n", target=False).ok()
    assert "/+authorize-token?oauth_token=request" in done.stderr
    assert lp.secret not in done.stdout + done.stderr
    assert stat.S_IMODE((tmp_path / "my token").stat().st_mode) == 0o600
    assert f"as {lp.user}" in member.shell(done.stdout).stdout


def test_login_says_when_the_token_was_not_authorized(lp, member, tmp_path):
    lp.authorizes = False
    done = member.run("launchpad login", stdin="\n", target=False)
    assert done.returncode == 5 and "not authorized" in done.stdout + done.stderr
    assert not list(tmp_path.rglob("launchpad.env"))


def test_doctor_reports_a_bad_token(member):
    member.env["LP_ACCESS_SECRET"] = "another"
    done = member.run("doctor", target=False)
    assert done.returncode == 5 and "launchpad login" in done.stdout


def test_a_suggestion_is_applied_and_a_rerun_is_refused(lp, proposal, member):
    member.git("init")
    base, head = (member.commit({"greet.py": f"def greet(name):\n    return {text}\n"}) for text in GREETINGS)
    proposal.add_preview_diff(SAMPLE_DIFF, head, base)
    proposal.add_inline_comment(8, "```suggestion\n    return name\n```")
    proposal.add_status_report("unit", "Failed")
    member.run("address")
    member.run("apply", "T1").ok()
    assert (member.cwd / "greet.py").read_text(encoding="utf-8") == "def greet(name):\n    return name\n"
    member.answer("K1 rerun: A flake.").fails(5, "RERUN_UNSUPPORTED")
    assert not ours(lp, proposal)
