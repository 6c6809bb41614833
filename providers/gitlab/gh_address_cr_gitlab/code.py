"""A merge request's diffs, old and new, and the files of its commits."""

from collections.abc import Sequence
from urllib.parse import quote

from gh_address_cr.api import (
    Change,
    ChangedFile,
    Commit,
    Diff,
    Failure,
    FailureKind,
    FileStatus,
    Repository,
    Request,
    Response,
    Revision,
    Snapshot,
    Workers,
    unified_diff,
)
from gh_address_cr_gitlab.client import Client, Json, lasting_path, project_path
from gh_address_cr_gitlab.discussions import SHAS
from gh_address_cr_gitlab.failures import CAUSES

_STATUSES: dict[str, FileStatus] = {"new_file": "added", "deleted_file": "removed", "renamed_file": "renamed"}


def diff(client: Client, change: Change) -> Diff:
    """Its handle is the three commits that a position in it must name."""
    if not (version := _version(client, change, change.head)):
        raise client.failure(CAUSES.incomplete, f"GitLab has no diff of {change.target} at {change.head[:7]}.")
    files = tuple(map(changed_file, version["diffs"]))
    shas = " ".join(version[name.replace("_sha", "_commit_sha")] for name in SHAS)
    return Diff(id=change.head, handle=shas, files=files, text=unified_diff(files), complete=not _is_cut(version))


def revision(client: Client, snapshot: Snapshot, commit: str) -> Revision | None:
    """GitLab keeps a version for each push, even after another has replaced its commits."""
    if not (version := _version(client, snapshot.change, commit)):
        return None
    rows, head = version["diffs"], version["head_commit_sha"]
    if head in snapshot.commits:
        commits = snapshot.commits[: snapshot.commits.index(head) + 1]
    else:
        commits = tuple(row["id"] for row in reversed(version.get("commits", ())))
    files = tuple(map(changed_file, rows))
    return Revision(
        base=version["base_commit_sha"],
        commits=commits,
        files=files,
        stamps={row["new_path"]: row["b_mode"] for row in rows if row["a_mode"] != row["b_mode"]},
        complete=not _is_cut(version) and all(file.patch for file in files),
    )


def find_commit(client: Client, repository: Repository, name: str) -> Json | None:
    response = _unless_missing(client, _commit_path(repository, name))
    return response.json() if response else None


def read_commit(client: Client, repository: Repository, name: str) -> Commit | None:
    if not (found := find_commit(client, repository, name)):
        return None
    rows = client.rows(f"{_commit_path(repository, found['id'])}/diff")
    return Commit(id=found["id"], parents=tuple(found["parent_ids"]), files=tuple(map(changed_file, rows)))


def tip_of(branch: str) -> str:
    return f"refs/heads/{branch}"  # A tag may have the same name.


def read_file(client: Client, repository: Repository, commit: str, path: str) -> bytes | None:
    route = f"{project_path(repository)}/repository/files/{quote(path, safe='')}/raw"
    response = _unless_missing(client, route, ref=commit)
    return response.content if response else None


def read_files(client: Client, repository: Repository, commit: str, paths: Sequence[str]) -> dict[str, bytes]:
    with Workers() as workers:
        asked = {path: workers.start(read_file, client, repository, commit, path) for path in paths}
        found = {path: content for path, each in asked.items() if (content := each.result()) is not None}
    if paths and not found and not find_commit(client, repository, commit):  # That is a 404 too.
        raise no_source(repository, commit)
    return found


def no_source(repository: Repository, commit: str) -> Failure:
    message, remedy = (
        f"{repository.name} does not serve {commit}.",
        "Push it, or give the token's user the Reporter role.",
    )
    return Failure("SOURCE_UNAVAILABLE", message, remedy, kind=FailureKind.NOT_FOUND, waiting_on="checkout")


def changed_file(row: Json) -> ChangedFile:
    patch = row["diff"].removesuffix("\n") if row["diff"].startswith("@@") else ""  # Or it is binary, or too large.
    return ChangedFile(
        path=row["new_path"],
        status=next((status for flag, status in _STATUSES.items() if row[flag]), "modified"),
        additions=patch.count("\n+"),
        deletions=patch.count("\n-"),
        old_path=row["old_path"] if row["renamed_file"] else None,
        patch=patch or None,
    )


def _version(client: Client, change: Change, head: str) -> Json | None:
    path = f"{lasting_path(change)}/versions"
    matching = (row["id"] for row in client.rows(path) if (row["head_commit_sha"] or "").startswith(head))
    return client.get(f"{path}/{number}") if (number := next(matching, None)) else None


def _is_cut(version: Json) -> bool:
    return version["state"] not in ("collected", "empty")


def _commit_path(repository: Repository, name: str) -> str:
    return f"{project_path(repository)}/repository/commits/{quote(name, safe='')}"


def _unless_missing(client: Client, path: str, **params: object) -> Response | None:
    try:
        return client.send(Request("GET", client.url(path, **params)))
    except Failure as failure:
        if failure.kind is not FailureKind.NOT_FOUND:
            raise
        return None
