"""Checks, suites and workflow runs in the shapes of the GraphQL schema."""

from collections import Counter
from functools import partial
from typing import Any

from .actions import steps_of
from .checks import Suite, annotations_of, newest, suites_on
from .merging import is_required
from .state import RUNNING, Check, Refusal, Repo
lazy from .graph import Node, View


def progress(state: str, ended: str) -> Node:
    if state in RUNNING:
        return {"status": state, "conclusion": None, "completedAt": None}
    return {"status": "COMPLETED", "conclusion": state, "completedAt": ended}


def overall(checks: list[Check]) -> str:
    return "FAILURE" if any(c.failed for c in checks) else "PENDING" if any(c.running for c in checks) else "SUCCESS"


class CommitChecks:
    """The checks on one commit."""

    def __init__(self, view: View, repo: Repo, sha: str, checks: list[Check]) -> None:
        self.view, self.repo, self.sha, self.checks = view, repo, sha, checks
        self.suites = {suite.first.suite: suite for suite in suites_on(repo, sha, checks)}
        self.statuses = [c for c in checks if c.commit_status]

    def find(self, node_id: str) -> Node | None:
        builders = {f"SC_{c.id}": partial(self.context, c) for c in self.statuses}
        for suite in self.suites.values():
            builders |= {f"CR_{c.id}": partial(self.context, c) for c in suite.every_attempt()}
            builders |= {f"CS_{suite.id}": partial(self.suite, suite), f"WFR_{suite.run_id}": partial(self.run, suite)}
        return builders[node_id]() if node_id in builders else None

    def commit(self) -> Node:
        return self.view.commit(self.repo, self.sha)

    def rollup(self) -> Node | None:
        """Superseded runs count here, as on GitHub."""
        contexts: Node = {"rows": [partial(self.context, c) for c in self.checks]}
        for kind, commit_status in (("checkRun", False), ("statusContext", True)):
            counts = Counter(c.state for c in self.checks if c.commit_status == commit_status)
            contexts[f"{kind}Count"] = counts.total()
            contexts[f"{kind}CountsByState"] = [{"state": state, "count": n} for state, n in sorted(counts.items())]
        node = {"id": f"SCR_{self.sha}", "state": overall(self.checks), "contexts": contexts, "commit": self.commit}
        return node if self.checks else None

    def status(self) -> Node | None:
        latest = {c.name: self.context(c) for c in newest(self.statuses)}
        return {
            "state": overall(newest(self.statuses)), "commit": self.commit,
            "contexts": list(latest.values()), "context": lambda name: latest.get(name),
        } if latest else None  # fmt: skip

    def check_suites(self, filterBy: dict | None = None) -> list[Node]:
        app, name = (filterBy or {}).get("appId"), (filterBy or {}).get("checkName")
        found = (s for s in self.suites.values() if app in (None, s.first.app_id))
        return [self.suite(s) for s in found if name in (None, *(c.name for c in s.checks))]

    def context(self, check: Check) -> Node | Refusal:
        if self.view.viewer in self.repo.cannot_read_checks:
            return Refusal(403, "Resource not accessible by personal access token")
        common = {"isRequired": lambda **_: is_required(self.repo, check)}
        if check.commit_status:
            return common | {
                "__typename": "StatusContext", "id": f"SC_{check.id}", "context": check.name, "state": check.state,
                "targetUrl": check.url or f"{self.repo.url}/runs/{check.id}", "description": check.description,
                "createdAt": check.at, "updatedAt": check.at, "creator": self.view.actor(check.poster),
                "commit": self.commit,
            }  # fmt: skip
        suite = self.suites[check.suite]
        url = suite.url_of(check)
        return common | progress(check.state, check.at) | {
            "__typename": "CheckRun", "id": f"CR_{check.id}", "databaseId": check.id, "name": check.name,
            "detailsUrl": check.url or url, "url": url, "permalink": url, "startedAt": check.at,
            "title": check.title, "summary": check.summary, "text": check.text,
            "checkSuite": lambda: self.suite(suite), "repository": lambda: self.view.repository(self.repo),
            "steps": lambda number=None, **_: [
                progress(s.state, s.ended) | {"name": s.name, "number": s.number, "startedAt": s.started}
                for s in steps_of(check) if number in (None, s.number)
            ],
            "annotations": lambda **_: [
                {
                    "path": a["path"], "annotationLevel": a["annotation_level"].upper(), "message": a["message"],
                    "title": a["title"], "rawDetails": a["raw_details"],
                    "location": {end: {"line": a[f"{end}_line"], "column": None} for end in ("start", "end")},
                    "blobUrl": f"{self.repo.url}/blob/{self.sha}/{a['path']}",
                }
                for a in annotations_of(check)
            ],
        }  # fmt: skip

    def suite(self, suite: Suite) -> Node:
        def runs(filterBy: dict | None = None, **_: Any) -> list[Node]:
            by = filterBy or {}
            statuses = by.get("statuses") or ([by["status"]] if by.get("status") else None)
            wanted = {"name": by.get("checkName") and [by["checkName"]], "status": statuses}
            wanted["conclusion"] = by.get("conclusions")
            nodes = map(self.context, suite.every_attempt() if by.get("checkType") == "ALL" else newest(suite.checks))
            return [n for n in nodes if all(not values or n[key] in values for key, values in wanted.items())]

        first = suite.first
        return progress(suite.state, first.at) | {
            "__typename": "CheckSuite", "id": f"CS_{suite.id}", "databaseId": suite.id, "commit": self.commit,
            "createdAt": first.at, "updatedAt": suite.updated_at, "checkRuns": runs,
            "app": {"id": f"A_{first.app_id}", "databaseId": first.app_id, "slug": first.app, "name": first.app_name},
            "workflowRun": lambda: self.run(suite), "repository": lambda: self.view.repository(self.repo),
        }  # fmt: skip

    def run(self, suite: Suite) -> Node | None:
        first = suite.first
        return {
            "__typename": "WorkflowRun", "id": f"WFR_{suite.run_id}", "databaseId": suite.run_id, "url": suite.run_url,
            "event": first.event, "runAttempt": suite.attempt, "runNumber": 1, "checkSuite": lambda: self.suite(suite),
            "createdAt": first.at, "updatedAt": suite.updated_at,
            "workflow": {"id": f"W_{suite.workflow_id}", "databaseId": suite.workflow_id, "name": first.workflow},
        } if first.is_job else None  # fmt: skip
