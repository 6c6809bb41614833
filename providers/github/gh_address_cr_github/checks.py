"""The checks on a head, and which of them are required."""

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from gh_address_cr import PROGRAM
from gh_address_cr.api import Check, Checks, CheckState, Failure, OwnCheck
from gh_address_cr_github import queries
from gh_address_cr_github.answers import Node, nodes
from gh_address_cr_github.client import Client
from gh_address_cr_github.reading import Pull
from gh_address_cr_github.rules import Requirement, Rules

# Any other word is still pending, so that an unknown one never passes.
ENDINGS: dict[str, tuple[CheckState, str]] = {
    "SUCCESS": ("pass", ""),
    "SKIPPED": ("skipped", ""),
    "NEUTRAL": ("skipped", ""),
    "CANCELLED": ("cancelled", ""),
    "FAILURE": ("fail", ""),
    "ERROR": ("fail", ""),
    "TIMED_OUT": ("fail", "timed out"),
    "ACTION_REQUIRED": ("fail", "asks for an action"),
    "STARTUP_FAILURE": ("fail", "could not start"),
    "STALE": ("fail", "went stale, and will never finish"),
}
_NOT_STARTED = "9"  # Sorts after every time.
ACTIONS = "github-actions"


class _Run(NamedTuple):
    name: str
    word: str
    started: str
    is_required: bool
    url: str
    node_id: str
    id: int = 0
    app: str | None = None  # None for a commit status.
    app_id: int | None = None
    suite: str = ""
    workflow: str = ""
    event: str = ""
    workflow_run: str = ""
    creator: str = ""  # Of a commit status.
    headline: str = ""


def read_checks(client: Client, repository: str, pull: Pull, rules: Rules, env: Mapping[str, str]) -> Checks:
    runs, required = _latest(pull), _Required(rules, pull)
    workflow, job = _own_job(client, repository, runs, env)
    unreadable = pull.missing.get(queries.CHECKS) or pull.missing.get(queries.COMMIT_CHECKS)
    unreported = set() if unreadable else required.unmet_by(runs)
    own_names = {PROGRAM, job}
    others: list[Check] = []
    own = [Check(name=name, state="pending", required=True) for name in sorted(unreported & own_names)]
    for run in runs:
        is_our_job = run.name == job and run.app == ACTIONS and run.workflow in ("", workflow or run.workflow)
        (own if is_our_job or run.name == PROGRAM else others).append(_check(run, required.includes(run)))
    where = f"{client.server.host}/{repository}"
    return Checks(
        runs=tuple(sorted(others, key=lambda check: check.name)),
        unreported=tuple(sorted(unreported - own_names)),
        unreadable=unreadable and f"{unreadable} (reading checks needs `checks` and `statuses`: read)",
        rules_unreadable=rules.unreadable,
        own=tuple(OwnCheck(check=c, is_this_run=job is not None, rerun_command=_rerun(c, where)) for c in own),
    )


class _Required:
    """Which runs the rules ask for."""

    def __init__(self, rules: Rules, pull: Pull) -> None:
        self._rules = rules
        # GitHub's own word on a run knows every pin, but may go by a stack's layer rather than by its trunk.
        self._trusts_github = rules.branch == pull.node["baseRefName"]

    def includes(self, run: _Run) -> bool:
        if ruled := [requirement for requirement in self._rules.ruled if requirement.name == run.name]:
            return any(_meets(run, requirement) for requirement in ruled)
        return run.is_required or (run.name in self._rules.protected and not self._trusts_github)

    def unmet_by(self, runs: Sequence[_Run]) -> set[str]:
        ruled = {each.name for each in self._rules.ruled if not any(_meets(run, each) for run in runs)}
        return ruled | (self._rules.protected - {run.name for run in runs if self.includes(run)})


def _meets(run: _Run, requirement: Requirement) -> bool:
    if run.name != requirement.name:
        return False
    # A commit status does not name its App.
    return requirement.app_id in (None, run.app_id) or (run.app is None and run.is_required)


def _latest(pull: Pull) -> list[_Run]:
    """GitHub keeps superseded runs. The same name under another workflow or event is another check."""
    rollup = pull.rollup
    # Just after a push, the new head can come with the checks of the old one.
    if not rollup or (rollup["commit"] or {}).get("oid") != pull.node["headRefOid"]:
        return []
    is_blocked = pull.node["mergeStateStatus"] == "BLOCKED"
    latest = {}
    for run in sorted(map(_run, nodes(rollup["contexts"])), key=lambda run: (run.started, run.id)):
        # Where workflows are hidden from us, a green run must not cover the red one that blocks the merge.
        suite = run.suite if is_blocked and run.app == ACTIONS and not run.workflow_run else ""
        latest[run.name, run.app, run.workflow, run.event, suite] = run
    return list(latest.values())


def _run(node: Node) -> _Run:
    if "context" in node:
        return _Run(
            name=node["context"],
            word=node["state"],
            started=node["createdAt"],
            is_required=node["isRequired"],
            url=node["targetUrl"] or "",
            node_id=node["id"],
            creator=(node["creator"] or {}).get("login", "").removesuffix("[bot]"),
            headline=node["description"] or "",
        )
    suite = node["checkSuite"]
    app, workflow_run = suite["app"] or {}, suite["workflowRun"] or {}
    return _Run(
        name=node["name"],
        word=node["conclusion"] if node["status"] == "COMPLETED" else node["status"],
        started=node["startedAt"] or node["completedAt"] or _NOT_STARTED,
        is_required=node["isRequired"],
        url=node["detailsUrl"] or "",
        node_id=node["id"],
        id=node["databaseId"] or 0,
        app=app.get("slug", ""),
        app_id=app.get("databaseId"),
        suite=suite["id"],
        workflow=workflow_run.get("workflow", {}).get("name", ""),
        event=workflow_run.get("event", ""),
        workflow_run=str(workflow_run.get("databaseId") or ""),
        headline=node["title"] or "",
    )


def _check(run: _Run, required: bool) -> Check:
    state, outcome = ENDINGS.get(run.word, ("pending", ""))
    return Check(
        name=run.name,
        state=state,
        required=required,
        url=run.url,
        id=str(run.id or ""),
        handle=run.node_id,
        outcome=outcome,
        app=run.app or run.creator,
        headline=run.headline,
    )


def _rerun(check: Check, repository: str) -> str | None:
    found = re.search(r"/actions/runs/([0-9]+)", check.url)
    return f"gh run rerun {found[1]} --repo {shlex.quote(repository)}" if found else None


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
