"""Checks, commit statuses and Actions in the REST API."""

import io
import zipfile

from .actions import steps_of
from .checks import Suite, annotations_of, newest, post_status, rerun, suites, suites_on
from .rest import REPO, Call, Download, api_root, counted, route, user
from .state import RUNNING, Check, Refusal, Repo

COMMIT, CHECK = REPO + "/commits/(?P<ref>.+)", REPO + r"/check-runs/(?P<id>\d+)"
JOB, RUN = REPO + r"/actions/jobs/(?P<id>\d+)", REPO + r"/actions/runs/(?P<id>\d+)"


def progress(state: str, started: str, ended: str) -> dict:
    if state in RUNNING:
        return {"status": state.lower(), "conclusion": None, "started_at": started, "completed_at": None}
    return {"status": "completed", "conclusion": state.lower(), "started_at": started, "completed_at": ended}


def app(check: Check) -> dict:
    return {"id": check.app_id, "slug": check.app, "name": check.app_name}


def common(suite: Suite, check: Check) -> dict:
    return progress(check.state, check.at, check.at) | {
        "id": check.id, "node_id": f"CR_{check.id}", "name": check.name, "head_sha": suite.sha,
        "html_url": suite.url_of(check),
    }  # fmt: skip


def check_run(suite: Suite, check: Check) -> dict:
    url = f"{api_root(suite.repo)}/check-runs/{check.id}"
    return common(suite, check) | {
        "url": url, "details_url": check.url or suite.url_of(check), "app": app(check), "check_suite": {"id": suite.id},
        "output": {
            "title": check.title, "summary": check.summary, "text": check.text,
            "annotations_count": len(check.annotations), "annotations_url": f"{url}/annotations",
        },
    }  # fmt: skip


def job(suite: Suite, check: Check) -> dict:
    root, steps = api_root(suite.repo), steps_of(check)
    return common(suite, check) | {
        "url": f"{root}/actions/jobs/{check.id}", "check_run_url": f"{root}/check-runs/{check.id}",
        "run_id": suite.run_id, "run_url": f"{root}/actions/runs/{suite.run_id}", "run_attempt": check.attempt,
        "workflow_name": check.workflow, "head_branch": suite.branch,
        "runner_name": check.runner or ("Runner 1" if steps else None),
        "steps": [progress(s.state, s.started, s.ended) | {"name": s.name, "number": s.number} for s in steps],
    }  # fmt: skip


def run(suite: Suite) -> dict:
    first, url = suite.first, f"{api_root(suite.repo)}/actions/runs/{suite.run_id}"
    state = progress(suite.state, first.at, first.at)
    return {
        "id": suite.run_id, "node_id": f"WFR_{suite.run_id}", "name": first.workflow, "display_title": first.workflow,
        "status": state["status"], "conclusion": state["conclusion"], "event": first.event,
        "workflow_id": suite.workflow_id, "check_suite_id": suite.id, "run_number": 1, "run_attempt": suite.attempt,
        "head_sha": suite.sha, "head_branch": suite.branch, "url": url, "html_url": suite.run_url,
        "jobs_url": f"{url}/jobs", "logs_url": f"{url}/logs",
        "created_at": first.at, "run_started_at": first.at, "updated_at": suite.updated_at,
    }  # fmt: skip


def workflow(suite: Suite) -> dict:
    name = suite.first.workflow
    return {"id": suite.workflow_id, "name": name, "path": f".github/workflows/{name.lower()}.yml", "state": "active"}


def status(repo: Repo, check: Check) -> dict:
    return {
        "id": check.id, "node_id": f"SC_{check.id}", "context": check.name, "state": check.state.lower(),
        "description": check.description, "target_url": check.url or f"{repo.url}/runs/{check.id}",
        "created_at": check.at, "updated_at": check.at, "creator": user(check.poster),
    }  # fmt: skip


def checks_at(call: Call, ref: str) -> tuple[str, list[Check]]:
    known = call.repo.checks_by_commit()
    try:
        sha = ref if ref in known else call.repo.pushed(ref)
    except Refusal:
        raise Refusal(422, f"No commit found for SHA: {ref}") from None
    return sha, known.get(sha, [])


def shown(call: Call, suite: Suite) -> list[Check]:
    return suite.every_attempt() if call.query.get("filter") == "all" else newest(suite.checks)


def asked_state(call: Call, row: dict) -> bool:
    return "status" not in call.query or call.query["status"] in (row["status"], row["conclusion"])


def all_runs(call: Call) -> list[Suite]:
    return [suite for suite in suites(call.repo) if suite.first.is_job]


def one[T](found: list[T]) -> T:
    if not found:
        raise Refusal(404, "Not Found")
    return found[0]


def find_check(among: list[Suite], id: str) -> tuple[Suite, Check]:
    return one([(suite, check) for suite in among for check in suite.every_attempt() if check.id == int(id)])


def find_run(call: Call, id: str) -> Suite:
    return one([suite for suite in all_runs(call) if suite.run_id == int(id)])


route("GET", CHECK)(lambda call, id: check_run(*find_check(suites(call.repo), id)))
route("GET", CHECK + "/annotations")(lambda call, id: annotations_of(find_check(suites(call.repo), id)[1]))
route("GET", JOB)(lambda call, id: job(*find_check(all_runs(call), id)))
route("GET", RUN)(lambda call, id: run(find_run(call, id)))
route("GET", RUN + "/artifacts")(lambda call, id: counted("artifacts", []))
route("GET", REPO + "/actions/workflows")(
    lambda call: counted("workflows", list({s.workflow_id: workflow(s) for s in all_runs(call)}.values()))
)
route("GET", REPO + r"/actions/workflows/(?P<id>\d+)")(
    lambda call, id: one([workflow(s) for s in all_runs(call) if s.workflow_id == int(id)])
)


@route("GET", COMMIT + "/check-runs")
def check_runs(call: Call, ref: str) -> dict:
    name, app_id = call.query.get("check_name"), call.query.get("app_id")
    rows = [
        check_run(suite, c) for suite in suites_on(call.repo, *checks_at(call, ref)) for c in shown(call, suite)
        if name in (None, c.name) and app_id in (None, str(c.app_id))
    ]  # fmt: skip
    return counted("check_runs", [row for row in rows if asked_state(call, row)])


@route("GET", COMMIT + "/check-suites")
def check_suites(call: Call, ref: str) -> dict:
    return counted("check_suites", [
        progress(s.state, s.first.at, s.first.at) | {"id": s.id, "head_sha": s.sha, "app": app(s.first)}
        for s in suites_on(call.repo, *checks_at(call, ref))
    ])  # fmt: skip


@route("GET", COMMIT + "/status")
def combined_status(call: Call, ref: str) -> dict:
    sha, checks = checks_at(call, ref)
    rows = [status(call.repo, c) for c in newest(checks) if c.commit_status]
    states = {r["state"] for r in rows}
    state = "failure" if states & {"failure", "error"} else "success" if states == {"success"} else "pending"
    return counted("statuses", rows) | {"state": state, "sha": sha}


@route("GET", COMMIT + "/statuses")
@route("GET", REPO + "/statuses/(?P<ref>.+)")
def statuses(call: Call, ref: str) -> list:
    return [status(call.repo, c) for c in reversed(checks_at(call, ref)[1]) if c.commit_status]


@route("POST", REPO + "/statuses/(?P<ref>[0-9a-f]{40})")
def create_status(call: Call, ref: str) -> dict:
    return status(call.repo, post_status(call.world, call.viewer, call.repo, checks_at(call, ref)[0], call.body))


@route("GET", REPO + "/actions/runs")
def runs(call: Call) -> dict:
    keys = {"head_sha": "head_sha", "branch": "head_branch", "event": "event", "check_suite_id": "check_suite_id"}
    rows = [
        row for row in map(run, all_runs(call))
        if asked_state(call, row) and all(call.query.get(name) in (None, str(row[key])) for name, key in keys.items())
    ]  # fmt: skip
    return counted("workflow_runs", sorted(rows, key=lambda row: row["created_at"], reverse=True))


@route("GET", RUN + "/jobs")
def jobs(call: Call, id: str) -> dict:
    suite = find_run(call, id)
    return counted("jobs", [job(suite, check) for check in shown(call, suite)])


def log_of(check: Check) -> bytes:
    if check.running:
        raise Refusal(404, "Not Found")
    if check.log is None:
        raise Refusal(410, "Gone")
    return check.log.encode(errors="surrogateescape")


@route("GET", JOB + "/logs")
def job_log(call: Call, id: str) -> Download:
    return Download("text/plain", log_of(find_check(all_runs(call), id)[1]))


@route("GET", RUN + "/logs")
def run_logs(call: Call, id: str) -> Download:
    """One file for each job, and none for single steps."""
    checks, data = newest(find_run(call, id).checks), io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for index, check in enumerate([c for c in checks if c.running or c.log is not None] or checks):
            archive.writestr(f"{index}_{check.name.replace('/', '')}.txt", log_of(check))
    return Download("application/zip", data.getvalue())


@route("POST", RUN + "/rerun(?P<only_failed>-failed-jobs)?")
def rerun_run(call: Call, id: str, only_failed: str | None) -> dict:
    suite = find_run(call, id)
    rerun(call.world, call.viewer, suite, [c for c in newest(suite.checks) if c.failed or not only_failed])
    return {}


@route("POST", JOB + "/rerun")
def rerun_job(call: Call, id: str) -> dict:
    suite, check = find_check(all_runs(call), id)
    rerun(call.world, call.viewer, suite, [check])
    return {}
