"""The servers that the user has named, and the token that is meant for each. The variables and the file are glab's."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

lazy import yaml

from gh_address_cr_gitlab.failures import CAUSES
lazy from gh_address_cr.api import program_output

DOT_COM = "gitlab.com"
TOKENS = ("GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN", "OAUTH_TOKEN")

_HOSTS = ("GITLAB_HOST", "GITLAB_URI", "GL_HOST", "CI_SERVER_URL")
_OF_THE_CHOSEN_HOST = (*TOKENS, "GITLAB_API_HOST", "GITLAB_SSH_HOST", "GITLAB_SUBFOLDER")
_FOLDERS = (
    ("HOME", ".config"),
    ("XDG_CONFIG_HOME", ""),
    ("HOME", "Library/Application Support"),
    ("LOCALAPPDATA", ""),
    ("XDG_CONFIG_DIRS", ""),
)


class Server(NamedTuple):
    host: str  # With its port.
    scheme: str = "https"
    folder: str = ""  # Such as "gitlab/", for a server that lives under a path.
    api_host: str = ""
    ssh_host: str = ""
    certificates: str = ""

    @property
    def root(self) -> str:
        return f"{self.scheme}://{self.host}/{self.folder}"

    @property
    def api(self) -> str:
        host, _, folder = (self.api_host or self.host).partition("/")
        return f"{self.scheme}://{host}/{_as_folder(folder) or self.folder}api/v4"


class Settings:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._chosen = next(filter(None, (env.get(name, "").strip() for name in _HOSTS)), "")

    @cached_property
    def default(self) -> Server:
        return self._server(self._chosen or str(self._config.get("host") or DOT_COM))

    def named(self, mentioning: str) -> Iterator[Server]:
        """The known servers. glab's file is slow to parse, so its hosts count only if it is *mentioning* a name."""
        is_mentioned = mentioning in self._text.lower()
        if is_mentioned or mentioning in (DOT_COM, *self._chosen_names):
            yield self.default
            yield from map(self._server, [*self._logins, DOT_COM])

    def token(self, server: Server) -> tuple[str, str]:
        """The token and where it came from, or two empty strings. glab would send a variable's to any host."""
        variables = [(token, name) for name in TOKENS if (token := self._env.get(name, "").strip())]
        if variables and server.host == self.default.host:
            return variables[0]
        if (login := self._logins.get(server.host)) is None:
            return "", ""
        if stored := str(login.get("token") or "").strip() or self._in_keyring(server.host):
            return stored, "glab's login"
        # glab lists gitlab.com whether or not it is in use.
        return variables[0] if variables and not self._chosen and server.host != DOT_COM else ("", "")

    def choosing(self, address: str) -> dict[str, str]:
        """The environment with another default host. What was set for one host does not pass to the other."""
        is_another = self._chosen and _split(self._chosen)[1] != _split(address)[1]
        kept = {name: value for name, value in self._env.items() if not (is_another and name in _OF_THE_CHOSEN_HOST)}
        return kept | {"GITLAB_HOST": address}

    @property
    def _chosen_names(self) -> tuple[str, ...]:
        places = (self._chosen, self._env.get("GITLAB_SSH_HOST", ""))
        return tuple(_split(place)[1].partition(":")[0] for place in places)

    def _server(self, address: str) -> Server:
        scheme, host, folder = _split(address)
        login = self._logins.get(host, {})
        is_chosen = host == _split(self._chosen or DOT_COM)[1]

        def setting(name: str) -> str:
            return (self._env.get(f"GITLAB_{name.upper()}", "") if is_chosen else "") or str(login.get(name) or "")

        scheme = "http" if (scheme or setting("api_protocol")) == "http" else "https"
        folder = _as_folder(folder or setting("subfolder"))
        api_host = "/".join(_split(setting("api_host"))[1:]).rstrip("/")
        return Server(host, scheme, folder, api_host, setting("ssh_host").lower(), setting("ca_cert"))

    def _in_keyring(self, host: str) -> str:
        env = {name: value for name, value in self._env.items() if name not in TOKENS}
        env |= {"GLAB_CHECK_UPDATE": "false", "GLAB_SEND_TELEMETRY": "false"}
        return program_output(env, "glab", "config", "get", "token", "--host", host).strip()

    @cached_property
    def _logins(self) -> dict[str, dict[str, Any]]:
        hosts = self._config.get("hosts")
        listed = hosts.items() if isinstance(hosts, dict) else ()
        return {_split(host)[1]: login if isinstance(login, dict) else {} for host, login in listed}

    @cached_property
    def _config(self) -> dict[str, Any]:
        if not self._text:
            return {}
        try:
            found = yaml.load(self._text, yaml.BaseLoader)  # It makes only text, whatever tags glab has written.
        except yaml.YAMLError:  # Its message would quote a line, which may hold a token.
            raise CAUSES.set_up.failure(f"{self._file} is not valid YAML.", "Repair or remove it.") from None
        return found if isinstance(found, dict) else {}

    @cached_property
    def _text(self) -> str:
        try:
            return self._file.read_text(encoding="utf-8-sig", errors="replace") if self._file else ""
        except OSError:
            return ""

    @cached_property
    def _file(self) -> Path | None:
        if folder := self._env.get("GLAB_CONFIG_DIR"):
            return Path(folder, "config.yml")
        folders = (Path(root, below) for name, below in _FOLDERS if (root := self._env.get(name)))
        return next(filter(Path.is_file, (folder / "glab-cli/config.yml" for folder in folders)), None)


def normal_host(host: str) -> str:
    host = host.lower().removesuffix(":443")
    return DOT_COM if host in (f"www.{DOT_COM}", f"altssh.{DOT_COM}") else host


def _split(address: str) -> tuple[str, str, str]:
    """The scheme, host and path of an address that may lack the first and the last."""
    scheme, _, rest = address.strip().rpartition("://")
    host, _, path = rest.partition("/")
    return scheme.lower(), normal_host(host), path


def _as_folder(path: str) -> str:
    return f"{path.strip('/')}/".lstrip("/")
