"""What GitHub knows about a failed check: its details, the same check on the base, its log and its workflow's run."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from gh_address_cr.api import (
    MOST_LOG_BYTES,
    Annotation,
    Change,
    Check,
    CheckRun,
    Explanation,
    Failure,
    JobStep,
    StepLog,
    Workers,
)
from gh_address_cr_github import failures, queries
from gh_address_cr_github.answers import Node, nodes
from gh_address_cr_github.checks import ACTIONS, ENDINGS
from gh_address_cr_github.client import Client
from gh_address_cr_github.job_log import failed_step
from gh_address_cr_github.reading import dig

type _Identity = tuple[str, str | None, str | None]  # Its name, App and workflow. The base's runs have other events.

_MOST_IDS = 100
_ATTEMPT = "runAttempt"
_SUITE = "checkSuite { app { slug } workflowRun { databaseId %s workflow { name } } }"
_DETAILS = (
    "query($ids: [ID!]!) { nodes(ids: $ids) { ... on StatusContext { context description }"
    f" ... on CheckRun {{ name title summary text {_SUITE}"
    " steps(first: 100) { nodes { name conclusion startedAt completedAt } }"
    " annotations(first: 50) { totalCount nodes { path annotationLevel title message location { start { line } } } }"
    " } } }"
)
_RUNS = f"query($ids: [ID!]!) {{ nodes(ids: $ids) {{ ... on CheckRun {{ {_SUITE % ''} }} }} }}"
_BASE = queries.in_repository(
    "ref(qualifiedName: $base) { target { ... on Commit { history(first: 5) { nodes { statusCheckRollup {"
    " contexts(first: 100) { pageInfo { hasNextPage } nodes { ... on StatusContext { context state createdAt }"
    f" ... on CheckRun {{ name conclusion completedAt {_SUITE % ''} }} }} }} }} }} }} }} }} }}",
    ", $base: String!",
)
_WORKFLOW_FILES = ".github"  # The path of an annotation that is about no file.


def explain(client: Client, change: Change, checks: Sequence[Check]) -> list[Explanation]:
    with Workers() as workers:
        on_base = workers.start(_failing_on_base, client, change)
        try:
            details = list(_nodes(client, _DETAILS % _ATTEMPT, checks))
        except Failure as failure:
            if not failures.REFUSED.describes(failure):
                raise
            details = list(_nodes(client, _DETAILS % "", checks))  # An older Enterprise Server.
        return [_explanation(node, on_base.result()) for node in details]


def read_log(client: Client, repository: str, check: Check, step: JobStep | None) -> StepLog:
    url = f"{client.server.rest_url}/repos/{repository}/actions/jobs/{check.id}/logs"
    response = client.download(url, tail=MOST_LOG_BYTES)
    return StepLog(text=failed_step(response.content.decode(errors="replace"), step), skipped_bytes=response.skipped)


def find_runs(client: Client, change: Change, checks: Sequence[Check]) -> list[CheckRun | None]:
    if not any(check.app == ACTIONS for check in checks):
        return [None] * len(checks)
    path = f"/repos/{change.target.repository.name}/actions/runs"
    rows = list(client.pages(path, {"head_sha": change.head}, key="workflow_runs"))
    by_id = {row["id"]: row for row in rows}
    ids = (_workflow_run(node).get("databaseId") for node in _nodes(client, _RUNS, checks))
    return [_run(by_id.get(run) or client.get(f"{path}/{run}"), rows) if run else None for run in ids]


def _run(row: Node, on_head: Sequence[Node]) -> CheckRun:
    alike = (other for other in on_head if (other["workflow_id"], other["event"]) == (row["workflow_id"], row["event"]))
    return CheckRun(
        id=str(row["id"]),
        attempt=row.get("run_attempt") or 1,
        is_running=row["status"] != "completed",
        is_newest=all(other["created_at"] <= row["created_at"] for other in alike),
    )


def _nodes(client: Client, query: str, checks: Sequence[Check]) -> Iterator[Node]:
    """One for each check, and an empty one for a check that is gone. What a token may not see is null."""
    for batch in itertools.batched(checks, _MOST_IDS, strict=False):
        answer = client.ask(query, {"ids": [check.handle for check in batch]})
        if not answer.data.get("nodes"):
            raise client.refusal(answer.problems[0])
        yield from (node or {} for node in answer.data["nodes"])


def _explanation(node: Node, on_base: Mapping[_Identity, bool]) -> Explanation:
    if not node:
        return Explanation()
    said = (node.get(field) for field in ("description", "title", "summary", "text"))
    annotations = node.get("annotations") or {"totalCount": 0, "nodes": ()}
    return Explanation(
        attempt=_workflow_run(node).get(_ATTEMPT),
        fails_on_base=on_base.get(_identity(node)),
        summary="\n".join(dict.fromkeys(text.strip() for text in said if text)),
        annotations=tuple(map(_annotation, nodes(annotations))),
        unread_annotations=annotations["totalCount"] - len(annotations["nodes"]),
        step=_failed_step(node),
        has_log=_app(node) == ACTIONS,
    )


def _annotation(node: Node) -> Annotation:
    path = "" if node["path"] == _WORKFLOW_FILES else node["path"]
    return Annotation(
        message=": ".join(filter(None, (node["title"], node["message"]))),
        path=path,
        line=node["location"]["start"]["line"] if path else None,
        is_failure=node["annotationLevel"] == "FAILURE",
    )


def _failed_step(node: Node) -> JobStep | None:
    for step in nodes(node.get("steps") or {"nodes": ()}):
        if _state(step["conclusion"]) in ("fail", "cancelled"):
            return JobStep(name=step["name"], started_at=step["startedAt"] or "", ended_at=step["completedAt"] or "")
    return None


def _failing_on_base(client: Client, change: Change) -> dict[_Identity, bool]:
    """Whether the newest run of each check that passed or failed on the base's last commits did fail."""
    variables = queries.names(change.target.repository.name) | {"base": f"refs/heads/{change.base_ref}"}
    commits = None
    with suppress(Failure):  # Then it is unknown.
        commits = dig(client.ask(_BASE, variables).data, "repository", "ref", "target", "history")
    failing: dict[_Identity, bool] = {}
    for commit in nodes(commits or {"nodes": ()}):
        if not (contexts := dig(commit, "statusCheckRollup", "contexts")):
            continue
        for node in sorted(nodes(contexts), key=_ended_at, reverse=True):
            if (state := _state(node.get("conclusion") or node.get("state"))) in ("pass", "fail"):
                failing.setdefault(_identity(node), state == "fail")
        if contexts["pageInfo"]["hasNextPage"]:
            break  # An older commit must not speak for a run that we have not read.
    return failing


def _ended_at(node: Node) -> str:
    return node.get("completedAt") or node.get("createdAt") or ""


def _state(word: str | None) -> str:
    return ENDINGS[word][0] if word in ENDINGS else "pending"


def _identity(node: Node) -> _Identity:
    return node.get("context") or node["name"], _app(node), _workflow_run(node).get("workflow", {}).get("name")


def _app(node: Node) -> str | None:
    return (dig(node, "checkSuite", "app") or {}).get("slug")


def _workflow_run(node: Node) -> Node:
    return dig(node, "checkSuite", "workflowRun") or {}
