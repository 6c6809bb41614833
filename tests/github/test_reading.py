import json

import pytest

from gh_address_cr.api import Failure, changed_file, sections
from harness import FILE, User, source
from standins.github import Fault, json_answer


def change_data(twin, change):
    """Have *change* edit the JSON of each answer about pull request 1."""

    def rewrite(request, answer):
        document = json.loads(answer[2])
        if isinstance(document, dict) and (pull := document.get("data", {}).get("repository", {}).get("pull1")):
            change(pull, document)
        return json_answer(answer[0], document)

    twin.rewrite = rewrite


def test_usual_read_is_one_request(user):
    user.threads(10)
    assert len(user.run("address").json["threads"]) == 10
    assert len(user.twin.requests) == 1


def test_every_list_is_paged_and_the_lists_share_requests(user, read):
    threads = [user.pull.add_thread(FILE, 1, f"Thread {n}") for n in range(205)]
    for n in range(120):
        user.pull.reply(threads[150], f"Reply {n}")
        user.pull.comment(f"Comment {n}")
    user.pull.labels += map(str, range(101))
    snapshot = read()
    assert [thread.id for thread in snapshot.threads] == [thread.node_id for thread in threads]
    assert snapshot.threads[150].comments[-1].body == "Reply 119"
    assert (len(snapshot.reviews), len(snapshot.comments), len(snapshot.change.labels)) == (121, 120, 101)
    assert len(user.twin.requests) == 4


def test_commits_past_githubs_250_are_listed(user, read):
    for _ in range(255):
        user.pull.repo.git("commit", "-q", "--allow-empty", "-m", "More")
    user.pull.take_branch()
    assert read().commits == user.pull.commits()


@pytest.mark.parametrize(
    "refusal",
    [Fault.ERROR_BEFORE, json_answer(200, {"errors": [{"type": "RESOURCE_LIMITS_EXCEEDED", "message": "Too much"}]})],
)
def test_heavy_query_is_asked_again_with_smaller_pages(user, read, refusal):
    user.threads(60)
    user.twin.intercept = lambda request: refusal if request.body["variables"]["size"] > 25 else None
    assert len(read().threads) == 60
    assert [request.body["variables"]["size"] for request in user.twin.requests] == [100, 50, 25, 25, 25]


def test_push_between_pages_starts_the_read_again(user, read):
    for _ in range(101):
        user.pull.add_thread(FILE, 1, "Why?")
    user.twin.intercept = lambda request: user.push() and None if len(user.twin.requests) == 2 else None
    assert read().change.head == user.pull.head_sha


def test_partial_data_never_passes(user):
    user.threads(1)

    def lose_thread(pull, document):
        pull["reviewThreads"]["nodes"] = [None]
        path = ["repository", "pull1", "reviewThreads", "nodes", 0]
        document["errors"] = [{"type": "FORBIDDEN", "message": "Not accessible", "path": path}]

    change_data(user.twin, lose_thread)
    assert user.gate().returncode == 5
    change_data(user.twin, lambda pull, document: pull.update(reviewThreads=None))
    user.run("address").fails(5, "GITHUB_INCOMPLETE_RESPONSE")


@pytest.mark.parametrize("body", [b"<html>Sign in to the proxy</html>", b"{}", b"[]"])
def test_answer_that_is_not_graphql_is_no_pass(user, monkeypatch, read, body):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    user.twin.intercept = lambda request: (200, {}, body)
    with pytest.raises(Failure) as raised:
        read()
    assert raised.value.code == "GITHUB_INCOMPLETE_RESPONSE"


@pytest.mark.parametrize("words", [("acme/gone", "1"), ("acme/widgets", "99")])
def test_missing_pull_request_is_named_at_once(user, words):
    user.run("address", *words, target=False).fails(5, "GITHUB_NOT_FOUND")
    assert len(user.twin.requests) == 1


def test_nullable_fields_are_read(user):
    user.pull.author, user.pull.fork_owner = None, ""
    user.pull.add_thread(FILE, 2, "From a deleted account", author=None)
    user.pull.comment("So is this", None)

    def blank(pull, document):
        pull["reviewThreads"]["nodes"][0]["comments"]["nodes"][0]["originalCommit"] = None
        pull["reviews"]["nodes"][0]["commit"] = pull["baseRef"] = None
        pull["labels"]["nodes"] = [None]

    change_data(user.twin, blank)
    assert "From a deleted account" in user.run("address").stdout
    user.answer("T1 reject: No.").ok()
    user.gate().ok()


def test_a_review_is_of_the_head_at_which_it_opened_its_threads(user, read):
    user.pull.add_thread(FILE, 2, "May be None")
    reviewed, head = user.pull.head_sha, user.push()
    change_data(user.twin, lambda pull, document: pull["reviews"]["nodes"][0]["commit"].update(oid=head))
    assert read().reviews[0].commit == reviewed


def test_threads_have_their_real_lines(user, read):
    user.pull.add_thread(FILE, None, "The whole file")
    user.pull.add_thread(FILE, 4, "One line").start_line = 4
    user.pull.add_thread(FILE, 9, "Old side\r\nof it", outdated=True).side = "LEFT"
    threads = read().threads
    assert [(t.start_line, t.line, t.on_old_side) for t in threads] == [
        (None, None, False),
        (None, 4, False),
        (None, 9, True),
    ]
    assert threads[2].comments[0].body == "Old side\nof it"


@pytest.mark.parametrize("resolver", ["linter", "linter[bot]"])
def test_bot_that_resolved_its_own_thread_needs_no_reply(user, read, resolver):
    user.pull.add_thread(FILE, 2, "Never mind", "linter[bot]", resolved_by=resolver)
    [thread] = read().threads
    assert thread.comments[0].author == thread.resolved_by == "linter[bot]"
    user.gate().ok()


def test_drafts_are_kept_apart_from_threads(user, read):
    [thread] = user.threads(1)
    draft = user.pull.add_review("PENDING", "", "agent")
    user.pull.reply(thread, "Unsent", "agent")
    user.pull.add_thread(FILE, 5, "Unsent too", "agent", review=draft)
    user.pull.reply(thread, "Later")
    snapshot = read()
    assert [[comment.body for comment in t.comments] for t in snapshot.threads] == [[thread.comments[0].body, "Later"]]
    assert [(c.body, c.superseded) for c in snapshot.drafts[0].comments] == [("Unsent", True), ("Unsent too", False)]


def test_renamed_repository_keeps_its_session(user):
    [thread] = user.threads(1)
    user.run("address")
    user.twin.world.rename(user.pull.repo, "acme/gadgets")
    assert user.run("address").json["repo"] == "acme/gadgets"
    user.answer("T1 reject: No.").ok()
    assert user.answered_once(thread)
    user.gate().ok()


def test_server_without_stacks_costs_one_more_request(user):
    user.twin.world.has_stacks = False
    user.run("address").ok()
    assert len(user.twin.requests) == 2
    user.gate().ok()


@pytest.mark.parametrize("part", ["statusCheckRollup", "stack {"])
def test_part_that_always_fails_does_not_stop_the_rest(user, monkeypatch, read, part):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    user.threads(1)
    user.twin.intercept = lambda request: Fault.ERROR_BEFORE if part in request.body["query"] else None
    snapshot = read()
    assert len(snapshot.threads) == 1
    assert bool(snapshot.checks.unreadable) == (part == "statusCheckRollup")
    assert (snapshot.stack and snapshot.stack.problem) == ("unavailable" if part == "stack {" else None)


def test_stack_with_a_missing_layer_is_invalid(twin):
    user = User(twin, twin.add_repo().add_stack({FILE: source()}, {"b.py": "b\n"})[0])
    change_data(twin, lambda pull, document: pull["stack"]["entries"]["nodes"][1].update(pullRequest=None))
    user.gate("--stack").fails(5, "STACK_CONTEXT_INVALID")


def test_tall_stack_is_read_in_a_few_requests(twin):
    pulls = twin.add_repo().add_stack(*({f"{n}.py": "x\n"} for n in range(13)))
    pulls[11].add_thread("11.py", 1, "Why?")
    assert User(twin, pulls[-1]).gate("--stack").json["stack_gate"]["first_blocked_pr_number"] == "12"
    assert len(twin.requests) <= 6


def test_diff_goes_past_300_files_and_recovers_crowded_out_patches(user, open_provider):
    big = {f"big/{n}.txt": f"{n}\n" * 8000 for n in range(4)} | {"big/huge.txt": "x\n" * 20_001}
    odd = {'odd/"q"\t b/\u00e9.py': "x\n", "odd/image.bin": "\0"}
    user.pull.push({f"many/{n}.py": f"x = {n}\n" for n in range(305)} | big | odd)
    provider = open_provider()
    diff = provider.diff(provider.read(provider.parse(user.target)))
    assert len(diff.files) == 313 and diff.complete
    assert [file.path for file in diff.files if not file.patch] == ["big/huge.txt", "odd/image.bin"]
    parsed = [changed_file(section) for section in sections(diff.text)]
    assert [(f.path, f.status, f.patch) for f in parsed] == [(f.path, f.status, f.patch) for f in diff.files]


def test_diff_of_a_head_that_has_moved_is_refused(user, open_provider, read):
    snapshot = read()
    user.push()
    with pytest.raises(Failure, match="pushed"):
        open_provider().diff(snapshot)


def test_source_is_served_exactly(user, open_provider, tmp_path):
    files = {"a b#.py": "caf\u00e9\r\n", "image.bin": "\0\1", "empty": "", ".gitattributes": "* export-ignore\n"}
    head, provider = user.pull.push(files), open_provider()
    target, expected = provider.parse(user.target), {path: text.encode() for path, text in files.items()}
    assert provider.read_files(target, head, [*files, "missing", "src"]) == expected
    assert sorted(provider.commit_paths(target, head)) == sorted(files)
    provider.export(target, head, tmp_path)
    assert {path: (tmp_path / path).read_bytes() for path in files} == expected
    with pytest.raises(Failure) as raised:
        provider.read_files(target, "0" * 40, [FILE])
    assert raised.value.code == "SOURCE_UNAVAILABLE"


def test_issue_is_filed_and_found_again(user, open_provider):
    provider = open_provider()
    repository = provider.repository("acme/widgets")
    user.pull.repo.add_issue("Other", "print: ABC")
    number, url = provider.file_issue(repository, "Title", "print: abc")
    assert provider.find_issues(repository, "print: abc") == [(number, url, None)]


def test_rest_reads_can_be_conditional_and_stay_on_their_host(user, open_provider):
    provider = open_provider()
    client = provider.client(provider.repository("acme/widgets"))
    tag = client.rest("GET", "/repos/acme/widgets/pulls").headers["ETag"]
    assert client.rest("GET", "/repos/acme/widgets/pulls", headers={"If-None-Match": tag}).status_code == 304
    with pytest.raises(Failure, match="another host"):
        client.rest("GET", f"https://{user.twin.host.replace('localhost', '127.0.0.1')}/api/v3/meta")


def test_a_pull_request_too_large_for_its_files_is_read_and_its_diff_is_not_whole(user, open_provider):
    user.threads(1)
    user.pull.too_large = True
    provider = open_provider()
    snapshot = provider.read(provider.parse(user.target), files=True)
    assert (len(snapshot.threads), snapshot.files, len(snapshot.notes)) == (1, None, 1)
    assert not provider.diff(snapshot).complete


def test_copilot_is_one_actor_under_both_its_logins(user, read):
    user.pull.add_thread(FILE, 1, "Guard this", "copilot-pull-request-reviewer[bot]").resolved_by = "Copilot"
    user.pull.add_thread(FILE, 2, "And this").resolved_by = "Copilot"
    assert [thread.resolved_by for thread in read().threads] == ["copilot-pull-request-reviewer[bot]", "Copilot"]
