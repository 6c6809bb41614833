"""Routes for issues, and for making and ending merge requests."""

from .base import DEVELOPER, Json, allow, found, require
from .routing import MR, Call, P, route
from .views import merge_request


@route("POST", P + "/issues")
def open_issue(call: Call) -> Json:
    require(call.params, "title")
    allow(call.project.has_issues)
    return call.project.add_issue(call.params["title"], call.params.get("description", ""), call.viewer)


@route("GET", P + "/issues")
def list_issues(call: Call) -> list[Json]:
    allow(call.project.has_issues)
    rows = [row for row in reversed(call.project.issues) if row["created_at"] >= call.params.get("created_after", "")]
    rows = [row for row in rows if call.params.get("author_id") in (None, str(row["author"]["id"]))]
    return [row for row in rows if call.params.get("search", "") in row["description"]]


@route("GET", P + "/issues/:number(?P<notes>/notes|)")
def get_issue(call: Call, number: str, notes: str) -> Json | list[Json]:
    issue = found(next((row for row in call.project.issues if str(row["iid"]) == number), None))
    return issue["notes"] if notes else issue


@route("POST", P + "/repository/commits")
def make_commit(call: Call) -> Json:
    require(call.params, "branch", "commit_message", "actions")
    allow(call.project.level(call.viewer) >= DEVELOPER)
    project, branch = call.project, call.params["branch"]
    if start := call.params.get("start_branch"):
        project.repo.git("branch", branch, start)
    project.repo.commit(branch, {action["file_path"]: action["content"] for action in call.params["actions"]})
    for mr in project.merge_requests:
        if mr.branch == branch:
            mr.take_branch(call.viewer)
    return {"id": project.sha(branch)}


@route("DELETE", P + "/repository/branches/:branch")
def delete_branch(call: Call, branch: str) -> None:
    call.project.repo.git("checkout", "-q", "main")
    call.project.repo.git("branch", "-D", branch)


@route("POST", P + "/merge_requests")
def open_merge_request(call: Call) -> Json:
    require(call.params, "source_branch", "target_branch", "title")
    fields = {name: call.params[name] for name in ("source_branch", "target_branch", "title")}
    mr = call.project.propose(author=call.viewer, **fields)
    mr.take_branch()
    return merge_request(mr, "single")


@route("PUT", MR)
def edit_merge_request(call: Call) -> Json:
    if call.params.get("state_event") == "close":
        call.mr.state = "closed"
    return merge_request(call.mr, "single")
