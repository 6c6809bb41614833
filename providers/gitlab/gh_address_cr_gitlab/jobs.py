"""Why a job failed, and which attempt it was."""

import re
from collections.abc import Sequence
from functools import cache, partial

from gh_address_cr.api import MOST_LOG_BYTES, Change, Check, CheckRun, Explanation, StepLog, Workers, plain_log
from gh_address_cr_gitlab.client import Client, Json, project_path
from gh_address_cr_gitlab.code import find_commit, tip_of
from gh_address_cr_gitlab.pipelines import ENDINGS, is_job, own_name

# A time and a stream, which newer runners put before each line. `+` goes on with the line before.
_TAG = r"\d{4}-\d\d-\d\dT[\d:.]+Z [0-9a-f]{2}[OE]"
_SECTION = r"section_(?:start|end):\d+:[\w.-]+(?:\[[^\]\n]*\])?\r?"
_SCRIPT = r"\d+:(?:step|build)_script\b"


def explain(client: Client, change: Change, checks: Sequence[Check]) -> list[Explanation]:
    with Workers() as workers:
        on_base = workers.start(_on_base, client, change)
        runs = find_runs(client, checks)
        return [
            Explanation(
                attempt=run.attempt if run else None,
                fails_on_base=on_base.result().get(own_name(check)),
                summary=check.headline,
                has_log=is_job(check),
            )
            for check, run in zip(checks, runs, strict=True)
        ]


def find_runs(client: Client, checks: Sequence[Check]) -> list[CheckRun | None]:
    """A job is run again alone, as a new job of the same name."""
    every_attempt = cache(partial(client.rows, include_retried="true"))
    return [_run(check, every_attempt(f"{check.handle}/jobs")) if is_job(check) else None for check in checks]


def read_log(client: Client, job: Check) -> StepLog:
    response = client.download(client.url(f"{job.id}/trace"), tail=MOST_LOG_BYTES)
    return StepLog(text=failed_part(response.text), skipped_bytes=response.skipped)


def failed_part(trace: str) -> str:
    """What the job's script printed, and the runner's errors after it. All of the trace, if it never got so far."""
    text = re.sub(rf"(?m)^{_TAG} ?", "", re.sub(rf"\n{_TAG}\+", "", trace))
    from_start = re.split(rf"section_start:{_SCRIPT}.*\n", text)[-1]  # The rest of that line is its heading.
    script, *rest = re.split(rf"(?=section_end:{_SCRIPT})", from_start, maxsplit=1)
    errors = [line for part in rest for line in _plain(part).split("\n") if line.startswith(("ERROR: ", "FATAL: "))]
    return "\n".join([_plain(script).strip("\n"), *errors])


def _plain(text: str) -> str:
    return plain_log(re.sub(_SECTION, "", text))


def _run(job: Check, rows: Sequence[Json]) -> CheckRun | None:
    if not (attempts := [row for row in rows if row["name"] == own_name(job)]):
        return None
    latest = max(attempts, key=lambda row: row["id"])
    path = f"{job.id.rpartition('/')[0]}/{latest['id']}"
    return CheckRun(id=path, attempt=len(attempts), is_running=latest["status"] not in ENDINGS)


def _on_base(client: Client, change: Change) -> dict[str, bool]:
    """Whether each job that has passed or failed on the target branch's tip failed."""
    repository = change.target.repository
    tip = find_commit(client, repository, tip_of(change.base_ref))
    rows = client.rows(f"{project_path(repository)}/repository/commits/{tip['id']}/statuses") if tip else []
    ended = (row for row in sorted(rows, key=lambda row: row["id"]) if row["status"] in ("success", "failed"))
    return {row["name"]: row["status"] == "failed" for row in ended}
