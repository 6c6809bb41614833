"""What `wait` asks besides whole reads."""

from gh_address_cr import PROGRAM
from gh_address_cr.api import Snapshot, digest
from gh_address_cr_github import queries
from gh_address_cr_github.answers import nodes
from gh_address_cr_github.client import Client
from gh_address_cr_github.reading import dig

_PAGE = 100
_PULL = "pullRequest(number: $number)"
# `updatedAt` is not moved by checks, reactions, resolving or a moving base.
_PROBE = queries.in_repository(
    f"{_PULL} {{ state isDraft updatedAt headRefOid baseRefOid {queries.MERGE.selection} {queries.SIGNS.selection}"
    " reviews(last: 20) { totalCount nodes { state updatedAt } }"
    " comments(first: 5, orderBy: {field: UPDATED_AT, direction: DESC}) { totalCount nodes { updatedAt } }"
    " reviewThreads(last: 100) { totalCount nodes { isResolved comments(last: 1) { totalCount nodes { updatedAt } } } }"
    " commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 1) {"
    " checkRunCountsByState { state count } statusContextCountsByState { state count } } } } } } }",
    ", $number: Int!",
)
_EARLIER_CHECKS = queries.in_repository(
    f"{_PULL} {{ commits(last: 10) {{ nodes {{ commit {{ oid statusCheckRollup {{ contexts(first: 100) {{"
    " nodes { ... on StatusContext { name: context } ... on CheckRun { name } } } } } } } }",
    ", $number: Int!",
)


def probe(client: Client, snapshot: Snapshot) -> str | None:
    """A part that is refused is in the text too, and the whole read that follows says what it means."""
    if _takes_one_query(snapshot):
        return None
    return digest(client.ask(_PROBE, _variables(snapshot)))


def earlier_checks(client: Client, snapshot: Snapshot) -> list[str]:
    """It is only a hint, so whatever the token may not see is left out."""
    if len(snapshot.commits) < 2:  # It lists no head that a push has replaced.
        return []
    commits = dig(client.ask(_EARLIER_CHECKS, _variables(snapshot)).data, "repository", "pullRequest", "commits")
    for row in reversed(list(nodes(commits)) if commits else []):
        contexts = dig(row, "commit", "statusCheckRollup", "contexts") or {"nodes": []}
        names = {run["name"] for run in nodes(contexts)} - {PROGRAM}
        if names and row["commit"]["oid"] != snapshot.change.head:
            return sorted(names)
    return []


def _takes_one_query(snapshot: Snapshot) -> bool:
    lists = (snapshot.threads, snapshot.reviews, snapshot.comments, snapshot.commits, snapshot.files or ())
    has_pages = any(
        len(rows) > _PAGE for rows in (*lists, snapshot.checks.runs, *(t.comments for t in snapshot.threads))
    )
    needs_second_look = snapshot.merge and snapshot.merge.status == "unknown"
    return not (has_pages or needs_second_look)


def _variables(snapshot: Snapshot) -> dict[str, str | int]:
    target = snapshot.change.target
    return {**queries.names(target.repository.name), "number": int(target.number)}
