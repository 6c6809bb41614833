"""A pull request's diff, and the files of its commits."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from gh_address_cr.api import Change, ChangedFile, Diff, Failure, FailureKind, unified_diff
from gh_address_cr_github import failures, queries
from gh_address_cr_github.answers import Node
from gh_address_cr_github.client import Client
from gh_address_cr_github.snapshot import file_status

_PAGE = 100
_MOST_FILES = 3000
_CROWDED_PAGE = 10_000  # Changed lines. Somewhere past this, the rest of a page comes without patches.
_BLOBS_IN_A_QUERY = 50


def diff(client: Client, change: Change) -> Diff:
    """Built from the list of files, since the diff media type stops at 300 of them."""
    name, number = change.target.repository.name, change.target.number
    rows: list[Node] = []
    for page in range(1, _MOST_FILES // _PAGE + 1):
        rows += _files_page(client, f"/repos/{name}/pulls/{number}/files", page, _PAGE)
        if len(rows) < page * _PAGE:
            break
    query = queries.in_repository(f"pullRequest(number: {number}) {{ headRefOid changedFiles }}")
    now = client.graphql(query, queries.names(name))["repository"]["pullRequest"]
    if now["headRefOid"] != change.head:  # The list cannot be pinned to a commit.
        raise client.failure(failures.INCOMPLETE, f"{change.target} was pushed to while its diff was being read.")
    files = tuple(map(changed_file, rows))
    # On a very large pull request the count is 0, and then nothing says that the list is whole.
    return Diff(id=change.head, files=files, text=unified_diff(files), complete=len(files) == now["changedFiles"])


def read_files(client: Client, repository: str, commit: str, paths: Sequence[str]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for start in range(0, len(paths), _BLOBS_IN_A_QUERY):
        found.update(_blobs(client, repository, commit, paths[start : start + _BLOBS_IN_A_QUERY]))
    return found


def commit_paths(client: Client, repository: str, commit: str) -> list[str]:
    rows = client.pages(f"/repos/{repository}/commits/{quote(commit, safe='')}", key="files")
    return [path for row in rows for path in (row.get("previous_filename"), row["filename"]) if path]


def export(client: Client, repository: str, commit: str, folder: Path) -> None:
    client.export(f"https://{client.server.host}/{repository}.git", "x-access-token", commit, folder)


def _files_page(client: Client, path: str, page: int, size: int) -> list[Node]:
    rows: list[Node] = client.get(path, {"per_page": size, "page": page})
    if size == 1 or sum(row["changes"] for row in rows) < _CROWDED_PAGE:
        return rows
    step = size // 10
    for start in range(0, len(rows), step):
        if any("patch" not in row and not row["changes"] for row in rows[start : start + step]):
            rows[start : start + step] = _files_page(client, path, ((page - 1) * size + start) // step + 1, step)
    return rows


def changed_file(row: Node) -> ChangedFile:
    status = file_status(row["status"])
    return ChangedFile(
        path=row["filename"],
        status=status,
        additions=row["additions"],
        deletions=row["deletions"],
        old_path=row.get("previous_filename") if status == "renamed" else None,
        patch=row.get("patch") or None,
    )


def _blobs(client: Client, repository: str, commit: str, paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    aliases = {f"file{index}": path for index, path in enumerate(paths)}
    blobs = "".join(
        f" {alias}: object(expression: ${alias}) {{ ... on Blob {{ text byteSize }} }}" for alias in aliases
    )
    declared = "".join(f", ${alias}: String!" for alias in ("commit", *aliases))
    query = queries.in_repository(f"commit: object(expression: $commit) {{ oid }}{blobs}", declared)
    variables = {"commit": commit} | {alias: f"{commit}:{path}" for alias, path in aliases.items()}
    answer = client.ask(query, queries.names(repository) | variables)
    if passing := [problem for problem in answer.problems if problem.kind is not failures.PERMISSION]:
        raise client.refusal(passing[0])
    if answer.problems or not (found := answer.data["repository"])["commit"]:
        remedy = "Push it, or give the token `contents: read`."
        raise Failure(
            "SOURCE_UNAVAILABLE",
            f"{repository} does not serve {commit}.",
            remedy,
            kind=FailureKind.NOT_FOUND,
            waiting_on="checkout",
            is_own_work=True,
        )
    for alias, path in aliases.items():
        if not (blob := found[alias]):
            continue
        data = (blob["text"] or "").encode()
        if len(data) != blob["byteSize"] or "\ufffd".encode() in data:  # Binary, cut short, or not UTF-8.
            url, raw = f"/repos/{repository}/contents/{quote(path)}", {"Accept": "application/vnd.github.raw+json"}
            data = client.rest("GET", url, {"ref": found["commit"]["oid"]}, headers=raw).content
        yield path, data
