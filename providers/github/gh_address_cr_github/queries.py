"""What is asked about a pull request. `%(page)s` stands for a list's paging arguments."""

from typing import NamedTuple

PAGE_INFO = "pageInfo { hasNextPage endCursor }"
_AUTHOR = "author { __typename login }"
_COMMENT = f"id url body createdAt isMinimized viewerDidAuthor {_AUTHOR}"
_POSITION = "number state isDraft headRefOid headRefName baseRefName"
_REQUIRED = "isRequired(pullRequestNumber: %(number)s)"

CHANGE = f"id {_POSITION} baseRefOid title body {_AUTHOR}"
REVIEW_COMMENTS = f"{PAGE_INFO} nodes {{ {_COMMENT} state originalCommit {{ oid }} }}"
# Anybody may read the first rule, but it lists only what binds the viewer. Only admins may read the second.
PROTECTION = "refUpdateRule { requiredStatusCheckContexts } branchProtectionRule { requiredStatusCheckContexts }"


class Part(NamedTuple):
    field: str  # Of the pull request.
    selection: str
    inner: str = ""  # The field inside it that is paged, if it is not itself the list.

    @property
    def is_paged(self) -> bool:
        return "%(page)s" in self.selection


def _paged(field: str, rows: str) -> str:
    return f"{field}(%(page)s) {{ {PAGE_INFO} nodes {{ {rows} }} }}"


def _list(field: str, rows: str) -> Part:
    return Part(field, _paged(field, rows))


def _holder(field: str, own: str, inner: str, rows: str) -> Part:
    return Part(field, f"{field} {{ {own} {_paged(inner, rows)} }}", inner)


ESSENTIALS = (
    Part("id", CHANGE),
    _list(
        "reviewThreads",
        "id path line originalLine startLine originalStartLine diffSide subjectType isOutdated isResolved"
        f" resolvedBy {{ login }} comments(first: 100) {{ {REVIEW_COMMENTS} }}",
    ),
    _list("reviews", f"{_COMMENT} state submittedAt commit {{ oid }} comments {{ totalCount }}"),
    _list("comments", _COMMENT),
    _list("commits", "commit { oid }"),
    _list("labels", "name"),
)
FILES = _list("files", "path changeType additions deletions")
CHECKS = _holder(
    "statusCheckRollup",
    "commit { oid }",
    "contexts",
    f"... on StatusContext {{ context state createdAt targetUrl {_REQUIRED} }}"
    f" ... on CheckRun {{ databaseId name status conclusion startedAt completedAt detailsUrl {_REQUIRED}"
    " checkSuite { app { slug } workflowRun { databaseId event workflow { name } } } }",
)
STACK = _holder(
    "stack",
    "number size baseRefName",
    "entries",
    f"position pullRequest {{ {_POSITION} mergeQueueEntry {{ state }} }}",
)
RULES = Part("baseRef", f"baseRef {{ {PROTECTION} }}")
OPTIONAL = (CHECKS, STACK, RULES)  # A read goes on without these, and says why they are missing.


def in_repository(selection: str, variables: str = "") -> str:
    return (
        f"query($owner: String!, $name: String!{variables}) {{"
        f" viewer {{ login }} repository(owner: $owner, name: $name) {{ nameWithOwner {selection} }} }}"
    )


def names(repository_name: str) -> dict[str, str]:
    """The variables that `in_repository` needs."""
    owner, _, name = repository_name.partition("/")
    return {"owner": owner, "name": name}
