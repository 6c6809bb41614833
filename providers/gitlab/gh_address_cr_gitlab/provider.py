"""The provider. Every pull request command makes one, so all but its names are imported on first use."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import attrs

from gh_address_cr.api import Checkout, Context, Failure, Repository, Target, guards_reads
from gh_address_cr_gitlab.failures import CAUSES
from gh_address_cr_gitlab.names import PROVIDER, Names
lazy from gh_address_cr.api import (
    SETTINGS_FILE,
    Change,
    Check,
    CheckRun,
    Comment,
    Commit,
    Credentials,
    Diff,
    Explanation,
    Issue,
    Link,
    OpenChange,
    Revision,
    Snapshot,
    StepLog,
    Unread,
    side_by_side,
)
lazy from gh_address_cr_gitlab import code, issues, jobs, listing, probing
lazy from gh_address_cr_gitlab.access import DEVELOPER, Access
lazy from gh_address_cr_gitlab.client import AT_ONCE, Client, lasting_path, project_path
lazy from gh_address_cr_gitlab.discussions import login
lazy from gh_address_cr_gitlab.pipelines import Pipelines
lazy from gh_address_cr_gitlab.reading import Reading

_READ_AT_ONCE = 2  # Merge requests. Each is a dozen requests.


@guards_reads(CAUSES.incomplete)
class GitLabProvider:
    name = PROVIDER

    def __init__(self, context: Context, credentials: Credentials | None = None) -> None:
        self._context = context
        self._credentials = credentials
        self._names = Names(context)

    @cached_property
    def _access(self) -> Access:
        return Access(self._context, self._names, self._credentials or Credentials())

    def _client_of(self, snapshot: Snapshot) -> Client:
        return self.client(snapshot.change.target.repository)

    def client(self, repository: Repository) -> Client:
        return self._access.client(repository.host)

    def connect(self, repository: Repository) -> None:
        self.client(repository).site.connect(AT_ONCE)

    def parse(self, words: Sequence[str]) -> Target | None:
        match words:
            case [url] if link := self._names.link(url.strip()):
                return link.target if link.kind == "pull" else None
            case [word] if "!" in word:
                return self._names.pair(*word.rsplit("!", 1))
            case [name, number]:
                return self._names.pair(name, number)
        return None

    def repository(self, name: str | Checkout) -> Repository | None:
        return self._names.project(name) if isinstance(name, str) else self._names.of_checkout(name)

    def read(self, target: Target, *, files: bool = False, rules: bool = False) -> Snapshot:
        reading = Reading(self.client(target.repository), self._names, self._context)
        return reading.snapshot(target, files=files, rules=rules)

    def open_changes(self, repository: Repository, branch: str | None = None) -> Sequence[Change]:
        if branch is None:
            return listing.open_changes(self.client(repository), self._names, repository)
        ours = {each for each in self._names.remotes(self._context.checkout).values() if each.host == repository.host}
        return listing.from_branch(self.client(repository), self._names, repository, branch, ours)

    def diagnose(self, repository: Repository | None) -> Iterable[tuple[str, str | Failure]]:
        checkout = self._context.checkout
        if repository := repository or (self.repository(checkout) if checkout else None):
            return self._access.diagnose(repository.host, repository)
        if not any(self._context.env.get(name) for name in ("GITLAB_HOST", "GITLAB_TOKEN")):
            return ()
        host = self._names.unknown_host(checkout) if checkout else self._names.settings.default.host
        return self._access.diagnose(host, None) if host else ()

    # Code and history

    def diff(self, snapshot: Snapshot) -> Diff:
        return code.diff(self._client_of(snapshot), snapshot.change)

    def read_files(self, target: Target, commit: str, paths: Sequence[str]) -> Mapping[str, bytes]:
        return code.read_files(self.client(target.repository), target.repository, commit, paths)

    def default_settings_file(self, repository: Repository) -> bytes | None:
        return code.read_file(self.client(repository), repository, "HEAD", SETTINGS_FILE)

    def commit_paths(self, target: Target, commit: str) -> Sequence[str]:
        if not (found := code.read_commit(self.client(target.repository), target.repository, commit)):
            raise code.no_source(target.repository, commit)
        return found.paths

    def export(self, target: Target, commit: str, folder: Path) -> None:
        self.client(target.repository).export(f"{self._names.url(target.repository)}.git", "oauth2", commit, folder)

    def read_revision(self, snapshot: Snapshot, commit: str) -> Revision | None:
        return code.revision(self._client_of(snapshot), snapshot, commit)

    def read_commits(self, snapshot: Snapshot, commits: Sequence[str]) -> Sequence[Commit]:
        repository = snapshot.change.target.repository
        return [found for name in commits if (found := code.read_commit(self.client(repository), repository, name))]

    # Checks, `wait` and `inbox`

    def explain_checks(self, snapshot: Snapshot, checks: Sequence[Check]) -> Sequence[Explanation]:
        return jobs.explain(self._client_of(snapshot), snapshot.change, checks)

    def read_log(self, snapshot: Snapshot, check: Check, explanation: Explanation) -> StepLog:
        return jobs.read_log(self._client_of(snapshot), check)

    def find_runs(self, snapshot: Snapshot, checks: Sequence[Check]) -> Sequence[CheckRun | None]:
        return jobs.find_runs(self._client_of(snapshot), checks)

    def earlier_checks(self, snapshot: Snapshot) -> Sequence[str]:
        return Pipelines(self._client_of(snapshot), self._context.env).earlier_names(lasting_path(snapshot.change))

    def probe(self, snapshot: Snapshot) -> str | None:
        return probing.probe(self._client_of(snapshot), snapshot)

    def home(self) -> str | None:
        settings = self._names.settings
        return settings.default.host if settings.token(settings.default)[0] else None

    def read_own_changes(self, host: str) -> Sequence[Snapshot | Unread]:
        changes = listing.own_changes(self._access.client(host), self._names)
        read = dict(side_by_side(lambda change: (change, self._whole(change)), changes, at_once=_READ_AT_ONCE))
        return [read[change] for change in changes]

    def _whole(self, change: Change) -> Snapshot | Unread:
        try:
            return self.read(change.target, files=True, rules=True)
        except Failure as failure:
            return Unread(failure=failure, target=change.target, title=change.title)

    # Issues

    def own_issues(self, snapshot: Snapshot) -> Sequence[Comment]:
        return issues.ours_since(self._client_of(snapshot), snapshot.change)

    def link(self, text: str) -> Link | None:
        return self._names.link(text)

    def read_issue(self, link: Link) -> Issue | None:
        return issues.read(self.client(link.repository), link)

    def find_issues(self, repository: Repository, text: str) -> Sequence[tuple[str, str, str | None]]:
        return issues.holding(self.client(repository), repository, text)

    def file_issue(self, repository: Repository, title: str, body: str) -> tuple[str, str]:
        fields = {"title": title, "description": body}
        row = self.client(repository).write("POST", f"{project_path(repository)}/issues", fields)
        return str(row["iid"]), row["web_url"]

    # For the service

    def acting_as(self, credentials: Credentials) -> GitLabProvider:
        env = self._names.settings.choosing(credentials.host) if credentials.host else self._context.env
        return GitLabProvider(attrs.evolve(self._context, env=env), credentials)

    def check_credentials(self, repository: Repository | None = None) -> None:
        self._access.check(repository)

    def poll(self, repository: Repository, cursor: str) -> tuple[Sequence[OpenChange], str]:
        return list(listing.poll(self.client(repository), self._names, repository)), ""

    def may_command(self, repository: Repository, login: str) -> bool:
        return listing.access_level(self.client(repository), repository, login) >= DEVELOPER

    def viewer(self, repository: Repository) -> str | None:
        return login(self.client(repository).user())

    def diff_url(self, target: Target) -> str:
        return f"{target.url}/diffs"

    def repository_names(self) -> Iterator[str]:
        client = self._access.client(self._names.settings.default.host)
        pages = client.pages("/projects", membership="true", simple="true", order_by="last_activity_at")
        return (row["path_with_namespace"] for page in pages for row in page.rows())
