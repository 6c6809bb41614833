"""Targets, and which token goes where."""

import subprocess

import pytest

from gh_address_cr import api
from gh_address_cr_gitlab.settings import Server, Settings
from harness import FILE, GitLabUser, source

CONFIG = """\
# What glab writes.
host: gitlab.com
hosts:
    gitlab.com:
        token:
    Git.Corp.test:
        token: !!null stored-for-corp
        subfolder: forge
        ssh_host: ssh.corp.test
"""


@pytest.fixture
def find(tmp_path):
    """The URL that words name in a checkout with these remotes. Nothing is sent."""
    (tmp_path / "config.yml").write_text(CONFIG.replace("\n", "\r\n"), encoding="utf-8-sig")
    subprocess.run(["git", "init", "-q", tmp_path], check=True)

    def find(words, remotes=(), **env):
        for name, url in dict(remotes).items():
            subprocess.run(["git", "remote", "add", name, url], cwd=tmp_path, check=True)
        env |= {
            "GLAB_CONFIG_DIR": str(tmp_path),
            "GH_ADDRESS_CR_STATE_DIR": str(tmp_path / "state"),
            "HOME": str(tmp_path),
        }
        app = api.App(env=env, cwd=tmp_path)
        target = api.find_target(app, words.split())
        assert app.recognise(target.words) == target
        return target.url.replace("/-/merge_requests/", "!")

    return find


@pytest.mark.parametrize(
    ("words", "remotes", "expected"),
    [
        ("https://gitlab.com/a/b/c/-/merge_requests/12/diffs#note_3", {}, "https://gitlab.com/a/b/c!12"),
        ("https://WWW.gitlab.com/a/b/merge_requests/012", {}, "https://gitlab.com/a/b!12"),
        ("https://git.corp.test/forge/a/b/-/merge_requests/1", {}, "https://git.corp.test/forge/a/b!1"),
        ("a/b!12", {}, "https://gitlab.com/a/b!12"),
        ("a/b/c 12", {}, "https://gitlab.com/a/b/c!12"),
        ("gitlab.com/a/b 12", {}, "https://gitlab.com/a/b!12"),
        ("a/b 12", {}, "https://github.com/a/b/pull/12"),
        ("ghe.corp.test/a/b 12", {}, "https://ghe.corp.test/a/b/pull/12"),
        ("A/b 12", {"origin": "git@gitlab.com:a/b.git"}, "https://gitlab.com/a/b!12"),
        ("!12", {"origin": "ssh://git@ssh.corp.test:2222/a/b/c.git"}, "https://git.corp.test/forge/a/b/c!12"),
        ("12", {"origin": "https://me:pass@git.corp.test/forge/a/b.git/"}, "https://git.corp.test/forge/a/b!12"),
        ("12", {"origin": "git@gitlab.com:me/b", "upstream": "git@gitlab.com:a/b"}, "https://gitlab.com/a/b!12"),
        ("me/b 1", {"origin": "git@gitlab.com:me/b", "upstream": "git@gitlab.com:a/b"}, "https://gitlab.com/me/b!1"),
        ("12", {"origin": "git@github.com:a/b", "mirror": "git@gitlab.com:a/b"}, "https://github.com/a/b/pull/12"),
    ],
)
def test_words_name_a_merge_request(find, words, remotes, expected):
    assert find(words, remotes) == expected


def test_variables_name_the_host_and_the_project(find):
    assert find("3", GITLAB_HOST="http://own.test:8080/gl/", GITLAB_REPO="a/b") == "http://own.test:8080/gl/a/b!3"
    assert find("a/b!3", CI_SERVER_URL="https://ci.test") == "https://ci.test/a/b!3"
    settings = Settings({"GITLAB_HOST": "own.test/gl", "GITLAB_API_HOST": "api.own.test:444"})
    assert settings.default.api == "https://api.own.test:444/gl/api/v4"


@pytest.mark.parametrize(
    ("named", "host", "expected"),
    [
        ("", "gitlab.com", "variable"),
        ("", "git.corp.test", "stored-for-corp"),
        ("", "stranger.test", ""),
        ("own.test", "own.test", "variable"),
        ("own.test", "gitlab.com", ""),
        ("git.corp.test", "git.corp.test", "variable"),
    ],
)
def test_a_token_goes_only_to_its_own_host(tmp_path, named, host, expected):
    (tmp_path / "config.yml").write_text(CONFIG, encoding="utf-8")
    env = {"GLAB_CONFIG_DIR": str(tmp_path), "GITLAB_TOKEN": "variable", "GITLAB_HOST": named, "PATH": str(tmp_path)}
    assert Settings(env).token(Server(host))[0] == expected


def test_a_url_or_a_remote_alone_gets_no_request(user, twin):
    del user.env["GITLAB_HOST"]
    assert f"GITLAB_HOST={twin.host}" in user.run("address").fails(5, "GITLAB_AUTH_FAILED").json["next_action"]
    assert user.run("address", "!1", target=False).returncode == 2
    user.pull.repo.git("remote", "set-url", "origin", "git@gitlab.corp.test:a/b.git")
    assert "GITLAB_HOST=gitlab.corp.test" in user.run("doctor", target=False).json["next_action"]
    assert twin.requests == []


def test_doctor_uses_glabs_keyring_and_certificate_and_names_a_missing_scope(user, twin, tmp_path):
    (tmp_path / "glab").write_text(
        f'#!/bin/sh\necho "${{GITLAB_TOKEN:-{twin.token(scope="read_api")}}}"\n', encoding="utf-8"
    )
    (tmp_path / "glab").chmod(0o755)
    config = f"hosts:\n  {twin.host}:\n    ca_cert: {twin.folder / 'ca.pem'}\n"
    (tmp_path / "config.yml").write_text(config, encoding="utf-8")
    user.env |= {
        "PATH": f"{tmp_path}:{user.env['PATH']}",
        "GLAB_CONFIG_DIR": str(tmp_path),
        "GITLAB_TOKEN": "for-another",
    }
    for name in ("GITLAB_HOST", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"):
        del user.env[name]
    checks = {
        each["name"]: each["detail"]
        for each in user.run("doctor", "acme/tools/widgets", target=False).ok().json["checks"]
    }
    assert "glab's login as agent. It lacks the `api` scope" in checks["gitlab_auth"]
    assert "Developer role" in checks["gitlab_project"] and "gh_auth" not in checks


def test_a_job_token_is_said_not_to_be_enough(user, read):
    user.env["CI_JOB_TOKEN"] = user.env.pop("GITLAB_TOKEN")
    with pytest.raises(api.Failure, match="CI_JOB_TOKEN cannot read discussions"):
        read()


def test_a_branch_is_found_from_its_fork_and_not_in_a_strangers(twin, mr):
    parent = mr.project
    ours, theirs = (twin.add_project(f"{name}/widgets", parent=parent) for name in ("agent", "stranger"))
    parent.add_merge_request({FILE: source(1)}, fork=theirs, source_branch="fix")
    wanted = parent.add_merge_request({FILE: source(2)}, fork=ours, source_branch="fix")
    ours.repo.git("checkout", "-qb", "fix")
    for has_upstream in (False, True):
        if has_upstream:
            ours.repo.git("remote", "add", "upstream", f"{parent.url}.git")
        assert api.find_target(api.App(env=GitLabUser(twin, mr).env, cwd=ours.repo.checkout)).url == wanted.url


def test_a_moved_project_is_read_and_answered_under_its_old_name(user, mr):
    [thread] = user.threads(1)
    mr.project.old_paths.append("acme/old")
    user.target = [mr.url.replace("acme/tools/widgets", "acme/old")]
    assert "acme/tools/widgets!1" in user.run("address", "--human").stdout
    user.answer("T1 reject: No.").ok()
    assert user.answered_once(thread)


def test_a_host_in_the_services_config_inherits_nothing_that_was_set_for_another():
    env = {"GITLAB_HOST": "https://own.test", "GITLAB_TOKEN": "for-own", "GITLAB_API_HOST": "api.own.test"}
    same, other = (Settings(Settings(env).choosing(host)) for host in ("Own.test", "other.test"))
    assert same.token(same.default) == ("for-own", "GITLAB_TOKEN")
    assert (other.token(other.default), other.default.api) == (("", ""), "https://other.test/api/v4")
