"""Fetches pull requests whole. One query holds every list, and each further query the lists that have more."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from gh_address_cr.api import Cursors, Failure, FailureKind, Target
from gh_address_cr_github import failures, queries
from gh_address_cr_github.answers import Node, Problem, nodes
from gh_address_cr_github.client import Client, PageSize
from gh_address_cr_github.queries import CHECKS, COMMIT_CHECKS, MERGE, OPTIONAL, RULES, STACK, Part

_LAYERS_IN_A_QUERY = 10
_PULLS_IN_A_QUERY = 25  # Each may cost some 12,000 of the 500,000 nodes that a query is allowed.
_TRIES = 3
_MOST_LISTED_COMMITS = 250
_SECOND_LOOK_SECONDS = 1
_NO_STACKS = "The server has no stacked pull requests."
# Fields that only some tokens may see, such as a team that is asked to review. Each comes back null, and we do without.
_DISPENSABLE = frozenset({"branchProtectionRule", "workflowRun", "requestedReviewer"})


class Pull:
    """A pull request's JSON, as it is gathered."""

    def __init__(self, target: Target) -> None:
        self.repository = target.repository.name  # After a read, its present name.
        self.number = target.number
        self.node: Node = {}
        self.wanted: dict[Part, str | None] = {}  # With the cursor to go on from.
        self.missing: dict[Part, str] = {}  # Why an optional part could not be read whole.
        self.commits: list[str] = []

    @property
    def is_merge_state_unknown(self) -> bool:
        words = self.node["mergeable"], self.node["mergeStateStatus"]
        return self.node["state"] == "OPEN" and "UNKNOWN" in words and "CONFLICTING" not in words

    @property
    def rollup(self) -> Node | None:
        return self.node.get(CHECKS.field) or dig(self.node, COMMIT_CHECKS.field, *COMMIT_CHECKS.inner[:-1])

    def take(self, page: Node) -> None:
        if self.node.setdefault("headRefOid", page["headRefOid"]) != page["headRefOid"]:
            raise _Moved
        for part, cursor in self.wanted.items():
            if cursor is None:
                continue
            if (rows := _rows(page, part)) is None:
                raise _Moved
            earlier = _rows(self.node, part)
            assert earlier is not None
            earlier["nodes"] += rows["nodes"]
            earlier["pageInfo"] = rows["pageInfo"]
        self.node = page | self.node
        cursors = {part: _next_cursor(_rows(self.node, part)) for part in self.wanted if part.is_paged}
        self.wanted = {part: cursor for part, cursor in cursors.items() if cursor}


class _Moved(Exception):
    """The pull request changed between two pages."""


class Reading:
    """One read of one or more pull requests on one host. Those that *are_layers* of one stack share it.

    *lacking* holds the parts that this server does not know, and is added to.
    """

    def __init__(self, client: Client, lacking: set[Part], *, are_layers: bool = True) -> None:
        self._are_layers = are_layers
        self._client = client
        self._lacking = lacking
        self._size = PageSize()

    def pulls(self, targets: Sequence[Target], parts: Sequence[Part], *, look_twice: bool = False) -> list[Pull]:
        for _ in range(_TRIES):
            pulls = list(map(Pull, targets))
            try:
                self._gather_or_split(pulls, parts)
                if look_twice:
                    self._look_again([pull for pull in pulls if pull.is_merge_state_unknown])
            except _Moved:
                continue
            for pull in pulls:
                self._finish(pull)
            return pulls
        raise self._client.failure(failures.INCOMPLETE, "The pull request kept changing while it was being read.")

    def _look_again(self, pulls: list[Pull]) -> None:
        """GitHub begins to work a merge state out only when it is asked for."""
        if pulls:
            time.sleep(_SECOND_LOOK_SECONDS)
        for pull in pulls:
            pull.node = {key: value for key, value in pull.node.items() if key not in queries.MERGE_FIELDS}
        self._gather(pulls, [MERGE])

    def _gather_or_split(self, pulls: list[Pull], parts: Sequence[Part]) -> None:
        try:
            self._gather(pulls, parts)
        except Failure as failure:
            if not failures.is_partial(failure) or failure.kind is FailureKind.NOT_FOUND:
                raise
            self._gather_apart(pulls, parts)

    def _gather_apart(self, pulls: list[Pull], parts: Sequence[Part]) -> None:
        for pull in pulls:
            pull.node, pull.missing = {}, {}
        self._gather(pulls, [part for part in parts if part not in OPTIONAL])
        for part in filter(OPTIONAL.__contains__, parts):
            try:
                self._gather(pulls, [part])
            except Failure as failure:
                if not failures.is_partial(failure):
                    raise
                for pull in pulls:
                    pull.missing[part] = failure.message

    def _gather(self, pulls: list[Pull], parts: Sequence[Part]) -> None:
        for pull in pulls:
            # Layers share their stack, so it is read with the first one only.
            has_stack = pull is pulls[0] or not self._are_layers
            pull.wanted = {part: None for part in parts if part is not STACK or has_stack}
        most = _LAYERS_IN_A_QUERY if self._are_layers else _PULLS_IN_A_QUERY
        cursors = {pull: Cursors(self._client.server) for pull in pulls}
        while unfinished := [pull for pull in pulls if pull.wanted]:
            for pull in unfinished:
                self._do_without(pull)
            batch = unfinished[: max(most * self._size.value // 100, 1)]
            for pull in batch:
                if any(pull.wanted.values()):
                    cursors[pull].advance(repr(list(pull.wanted.values())))
            self._fetch(batch)

    def _do_without(self, pull: Pull) -> None:
        for part in self._lacking.intersection(pull.wanted):
            del pull.wanted[part]
            if part is STACK:
                pull.missing[STACK] = _NO_STACKS
            else:
                pull.wanted[COMMIT_CHECKS] = None

    def _fetch(self, pulls: list[Pull]) -> None:
        by_repository = _by_repository(pulls)
        answer = self._client.ask(*_query(by_repository), self._size)
        asked = (part for part in (STACK, CHECKS) if any(part in pull.wanted for pull in pulls))
        if denied := {part for part in asked if any(_denies(problem, part) for problem in answer.problems)}:
            self._lacking |= denied
            return
        by_path: dict[tuple[Any, ...], Pull] = {
            (f"repository{n}", f"pull{p.number}"): p for n, group in by_repository.items() for p in group
        }
        for problem in answer.problems:
            self._excuse(problem, by_path)
        self._client.known_viewer = answer.data["viewer"]["login"]
        for (root, alias), pull in by_path.items():
            pull.repository = answer.data[root]["nameWithOwner"]
            pull.take(answer.data[root][alias])

    def _excuse(self, problem: Problem, pulls: Mapping[tuple[Any, ...], Pull]) -> None:
        """Note an error that lies in an optional part, and raise any other."""
        if lacks_settings(problem) or not _DISPENSABLE.isdisjoint(problem.path):
            return
        pull = pulls.get(problem.path[:2])
        part = next((part for part in OPTIONAL if (part.field,) == problem.path[2:3]), None)
        if pull is None or part is None:
            raise self._client.refusal(problem)
        part = RULES if RULES.field in problem.path else part  # A stack holds its trunk's rules.
        pull.missing.setdefault(part, problem.message)

    def _finish(self, pull: Pull) -> None:
        """Fetch what the combined query cannot hold."""
        shown = 0
        for thread in nodes(pull.node["reviewThreads"]):
            self._remaining_comments(thread, "PullRequestReviewThread")
            shown += sum(comment["state"] == "PENDING" for comment in nodes(thread["comments"]))
        for review in nodes(pull.node["reviews"]):
            # A draft's comments come with their threads. If some did not, its author cannot be judged without them.
            if review["state"] == "PENDING" and review["comments"]["totalCount"] != shown:
                self._more_comments(review, "PullRequestReview", None)
                self._remaining_comments(review, "PullRequestReview")
        pull.commits = [row["commit"]["oid"] for row in nodes(pull.node["commits"])]
        if len(pull.commits) == _MOST_LISTED_COMMITS:
            path = f"/repos/{pull.repository}/compare/{pull.node['baseRefOid']}...{pull.node['headRefOid']}"
            pull.commits = [commit["sha"] for commit in self._client.pages(path, key="commits")]

    def _remaining_comments(self, owner: Node, kind: str) -> None:
        cursors = Cursors(self._client.server)
        while cursor := _next_cursor(owner["comments"]):
            self._more_comments(owner, kind, cursors.advance(cursor))

    def _more_comments(self, owner: Node, kind: str, cursor: str | None) -> None:
        query = (
            f"query($id: ID!, $size: Int!, $after: String) {{ node(id: $id) {{ ... on {kind} {{"
            f" comments(first: $size, after: $after) {{ {queries.REVIEW_COMMENTS} }} }} }} }}"
        )
        page = self._client.graphql(query, {"id": owner["id"], "after": cursor}, self._size)["node"]["comments"]
        owner["comments"].setdefault("nodes", []).extend(page["nodes"])
        owner["comments"]["pageInfo"] = page["pageInfo"]


def dig(node: Any, *path: str | int) -> Node | None:
    """What lies at the end of *path*, or None if something on the way is null or empty."""
    for step in path:
        node = node[step] if node and (isinstance(step, int) or step in node) else None
    return node or None


def _by_repository(pulls: Sequence[Pull]) -> dict[str, list[Pull]]:
    """By the suffix of each repository's alias and variables. The first has none."""
    groups: dict[str, list[Pull]] = {}
    for pull in pulls:
        groups.setdefault(pull.repository, []).append(pull)
    return {str(place or ""): group for place, group in enumerate(groups.values())}


def _query(by_repository: Mapping[str, Sequence[Pull]]) -> tuple[str, Node]:
    names: Node = {}
    cursors: Node = {}
    selection = "viewer { login }"
    for suffix, pulls in by_repository.items():
        names |= {key + suffix: value for key, value in queries.names(pulls[0].repository).items()}
        inside = " ".join(_pull_selection(pull, suffix, cursors) for pull in pulls)
        alias = suffix and f"repository{suffix}: "
        selection += f" {alias}repository(owner: $owner{suffix}, name: $name{suffix}) {{ nameWithOwner {inside} }}"
    declared = [f"${name}: String!" for name in names] + ["$size: Int!"] * ("$size" in selection)
    declared += (f"${name}: String" for name in cursors)
    return f"query({', '.join(declared)}) {{ {selection} }}", names | cursors


def _pull_selection(pull: Pull, suffix: str, cursors: Node) -> str:
    """It adds the variables that it needs to *cursors*."""
    fields = []
    for part, cursor in pull.wanted.items():
        page = "first: $size"
        if cursor:
            cursors[name := f"{part.field}{pull.number}_{suffix}"] = cursor
            page += f", after: ${name}"
        fields.append(part.selection % {"page": page, "number": pull.number})
    return f"pull{pull.number}: pullRequest(number: {pull.number}) {{ headRefOid {' '.join(fields)} }}"


def lacks_settings(problem: Problem) -> bool:
    """GitHub gives an error, beside the data, for a file that is not there."""
    return problem.kind is failures.NOT_FOUND and problem.path[-1:] == ("settings",)


def _rows(node: Node, part: Part) -> Node | None:
    return dig(node[part.field], *part.inner)


def _next_cursor(connection: Node | None) -> str | None:
    return str(connection["pageInfo"]["endCursor"]) if connection and connection["pageInfo"]["hasNextPage"] else None


def _denies(problem: Problem, part: Part) -> bool:
    return problem.type == "undefinedField" and f"'{part.field}'" in problem.message
