"""Answers, reviews and the other writes."""

import json

from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr.api import Marker, Reply, find_markers
from gh_address_cr_sinks.gitlab.plans import COMPOSER
from harness import FILE, GitLabUser, source
from standins.gitlab.notes import cut_commands

COMMANDS = "/approve\n/CLOSE now\n\r/label ~x\n```\n/draft\n```\n/usr/bin stays"


@given(st.lists(st.sampled_from(["/close", "/Approve", " ", "\n", "\r", "\t", "```", ">>>", "<p>", "x", "\xa0"])))
def test_no_text_runs_as_a_quick_action(pieces):
    marker = Marker("answer", "key")
    body = COMPOSER.reply(Reply(text="".join(pieces), marker=marker))
    assert cut_commands(body.strip()) == (body, []) and find_markers(body) == (marker,)
    assert COMPOSER.inert(body) == body


def test_every_kind_of_write_is_disarmed(user, mr, provider, read):
    mr.add_thread(FILE, 1, " " + COMMANDS.replace("/", " /")).notes[0].body = COMMANDS
    mr.add_thread(None, None, "And this?")
    mr.comment("Hello")
    user.run("address")
    text = COMMANDS.replace("\r", "").replace("\n", "\n  ")
    user.answer(f"T1 track: {text}", f"T2 reject: {text}", f"C1 clarify: {text}").ok()
    findings = [{"title": "Bug", "body": COMMANDS, "path": FILE, "line": line} for line in (1, 900)]
    user.run("review", "--input", "-", "--sink", "gitlab", stdin=json.dumps(findings)).ok()
    provider().file_issue(read().change.target.repository, "Feedback", COMMANDS)
    assert mr.quick_actions == [] and [issue["commands"] for issue in mr.project.issues] == [[], []]
    assert mr.text().count("/CLOSE now") == 6 and mr.project.issues[0]["web_url"] in mr.text()


def test_an_internal_comment_is_answered_internally_and_opens_no_thread(user, mr):
    mr.comment("Public words")
    mr.comment("Secret words", internal=True)
    mr.comment("Secret plans", internal=True)
    user.run("address")
    user.answer("C1 clarify: One.", "C2 clarify: Two.", "C3 track: Later.").ok()
    notes = [note for each in mr.discussions for note in each.published_by("agent")]
    assert [(note.internal, "Secret" in note.body) for note in notes] == [(False, False), (True, True)]
    assert not mr.unresolved and "Secret" not in json.dumps(mr.project.issues)
    user.gate().ok()


def test_drafts_stay_and_a_resolved_thread_stays_resolved(user, mr):
    [thread] = user.threads(1)
    thread.resolve("colleague")
    draft = mr.add_draft("agent", "Unfinished", thread)
    user.run("address")
    user.answer("T1 reject: No.").ok()
    assert user.answered_once(thread) and mr.drafts == [draft]
    assert "unsubmitted review" in user.gate().stdout


def test_a_refused_reply_leaves_its_thread_open_and_the_others_go_out(user, twin):
    long, short = user.threads(2)
    twin.world.body_limit = 500
    user.run("address")
    done = user.answer(f"T1 reject: {'No. ' * 200}", "T2 reject: No.").fails(5, "REPLY_REFUSED")
    assert "too long" in done.stdout and not long.resolved and user.answered_once(short)


def test_a_missing_right_has_its_remedy(user, twin, mr):
    user.threads(1)
    mr.project.members["guest"] = 20
    user.env["GITLAB_TOKEN"] = twin.token("guest", "read_api")
    user.run("address")
    assert "needs `api`" in user.answer("T1 reject: No.").fails(5, "GITLAB_PERMISSION_DENIED").stdout
    user.env["GITLAB_TOKEN"] = twin.token("guest")
    assert "The replies are public" in user.answer("T1 reject: No.").fails(5, "GITLAB_PERMISSION_DENIED").stdout


def test_an_answered_request_for_changes_asks_its_reviewer_again(user, mr):
    mr.comment("Split it.")
    mr.set_verdict("requested_changes")
    mr.set_verdict("approved", "colleague")
    user.run("address")
    for _ in range(2):
        user.answer("R1 reject: It is one change.").ok()
    assert (mr.reviewers, mr.quick_actions) == ({"reviewer": "unreviewed", "colleague": "approved"}, ["request_review"])
    assert "request for changes by reviewer stands" in user.gate().ok().stdout


def test_an_answer_stands_after_a_reply_has_turned_it_into_a_thread(user, mr, command):
    mr.comment("Split it.")
    mr.set_verdict("requested_changes")
    command("address")
    assert command("answer", "-m", "R1 reject: It is one change.") == 0
    mr.reply(mr.discussions[-1], "Fair enough.")
    assert command("address") == 5 and command("answer", "-m", "T1 clarify: Thanks.") == 0
    assert command("final-gate") == 0
    user.lose_ledger()
    assert command("final-gate") == 0


def test_the_settings_come_from_the_target_branch(user, mr):
    mr.repo.commit("main", {".gh-address-cr.toml": 'resolve = "none"\n'})
    mr.push({".gh-address-cr.toml": 'resolve = "none"\n'})
    mr.push({".gh-address-cr.toml": 'resolve = "all"\n'})
    [thread] = user.threads(1)
    user.run("address")
    user.answer("T1 reject: No.")
    assert (len(thread.notes), thread.resolved) == (2, False)


def test_a_review_suggests_in_gitlabs_fence_and_falls_back_where_a_line_is_refused(twin):
    project = twin.add_project("acme/moved")
    project.repo.commit("main", {"old.py": source()})
    mr = project.add_merge_request({"old.py": None, FILE: source().replace("value_10 =", "changed =")})

    def diagnostic(message, line, **more):
        return {"message": message, "location": {"path": FILE, "range": {"start": {"line": line}}}, **more}

    fix = {"range": {"start": {"line": 9}, "end": {"line": 11}}, "text": "fixed = 1"}
    refused = [diagnostic(message, 12, severity="ERROR") for message in ("On file", "In comment")]
    findings = {"diagnostics": [diagnostic("Fix", 10, suggestions=[fix]), *refused]}

    def refuse(request):
        body, kind = request.body.get("body", ""), request.body.get("position", {}).get("position_type")
        if ("On file" in body and kind == "text") or ("In comment" in body and kind):
            return 400, {}, b'{"message": {"line_code": ["is invalid"]}}'
        return None

    twin.intercept, user = refuse, GitLabUser(twin, mr)
    user.run("review", "--input", "-", "--sink", "gitlab", stdin=json.dumps(findings)).ok()
    by_title = {
        title: [d for d in mr.discussions if f"{title}**" in d.notes[0].body]
        for title in ("Fix", "On file", "In comment")
    }
    [[fixed], [on_file], [in_comment]] = by_title.values()
    [suggestion] = fixed.notes[0].suggestions
    assert (fixed.position["old_path"], fixed.position["new_line"], suggestion.above) == ("old.py", 11, 2)
    assert (
        on_file.position["position_type"] == "file"
        and in_comment.individual
        and f"{FILE}:12" in in_comment.notes[0].body
    )

    report = user.run("review", "--input", "-", "--sink", "codequality", stdin=json.dumps(findings)).json
    assert [(each["severity"], each["location"]["lines"]["begin"]) for each in report] == [("major", 12)] * 2 + [
        ("minor", 10)
    ]
    assert len({each["fingerprint"] for each in report}) == 3


def test_apply_replaces_the_lines_that_gitlab_would(user, mr):
    ranged = mr.add_thread(FILE, 5, "```suggestion\nlast_only = 1\n```")
    ranged.position["line_range"] = {"start": {"new_line": 3}, "end": {"new_line": 5}}
    mr.add_thread(FILE, 11, "```suggestion:-1+1\nthree = 1\n```")
    mr.add_thread(FILE, 21, "```suggestion:-1+0\nstale = 1\n```")
    pushed = "import os\n" + source().replace("value_20 =", "other =")
    mr.push({FILE: pushed})
    user.run("address")
    assert "have changed since" in user.run("apply", "T3").stdout
    user.run("apply", "T1", "T2").ok()
    lines = pushed.splitlines()
    lines[10:13], lines[5] = ["three = 1"], "last_only = 1"
    assert (user.cwd / FILE).read_text(encoding="utf-8").splitlines() == lines
