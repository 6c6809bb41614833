"""The one rule that finds a pull request, and the root's handling of input."""

import subprocess
import sys

import pytest

from harness import FILE, User
from standins.github import Fault


def found(user, command="address"):
    done = user.run(command, "--machine", target=False).json
    return done["pr_number"] or done["reason_code"]


def test_a_url_or_the_flags_name_a_target(user):
    url = f"{user.pull.repo.url}/pull/1"
    assert user.run("final-gate", url, "--machine", target=False).ok().json["repo"] == "acme/widgets"
    assert user.run("address", "--provider", "github", "--pr", url, target=False).ok().json["pr_number"] == "1"


def test_the_branch_wins_then_this_repositorys_session_and_never_another_ones(user, tmp_path):
    user.threads(1)
    user.run("address")
    second = User(user.twin, user.pull.repo.add_pull({FILE: ""}))
    assert found(second, "final-gate") == "2"
    user.pull.repo.git("checkout", "main")
    assert found(user) == "1"
    stranger = User(user.twin, user.twin.add_repo("acme/other").add_pull({FILE: ""}))
    stranger.pull.repo.git("checkout", "main")
    assert found(stranger) == "NO_ACTIVE_PR_SCOPE"
    stranger.cwd = tmp_path
    assert found(stranger) == "1"
    stranger.run("address")
    assert found(stranger) == "AMBIGUOUS_PR_SCOPE"
    stranger.gate().ok()
    user.pull.state = "CLOSED"
    user.run("address")
    assert found(stranger) == "NO_ACTIVE_PR_SCOPE"


def test_a_session_ends_with_its_pull_request_although_we_never_saw_it_close(user):
    second = User(user.twin, user.pull.repo.add_pull({FILE: ""}))
    user.run("address")
    second.run("address")
    user.pull.repo.git("checkout", "main")
    user.pull.state = "MERGED"
    assert found(user) == "2"


def test_a_failed_query_or_a_detached_head_never_falls_back(user):
    user.run("address")
    user.twin.intercept = lambda request: Fault.ERROR_BEFORE
    assert found(user) == "ACTIVE_PR_QUERY_FAILED"
    user.pull.repo.git("checkout", "--detach")
    assert found(user) == "DETACHED_HEAD"


@pytest.mark.parametrize(
    ("words", "exit_code", "code"),
    [
        (["acme/widgets"], 2, "PARTIAL_PR_SCOPE"),
        (["widgets", "1"], 5, "INVALID_REPO"),
        (["../..", "1"], 5, "INVALID_REPO"),
        (["acme/widgets", "one"], 5, "INVALID_PR_NUMBER"),
    ],
)
def test_a_malformed_target_is_named(user, words, exit_code, code):
    user.run("address", *words, target=False).fails(exit_code, code)


@pytest.mark.parametrize("line", ["address --nope", "--human address --machine", "address --lean --human", "nope"])
def test_bad_usage_goes_to_stderr_only(user, line):
    done = user.run(line)
    assert (done.returncode, done.stdout) == (2, "") and done.stderr


def test_active_pr_finds_the_branchs_pull_request(user):
    assert user.run("active-pr", target=False).ok().json["resolved"]["pr_number"] == "1"
    user.run("active-pr", "--head", "main", target=False).fails(4, "NO_ACTIVE_PR")


def test_offline_commands_import_nothing_heavy():
    script = "import sys; from gh_address_cr.cli import kit, root; root.run(['agent', 'manifest'], kit.Invocation())"
    heavy = "{'attrs', 'requests', 'opentelemetry', 'pydantic', 'dbos', 'flask'} & set(sys.modules)"
    done = subprocess.run([sys.executable, "-c", f"{script}; print({heavy})"], capture_output=True, text=True)
    assert "MANIFEST_READY" in done.stdout and done.stdout.endswith("set()\n")
