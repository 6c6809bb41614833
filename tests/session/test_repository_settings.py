"""Where .gh-address-cr.toml is read from, and what each key does to the loop."""

import pytest

from gh_address_cr import api
from gh_address_cr.api import SETTINGS_FILE
from harness import FILE, Terminal, User, item, source
from standins.github import json_answer
from standins.launchpad import LaunchpadTwin

REPORTED = ["--validation", "pytest=passed"]


@pytest.fixture
def under(twin, repo):
    def user(settings, files=()):
        repo.commit("main", {SETTINGS_FILE: settings})
        return User(twin, repo.add_pull({FILE: source(), **dict(files)}))

    return user


def read(user):
    return api.open_session(*user.target, app=api.App(env=user.env, cwd=user.cwd)).read().snapshot


def test_settings_come_from_the_trunk_in_the_one_request(twin, repo):
    repo.commit("main", {SETTINGS_FILE: "\ufeffrequire_verified = true\r\n"})
    for layer in repo.add_stack({SETTINGS_FILE: "require_verified = false"}, {FILE: source()}):
        twin.requests.clear()
        assert read(User(twin, layer)).settings.require_verified and len(twin.requests) == 1


def test_file_that_does_not_come_with_the_pull_request_is_never_taken_for_absent(under):
    user = under("require_verified = true")
    refusal = json_answer(200, {"errors": [{"type": "FORBIDDEN", "message": "No"}]})
    user.twin.intercept = lambda request: refusal if "baseRef {" in request.body.get("query", "") else None
    assert read(user).settings.require_verified
    user.twin.intercept = lambda request: refusal if SETTINGS_FILE in str(request.body) else None
    with pytest.raises(api.Failure):
        read(user)


def test_run_is_the_evidence_on_each_route_unless_a_flag_gives_other(under):
    user = under('run = "git version"\nrequire_verified = true')
    by_answer, by_agent, reported = user.threads(3)
    assert "<test command>" not in user.run("address").stdout
    head = user.push()
    user.answer("T1 fix: Guarded.").ok()
    user.run("agent resolve", "T2", "--commit", head, "--files", FILE, "--summary", "S", "--why", "W", "--publish").ok()
    assert all("`git version` passed (verified" in thread.comments[-1].body for thread in (by_answer, by_agent))
    user.answer("T3 fix: Guarded.", flags=REPORTED).ok()
    assert "git version" not in reported.comments[-1].body
    [blocker] = user.gate().fails(5, "FINAL_GATE_UNVERIFIED_EVIDENCE").json["blockers"]
    user.shell(blocker["command"]).ok()
    user.gate().ok()


def test_failing_run_posts_nothing(under):
    user = under('run = "exit 3"')
    [thread] = user.threads(1)
    user.push()
    user.answer(f"{item(thread)} fix: Guarded.").fails(5, "VALIDATION_FAILED")
    assert not user.twin.world.writes


def test_thread_left_for_its_reviewer_is_settled_by_our_answer_until_they_reply(under):
    user = under('resolve = "bots"')
    [person], bot = user.threads(1), user.pull.add_thread(FILE, 2, "And this", "linty[bot]")
    user.answer(f"{item(person)},{item(bot)} reject: It is checked above.").ok()
    assert (person.resolved, bot.resolved) == (False, True)
    shown = user.run("final-gate").ok().stdout
    assert "left for their reviewers to resolve" in shown and "Threads found, besides 1 answered" in shown
    user.lose_ledger()
    user.gate().ok()
    user.pull.reply(person, "It is not.")
    assert user.gate().returncode == 5


def test_invalid_file_stops_all_but_the_pull_request_that_repairs_it(under):
    user = under('resolv = "all"')
    assert "`resolv`" in user.gate().fails(5, "INVALID_SETTINGS").stdout
    user.pull.push({SETTINGS_FILE: "resolve = 1"})
    with pytest.raises(api.Failure, match="`resolv`"):
        read(user)
    for repair in ('run = "exit 1"\nrequire_verified = false', None):
        user.pull.push({SETTINGS_FILE: repair})
        assert read(user).settings == api.Settings(resolve="none", require_verified=True)
    assert "strictest" in user.gate().ok().stdout


def test_branch_that_is_older_than_the_invalid_file_repairs_nothing(user):
    user.pull.repo.commit("main", {SETTINGS_FILE: "oops = 1"})
    with pytest.raises(api.Failure, match="`oops`"):
        read(user)


def test_bare_doctor_checks_the_checkouts_repository_and_both_files(under):
    user = under("oops = 1", {SETTINGS_FILE: 'resolve = "none"'})
    user.shell(f"git remote remove origin; git remote add origin {user.pull.repo.url}.git").ok()
    checks = {row["name"]: row for row in user.run("doctor", target=False).json["checks"]}
    statuses = [checks[name]["status"] for name in ("repo_access", "settings", "checkout_settings")]
    assert statuses == ["passed", "failed", "passed"] and "`oops`" in str(checks["settings"])


@pytest.fixture
def clone(tmp_path):
    """A branch that loosens what its base asks for."""
    (folder := tmp_path / "clone").mkdir()
    terminal = Terminal(folder, tmp_path)
    (folder / SETTINGS_FILE).write_text('resolve = "none"')
    terminal.shell("git init -qb main && git add . && git commit -qm Start && git switch -qc topic").ok()
    (folder / SETTINGS_FILE).write_text('resolve = "all"')
    terminal.shell("git commit -qam Loosen").ok()
    return terminal


def test_local_branch_has_its_bases_settings_and_no_issues(clone):
    clone.target = ["local"]
    assert read(clone).settings.resolve == "none"
    clone.run("comment", f"{SETTINGS_FILE}:1", "Why?", target=False).ok()
    clone.run("address")
    assert "`defer`" in clone.answer("T1 track: Later.").fails(2, "TRACK_UNSUPPORTED").stdout


def test_launchpad_has_settings_where_the_checkout_has_the_targets_commit(clone):
    with LaunchpadTwin() as launchpad:
        proposal = launchpad.add_proposal()
        clone.env, clone.target = clone.env | launchpad.env(), [proposal.web_url]
        assert read(clone).settings == api.Settings()
        proposal.add_preview_diff("", target_sha=clone.shell("git rev-parse main").stdout.strip())
        assert read(clone).settings.resolve == "none"
