"""The provider: everything that the core may ask of GitHub."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import attrs

from gh_address_cr.api import Checkout, Context, Failure, Repository, Target, guards_reads
from gh_address_cr_github import failures, queries
from gh_address_cr_github.hosts import PROVIDER, Hosts
lazy from gh_address_cr.api import (
    Change,
    Check,
    CheckRun,
    Comment,
    Commit,
    Cursors,
    Diff,
    Explanation,
    MergeState,
    Revision,
    Snapshot,
    StepLog,
    Unread,
)
lazy from gh_address_cr_github import checks, code, failed_checks, history, merging, probing, searching, snapshot
lazy from gh_address_cr_github.answers import Node, nodes
lazy from gh_address_cr_github.client import Client, PageSize, Server
lazy from gh_address_cr_github.reading import Pull, Reading
lazy from gh_address_cr_github.rules import Rules, read_rules, rules_in
lazy from gh_address_cr_github.settings import default_settings_file, settings_file

_OPEN_CHANGES = queries.in_repository(
    f"pullRequests(states: [OPEN], headRefName: $branch, first: $size, after: $after) {{ {queries.PAGE_INFO} nodes {{"
    f" {queries.CHANGE} isCrossRepository headRepositoryOwner {{ login }}"
    " labels(first: 100) { nodes { name } } } }",
    ", $branch: String, $size: Int!, $after: String",
)


@guards_reads(failures.INCOMPLETE)
class GitHubProvider:
    """*token* gives a repository's token in place of the user's, such as that of an App's installation."""

    name = PROVIDER

    def __init__(self, context: Context, token: Callable[[Repository], str] | None = None) -> None:
        self.hosts = Hosts(context)
        self._context = context
        self._token = token or self._users_token
        self._servers: dict[str, Server] = {}
        self._clients: dict[str, Client] = {}
        self._lacking: dict[str, set[queries.Part]] = defaultdict(set)  # By host.

    def client(self, repository: Repository) -> Client:
        host = repository.host
        if not self.hosts.knows(host):
            raise failures.AUTH.failure(
                f"{host} is not known to be a GitHub host, so no token was sent to it.",
                f"If it is your Enterprise Server, set GH_HOST={host} or run `gh auth login --hostname {host}`.",
                opening=True,
            )
        server = self._servers.setdefault(host, Server(self._context, host))
        return self._clients.setdefault(repository.key, Client(server, partial(self._token, repository)))

    def connect(self, repository: Repository) -> None:
        self.client(repository).site.connect()

    def parse(self, words: Sequence[str]) -> Target | None:
        match words:
            case [url]:
                return self.hosts.parse_url(url)
            case [name, number]:
                return self.hosts.parse_pair(name, number)
        return None

    def repository(self, name: str | Checkout) -> Repository | None:
        return self.hosts.of_url(name) if isinstance(name, str) else self.hosts.of_checkout(name)

    def read(self, target: Target, *, files: bool = False, rules: bool = False) -> Snapshot:
        return self._read([target], files=files, rules=rules)[0]

    def read_layers(self, targets: Sequence[Target]) -> Sequence[Snapshot]:
        return self._read(targets, files=False, rules=True) if targets else []

    def probe(self, snapshot: Snapshot) -> str | None:
        return probing.probe(self.client(snapshot.change.target.repository), snapshot)

    def earlier_checks(self, snapshot: Snapshot) -> Sequence[str]:
        return probing.earlier_checks(self.client(snapshot.change.target.repository), snapshot)

    def home(self) -> str | None:
        return self.hosts.default if self.hosts.token(self.hosts.default)[0] else None

    def read_own_changes(self, host: str) -> Iterator[Snapshot | Unread]:
        client = self.client(_on(host))
        yield from searching.own_pulls(
            client, lambda name, number: self.hosts.target(_on(host, name), number), partial(self._read_apart, client)
        )

    def open_changes(self, repository: Repository, branch: str | None = None) -> Sequence[Change]:
        """*branch* may be `OWNER:BRANCH`."""
        owner, _, head = (branch or "").rpartition(":")
        client, size = self.client(repository), PageSize()
        variables: Node = queries.names(repository.name) | {"branch": head or None}
        rows: list[Node] = []
        cursors = Cursors(client.server)
        while True:
            data = client.graphql(_OPEN_CHANGES, variables, size)
            page = data["repository"]["pullRequests"]
            rows += nodes(page)
            if not page["pageInfo"]["hasNextPage"]:
                break
            variables["after"] = cursors.advance(page["pageInfo"]["endCursor"])
        if owner:
            rows = [row for row in rows if _head_owner(row) == owner.lower()]
        elif head:  # Anybody's fork may have a branch of the same name.
            remotes = self.hosts.remotes(self._context.checkout)
            ours = {remote.name.partition("/")[0].lower() for remote in remotes if remote.host == repository.host}
            ours = ours or {data["viewer"]["login"].lower()}
            rows = [row for row in rows if not row["isCrossRepository"] or _head_owner(row) in ours]
        repository = attrs.evolve(repository, name=data["repository"]["nameWithOwner"])
        return [snapshot.change(row, self.hosts.target(repository, row["number"])) for row in rows]

    def diff(self, snapshot: Snapshot) -> Diff:
        return code.diff(self.client(snapshot.change.target.repository), snapshot.change)

    def read_files(self, target: Target, commit: str, paths: Sequence[str]) -> Mapping[str, bytes]:
        return code.read_files(self.client(target.repository), target.repository.name, commit, paths)

    def default_settings_file(self, repository: Repository) -> bytes | None:
        return default_settings_file(self.client(repository), repository.name)

    def commit_paths(self, target: Target, commit: str) -> Sequence[str]:
        return code.commit_paths(self.client(target.repository), target.repository.name, commit)

    def read_revision(self, snapshot: Snapshot, commit: str) -> Revision | None:
        return history.read_revision(self.client(snapshot.change.target.repository), snapshot, commit)

    def read_commits(self, snapshot: Snapshot, commits: Sequence[str]) -> Sequence[Commit]:
        repository = snapshot.change.target.repository
        return list(history.read_commits(self.client(repository), repository.name, commits))

    def explain_checks(self, snapshot: Snapshot, checks: Sequence[Check]) -> Sequence[Explanation]:
        return failed_checks.explain(self.client(snapshot.change.target.repository), snapshot.change, checks)

    def read_log(self, snapshot: Snapshot, check: Check, explanation: Explanation) -> StepLog:
        repository = snapshot.change.target.repository
        return failed_checks.read_log(self.client(repository), repository.name, check, explanation.step)

    def find_runs(self, snapshot: Snapshot, checks: Sequence[Check]) -> Sequence[CheckRun | None]:
        return failed_checks.find_runs(self.client(snapshot.change.target.repository), snapshot.change, checks)

    def export(self, target: Target, commit: str, folder: Path) -> None:
        code.export(self.client(target.repository), target.repository.name, commit, folder)

    def find_issues(self, repository: Repository, text: str) -> Sequence[tuple[str, str, str | None]]:
        phrase = text.replace('"', " ")
        search = {"q": f'repo:{repository.name} is:issue in:body "{phrase}"'}
        rows = self.client(repository).pages("/search/issues", search, key="items")
        return [
            (str(row["number"]), row["html_url"], row.get("closed_at")) for row in rows if text in (row["body"] or "")
        ]

    def file_issue(self, repository: Repository, title: str, body: str) -> tuple[str, str]:
        path, issue = f"/repos/{repository.name}/issues", {"title": title, "body": body}
        row = self.client(repository).rest("POST", path, body=issue, comments=1).json()
        return str(row["number"]), row["html_url"]

    def own_issues(self, snapshot: Snapshot) -> Iterator[Comment]:
        target, viewer = snapshot.change.target, snapshot.viewer or ""
        newest_first = {"creator": viewer, "state": "all", "sort": "created", "direction": "desc"}
        for row in self.client(target.repository).pages(f"/repos/{target.repository.name}/issues", newest_first):
            if row["number"] <= int(target.number):  # Issues and pull requests share their numbers.
                return
            if "pull_request" not in row:
                yield Comment(id=row["node_id"], author=viewer, body=row["body"] or "", mine=True, url=row["html_url"])

    def diagnose(self, repository: Repository | None) -> Iterator[tuple[str, str | Failure]]:
        checkout = self._context.checkout
        subject = repository or (checkout and self.repository(checkout))
        if not subject:
            if checkout and not self.hosts.token(self.hosts.default)[0]:
                return
            subject = _on(self.hosts.default)
        if subject.provider != PROVIDER:
            return
        yield "gh_available", "Requests go over HTTPS, so gh is needed only for its stored login."
        probes = {"gh_auth": self._probe_token, "gh_viewer": lambda subject: self.client(subject).viewer()}
        for name, probe in (probes | ({"repo_access": self._probe_access} if subject.name else {})).items():
            try:
                yield name, probe(subject)
            except Failure as failure:
                yield name, failure

    def _probe_token(self, repository: Repository) -> str:
        self.client(repository).viewer()
        return f"{repository.host} accepts the token from {self.hosts.token(repository.host)[1] or 'the App'}."

    def _probe_access(self, repository: Repository) -> str:
        query = queries.in_repository("viewerPermission")
        found = self.client(repository).graphql(query, queries.names(repository.name))["repository"]
        return f"{found['nameWithOwner']}: {(found['viewerPermission'] or 'App').lower()} access."

    def _users_token(self, repository: Repository) -> str:
        host = repository.host
        if token := self.hosts.token(host)[0]:
            return token
        variable = next((f"Set {name}" for name in self.hosts.token_variables(host)), f"Set GH_HOST={host}")
        remedy = f"{variable}, or run `gh auth login --hostname {host}`."
        raise failures.AUTH.failure(f"There is no token for {host}.", remedy, opening=True)

    def _read(self, targets: Sequence[Target], *, files: bool, rules: bool) -> list[Snapshot]:
        repository = targets[0].repository
        client = self.client(repository)
        pulls = Reading(client, self._lacking[repository.host]).pulls(targets, _parts(files=files), look_twice=rules)
        return list(self._snapshots(client, repository.host, pulls, rules=rules, name_files=rules))

    def _read_apart(self, client: Client, targets: Sequence[Target]) -> list[Snapshot]:
        """Pull requests that need have nothing in common but their host."""
        host = client.server.host
        pulls = Reading(client, self._lacking[host], are_layers=False).pulls(targets, _parts(files=True))
        return [each for pull in pulls for each in self._snapshots(client, host, [pull], rules=True, name_files=False)]

    def _snapshots(
        self, client: Client, host: str, pulls: list[Pull], *, rules: bool, name_files: bool
    ) -> Iterator[Snapshot]:
        repository = _on(host, pulls[0].repository)
        stack = snapshot.stack(pulls[0], partial(self.hosts.target, repository))
        trunk = stack.trunk if stack and stack.trunk else pulls[0].node["baseRefName"]
        required = rules_in(pulls[0], trunk) or (read_rules(client, repository.name, trunk) if rules else Rules(trunk))
        settings = settings_file(client, repository.name, pulls[0], trunk)
        for pull in pulls:
            runs = checks.read_checks(client, repository.name, pull, required, self._context.env)
            merge = self._merge_state(client, repository, pull, name_files=name_files)
            target = self.hosts.target(repository, pull.number)
            read = snapshot.snapshot(pull, target, client.viewer(), runs, merge, stack)
            yield attrs.evolve(read, settings_file=settings)

    def _merge_state(
        self, client: Client, repository: Repository, pull: Pull, *, name_files: bool
    ) -> MergeState | None:
        merge, checkout = merging.merge_state(pull), self._context.checkout
        if not merge or merge.status not in ("conflict", "behind"):
            return merge
        if merge.status == "conflict" and name_files:
            merge = merging.with_files(merge, client, repository.name, pull, checkout)
        remotes = ((name, self.hosts.of_url(url)) for name, url in (checkout.remotes if checkout else {}).items())
        names = (name for name, remote in remotes if remote and remote.key == repository.key)
        return attrs.evolve(merge, remote=next(names, f"https://{repository.host}/{repository.name}.git"))


def _on(host: str, name: str = "") -> Repository:
    """With no *name*, it stands for the host."""
    return Repository(provider=PROVIDER, host=host, name=name)


def _parts(*, files: bool) -> list[queries.Part]:
    return [*queries.ESSENTIALS, *[queries.FILES] * files, queries.CHECKS, queries.STACK, queries.RULES]


def _head_owner(row: Node) -> str:
    return str((row["headRepositoryOwner"] or {}).get("login", "")).lower()
