"""A pull request's earlier heads and its commits. GitHub goes on serving those that a force push has dropped."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from gh_address_cr.api import Commit, Failure, FailureKind, Revision, Snapshot
from gh_address_cr_github.answers import Node
from gh_address_cr_github.client import Client
from gh_address_cr_github.code import changed_file

_MOST_COMPARED_FILES = 300
_GONE = (FailureKind.NOT_FOUND, FailureKind.REFUSED)  # An unknown commit is a 404 or a 422.


def read_revision(client: Client, snapshot: Snapshot, commit: str) -> Revision | None:
    change = snapshot.change
    path = f"/repos/{change.target.repository.name}/compare/{change.base}...{quote(commit, safe='')}"
    if not (found := _unless_gone(client, path)):
        return None
    rows, commits = found.get("files", ()), found["commits"]
    if len(commits) < found["ahead_by"]:
        commits = client.pages(path, key="commits")
    unshown = {row["filename"]: row.get("sha") or "" for row in rows if not row.get("patch")}
    return Revision(
        base=found["merge_base_commit"]["sha"],
        commits=tuple(row["sha"] for row in commits),
        files=tuple(map(changed_file, rows)),
        stamps=unshown,
        complete=len(rows) < _MOST_COMPARED_FILES and all(unshown.values()),
    )


def read_commits(client: Client, repository: str, commits: Sequence[str]) -> Iterator[Commit]:
    for commit in commits:
        path = f"/repos/{repository}/commits/{quote(commit, safe='')}"
        if not (found := _unless_gone(client, path)):
            continue
        rows = found["files"] if len(found["files"]) < _MOST_COMPARED_FILES else client.pages(path, key="files")
        parents = tuple(parent["sha"] for parent in found.get("parents", ()))
        yield Commit(id=found["sha"], parents=parents, files=tuple(map(changed_file, rows)))


def _unless_gone(client: Client, path: str) -> Node | None:
    try:
        found: Node = client.get(path)
    except Failure as failure:
        if failure.kind not in _GONE:
            raise
        return None
    return found
