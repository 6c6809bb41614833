"""What is asked about a pull request. `%(page)s` stands for a list's paging arguments."""

from typing import NamedTuple

from gh_address_cr.api import SETTINGS_FILE

PAGE_INFO = "pageInfo { hasNextPage endCursor }"
_AUTHOR = "author { __typename login ... on User { databaseId } ... on Bot { databaseId } }"
_COMMENT = f"id url body createdAt isMinimized viewerDidAuthor {_AUTHOR}"
_POSITION = "number state isDraft headRefOid headRefName baseRefName"
_REQUIRED = "isRequired(pullRequestNumber: %(number)s)"

CHANGE = f"id {_POSITION} baseRefOid title body {_AUTHOR}"
REVIEW_COMMENTS = f"{PAGE_INFO} nodes {{ {_COMMENT} state originalCommit {{ oid }} pullRequestReview {{ id }} }}"
# Anybody may read the first rule, but it lists only what binds the viewer. Only admins may read the second.
PROTECTION = "refUpdateRule { requiredStatusCheckContexts } branchProtectionRule { requiredStatusCheckContexts }"
SETTINGS = f'settings: file(path: "{SETTINGS_FILE}") {{ object {{ ... on Blob {{ text byteSize }} }} }}'
_BASE_REF = (
    f"baseRef {{ name target {{ oid ... on Commit {{ {SETTINGS} }} }} {PROTECTION}"
    f" rules(first: 100) {{ {PAGE_INFO} nodes {{ parameters {{"
    " ... on RequiredStatusChecksParameters { requiredStatusChecks { context integrationId } } } } } }"
)


class Part(NamedTuple):
    field: str  # Of the pull request.
    selection: str
    inner: tuple[str | int, ...] = ()  # The way to the list inside it that is paged, if it is not itself the list.

    @property
    def is_paged(self) -> bool:
        return "%(page)s" in self.selection


def _paged(field: str, rows: str) -> str:
    return f"{field}(%(page)s) {{ {PAGE_INFO} nodes {{ {rows} }} }}"


def _list(field: str, rows: str) -> Part:
    return Part(field, _paged(field, rows))


def _holder(field: str, own: str, inner: str, rows: str) -> Part:
    return Part(field, f"{field} {{ {own} {_paged(inner, rows)} }}", (inner,))


MERGE_FIELDS = ("mergeable", "mergeStateStatus", "reviewDecision")
MERGE = Part("mergeable", " ".join(MERGE_FIELDS))
_REACTIONS = "reactions(last: 30) { nodes { content createdAt user { login } } }"
# By these, review bots show that they are at work.
SIGNS = Part(
    "reactions",
    f"{_REACTIONS} newest: comments(last: 10) {{ nodes {{ {_REACTIONS} }} }} reviewRequests(first: 100)"
    " { nodes { requestedReviewer { __typename ... on Bot { login } ... on User { login } } } }",
)
ESSENTIALS = (
    Part("id", CHANGE),
    MERGE,
    SIGNS,
    _list(
        "reviewThreads",
        "id path line originalLine startLine originalStartLine diffSide startDiffSide subjectType isOutdated"
        f" isResolved resolvedBy {{ login }} comments(first: 100) {{ {REVIEW_COMMENTS} }}",
    ),
    _list("reviews", f"{_COMMENT} state submittedAt commit {{ oid }} comments {{ totalCount }}"),
    _list("comments", _COMMENT),
    _list("commits", "commit { oid }"),
    Part("tip", "tip: commits(last: 1) { nodes { commit { oid committedDate } } }"),
    _list("labels", "name"),
)
FILES = _list("files", "path changeType additions deletions")
CHECKS = _holder(
    "statusCheckRollup",
    "commit { oid }",
    "contexts",
    f"... on StatusContext {{ id context state createdAt targetUrl description creator {{ login }} {_REQUIRED} }}"
    f" ... on CheckRun {{ id databaseId name title status conclusion startedAt completedAt detailsUrl {_REQUIRED}"
    " checkSuite { id app { slug databaseId } workflowRun { databaseId event workflow { name } } } }",
)
# Enterprise Server before 3.17 has the rollup only on a commit.
COMMIT_CHECKS = Part(
    "lastCommit",
    f"lastCommit: commits(last: 1) {{ nodes {{ commit {{ {CHECKS.selection} }} }} }}",
    ("nodes", 0, "commit", CHECKS.field, "contexts"),
)
STACK = _holder(
    "stack",
    # Every layer obeys the rules of the trunk, which is the bottom layer's base.
    f"number size baseRefName bottom: entries(first: 1) {{ nodes {{ pullRequest {{ {_BASE_REF} }} }} }}",
    "entries",
    f"position pullRequest {{ {_POSITION} mergeQueueEntry {{ state }} }}",
)
RULES = Part("baseRef", _BASE_REF)
OPTIONAL = (FILES, CHECKS, COMMIT_CHECKS, STACK, RULES)  # A read goes on without these, and says why they are missing.


def in_repository(selection: str, variables: str = "") -> str:
    return (
        f"query($owner: String!, $name: String!{variables}) {{"
        f" viewer {{ login }} repository(owner: $owner, name: $name) {{ nameWithOwner {selection} }} }}"
    )


def names(repository_name: str) -> dict[str, str]:
    """The variables that `in_repository` needs."""
    owner, _, name = repository_name.partition("/")
    return {"owner": owner, "name": name}
