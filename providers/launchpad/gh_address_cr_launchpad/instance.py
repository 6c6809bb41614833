"""Which Launchpad we talk to, and what its URLs name. Nothing here sends a request."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self
from urllib.parse import unquote

from gh_address_cr.api import Checkout, Repository, Target, origin_of

NAME = "launchpad"
PRODUCTION = "https://api.launchpad.net/devel"

_URL = r"(?i:(https?)://)([^/?#@\s]+)(/[^?#]*)?(?:[?#].*)?"
_VERSION = "(?:devel|1\\.0|beta)"
_SEGMENT = r"[A-Za-z0-9+][A-Za-z0-9_.+@-]*"
_PATH = rf"~?{_SEGMENT}(?:/{_SEGMENT})*"


class Instance(NamedTuple):
    """`origin` is the API's, and the only place to which a credential may go. It is empty if the setting is no URL."""

    origin: str

    @classmethod
    def configured(cls, env: Mapping[str, str]) -> Self:
        return cls(origin_of(env.get("LP_API_ROOT", "").strip() or PRODUCTION))

    @property
    def scheme(self) -> str:
        return self.origin.partition("://")[0]

    @property
    def host(self) -> str:
        return self.origin.partition("://")[2].removeprefix("api.")

    @property
    def api(self) -> str:
        # The inline comment and git operations exist in no other version.
        return f"{self.origin}/devel"

    def web(self, subdomain: str = "") -> str:
        return self.origin.replace("://api.", f"://{subdomain}", 1)

    def api_url(self, target: Target) -> str:
        return f"{self.api}/{target.repository.name}/+merge/{target.number}"

    def parse(self, words: Sequence[str]) -> Target | None:
        """A proposal's web or API URL, or its source repository's full name and its number."""
        if len(words) == 2:
            path = f"{words[0]}/+merge/{words[1]}" if "/+git/" in words[0] else ""
        else:
            path = self._path(words[0]) if len(words) == 1 else ""
        found = re.match(r"(~.+?)/\+merge/([0-9]{1,12})(?:/|$)", path)
        repository = self._named(found[1]) if found else None
        if not (found and repository):
            return None
        number = str(int(found[2]))
        url = f"{self.web('code.')}/{repository.name}/+merge/{number}"
        return Target(repository=repository, number=number, url=url, words=(url,))

    def repository(self, name: str) -> Repository | None:
        """The repository of a web, API or git URL, of `lp:project`, or of a full name."""
        name = name.strip()
        if name.startswith("~") and "/+git/" in name:
            return self._named(name)
        # A test site holds a copy of launchpad.net, so a checkout of either names a repository on the one in use.
        remote = r"lp:|(?:[a-z+]+://)?(?:[^/@]+@)?git\.(?:[a-z]+\.)?launchpad\.net(?::[0-9]+/|[:/])"
        if found := re.match(remote, name, re.I):
            return self._named(unquote(name[found.end() :]))
        path = self._path(name)
        return None if "/+merge/" in path else self._named(path[max(path.find("~"), 0) :])

    def remotes(self, checkout: Checkout) -> list[Repository]:
        """The checkout's repositories on Launchpad, the likeliest target of proposals first."""
        names = sorted(checkout.remotes, key=lambda name: (name != "upstream", name != "origin"))
        return list(dict.fromkeys(filter(None, (self.repository(checkout.remotes[name]) for name in names))))

    def _path(self, url: str) -> str:
        """The path of one of this instance's URLs, without the API's version. Empty for any other URL."""
        found = re.fullmatch(_URL, url.strip())
        hosts = {origin.partition("://")[2] for origin in (self.origin, self.web(), self.web("code."))}
        if not found or origin_of(url.strip()).partition("://")[2] not in hosts:
            return ""
        return re.sub(rf"^/(?:{_VERSION}/)?", "", unquote(found[3] or ""))

    def _named(self, path: str) -> Repository | None:
        name = path.strip("/").removesuffix(".git")
        return Repository(provider=NAME, host=self.host, name=name) if re.fullmatch(_PATH, name) else None


def instance_named_by(words: Sequence[str]) -> Instance | None:
    """The site under launchpad.net whose proposal's URL *words* are."""
    hosts = r"https?://(?:code\.|api\.)?((?:[a-z]+\.)?launchpad\.net)"
    found = re.fullmatch(hosts, origin_of(words[0])) if len(words) == 1 else None
    instance = Instance(f"https://api.{found[1]}") if found else None
    return instance if instance and instance.parse(words) else None


def name_in(link: str) -> str:
    """The name of the person or repository that an API link points at."""
    return unquote(link.partition("/devel/")[2])
