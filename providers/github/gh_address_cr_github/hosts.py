"""Which host a name, URL or remote stands for, and which token is meant for it. The variables are gh's."""

import re
from functools import cached_property
from pathlib import Path

from gh_address_cr.api import Checkout, Context, Failure, FailureKind, Repository, Target, excerpt
lazy from gh_address_cr.api import program_output, ssh_hostname

PROVIDER = "github"
DOT_COM = "github.com"

_CLOUD_TOKENS = ("GH_TOKEN", "GITHUB_TOKEN")
_SERVER_TOKENS = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_REMOTE_RANKS = {"upstream": 0, "github": 1, "origin": 2}
_HOST = r"(?P<host>[a-z0-9][a-z0-9.-]*(?::[0-9]{1,5})?)"
_NAME = r"(?P<name>\w[\w-]*/(?!\.\.?(?:\.git)?(?:/|$))[\w.-]+?)(?:\.git)?"
_NUMBER = r"0*(?P<number>[1-9][0-9]{0,8})"
_WEB = rf"(?:https?://(?:[^/@]*@)?)?{_HOST}/{_NAME}"
_SSH = r"(?:(?:git\+)?ssh|git)://(?:[^/@]*@)?(?P<long>\w[\w.-]*)(?::[0-9]+)?/|(?:[^/@]*@)?(?P<short>\w[\w.-]*):/?"


def is_cloud(host: str) -> bool:
    return host == DOT_COM or host.endswith(".ghe.com")


def api_urls(host: str) -> tuple[str, str]:
    """The REST root and the GraphQL endpoint."""
    if is_cloud(host):
        return f"https://api.{host}", f"https://api.{host}/graphql"
    return f"https://{host}/api/v3", f"https://{host}/api/graphql"


class Hosts:
    def __init__(self, context: Context) -> None:
        self._env = context.env
        self._checkout = context.checkout
        self._chosen = _normal(self._env.get("GH_HOST", ""))
        self._remotes: dict[Path, list[Repository]] = {}
        self._tokens: dict[str, tuple[str, str]] = {}

    @property
    def default(self) -> str:
        return self._chosen or (self._logins[0] if len(self._logins) == 1 else DOT_COM)

    def knows(self, host: str) -> bool:
        """Whether the user has said that *host* is a GitHub. A URL or a remote alone does not say so."""
        return is_cloud(host) or host == self._chosen or host in self._logins

    def parse_url(self, url: str) -> Target | None:
        found = _match(rf"{_WEB}/pull/{_NUMBER}(?:[/?#].*)?", url)
        return found and self.target(_repository(found["host"], found["name"]), found["number"])

    def parse_pair(self, name: str, number: str) -> Target:
        if not (repository := self.named(name)):
            raise _malformed("INVALID_REPO", name, "a repository", "Write it as owner/repo.")
        if not (found := _match(f"#?{_NUMBER}", number)):
            raise _malformed("INVALID_PR_NUMBER", number, "a pull request's number", "Give a number such as 12.")
        return self.target(repository, found["number"])

    def named(self, name: str) -> Repository | None:
        """The repository that `[HOST/]OWNER/REPO` or a web URL names, on any host."""
        if found := _match(_NAME, name):
            return _repository(self._host_of(found["name"]), found["name"])
        found = _match(f"{_WEB}/?", name)
        return found and _repository(found["host"], found["name"])

    def target(self, repository: Repository, number: int | str) -> Target:
        url = f"https://{repository.host}/{repository.name}/pull/{number}"
        is_short = repository.host == self.default == self._host_of(repository.name)
        words = (repository.name, str(number)) if is_short else (url,)
        return Target(repository=repository, number=str(number), url=url, words=words)

    def of_checkout(self, checkout: Checkout) -> Repository | None:
        if not (override := self._env.get("GH_REPO")):
            return next(iter(self.remotes(checkout)), None)
        if not (repository := self.named(override)):
            raise _malformed("INVALID_REPO", override, "a repository", "Set GH_REPO to [HOST/]OWNER/REPO.")
        return repository

    def remotes(self, checkout: Checkout | None) -> list[Repository]:
        """The checkout's remotes on known hosts, in gh's order."""
        if checkout is None:
            return []
        if checkout.root not in self._remotes:
            found = (self._remote(checkout, name) for name in _ranked(checkout))
            self._remotes[checkout.root] = [repository for repository in found if repository]
        return self._remotes[checkout.root]

    def of_url(self, url: str) -> Repository | None:
        """The repository that a name or a git URL stands for, if its host is known."""
        if ssh := _match(f"(?:{_SSH}){_NAME}/?", url):
            alias = ssh["long"] or ssh["short"]
            host = self._without_port(alias) or self._without_port(ssh_hostname(self._tokenless_env, alias))
            return _repository(host, ssh["name"]) if host else None
        repository = self.named(url)
        return repository if repository and self.knows(repository.host) else None

    def token(self, host: str) -> tuple[str, str]:
        """The token for a known *host* and where it came from, or two empty strings."""
        if host not in self._tokens:
            names = self.token_variables(host)
            found = next(((token, name) for name in names if (token := self._env.get(name, "").strip())), None)
            if not found and not (found := self._stored_token(host)):
                return "", ""
            self._tokens[host] = found
        return self._tokens[host]

    def token_variables(self, host: str) -> tuple[str, ...]:
        if is_cloud(host):
            return _CLOUD_TOKENS
        is_for_another = self._chosen and not is_cloud(self._chosen) and host != self._chosen
        return () if is_for_another else _SERVER_TOKENS

    def _stored_token(self, host: str) -> tuple[str, str] | None:
        token = program_output(self._tokenless_env, "gh", "auth", "token", "--hostname", host).strip()
        return (token, "gh's login") if token else None

    def _host_of(self, name: str) -> str:
        if self._chosen:
            return self._chosen
        matching = (remote.host for remote in self.remotes(self._checkout) if remote.name.lower() == name.lower())
        return next(matching, self.default)

    def _remote(self, checkout: Checkout, name: str) -> Repository | None:
        def parsed(url: str) -> Repository | None:
            return self.of_url(url) if ":" in url else None  # Without a colon it is a folder.

        # The second form has git's `insteadOf` rules applied.
        return parsed(checkout.remotes[name]) or parsed(checkout.query("remote", "get-url", "--", name) or "")

    def _without_port(self, hostname: str) -> str | None:
        """The known host at *hostname*. An ssh URL cannot tell the web port."""
        hostname = _normal(hostname)
        known = (self._chosen, *self._logins, *[hostname] * is_cloud(hostname))
        return next((host for host in known if host and host.partition(":")[0] == hostname), None)

    @property
    def _tokenless_env(self) -> dict[str, str]:
        """For other programs. gh would hand a variable's token back for any host."""
        return {name: value for name, value in self._env.items() if name not in _CLOUD_TOKENS + _SERVER_TOKENS}

    @cached_property
    def _logins(self) -> list[str]:
        """The hosts that gh is logged in to: the top-level keys of its hosts.yml."""
        places = (("GH_CONFIG_DIR", ""), ("XDG_CONFIG_HOME", "gh"), ("APPDATA", "GitHub CLI"), ("HOME", ".config/gh"))
        folder = next((Path(root, below) for name, below in places if (root := self._env.get(name))), None)
        try:
            text = (folder / "hosts.yml").read_text(encoding="utf-8-sig", errors="replace") if folder else ""
        except OSError:
            return []
        return [_normal(host) for host in re.findall(rf"^[\"']?{_HOST}[\"']?:(?:\s|$)", text, re.M | re.I)]


def _ranked(checkout: Checkout) -> list[str]:
    """Remote names: the one chosen with `gh repo set-default`, then upstream, github, origin and the rest."""
    names = sorted(checkout.remotes, key=lambda name: _REMOTE_RANKS.get(name, len(_REMOTE_RANKS)))
    if len(names) > 1:
        chosen = (checkout.query("config", "--get-regexp", r"^remote\..*\.gh-resolved$") or "").splitlines()
        names.sort(key=lambda name: f"remote.{name}.gh-resolved base" not in chosen)
    return names


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text.strip(), re.I | re.A)


def _normal(host: str) -> str:
    host = re.sub(r"^https?://|(?::443)?/*$", "", host.strip().lower())
    cloud = re.search(r"(?:^|\.)(github\.com|[^.]+\.ghe\.com)$", host)
    return cloud[1] if cloud else host


def _repository(host: str, name: str) -> Repository:
    return Repository(provider=PROVIDER, host=_normal(host), name=name)


def _malformed(code: str, word: str, what: str, remedy: str) -> Failure:
    return Failure(
        code, f"{excerpt(word, 80)!r} is not {what}.", remedy, kind=FailureKind.NO_TARGET, waiting_on="pr_scope"
    )
