"""A finding from its first report until it is closed, through the command line."""

import json

import pytest

from harness import FILE, User, source

ONE = {"title": "Unchecked", "body": "May be None", "path": FILE, "line": 3}
OTHER = {"title": "Slow", "body": "Loads twice", "path": FILE, "line": 9}
GITHUB = ("--sink", "github")


def report(user, findings, *flags, command="review", source="lint"):
    return user.run(command, "--input", "-", "--source", source, *flags, stdin=json.dumps(findings))


def open_count(user):
    return user.run("threads").json["counts"]["open_local_findings_count"]


def shift_lines(user):
    user.pull.push({FILE: "import os\n" + source()})


def test_moving_lines_or_another_machine_keeps_the_id(user):
    first = report(user, [ONE | {"body": "Same as line 1"}], command="findings").json["item_id"]
    shift_lines(user)
    user.lose_ledger()
    assert report(user, [ONE | {"body": "Same as line 2", "line": 4}]).json["item_id"] == first


def test_the_id_is_the_same_with_no_checkout(user, tmp_path):
    first = report(user, [ONE]).json["item_id"]
    user.lose_ledger()
    user.cwd = tmp_path
    assert report(user, [ONE]).json["item_id"] == first


def test_an_uncommitted_edit_does_not_change_the_id(user):
    first = report(user, [ONE], command="findings").json["item_id"]
    (user.cwd / FILE).write_text(source(version=1), encoding="utf-8")
    assert report(user, [ONE], command="findings").json["item_id"] == first


def test_other_code_or_another_source_makes_another_finding(user):
    report(user, [ONE])
    report(user, [ONE], source="other")
    report(user, [ONE | {"line": 4}])
    assert open_count(user) == 3


def test_identical_findings_in_one_file_stay_distinct(user):
    user.pull.push({FILE: "print(x)\n" * 5})
    findings = [ONE | {"line": 2}, ONE | {"line": 4}]
    report(user, findings)
    user.answer("F1 reject: This one is checked").ok()
    report(user, findings[::-1])
    assert open_count(user) == 1


def test_sync_closes_only_what_its_source_no_longer_reports(user):
    report(user, [ONE, OTHER])
    report(user, [ONE], source="other")
    report(user, [OTHER])
    assert open_count(user) == 3
    assert report(user, [OTHER], "--sync").json["closed_count"] == 1
    assert open_count(user) == 2


def test_sync_needs_a_source(user):
    user.run("findings", "--input", "-", "--sync", stdin="[]").fails(2, "INVALID_FINDINGS_INPUT")


def test_a_clean_rerun_passes_the_gate_and_a_relapse_blocks_it(user):
    report(user, [ONE])
    user.push()
    report(user, [], "--sync").ok()
    user.gate().ok()
    report(user, [ONE])
    assert user.gate().returncode == 5


def test_a_rejected_finding_stays_rejected(user):
    report(user, [ONE])
    user.answer("F1 reject: It cannot be None here").ok()
    report(user, [], "--sync").ok()
    shift_lines(user)
    report(user, [ONE | {"line": 4}], "--sync").ok()
    report(user, [ONE | {"line": 4}], *GITHUB).ok()
    assert user.pull.threads == []
    user.gate().ok()


def test_a_finding_that_a_person_rejected_on_the_forge_stays_rejected(user):
    report(user, [ONE], *GITHUB).ok()
    (thread,) = user.pull.threads
    user.pull.reply(thread, "A false positive.", "maintainer")
    thread.resolved_by = "maintainer"
    user.lose_ledger()
    report(user, [ONE], "--sync", *GITHUB).ok()
    assert (len(user.pull.threads), len(thread.comments), open_count(user)) == (1, 2, 0)


@pytest.mark.parametrize("on_another_machine", [False, True])
def test_sync_resolves_our_thread_unless_a_person_has_written_there(user, on_another_machine):
    report(user, [ONE, OTHER], *GITHUB).ok()
    quiet, discussed = sorted(user.pull.threads, key=lambda thread: thread.line)
    user.pull.reply(discussed, "This also hurts the importer.")
    user.push()
    if on_another_machine:
        user.lose_ledger()
    for _ in range(2):
        report(user, [], "--sync", *GITHUB).ok()
    assert (quiet.resolved, len(quiet.comments)) == (True, 2)
    assert (discussed.resolved, len(discussed.comments)) == (False, 2)


@pytest.fixture
def small_change(twin):
    """A pull request that changes only line 30 of its file."""
    repo = twin.add_repo()
    repo.commit("main", {FILE: source(), "untouched.py": source()})
    return User(twin, repo.add_pull({FILE: source().replace("load(30, 0)", "load(30, 1)")}))


@pytest.mark.parametrize(("mode", "kept"), [("added", 1), ("hunk", 2), ("file", 3), ("none", 4), (None, 4)])
def test_a_filter_narrows_to_the_change_and_counts_the_rest(small_change, mode, kept):
    findings = [ONE | {"line": 30}, ONE | {"line": 28}, ONE, ONE | {"path": "untouched.py"}]
    done = report(small_change, findings, *(("--filter", mode) if mode else ()))
    assert (open_count(small_change), done.json["left_out_count"]) == (kept, 4 - kept)


def test_sync_does_not_close_what_a_filter_left_out(small_change):
    report(small_change, [ONE])
    assert report(small_change, [ONE], "--sync", "--filter", "added").json["closed_count"] == 0


def test_a_formatters_diff_becomes_a_committable_suggestion(user):
    diff = f"--- {FILE}\n+++ {FILE}\n@@ -3 +3 @@\n-value_3 = load(3, 0)\n+value_3 = load(3)\n"
    user.run("review", "--input", "-", *GITHUB, stdin=diff).ok()
    (thread,) = user.pull.threads
    assert thread.line == 3 and "```suggestion\nvalue_3 = load(3)\n```" in thread.comments[0].body


def test_a_fix_copies_no_uncommitted_code_into_a_suggestion(user):
    def diagnostic(line):
        span = {"start": {"line": line, "column": 11}, "end": {"line": line, "column": 15}}
        place = {"location": {"path": FILE, "range": span}, "suggestions": [{"range": span, "text": "get"}]}
        return json.dumps({"message": "Use get", **place})

    (user.cwd / FILE).write_text(source().replace("load(3, 0)", "load(3, 0)  # Private"), encoding="utf-8")
    user.run("review", "--input", "-", "--sink", "github", stdin=f"{diagnostic(3)}\n{diagnostic(5)}").ok()
    edited, untouched = (thread.comments[0].body for thread in user.pull.threads)
    assert "```suggestion" not in edited and "```suggestion\nvalue_5 = get(5, 0)\n```" in untouched


def test_a_suggestion_outside_the_diff_is_in_the_reviews_body(small_change):
    diff = f"--- {FILE}\n+++ {FILE}\n@@ -3 +3 @@\n-value_3 = load(3, 0)\n+value_3 = load(3)\n"
    small_change.run("review", "--input", "-", *GITHUB, stdin=diff).ok()
    (review,) = small_change.pull.reviews
    assert review.body.count("value_3 = load(3)") == 1


def test_the_sarif_sink_prints_a_log_that_reads_back_the_same(user, project):
    diff = f"--- {FILE}\n+++ {FILE}\n@@ -3,4 +3,2 @@\n-a\n-b\n+c\n d\n-e\n"
    log = user.run("review", "--input", "-", "--sink", "sarif", stdin=diff).ok().stdout
    assert [(f.path, f.line, f.end_line, f.suggestion) for f in project.findings(log)] == [
        (f.path, f.line, f.end_line, f.suggestion) for f in project.findings(diff)
    ]
    assert user.twin.world.writes == []


def test_the_sarif_sink_gives_levels_places_and_lasting_fingerprints(user):
    findings = [ONE | {"severity": "P1", "path": "a b#.py"}, OTHER | {"severity": "Nitpick", "path": "../outside.py"}]
    (run,), (again,) = (report(user, findings, "--sink", "sarif").ok().json["runs"] for _ in range(2))
    placed, unplaced = run["results"]
    assert placed["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b%23.py"
    assert (placed["level"], placed["properties"]["severity"], unplaced["level"]) == ("error", "P1", "note")
    assert unplaced["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == FILE
    assert "no single file" in unplaced["message"]["text"] and again == run
    assert len({result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]}) == 2
    rules = run["tool"]["driver"]["rules"]
    assert all(rule[text]["text"] for rule in rules for text in ("shortDescription", "fullDescription", "help"))


def test_the_sarif_sink_passes_on_that_a_run_failed(user, project):
    failed = report(user, {"version": "2.1.0", "runs": [{}]}, "--sink", "sarif")
    assert failed.returncode == 5 and project.report(failed.stdout).incomplete
    clean = project.report(report(user, [], "--sink", "sarif").ok().stdout)
    assert (clean.findings, clean.incomplete) == ((), None)
