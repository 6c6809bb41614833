"""What a read makes of discussions, verdicts and the merge state."""

import json
import random

import pytest

from gh_address_cr import api
from harness import FILE, places, source


def test_threads_keep_their_place_and_the_head_that_was_commented_on(mr, read):
    first = mr.head_sha
    ranged = mr.add_thread(FILE, 9, "Range")
    ranged.position["line_range"] = {"start": {"line_code": "a_0_7"}, "end": {"new_line": 9}}
    mr.add_thread(FILE, None, "File")
    mr.add_thread(None, None, "Nowhere", "project_7_bot_1f")
    mr.add_thread(FILE, 20, "Outdated", "ghost")
    mr.comment("Plain")
    second = mr.push({FILE: "import os\n" + source()})
    mr.push({FILE: "import os\n" + source().replace("value_20 =", "other =")})
    snapshot = read()
    assert [(t.path, t.start_line, t.line, t.outdated, t.comments[0].author) for t in snapshot.threads] == [
        (FILE, 8, 10, False, "reviewer"),
        (FILE, None, None, False, "reviewer"),
        ("", None, None, False, "project_7_bot_1f[bot]"),
        (FILE, None, 21, True, None),
    ]
    assert {(t.commit, len(t.comments)) for t in snapshot.threads} == {(first, 1)}
    assert snapshot.threads[3].traced_to == second and [each.body for each in snapshot.comments] == ["Plain"]


def test_a_thread_is_resolved_only_if_each_note_is(mr, read):
    thread = mr.add_thread(FILE, 1, "One")
    mr.reply(thread, "Two")
    thread.notes[0].resolve("reviewer")
    assert not read().threads[0].resolved


def test_an_empty_page_is_not_the_last_and_a_list_that_shrinks_is_read_again(twin, mr, read):
    for _ in range(199):
        mr.system_note("mentioned in a private issue", hidden=True)
    mr.comment("Deleted meanwhile")
    mr.add_thread(FILE, 1, "First of the third page")

    def delete_once(request):
        if request.body.get("page") == "3" and len(mr.discussions) == 201:
            del mr.discussions[199]

    twin.intercept = delete_once
    assert len(read().threads) == 1


def test_a_read_is_of_one_head(twin, mr, read, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    mr.preparing, pushes = 1, [{FILE: source(1)}]

    def push_once(request, answer):
        if request.path.endswith("/merge_requests/1") and not mr.preparing and pushes:
            mr.push(pushes.pop())
        return answer

    twin.rewrite = push_once
    snapshot = read(rules=True)
    assert snapshot.change.head == snapshot.commits[-1] == mr.head_sha and snapshot.change.base


def test_a_request_for_changes_stands_until_its_author_approves(mr, read):
    def verdicts():
        return [(review.state, review.comment.body, review.has_threads) for review in read().reviews]

    mr.comment("Split it.")
    mr.set_verdict("requested_changes")
    mr.add_draft("reviewer", "A second thought")
    assert verdicts() == [("changes_requested", "Split it.", False)] and not read().comments
    mr.set_verdict("approved")
    mr.add_thread(FILE, 1, "Why?")
    mr.set_verdict("requested_changes")
    assert verdicts() == [("dismissed", "Split it.", False), ("changes_requested", "", True)]
    mr.set_verdict("approved")
    assert [state for state, *_ in verdicts()] == ["dismissed", "dismissed", "approved"]


def test_a_request_for_changes_outweighs_its_authors_earlier_approval(mr, read):
    mr.set_verdict("requested_changes")
    mr.approved_by.add("reviewer")
    assert [review.state for review in read().reviews] == ["changes_requested"]


def test_the_merge_state_names_a_missing_approval_and_a_drafts_conflict(twin, mr, read):
    assert (read().merge.status, read(rules=True).merge.status) == ("unknown", "clean")
    twin.world.enterprise, mr.project.approvals_required = True, 1
    assert read().merge == api.MergeState(status="blocked", needs_approval=True)
    mr.draft = True
    mr.repo.commit("main", {FILE: source(5)})
    merge = read(rules=True).merge
    assert (merge.status, merge.conflicts, merge.remote) == ("conflict", (FILE,), "origin")


def test_code_and_earlier_heads_are_served_without_a_checkout(mr, provider, read, tmp_path):
    first = mr.head_sha
    mr.repo.git("commit", "-q", "--amend", "-m", "Reworded")
    mr.take_branch()
    second = mr.push({"a b/é.py": "x\n"})
    gitlab, snapshot = provider(), read()
    target, then = snapshot.change.target, gitlab.read_revision(snapshot, first[:12])
    assert (then.commits, [file.path for file in then.files], then.complete) == ((first,), [FILE], True)
    assert gitlab.commit_paths(target, second) == ["a b/é.py"] and gitlab.read_revision(snapshot, "f" * 40) is None
    assert gitlab.read_files(target, second, ["a b/é.py", "none"]) == {"a b/é.py": b"x\n"}
    gitlab.export(target, second, tmp_path)
    assert (tmp_path / FILE).read_text(encoding="utf-8") == source()
    with pytest.raises(api.Failure, match="does not serve"):
        gitlab.read_files(target, "f" * 40, [FILE])


def test_any_odd_value_gives_a_snapshot_or_a_coded_failure(twin, mr, provider, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    mr.add_thread(FILE, 1, "Why?")
    mr.set_verdict("requested_changes")
    gitlab, codes = provider(), set()

    def spoil(request, answer):
        chance = random.Random(f"{seed} {request.path}")
        if answer[0] != 200 or chance.random() > 0.3 or not (found := list(places(document := json.loads(answer[2])))):
            return answer
        container, key = chance.choice(found)
        container[key] = chance.choice([None, 7, True, "text", [], {}])
        return *answer[:2], json.dumps(document).encode()

    twin.rewrite = spoil
    for seed in range(30):  # noqa: B007
        try:
            gitlab.read(gitlab.parse([mr.url]))
        except api.Failure as failure:
            codes.add(failure.code)
    assert codes == {"GITLAB_INCOMPLETE_RESPONSE"}


def test_the_inbox_lists_our_merge_requests_and_names_one_that_cannot_be_read(twin, mr, user):
    user.threads(1)
    broken = twin.add_project("acme/other").add_merge_request({FILE: source()})
    mr.project.add_merge_request({FILE: source(1)}, author="reviewer", title="Somebody else's")
    twin.intercept = lambda request: (403, {}, b"{}") if "%2Fother/" in request.path else None
    shown = user.run("inbox", "--human", target=False).stdout
    assert f"address {mr.url}" in shown and broken.project.path in shown and "Somebody" not in shown
