"""Which token goes to which server, and `doctor`'s checks of that."""

from collections.abc import Iterator
from functools import cache, partial

from gh_address_cr.api import Context, Credentials, Failure, FailureKind, Repository
from gh_address_cr_gitlab.failures import CAUSES
from gh_address_cr_gitlab.names import Names
from gh_address_cr_gitlab.settings import Server
lazy from gh_address_cr_gitlab.client import Client, project_path

DEVELOPER = 30

_ROLES = {50: "Owner", 40: "Maintainer", DEVELOPER: "Developer", 20: "Reporter", 10: "Guest"}


class Access:
    """*credentials* are the service's. Where they hold no secret, the user's login is kept."""

    def __init__(self, context: Context, names: Names, credentials: Credentials) -> None:
        self._context = context
        self._names = names
        self._credentials = credentials
        self._clients: dict[str, Client] = {}
        self._users_token = cache(names.settings.token)

    def client(self, host: str) -> Client:
        if host not in self._clients:
            server = self._server(host)
            self._clients.setdefault(host, Client(self._context, server, partial(self._token, server)))
        return self._clients[host]

    def check(self, repository: Repository | None) -> None:
        """Raise if the service's credentials could never work."""
        if self._credentials.private_key:
            message, remedy = "GitLab has no Apps.", "Give `token_file` under [provider.gitlab] instead."
            raise Failure("CREDENTIAL_UNUSABLE", message, remedy, kind=FailureKind.SET_UP, waiting_on="credentials")
        server = self._server(repository.host) if repository else self._names.settings.default
        if self._credentials.token or self._credentials.read_only:
            self._token(server)

    def diagnose(self, host: str, repository: Repository | None) -> Iterator[tuple[str, str | Failure]]:
        check = "gitlab_auth"
        try:
            client = self.client(host)
            name = client.user()["username"]
            source = "the service's config" if self._credentials.token else self._users_token(client.server)[1]
            yield check, f"{host} accepts the token from {source} as {name}.{_scopes(client)}"
            if repository:
                check = "gitlab_project"
                yield check, _role(client, repository)
        except Failure as failure:
            yield check, failure

    def _server(self, host: str) -> Server:
        if server := self._names.server(host):
            return server
        message = f"{host} is not known to be your GitLab, so no token was sent to it."
        raise CAUSES.no_login.failure(message, f"If it is, set GITLAB_HOST={host}, or run `{_log_in(host)}`.")

    def _token(self, server: Server) -> str:
        if self._credentials.token:
            if server.host != (own := self._names.settings.default.host):
                message = f"The service's token is for {own}, so it was not sent to {server.host}."
                remedy = "Set `host` under [provider.gitlab], or GITLAB_HOST."
                raise Failure("WRONG_HOST", message, remedy, kind=FailureKind.NO_PERMISSION, waiting_on="credentials")
            return self._credentials.token()
        if self._credentials.read_only:  # The user's own token can write.
            raise CAUSES.no_login.failure("There is no read-only token.", "Give one with the `read_api` scope.")
        if token := self._users_token(server)[0]:
            return token
        host = server.host
        variables = (
            "GITLAB_TOKEN" if host == self._names.settings.default.host else f"GITLAB_HOST={host} and GITLAB_TOKEN"
        )
        remedy = f"Set {variables}, or run `{_log_in(host)}`."
        if "CI_JOB_TOKEN" in self._context.env:
            remedy = f"CI_JOB_TOKEN cannot read discussions. Set {variables} in the project's CI/CD variables."
        raise CAUSES.no_login.failure(f"There is no token for {host}.", remedy)


def _log_in(host: str) -> str:
    return f"glab auth login --hostname {host}"


def _scopes(client: Client) -> str:
    try:
        scopes = client.get("/personal_access_tokens/self")["scopes"]
    except Failure:  # Only an access token can say, and an OAuth token cannot.
        return ""
    return "" if "api" in scopes else " It lacks the `api` scope, so it cannot answer or review."


def _role(client: Client, repository: Repository) -> str:
    project = client.get(project_path(repository))
    level = max((each["access_level"] for each in (project.get("permissions") or {}).values() if each), default=0)
    role = next((f"the {name} role" for least, name in _ROLES.items() if level >= least), "no role")
    limit = "" if level >= DEVELOPER else " You can resolve threads only on your own merge requests."
    return f"{project['path_with_namespace']} can be read, with {role}.{limit}"
