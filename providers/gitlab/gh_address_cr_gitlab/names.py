"""Which project or merge request a name, URL or remote stands for. Nothing here sends a request."""

import re
from functools import cache

from gh_address_cr.api import Checkout, Context, Repository, Target, bad_input
from gh_address_cr_gitlab.settings import Server, Settings, normal_host
lazy from gh_address_cr.api import Link, ssh_hostname

PROVIDER = "gitlab"

_PATH = r"\w[\w.-]{0,254}(?:/\w[\w.-]{0,254}){1,25}"
_NUMBER = r"0{0,9}(?P<number>[1-9][0-9]{0,8})"
_PAGE = (
    rf"(?:https?://)?(?P<host>[a-z0-9][a-z0-9.-]{{0,252}}(?::[0-9]{{1,5}})?)/(?P<path>{_PATH})"
    rf"(?P<dash>/-)?/(?P<kind>merge_requests|issues|work_items)/{_NUMBER}(?![a-z0-9])"
)


class Names:
    def __init__(self, context: Context) -> None:
        self.settings = Settings(context.env)
        self._env = context.env
        self._checkout = context.checkout
        self._of_remote = cache(self._read_remote)

    def server(self, host: str) -> Server | None:
        """None unless the user has said that *host* is a GitLab. A URL or a remote alone does not say so."""
        return next((each for each in self.settings.named(host.partition(":")[0]) if each.host == host), None)

    def url(self, repository: Repository) -> str:
        return (self.server(repository.host) or Server(repository.host)).root + repository.name

    def target(self, repository: Repository, number: int | str) -> Target:
        url = f"{self.url(repository)}/-/merge_requests/{number}"
        return Target(repository=repository, number=str(number), url=url, words=(url,), sign="!")

    def link(self, text: str) -> Link | None:
        """The merge request or issue whose URL *text* starts with. With `/-/`, it may be on any host."""
        if not (found := re.match(_PAGE, text, re.I | re.A)):
            return None
        host = normal_host(found["host"])
        if not (server := self.server(host)) and not (found["dash"] and "://" in found[0]):
            return None
        if not (repository := _under(server or Server(host), found["path"])):
            return None
        target = self.target(repository, found["number"])
        if found["kind"].lower() == "merge_requests":
            return Link(target=target, url=target.url)
        return Link(target=target, url=f"{self.url(repository)}/-/issues/{target.number}", kind="issues")

    def pair(self, name: str, number: str) -> Target | None:
        found = re.fullmatch(f"[#!]?{_NUMBER}", number.strip())
        return self.target(repository, found["number"]) if found and (repository := self.project(name)) else None

    def project(self, name: str) -> Repository | None:
        """The project that a git or web URL, or `[HOST/]GROUP/.../PROJECT`, names on a known host."""
        name = name.strip()
        first, _, rest = name.partition("/")
        if "/" in rest and (server := self.server(normal_host(first))):
            return _under(server, rest)
        if ":" in name:
            return self._of_url(name)
        for remote in self.remotes(self._checkout).values():
            if remote.name.lower() == name.lower():
                return remote
        is_another_host = "." in first and "/" in rest
        return None if is_another_host else _project(self.settings.default, name)

    def of_checkout(self, checkout: Checkout) -> Repository | None:
        if not (override := self._env.get("GITLAB_REPO")):
            return next(iter(self.remotes(checkout).values()), None)
        if not (repository := self.project(override)):
            remedy = "Set it to [HOST/]GROUP/PROJECT, and GITLAB_HOST to that host."
            raise bad_input("INVALID_REPO", "GITLAB_REPO names no project on a known GitLab.", remedy)
        return repository

    def remotes(self, checkout: Checkout | None) -> dict[str, Repository]:
        """The checkout's projects by their remotes' names, in glab's order."""
        names = sorted(
            checkout.remotes if checkout else (), key=lambda n: (n != "upstream", n != "gitlab", n != "origin")
        )
        return {name: found for name in names if (found := self._of_remote(checkout, name))}

    def unknown_host(self, checkout: Checkout) -> str | None:
        """The host of a remote that looks like a GitLab, for a checkout that has none on a known one."""
        places = (_place(url) for url in checkout.remotes.values())
        hosts = (host if scheme.startswith("http") else host.partition(":")[0] for scheme, host, _ in places)
        return next((host for host in hosts if PROVIDER in host), None)

    def _read_remote(self, checkout: Checkout, name: str) -> Repository | None:
        url = checkout.remotes[name]
        is_shorthand = ":" in url and "." not in _place(url)[1]  # Such as `gl:group/project`, for git's `insteadOf`.
        found = self._of_url(url)
        return found or (self._of_url(checkout.query("remote", "get-url", "--", name) or "") if is_shorthand else None)

    def _of_url(self, url: str) -> Repository | None:
        scheme, host, path = _place(url)
        if scheme in ("http", "https"):
            server = self.server(host)
            return server and _under(server, path.partition("/-/")[0])
        name = host.partition(":")[0]  # An ssh URL tells neither the web's port nor its folder.
        server = self._by_ssh(name) if name else None
        if not server and name and ("." not in name or PROVIDER in name):
            server = self._by_ssh(normal_host(ssh_hostname(self._env, name)) or name)
        return server and _project(server, path)

    def _by_ssh(self, name: str) -> Server | None:
        return next(
            (each for each in self.settings.named(name) if name in (each.ssh_host, each.host.split(":")[0])), None
        )


def _place(url: str) -> tuple[str, str, str]:
    """The scheme, host and path of a git URL. `git@host:path` has no scheme, and a folder has no host either."""
    scheme, _, rest = url.rpartition("://")
    place, found, path = rest.partition("/" if scheme else ":")
    return scheme.lower(), normal_host(place.rpartition("@")[2]) if found else "", path


def _under(server: Server, path: str) -> Repository | None:
    """*path* starts at the host, and so with the server's folder."""
    return _project(server, path.removeprefix(server.folder))


def _project(server: Server, path: str) -> Repository | None:
    name = path.strip("/").removesuffix(".git")
    return Repository(provider=PROVIDER, host=server.host, name=name) if re.fullmatch(_PATH, name, re.A) else None
