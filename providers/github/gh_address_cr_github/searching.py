"""Finds our own open pull requests, and reads them in batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gh_address_cr.api import Cursors, Failure, FailureKind, Snapshot, Target, Unread
from gh_address_cr_github import failures, queries
from gh_address_cr_github.answers import Node
from gh_address_cr_github.client import Client

# Asking for `mergeable` sets GitHub working it out, so the read that follows is the second look.
_SEARCH = (
    'query($after: String) { search(type: ISSUE, query: "is:pr is:open author:@me archived:false sort:updated-desc",'
    f" first: 50, after: $after) {{ issueCount {queries.PAGE_INFO}"
    " nodes { ... on PullRequest { number title mergeable repository { nameWithOwner } } } } }"
)
_MOST_FAULTS = 3  # In a row. After that, GitHub is taken to be down.
_OF_ONE = (FailureKind.NOT_FOUND, FailureKind.NO_PERMISSION)

type Read = Callable[[Sequence[Target]], Sequence[Snapshot]]


class _Found(NamedTuple):
    target: Target
    title: str

    def unread(self, failure: Failure) -> Unread:
        return Unread(failure=failure, target=self.target, title=self.title)


def own_pulls(client: Client, target_of: Callable[[str, int], Target], read: Read) -> Iterator[Snapshot | Unread]:
    seen: set[str] = set()  # One that is updated between two pages comes twice, and pushes another out.
    total, why = 0, "The search lists at most 1,000, and none that the token may not see."
    for page, refusal in _pages(client):
        total, why = page["issueCount"], refusal or why
        rows = filter(None, page["nodes"])
        found = [_Found(target_of(row["repository"]["nameWithOwner"], row["number"]), row["title"]) for row in rows]
        if found := [each for each in found if each.target.key not in seen]:
            seen |= {each.target.key for each in found}
            yield from _read_all(found, read)
    if total > len(seen):
        failure = client.failure(failures.INCOMPLETE, why, "Look for them on GitHub.")
        yield Unread(failure=failure, title=f"{total - len(seen)} more that GitHub counts but did not name")


def _pages(client: Client) -> Iterator[tuple[Node, str]]:
    """Each with the reason why a row of it is null, as for an organisation that wants single sign-on."""
    cursors, after = Cursors(client.server), None
    while True:
        answer = client.ask(_SEARCH, {"after": after})
        if answer.problems and not answer.data.get("search"):
            raise client.refusal(answer.problems[0])
        page = answer.data["search"]
        yield page, next((problem.message for problem in answer.problems), "")
        if not page["pageInfo"]["hasNextPage"]:
            return
        after = cursors.advance(page["pageInfo"]["endCursor"])


def _read_all(found: Sequence[_Found], read: Read) -> Sequence[Snapshot | Unread]:
    try:
        return read([each.target for each in found])
    except Failure as failure:
        if failure.kind is FailureKind.CANCELLED:
            raise
        if len(found) == 1 or not failures.is_partial(failure):
            return [each.unread(failure) for each in found]
    return list(_one_by_one(found, read))


def _one_by_one(found: Sequence[_Found], read: Read) -> Iterator[Snapshot | Unread]:
    """So that one that cannot be read costs no other its row."""
    faults: list[Failure] = []
    for each in found:
        [result] = _read_all([each], read) if len(faults) < _MOST_FAULTS else [each.unread(faults[-1])]
        faults = [*faults, result.failure] if isinstance(result, Unread) and result.failure.kind not in _OF_ONE else []
        yield result
