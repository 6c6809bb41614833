"""Names, remotes and tokens. Cases that name another host than the stand-in only parse, and send nothing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr.api import App, Failure
from gh_address_cr_github.hosts import Hosts, api_urls
from gh_address_cr_github.provider import GitHubProvider
from harness import FILE
from standins.github import Fault, GitHubTwin, json_answer


def hosts_in(folder, **env):
    return Hosts(App(env={"GH_ADDRESS_CR_STATE_DIR": str(folder), **env}, cwd=folder).context)


def log_in(user, *hosts):
    folder = user.twin.folder / "gh"
    folder.mkdir()
    (folder / "hosts.yml").write_text("".join(f"{host}:\r\n    user: agent\r\n" for host in hosts), "utf-8-sig")


@pytest.mark.parametrize("tail", ["", "/", "/files", "/files#r12", "#discussion_r1", "?w=1"])
def test_url_names_the_pull_request(user, tail):
    summary = user.run("address", f"{user.pull.repo.url}/pull/1{tail}", target=False).ok().json
    assert (summary["repo"], summary["pr_number"]) == ("acme/widgets", "1")


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (("../widgets", "1"), "INVALID_REPO"),
        (("acme/..", "1"), "INVALID_REPO"),
        (("acme", "1"), "INVALID_REPO"),
        (("acme/widgets", "0"), "INVALID_PR_NUMBER"),
        (("acme/widgets", "1x"), "INVALID_PR_NUMBER"),
        (("acme/widgets", "9" * 12), "INVALID_PR_NUMBER"),
    ],
)
def test_malformed_target_is_refused_before_any_request(user, words, code):
    user.run("address", *words, target=False).fails(5, code)
    assert user.twin.requests == []


def test_any_words_give_a_target_that_parses_back_or_a_clear_refusal(tmp_path):
    provider = GitHubProvider(App(env={"GH_ADDRESS_CR_STATE_DIR": str(tmp_path)}, cwd=tmp_path).context)
    pieces = st.sampled_from(["a", "B-1", ".", ".git", "/", "https://", "github.com", "x.test:8", "/pull/", "7", " "])
    words = st.lists(pieces, max_size=7).map("".join)

    @given(st.lists(words | st.sampled_from(["a/b", "x.test/a/b.git", "07"]), min_size=1, max_size=2))
    def check(words):
        try:
            target = provider.parse(words)
        except Failure as failure:
            assert failure.code in ("INVALID_REPO", "INVALID_PR_NUMBER")
        else:
            assert target is None or provider.parse(target.words) == target

    check()


@pytest.mark.parametrize(
    ("host", "urls", "token"),
    [
        ("WWW.GitHub.com", ("https://api.github.com", "https://api.github.com/graphql"), "cloud"),
        ("acme.ghe.com", ("https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql"), "cloud"),
        ("git.test:8443", ("https://git.test:8443/api/v3", "https://git.test:8443/api/graphql"), "server"),
    ],
)
def test_each_kind_of_host_has_its_endpoints_and_token(tmp_path, host, urls, token):
    hosts = hosts_in(tmp_path, GH_HOST=host, GH_TOKEN="cloud", GITHUB_TOKEN="second", GH_ENTERPRISE_TOKEN="server")
    assert (api_urls(hosts.default), hosts.token(hosts.default)[0]) == (urls, token)


@pytest.mark.parametrize("host", ["github.com.test", "notgithub.com", "ghe.com.test", "xghe.com"])
def test_host_that_only_looks_like_github_is_unknown(tmp_path, host):
    assert hosts_in(tmp_path).of_url(f"https://{host}/acme/widgets") is None


def test_words_are_a_url_unless_the_host_is_the_default(tmp_path):
    hosts, url = hosts_in(tmp_path, GH_HOST="git.test"), "https://github.com/acme/widgets/pull/3"
    assert hosts.parse_url(url).words == (url,)
    assert hosts.parse_url("https://git.test/acme/widgets/pull/3").words == ("acme/widgets", "3")


@pytest.mark.parametrize(
    "remote",
    [
        "git@localhost:acme/widgets.git",
        "ssh://git@localhost:2222/acme/widgets",
        "https://me:secret@{host}/acme/widgets.git/",
        "work:acme/widgets.git",
        "short:widgets",
    ],
)
def test_branch_is_found_through_any_form_of_remote(user, install, remote):
    install("ssh", '[ "$2" = work ] && echo "hostname localhost"')
    user.pull.repo.git("config", f"url.https://{user.twin.host}/acme/.insteadOf", "short:")
    user.pull.repo.git("remote", "set-url", "origin", remote.format(host=user.twin.host))
    assert user.run("active-pr", target=False).ok().json["pr_number"] == "1"


def test_fork_finds_its_own_pull_request_upstream_and_not_a_strangers(user):
    repo = user.pull.repo
    repo.git("remote", "rename", "origin", "upstream")
    repo.git("remote", "add", "origin", f"https://{user.twin.host}/agent/widgets.git")
    user.pull.fork_owner = "stranger"
    user.run("active-pr", target=False).fails(4, "NO_ACTIVE_PR")
    user.pull.fork_owner = ""
    user.run("active-pr", target=False).fails(4, "NO_ACTIVE_PR")
    user.pull.fork_owner = "Agent"
    assert user.run("active-pr", target=False).ok().json["repo"] == "acme/widgets"


def test_gh_repo_and_ghs_default_remote_override_the_ranking(user):
    repo = user.pull.repo
    repo.git("remote", "add", "upstream", user.twin.add_repo("other/widgets").url)
    assert user.run("active-pr", target=False).returncode == 4
    user.env["GH_REPO"] = f"{user.twin.host}/acme/widgets"
    user.run("active-pr", target=False).ok()
    del user.env["GH_REPO"]
    repo.git("config", "remote.origin.gh-resolved", "base")
    user.run("active-pr", target=False).ok()


def test_host_that_only_a_url_names_gets_no_request(user):
    with GitHubTwin() as other:
        refused = user.run("address", f"https://{other.host}/acme/widgets/pull/1", target=False)
        assert f"GH_HOST={other.host}" in refused.fails(5, "GH_AUTH_FAILED").stdout
        assert other.requests == []


def test_stored_login_is_used_for_the_host_of_the_matching_remote(user, install):
    token = user.env.pop("GH_ENTERPRISE_TOKEN")
    del user.env["GH_HOST"]
    log_in(user, user.twin.host, "localhost:1")
    install("gh", f'[ "$4" = {user.twin.host} ] && echo {token}')
    user.run("address").ok()


def test_token_for_one_server_does_not_go_to_another_that_gh_knows(user, install):
    with GitHubTwin() as other:
        user.env |= {"GH_HOST": other.host, "GH_ENTERPRISE_TOKEN": "meant-for-the-other"}
        log_in(user, user.twin.host)
        install("gh", f'echo "${{GH_ENTERPRISE_TOKEN:-{user.twin.env()["GH_ENTERPRISE_TOKEN"]}}}"')
        user.run("address", f"{user.pull.repo.url}/pull/1", target=False).ok()


def test_cloud_token_is_not_sent_to_a_server(user, install):
    install("gh", "exit 1")
    user.env["GH_TOKEN"] = user.env.pop("GH_ENTERPRISE_TOKEN")
    refused = user.run("address").fails(5, "GH_AUTH_FAILED")
    assert refused.json["status"] == "FAILED" and "GH_ENTERPRISE_TOKEN" in refused.stdout
    assert user.twin.requests == []


@pytest.mark.parametrize("token", ["not-the-right-one", "two-lines\nof-a-token", "caf\u00e9-\u2603-token"])
def test_bad_token_is_named_but_not_shown(user, token):
    user.env["GH_ENTERPRISE_TOKEN"] = token
    refused = user.run("address").fails(5, "GH_AUTH_FAILED")
    assert refused.json["diagnostics"]["stderr_category"] == "auth"
    assert token[:9] not in refused.stdout + refused.stderr


def test_token_that_expires_on_the_way_has_the_later_code(user):
    user.threads(1)
    user.run("address")
    user.twin.intercept = lambda r: json_answer(401, {"message": "Bad credentials"}) if r.is_write else None
    user.answer("T1 reject: No.").fails(5, "GITHUB_AUTH_FAILED")


def test_dropped_connections_are_a_network_failure(user):
    user.twin.intercept = lambda request: Fault.DROP_AFTER
    assert user.run("address").fails(5, "GH_NETWORK_FAILED").json["waiting_on"] == "github_network"
    assert len(user.twin.requests) == 4


@pytest.mark.parametrize("bundle", [None, "missing.pem"])
def test_untrusted_certificate_names_the_variable(user, bundle):
    del user.env["SSL_CERT_FILE"], user.env["REQUESTS_CA_BUNDLE"]
    user.env |= {"REQUESTS_CA_BUNDLE": bundle} if bundle else {}
    assert "REQUESTS_CA_BUNDLE" in user.run("address").fails(5, "GH_ENVIRONMENT_FAILED").stdout


def test_redirects_keep_the_token_at_home_whatever_netrc_says(user):
    (user.twin.folder / ".netrc").write_text("machine localhost login me password from-netrc\n", encoding="utf-8")
    with GitHubTwin() as other:
        bundle = user.twin.folder / "both.pem"
        bundle.write_bytes(b"".join((twin.folder / "ca.pem").read_bytes() for twin in (user.twin, other)))
        user.env["REQUESTS_CA_BUNDLE"] = str(bundle)
        hops = [f"https://{user.twin.host}/api/v3/repositories/1", f"https://{other.host}/api/v3/meta"]
        user.twin.intercept = lambda r: (301, {"Location": hops.pop(0)}, b"") if r.method == "GET" else None
        user.cwd = user.twin.folder  # With no checkout, the diff comes from the REST API.
        assert user.run("review", "--input", "-", "--sink", "stdout", stdin="[]").returncode == 5
        assert [request.authorization for request in other.requests] == [""]
    assert {request.authorization for request in user.twin.requests} == {f"Bearer {user.env['GH_ENTERPRISE_TOKEN']}"}


def test_token_is_never_stored(user):
    user.threads(1)
    user.run("address")
    faults = [Fault.SECONDARY_LIMIT]
    user.twin.intercept = lambda request: faults.pop() if faults else None
    user.answer("T1 reject: No.").ok()
    stored = b"".join(path.read_bytes() for path in (user.twin.folder / "state").rglob("*") if path.is_file())
    assert user.env["GH_ENTERPRISE_TOKEN"].encode() not in stored


def test_service_brings_its_own_tokens(user):
    user.pull.add_thread(FILE, 1, "Mine", "review-app[bot]")
    token = user.twin.env("review-app[bot]")["GH_ENTERPRISE_TOKEN"]
    provider = GitHubProvider(App(env=user.env, cwd=user.cwd).context, lambda repository: token)
    snapshot = provider.read(provider.parse(user.target))
    assert snapshot.viewer == "review-app[bot]" and snapshot.threads[0].comments[0].mine


def test_doctor_names_each_check_and_needs_no_gh(user):
    checks = {check["name"]: check for check in user.run("doctor").ok().json["checks"]}
    assert {"gh_available", "gh_auth", "gh_viewer", "repo_access"} <= set(checks)
    assert checks["gh_viewer"]["detail"] == "agent"
    failed = user.run("doctor", "acme/gone", target=False).fails(5, "DOCTOR_FAILED")
    assert [check["name"] for check in failed.json["checks"] if check["status"] == "failed"] == ["repo_access"]
