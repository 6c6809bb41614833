"""The checks on a head, and which of them are required."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from gh_address_cr.api import Check, Checks, CheckState, Failure
from gh_address_cr_github import failures, queries
from gh_address_cr_github.answers import Node, nodes
from gh_address_cr_github.client import Client
from gh_address_cr_github.reading import Pull

# Any other word is still pending, so that an unknown one never passes.
_STATES: dict[str, CheckState] = {
    "SUCCESS": "pass",
    "SKIPPED": "skipped",
    "NEUTRAL": "skipped",
    "CANCELLED": "cancelled",
    "FAILURE": "fail",
    "ERROR": "fail",
    "TIMED_OUT": "fail",
    "ACTION_REQUIRED": "fail",
    "STARTUP_FAILURE": "fail",
}
_NOT_STARTED = "9"  # Sorts after every time.


class Rules(NamedTuple):
    required: frozenset[str] = frozenset()
    unreadable: str | None = None


class _Run(NamedTuple):
    name: str
    word: str
    started: str
    is_required: bool
    url: str
    id: int = 0
    app: str | None = None  # None for a commit status.
    workflow: str = ""
    event: str = ""
    workflow_run: str = ""


def read_rules(client: Client, repository: str, branch: str, pull: Pull) -> Rules:
    """The checks that *branch* requires, by its protection and by rulesets."""
    required: set[str] = set()
    unreadable = None
    for read in (partial(_protected, pull=pull), _ruled):
        try:
            required |= read(client, repository, branch)
        except Failure as failure:
            if not failures.is_partial(failure):
                raise
            unreadable = failure.message
    return Rules(frozenset(required), unreadable)


def read_checks(client: Client, repository: str, pull: Pull, rules: Rules, env: Mapping[str, str]) -> Checks:
    rollup = pull.node.get("statusCheckRollup")
    # Just after a push, the new head can come with the checks of the old one.
    is_current = rollup and (rollup["commit"] or {}).get("oid") == pull.node["headRefOid"]
    runs = [_run(row) for row in nodes(rollup["contexts"])] if rollup and is_current else []
    own_workflow, own_name = _own_job(client, repository, runs, env)
    latest = {
        (run.name, run.app, run.workflow, run.event): run
        for run in sorted(runs, key=lambda run: (run.started, run.id))
        if not (run.name == own_name and run.app == "github-actions" and own_workflow in (None, run.workflow))
    }
    unreadable = pull.missing.get(queries.CHECKS)
    return Checks(
        runs=tuple(sorted((_check(run, rules) for run in latest.values()), key=lambda check: check.name)),
        unreported=() if unreadable else tuple(sorted(rules.required - {own_name, *(run.name for run in runs)})),
        unreadable=unreadable and f"{unreadable} (reading checks needs `checks`, `statuses` and `actions`: read)",
        rules_unreadable=rules.unreadable,
    )


def _protected(client: Client, repository: str, branch: str, pull: Pull) -> set[str]:
    if branch == pull.node["baseRefName"] and queries.RULES not in pull.missing:
        ref = pull.node["baseRef"]
    else:
        query = queries.in_repository(f"ref(qualifiedName: $ref) {{ {queries.PROTECTION} }}", ", $ref: String!")
        answer = client.ask(query, queries.names(repository) | {"ref": f"refs/heads/{branch}"})
        if problems := [problem for problem in answer.problems if "branchProtectionRule" not in problem.path]:
            raise client.refusal(problems[0])
        ref = answer.data["repository"]["ref"]
    return {name for rule in (ref or {}).values() if rule for name in rule["requiredStatusCheckContexts"] or () if name}


def _ruled(client: Client, repository: str, branch: str) -> set[str]:
    try:
        rules = list(client.pages(f"/repos/{repository}/rules/branches/{quote(branch, safe='')}"))
    except Failure as failure:
        if failures.NOT_FOUND.describes(failure) or "Upgrade to GitHub" in failure.message:
            return set()  # The server or the plan has no rulesets.
        raise
    lists = (rule["parameters"]["required_status_checks"] for rule in rules if rule["type"] == "required_status_checks")
    return {check["context"] for checks in lists for check in checks}


def _run(node: Node) -> _Run:
    if "context" in node:
        return _Run(node["context"], node["state"], node["createdAt"], node["isRequired"], node["targetUrl"] or "")
    suite = node["checkSuite"]
    workflow_run = suite["workflowRun"] or {}
    return _Run(
        name=node["name"],
        word=node["conclusion"] if node["status"] == "COMPLETED" else node["status"],
        started=node["startedAt"] or node["completedAt"] or _NOT_STARTED,
        is_required=node["isRequired"],
        url=node["detailsUrl"] or "",
        id=node["databaseId"] or 0,
        app=(suite["app"] or {}).get("slug", ""),
        workflow=workflow_run.get("workflow", {}).get("name", ""),
        event=workflow_run.get("event", ""),
        workflow_run=str(workflow_run.get("databaseId") or ""),
    )


def _check(run: _Run, rules: Rules) -> Check:
    required = run.is_required or run.name in rules.required
    return Check(name=run.name, state=_STATES.get(run.word, "pending"), required=required, url=run.url)


def _own_job(
    client: Client, repository: str, runs: list[_Run], env: Mapping[str, str]
) -> tuple[str | None, str | None]:
    """The workflow and the check name of the Actions job that we run in. Its earlier runs are left out with it."""
    job, run_id = env.get("GITHUB_JOB"), env.get("GITHUB_RUN_ID", "")
    if not job or env.get("GITHUB_REPOSITORY", repository).lower() != repository.lower():
        return None, None
    running = [run for run in runs if run.word == "IN_PROGRESS" and run.workflow_run in ("", run_id)]
    ours = [run for run in running if run.name == job]
    if not ours:  # It has a display name, which no variable holds.
        ours = [run for run in running if run.workflow_run]
    if len(ours) > 1 and (name := _job_on_this_runner(client, repository, run_id, env)):
        ours = [run for run in ours if run.name == name]
    return (ours[0].workflow, ours[0].name) if len(ours) == 1 else (env.get("GITHUB_WORKFLOW"), job)


def _job_on_this_runner(client: Client, repository: str, run_id: str, env: Mapping[str, str]) -> str | None:
    try:
        jobs = list(client.pages(f"/repos/{repository}/actions/runs/{quote(run_id, safe='')}/jobs", key="jobs"))
    except Failure:
        return None  # Then our job counts as pending, which is safe.
    here = [
        job["name"] for job in jobs if (job["status"], job["runner_name"]) == ("in_progress", env.get("RUNNER_NAME"))
    ]
    return here[0] if len(here) == 1 else None
