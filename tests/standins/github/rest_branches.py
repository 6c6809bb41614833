"""The REST writes that make branches, pull requests and stacks."""

from base64 import b64decode

from .rest import PULL, REPO, Call, pull, route
from .state import Pull, Refusal


@route("PUT", REPO + "/contents/(?P<path>.+)")
def put_contents(call: Call, path: str) -> dict:
    call.world.write("commit", call.repo, call.viewer)
    branch = call.body["branch"]
    sha = call.repo.commit(branch, {path: b64decode(call.body["content"]).decode()}, call.body["message"])
    for item in call.repo.pulls:
        if item.head == branch:
            item.take_branch()
    return {"content": {"sha": call.repo.git("rev-parse", f"{sha}:{path}")}, "commit": {"sha": sha}}


@route("POST", REPO + "/git/refs")
def create_ref(call: Call) -> dict:
    call.world.write("branch", call.repo, call.viewer)
    call.repo.git("update-ref", call.body["ref"], call.body["sha"], "")
    return {"ref": call.body["ref"]}


@route("DELETE", REPO + "/git/refs/heads/(?P<branch>.+)")
def delete_ref(call: Call, branch: str) -> dict:
    call.world.write("delete-branch", call.repo, call.viewer)
    if not call.repo.git("branch", "--list", branch):
        raise Refusal(422, "Reference does not exist")
    call.repo.git("checkout", "-q", "main")
    call.repo.git("branch", "-D", branch)
    return {}


@route("POST", REPO + "/pulls")
def create_pull(call: Call) -> dict:
    call.world.write("pull", call.repo, call.viewer, content=True)
    number, base = len(call.repo.items) + 1, call.body["base"]
    ends = {"base": base, "head": call.body["head"], "base_sha": call.repo.git("rev-parse", base)}
    call.repo.items[number] = item = Pull(call.repo, number, call.body["title"], author=call.viewer, **ends)
    item.take_branch()
    return pull(item)


@route("PATCH", PULL)
def edit_pull(call: Call) -> dict:
    call.world.write("edit", call.repo, call.viewer)
    call.item.state = call.body["state"].upper()
    return pull(call.item)


@route("POST", REPO + "/stacks")
def create_stack(call: Call) -> dict:
    if not call.world.has_stacks:
        raise Refusal(404, "Not Found")
    layers = [call.repo.items[number] for number in call.body["pull_requests"]]
    for layer in layers:
        layer.stack = layers
    return {"number": layers[0].number}


@route("POST", REPO + r"/stacks/(?P<bottom>\d+)/unstack")
def unstack(call: Call, bottom: str) -> dict:
    if not (layers := call.repo.items[int(bottom)].stack):
        raise Refusal(404, "Not Found")
    layers.clear()
    return {}
