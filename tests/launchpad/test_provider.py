"""What the provider makes of the API, over HTTP."""

import pytest

from gh_address_cr.api import Failure
from gh_address_cr_launchpad.instance import Instance
from standins.launchpad import SAMPLE_DIFF, TARGET, Fault, LaunchpadTwin

SOURCE = "~alice/demo/+git/demo"
PRODUCTION = Instance.configured({})


def code_of(call):
    with pytest.raises(Failure) as raised:
        call()
    return raised.value.code


@pytest.mark.parametrize(
    "words",
    [
        f"https://code.launchpad.net/{SOURCE}/+merge/12",
        f"https://api.launchpad.net/devel/{SOURCE}/+merge/12",
        f"https://api.launchpad.net/1.0/{SOURCE}/+merge/12/",
        f"HTTPS://Launchpad.NET:443/{SOURCE}/+merge/12/comments/9?x=1#diff",
        "https://code.launchpad.net/%7Ealice/demo/%2Bgit/demo/%2Bmerge/12",
        f"{SOURCE} 12",
    ],
)
def test_every_spelling_names_the_same_proposal(words):
    target = PRODUCTION.parse(words.split())
    assert target.url == f"https://code.launchpad.net/{SOURCE}/+merge/12"
    assert PRODUCTION.parse(target.words) == target


@pytest.mark.parametrize(
    "words",
    [
        "octo/demo 12",
        "https://github.com/octo/demo/pull/12",
        f"https://code.launchpad.net.example.test/{SOURCE}/+merge/12",
        f"https://code.launchpad.net@example.test/{SOURCE}/+merge/12",
        f"https://code.staging.launchpad.net/{SOURCE}/+merge/12",
        "https://code.launchpad.net/~alice/../people/+merge/12",
        f"https://code.launchpad.net/{SOURCE}/+merge/twelve",
        "https://[",
    ],
)
def test_other_words_are_not_ours(words):
    assert PRODUCTION.parse(words.split()) is None


@pytest.mark.parametrize(
    ("remote", "name"),
    [
        ("lp:demo", "demo"),
        (f"git+ssh://alice@git.launchpad.net/{SOURCE}", SOURCE),
        ("alice@git.launchpad.net:~alice/demo", "~alice/demo"),
        ("https://git.launchpad.net/ubuntu/+source/hello.git", "ubuntu/+source/hello"),
        (f"https://code.launchpad.net/{SOURCE}/", SOURCE),
        ("https://github.com/octo/demo", None),
        ("https://git.launchpad.net.example.test/demo", None),
        ("octo/demo", None),
    ],
)
def test_remotes_name_their_repository(remote, name):
    assert getattr(PRODUCTION.repository(remote), "name", None) == name


def test_threads_stand_on_their_own_diff_and_line(proposal, read):
    for key in (7, 8, 1, 99, "top"):
        proposal.add_inline_comment(key, f"On {key}")
    proposal.add_inline_comment(8, "Agreed", author="alice")
    proposal.add_preview_diff(SAMPLE_DIFF.replace("-1,2 +1,2", "-11,2 +21,2"))
    proposal.add_inline_comment(8, "Still")
    old, new = (diff.source_sha for diff in proposal.diffs)
    snapshot = read()
    assert [(t.path, t.line, t.on_old_side, t.code, t.commit, t.outdated) for t in snapshot.threads] == [
        ("greet.py", None, False, None, old, True),
        ("greet.py", 2, True, '    return "Hello"', old, True),
        ("greet.py", 2, False, '    return "Hello " + name', old, True),
        ("", None, False, None, old, True),
        ("", None, False, None, old, True),
        ("greet.py", 22, False, '    return "Hello " + name', new, False),
    ]
    assert [(c.author, c.body) for c in snapshot.threads[2].comments] == [("reviewer", "On 8"), ("alice", "Agreed")]
    assert snapshot.threads[-1].comments[0].url == f"{proposal.web_url}/comments/{proposal.comments[-1].id}"
    assert (snapshot.commits, snapshot.comments) == ((old, new), ())
    assert read() == snapshot


def test_every_page_of_comments_is_read(proposal, read):
    for n in range(650):
        proposal.add_comment(f"Remark {n}")
    proposal.comments.reverse()
    assert [comment.body for comment in read().comments] == [f"Remark {n}" for n in range(650)]


def test_five_diffs_and_300_comments_take_four_round_trips(lp, proposal, read):
    for n in range(300):
        if n and n % 60 == 0:
            proposal.add_preview_diff(SAMPLE_DIFF)
        proposal.add_inline_comment(6 + n % 3, f"Remark {n}")
    lp.latency = 0.5  # So that no answer arrives while its wave is still being sent.
    assert sum(len(thread.comments) for thread in read().threads) == 300
    assert lp.round_trips <= 5


def test_the_latest_report_of_each_title_is_a_check(proposal, read):
    for title, result in (("unit", "Failed"), ("unit", "Succeeded"), ("lint", None), ("docs", "Cancelled")):
        proposal.add_status_report(title, result)
    assert {run.name: run.state for run in read().checks.runs} == {
        "unit": "pass",
        "lint": "pending",
        "docs": "cancelled",
    }


def test_a_push_with_no_diff_yet_moves_the_head_and_leaves_old_checks_behind(lp, proposal, read, connect):
    proposal.add_inline_comment(8, "Why?")
    proposal.add_status_report("unit", "Succeeded")
    proposal.diffs[0].overrides["stale"] = True
    lp.refs[SOURCE, "feature"] = "ab" * 20
    snapshot = read()
    assert (snapshot.change.head, snapshot.commits[-1], snapshot.checks.runs) == ("ab" * 20, "ab" * 20, ())
    assert snapshot.threads[0].outdated
    assert code_of(lambda: connect().diff(snapshot)) == "DIFF_NOT_READY"


@pytest.mark.parametrize(("text", "paths"), [("", []), (SAMPLE_DIFF.encode() + b"+caf\xe9\n", ["greet.py"])])
def test_empty_and_undecodable_diffs_are_read(proposal, read, connect, text, paths):
    diff = proposal.add_preview_diff(text)
    snapshot = read(files=True)
    assert [file.path for file in snapshot.files] == paths
    assert connect().diff(snapshot).id == str(diff.id)


def test_the_web_site_serves_a_public_diff_that_the_api_refuses(lp, proposal, read, connect):
    lp.fault = lambda request: Fault((401, {}, "")) if request.path.endswith("diff_text") else None
    assert connect().diff(read()).text == SAMPLE_DIFF
    assert lp.requests[-1].path.endswith("preview.diff") and not lp.requests[-1].authorization


def test_a_link_to_another_origin_is_followed_without_the_secret(proposal, read, connect):
    with LaunchpadTwin() as elsewhere:
        other = elsewhere.add_proposal()
        link = f"{other.web_url}/+preview-diff/{other.diffs[0].id}/+files/preview.diff"
        proposal.diffs[0].overrides["diff_text_link"] = link
        assert connect().diff(read()).text == SAMPLE_DIFF
        assert [request.authorization for request in elsewhere.requests + elsewhere.librarian_requests] == [None] * 2


def test_open_proposals_of_a_repository_are_listed_by_its_short_name(lp, proposal, connect):
    lp.aliases["demo"] = TARGET
    lp.add_proposal(queue_status="Merged")
    draft = lp.add_proposal(diff=None, queue_status="Work in progress", commit_message="Greet\n\nBy name.")
    provider = connect()
    changes = provider.open_changes(provider.repository("lp:demo"))
    assert [(c.target.url, c.head, c.title, c.is_draft) for c in changes] == [
        (proposal.web_url, proposal.diffs[0].source_sha, "Merge feature into main", False),
        (draft.web_url, "", "Greet", True),
    ]
    assert code_of(lambda: provider.open_changes(provider.repository("lp:nothing"))) == "LAUNCHPAD_NOT_FOUND"


@pytest.mark.parametrize("has_target_tip", [True, False])
def test_the_checkout_supplies_the_commits_between_heads(member, proposal, read, has_target_tip):
    member.git("init")
    base, *commits = (member.commit({"greet.py": f"{n}\n"}) for n in range(4))
    member.git("update-ref", "refs/remotes/origin/main", base)
    proposal.add_preview_diff(SAMPLE_DIFF, commits[-1], base if has_target_tip else "0a" * 20)
    assert read().commits == tuple(commits)


def test_code_is_fetched_with_git_and_no_credentials(lp, member, connect, tmp_path, monkeypatch):
    member.git("init", "--initial-branch=main")
    member.commit({"greet.py": "old\n", "NOTES": "rules\n"})
    member.git("switch", "--create", "feature")
    middle, head = member.commit({"greet.py": "new\n"}), member.commit({"more.py": "more\n"})
    lp.hosted = {SOURCE: member.cwd, TARGET: member.cwd}
    provider = connect()
    target = provider.parse(member.target)
    assert provider.read_files(target, head, ["greet.py", "missing"]) == {"greet.py": b"new\n"}
    assert provider.read_files(target, "main", ["greet.py"]) == {"greet.py": b"old\n"}
    assert provider.commit_paths(target, middle) == ["greet.py"]
    fetched = len(lp.git_requests)
    provider.export(target, head, tmp_path / "tree")
    assert sorted(file.name for file in (tmp_path / "tree").iterdir()) == ["NOTES", "greet.py", "more.py"]
    assert len(lp.git_requests) == fetched

    lp.hosted = {}
    helper = '[credential]\nhelper = "!f() { echo username=alice; echo password=hidden; }; f"\n'
    (tmp_path / ".gitconfig").write_text(helper, encoding="utf-8")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert code_of(lambda: provider.read_files(target, middle, ["greet.py"])) == "SOURCE_UNAVAILABLE"
    assert not any(request.authorization for request in lp.git_requests)


def test_a_passing_git_fault_is_not_taken_for_unavailable_code(lp, member, connect):
    lp.fault = lambda request: Fault((503, {}, "")) if request.path.startswith("/git/") else None
    provider = connect()
    target = provider.parse(member.target)
    assert code_of(lambda: provider.read_files(target, "ab" * 20, [])) == "LAUNCHPAD_NETWORK_FAILED"


def test_a_git_url_of_another_kind_is_not_fetched(lp, member, connect):
    member.git("init")
    head = member.commit({"greet.py": "local\n"})
    lp.add_repository(SOURCE, git_url=str(member.cwd))
    provider = connect()
    assert code_of(lambda: provider.read_files(provider.parse(member.target), head, [])) == "SOURCE_UNAVAILABLE"


def test_the_secret_is_never_sent_over_plain_http(member, connect):
    member.env["LP_API_ROOT"] = "http://api.example.test/devel"
    assert code_of(lambda: connect().client) == "LAUNCHPAD_SETTING_INVALID"
