"""Lists of merge requests and of members."""

import time
from collections.abc import Collection, Iterator

import attrs

from gh_address_cr.api import Change, OpenChange, Repository, Target
from gh_address_cr_gitlab.client import Client, Json, hidden_as_nothing, project_path
from gh_address_cr_gitlab.discussions import login
from gh_address_cr_gitlab.names import PROVIDER, Names
from gh_address_cr_gitlab.reading import change_of

_REREAD_SECONDS = 600


def open_changes(client: Client, names: Names, repository: Repository) -> list[Change]:
    return [change_of(row, names.target(repository, row["iid"])) for row in _open(client, repository)]


def from_branch(
    client: Client, names: Names, repository: Repository, branch: str, ours: Collection[Repository]
) -> list[Change]:
    """GitLab filters by the branch's name alone, which anybody's fork may have. *ours* are the checkout's projects."""
    rows = _open(client, repository, source_branch=branch)
    if not rows:  # A merge request belongs to its target, and a checkout may know only the fork.
        fork = client.get(project_path(repository))
        if parent := fork.get("forked_from_project"):
            repository = attrs.evolve(repository, name=parent["path_with_namespace"])
            rows = [
                row for row in _open(client, repository, source_branch=branch) if row["source_project_id"] == fork["id"]
            ]
    elif any(row["source_project_id"] != row["project_id"] for row in rows):
        forks = set(_project_ids(client, ours))
        rows = [
            row for row in rows if _is_from(row, forks) or (not ours and row["author"]["id"] == client.user()["id"])
        ]
    return [change_of(row, names.target(repository, row["iid"])) for row in rows]


def poll(client: Client, names: Names, repository: Repository) -> Iterator[OpenChange]:
    """`updated_at` misses notes that come close together, and their count misses edits. The clock catches the rest."""
    for row in _open(client, repository):
        target = names.target(repository, row["iid"])
        stamp = f"{row['updated_at']} {row['user_notes_count']} {time.time() // _REREAD_SECONDS:.0f}"
        yield OpenChange(target.number, target.url, row["title"], row["sha"] or "", row["draft"], stamp)


def access_level(client: Client, repository: Repository, person: str) -> int:
    """Through the project or any group above it. 0 for an outsider."""
    rows = client.rows(f"{project_path(repository)}/members/all", query=person.removesuffix("[bot]"))
    return max((row["access_level"] for row in rows if login(row) == person and row["state"] == "active"), default=0)


def own_changes(client: Client, names: Names) -> list[Change]:
    def target(row: Json) -> Target:
        name = row["references"]["full"].rpartition("!")[0]
        return names.target(Repository(provider=PROVIDER, host=client.server.host, name=name), row["iid"])

    rows = client.rows("/merge_requests", state="opened", scope="created_by_me", order_by="updated_at")
    return [change_of(row, target(row)) for row in rows]


def _open(client: Client, repository: Repository, **filters: str) -> list[Json]:
    return client.rows(f"{project_path(repository)}/merge_requests", state="opened", **filters)


def _is_from(row: Json, forks: Collection[int]) -> bool:
    return row["source_project_id"] in (row["project_id"], *forks)


def _project_ids(client: Client, repositories: Collection[Repository]) -> Iterator[int]:
    for repository in repositories:
        with hidden_as_nothing():  # A remote may have outlived its project.
            yield client.get(project_path(repository))["id"]
