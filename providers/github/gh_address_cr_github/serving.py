"""The provider with the abilities that the service asks for."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

import attrs

from gh_address_cr.api import Context, Failure, FailureKind, Repository, Target, guards_reads
from gh_address_cr_github.failures import INCOMPLETE
from gh_address_cr_github.hosts import PROVIDER
from gh_address_cr_github.provider import GitHubProvider
lazy from gh_address_cr.api import Credentials, Issue, Link, OpenChange
lazy from gh_address_cr_github.credentials import Tokens
lazy from gh_address_cr_github.links import issue_at, link_at
lazy from gh_address_cr_github.polling import open_pulls


@guards_reads(INCOMPLETE)
class ServedGitHub(GitHubProvider):
    def __init__(self, context: Context, tokens: Tokens | None = None) -> None:
        super().__init__(context, tokens.token if tokens and tokens.are_given else None)
        self._service_tokens = tokens

    def acting_as(self, credentials: Credentials) -> ServedGitHub:
        host = {"GH_HOST": credentials.host} if credentials.host else {}
        context = attrs.evolve(self._context, env={**self._context.env, **host})
        return ServedGitHub(context, Tokens(credentials, context))

    def check_credentials(self, repository: Repository | None = None) -> None:
        if self._service_tokens:
            self._service_tokens.check(repository)

    def poll(self, repository: Repository, cursor: str) -> tuple[Sequence[OpenChange], str]:
        try:
            return open_pulls(self.client(repository), self.hosts, repository, cursor)
        except Failure as failure:
            if failure.kind is FailureKind.NO_LOGIN and self._service_tokens:
                self._service_tokens.forget(repository)
            raise

    def may_command(self, repository: Repository, login: str) -> bool:
        path = f"/repos/{repository.name}/collaborators/{quote(login, safe='')}/permission"
        try:
            found = self.client(repository).get(path)
        except Failure as failure:
            if failure.kind is FailureKind.NOT_FOUND:
                return False
            raise
        return found["permission"] in ("admin", "write")  # The role `maintain` is given as `write`.

    def viewer(self, repository: Repository) -> str:
        return self.client(repository).viewer()

    def diff_url(self, target: Target) -> str:
        return f"{target.url}/files"

    def link(self, text: str) -> Link | None:
        return link_at(self.hosts, text)

    def read_issue(self, link: Link) -> Issue | None:
        return issue_at(self.client(link.repository), link)

    def repository_names(self) -> Iterator[str]:
        if self._service_tokens and self._service_tokens.are_an_apps:
            rows = self._service_tokens.installed_repositories()
        else:
            anywhere = Repository(provider=PROVIDER, host=self.hosts.default, name="")
            rows = self.client(anywhere).pages("/user/repos", {"sort": "pushed"})
        return (row["full_name"] for row in rows)
