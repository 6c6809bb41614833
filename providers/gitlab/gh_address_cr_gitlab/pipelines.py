"""The jobs of the head's pipeline, as checks. GitLab requires no job by name, only that the pipeline succeed."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence

import attrs

from gh_address_cr import PROGRAM
from gh_address_cr.api import Check, Checks, CheckState, Failure, OwnCheck, Workers
from gh_address_cr_gitlab.client import HIDDEN, Client, Json, hidden_as_nothing

_WHOLE = "pipeline"
_INSIDE = " > "  # Between the names of a trigger and of a job in its pipeline.
_DEEPEST = 2  # As child pipelines nest.
# Any other word is still pending, so that an unknown one never passes.
ENDINGS: dict[str, CheckState] = {"success": "pass", "failed": "fail", "canceled": "cancelled", "skipped": "skipped"}


class Pipelines:
    def __init__(self, client: Client, env: Mapping[str, str]) -> None:
        self._client = client
        self._own_job = env.get("CI_JOB_ID")

    def checks(self, request: Json, project: Json) -> Checks:
        is_required = must_succeed(request, project)
        if is_required and "head_pipeline" not in request:
            return Checks(unreadable="GitLab hides this project's pipelines from the token's user.")
        try:
            if not (pipeline := request.get("head_pipeline")) or not self._is_of_head(pipeline, request):
                return Checks(unreported=(_WHOLE,) if is_required else ())
            runs = list(self._jobs(pipeline, is_required))
        except Failure as failure:
            if failure.kind not in HIDDEN:
                raise
            return Checks(unreadable=f"{failure.message} The token's user must see the project that ran the pipeline.")
        runs += self._unexplained(pipeline, runs, project, is_required)
        own = [
            OwnCheck(check=run, is_this_run=self._is_this_job(run), rerun_command=_retry(run))
            for run in runs
            if self._is_ours(run)
        ]
        others = sorted((run for run in runs if not self._is_ours(run)), key=lambda run: run.name)
        return Checks(runs=tuple(others), own=tuple(own))

    def earlier_names(self, path: str) -> list[str]:
        """The jobs of the latest pipeline of the merge request at *path* that is not its head's."""
        request, client = self._client.get(path), self._client
        with hidden_as_nothing():
            for pipeline in next(client.pages(f"{path}/pipelines")).rows():
                if pipeline["status"] != "skipped" and not self._is_of_head(pipeline, request):
                    return [job.name for job in self._jobs(pipeline, False) if not self._is_ours(job)]
        return []

    def _is_of_head(self, pipeline: Json, request: Json) -> bool:
        """Even `head_pipeline` may be an earlier commit's. And the head's may have run on a merge made for it."""
        if pipeline["sha"] == request["sha"]:
            return True
        if not re.fullmatch(r"refs/merge-requests/\d+/(?:merge|train)", pipeline["ref"]):
            return False
        merge = self._client.get(f"/projects/{pipeline['project_id']}/repository/commits/{pipeline['sha']}")
        return request["sha"] in merge["parent_ids"]

    def _jobs(self, pipeline: Json, is_required: bool, depth: int = 0) -> Iterator[Check]:
        project, rows = f"/projects/{pipeline['project_id']}", self._client.rows
        path = f"{project}/pipelines/{pipeline['id']}"
        with Workers() as workers:
            listed = workers.start(rows, f"{path}/jobs"), workers.start(rows, f"{path}/bridges")
            statuses = statuses_of(self._client, pipeline)
            jobs, triggers = (each.result() for each in listed)
        is_held = any(row["status"] == "manual" and not row["allow_failure"] for row in (*jobs, *triggers))
        names = {row["name"] for row in (*jobs, *triggers)}
        yield from (attrs.evolve(_check(row, f"{project}/jobs", is_required, is_held), handle=path) for row in jobs)
        yield from (_check(row, "external", is_required, False) for row in statuses if row["name"] not in names)
        for row in triggers:
            yield from self._triggered(_check(row, "trigger", is_required, is_held), row["downstream_pipeline"], depth)

    def _triggered(self, trigger: Check, child: Json | None, depth: int) -> Iterator[Check]:
        """A trigger that does not wait for its child is green whatever the child does, and so is the pipeline."""
        jobs = []
        if child and depth < _DEEPEST:
            with hidden_as_nothing():  # It may be another project's. The trigger's own status is what GitLab goes by.
                jobs = list(self._jobs(child, trigger.required and trigger.state != "pass", depth + 1))
        yield from (attrs.evolve(job, name=trigger.name + _INSIDE + job.name) for job in jobs)
        if not self._explain(jobs, trigger):
            yield trigger

    def _unexplained(self, pipeline: Json, runs: Sequence[Check], project: Json, is_required: bool) -> list[Check]:
        """The pipeline itself, where no job shows what is wrong with it, as when its configuration is invalid."""
        whole = _check(pipeline | {"name": _WHOLE}, _WHOLE, is_required, False)
        if whole.state == "skipped" and is_required and not project.get("allow_merge_on_skipped_pipeline"):
            return [attrs.evolve(whole, state="fail", outcome="was skipped, which this project does not accept")]
        return [] if self._explain(runs, whole) else [whole]

    def _explain(self, parts: Sequence[Check], whole: Check) -> bool:
        """Whether *parts* say all that their *whole* would. Our own job keeps it running, even if it may fail."""
        if whole.state in ("pass", "skipped"):
            return bool(parts)
        deciding = (part for part in parts if part.required == whole.required or self._is_this_job(part))
        return any(part.failed if whole.failed else part.state == "pending" for part in deciding)

    def _is_ours(self, check: Check) -> bool:
        return self._is_this_job(check) or own_name(check) == PROGRAM

    def _is_this_job(self, check: Check) -> bool:
        return check.id.endswith(f"/jobs/{self._own_job}")


def must_succeed(request: Json, project: Json) -> bool:
    """A group can demand it too, which shows only in the merge request's status."""
    return bool(
        project.get("only_allow_merge_if_pipeline_succeeds")
        or request.get("merge_when_pipeline_succeeds")
        or request.get("detailed_merge_status") in ("ci_must_pass", "ci_still_running")
    )


def statuses_of(client: Client, pipeline: Json) -> list[Json]:
    """Its jobs in brief, and what other services have reported to it."""
    path = f"/projects/{pipeline['project_id']}/repository/commits/{pipeline['sha']}/statuses"
    return client.rows(path, pipeline_id=pipeline["id"])


def is_job(check: Check) -> bool:
    """Then its `id` is the job's path, and its `handle` the pipeline's."""
    return bool(check.handle)


def is_triggered(check: Check) -> bool:
    return is_job(check) and _INSIDE in check.name


def own_name(check: Check) -> str:
    return check.name.rpartition(_INSIDE)[2]


def _check(row: Json, kind: str, is_required: bool, is_held: bool) -> Check:
    """*is_held* says that a manual job blocks the pipeline, so that the jobs behind it wait for a person too."""
    status, reason = row["status"], row.get("failure_reason") or "script_failure"
    is_optional = bool(row.get("allow_failure"))
    is_unwanted = status == "manual" and is_optional
    has_other_cause = status == "failed" and reason != "script_failure"
    return Check(
        name=row["name"],
        state="skipped" if is_unwanted else ENDINGS.get(status, "pending"),
        required=is_required and not is_optional,
        url=row.get("web_url") or row.get("target_url") or "",
        id=f"{kind}/{row['id']}",
        outcome=f"failed ({reason.replace('_', ' ')})" if has_other_cause else "",
        headline=row.get("description") or row.get("yaml_errors") or "",
        app=(row.get("author") or {}).get("username", ""),
        manual=not is_unwanted and (status == "manual" or (status == "created" and is_held)),
    )


def _retry(job: Check) -> str | None:
    """GitLab refuses to retry a job that has not ended."""
    project, found, number = job.url.partition("/-/jobs/")
    return shlex.join(["glab", "ci", "retry", number, "--repo", project]) if found and job.failed else None
