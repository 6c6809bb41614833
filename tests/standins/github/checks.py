"""How checks group into suites and workflow runs, and the writes that change them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from .state import APP_ID, APP_LOGIN, Check, Refusal, Repo, World, new_id, now


@dataclass
class Suite:
    """One App's check runs on one commit. For Actions, it is one run of one workflow."""

    repo: Repo
    sha: str
    checks: list[Check]

    @property
    def first(self) -> Check:
        return self.checks[0]

    @property
    def id(self) -> int:
        return self.repo.id_for("suite", self.sha, self.first.suite)

    @property
    def run_id(self) -> int:
        return self.first.workflow_run or self.repo.id_for("run", self.sha, self.first.suite)

    @property
    def workflow_id(self) -> int:
        return self.repo.id_for("workflow", self.first.workflow)

    @property
    def run_url(self) -> str:
        return f"{self.repo.url}/actions/runs/{self.run_id}"

    @property
    def attempt(self) -> int:
        return max(c.attempt for c in self.checks)

    @property
    def updated_at(self) -> str:
        return max(c.at or "" for c in self.checks)

    @property
    def branch(self) -> str:
        return next((p.head for p in self.repo.pulls if self.sha in p.commits()), "main")

    @property
    def state(self) -> str:
        """As `Check.state`, for the whole suite."""
        checks = newest(self.checks)
        if len(states := {c.state for c in checks}) == 1:
            return states.pop()
        if any(c.running for c in checks):
            return "IN_PROGRESS"
        return "FAILURE" if any(c.failed for c in checks) else "SUCCESS"

    def every_attempt(self) -> list[Check]:
        return [attempt for check in self.checks for attempt in (*check.earlier, check)]

    def url_of(self, check: Check) -> str:
        return f"{self.run_url}/job/{check.id}" if check.is_job else f"{self.repo.url}/runs/{check.id}"


def newest(checks: Iterable[Check]) -> list[Check]:
    """The checks that no later one of the same name and suite has superseded."""
    return list({(c.name, c.suite): c for c in sorted(checks, key=lambda c: c.at or "queued")}.values())


def suites_on(repo: Repo, sha: str, checks: list[Check]) -> list[Suite]:
    keys = dict.fromkeys(c.suite for c in checks if not c.commit_status)
    return [Suite(repo, sha, [c for c in checks if c.suite == key]) for key in keys]


def suites(repo: Repo) -> list[Suite]:
    return [suite for sha, checks in repo.checks_by_commit().items() for suite in suites_on(repo, sha, checks)]


def annotations_of(check: Check) -> list[dict]:
    """`Check.annotations` with the defaults filled in, under REST's names."""
    return [
        {
            "path": a.get("path", ".github"), "start_line": a.get("line") or 1,
            "end_line": a.get("end_line") or a.get("line") or 1, "message": a["message"],
            "annotation_level": a.get("level", "failure").lower().replace("error", "failure"),
            "title": a.get("title", ""), "raw_details": a.get("raw_details", ""),
        }
        for a in check.annotations
    ]  # fmt: skip


def rerun(world: World, viewer: str, run: Suite, jobs: list[Check]) -> None:
    """Each job keeps its `Check`, so a test can finish it; the attempt before stays readable by its old id."""
    current = newest(run.checks)
    if any(c.running for c in current):
        raise Refusal(403, "This workflow is already running")
    if not jobs:
        raise Refusal(403, "This workflow run cannot be retried")
    if any(job not in current for job in jobs):
        raise Refusal(403, "Only jobs from the current attempt can be re-run")
    world.write("rerun", run.repo, viewer)
    attempt = run.attempt + 1
    for job in jobs:
        job.earlier.append(replace(job, earlier=[]))
        job.state, job.attempt, job.id, job.at = "QUEUED", attempt, new_id(), max(job.at, now())


def post_status(world: World, viewer: str, repo: Repo, sha: str, given: dict) -> Check:
    if given.get("state") not in ("error", "failure", "pending", "success"):
        raise Refusal(422, "Validation failed: State is not included in the list")
    if len(given.get("description") or "") > 140:
        raise Refusal(422, "Validation failed: Description is too long (maximum is 140 characters)")
    world.write("status", repo, viewer)
    status = Check(given.get("context") or "default", given["state"].upper(), commit_status=True, creator=viewer)
    status.description, status.url = given.get("description"), given.get("target_url")
    if viewer == APP_LOGIN:
        status.app, status.app_id = viewer.removesuffix("[bot]"), APP_ID
    checks = repo.checks_by_commit().get(sha)
    checks = repo.past_checks.setdefault(sha, []) if checks is None else checks
    checks[:] = [c for c in checks if not (c.commit_status and c.name.lower() == status.name.lower())] + [status]
    return status
