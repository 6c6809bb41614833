"""How a request reaches each kind of reviewer: a person's `notify_url`, the built-in reviewer, an outside agent."""

import json
import os
import sys
import sysconfig
import tempfile
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from subprocess import CompletedProcess

import attrs
import requests

from gh_address_cr import PROGRAM
from gh_address_cr.api import (
    Failure,
    PlainComposer,
    ReviewResult,
    ReviewSettings,
    Session,
    Source,
    SqliteStore,
    cancelled_when,
    excerpt,
    review,
)
from gh_address_cr_producers.ai import Workspace, clean, prepare_workspace
from gh_address_cr_service.budget import Allowance
from gh_address_cr_service.lanes.channel import listening
from gh_address_cr_service.lanes.delivery import Errand, Final, reviewer_named
from gh_address_cr_service.lanes.reports import assignment_token
from gh_address_cr_service.lanes.routing import not_open, target_of
from gh_address_cr_service.lanes.tool import (
    ASSIGNMENT_VARIABLE,
    DONE,
    NEEDS_REVIEW,
    SOCKET_VARIABLE,
    STATUS_TOOL,
    WAIT_AUTHOR,
)
from gh_address_cr_service.logs import as_failure
from gh_address_cr_service.sandbox import Sandbox, mounts
from gh_address_cr_service.service import Service

_STATUS_OF_VERDICT = {"approve": DONE, "needs-work": WAIT_AUTHOR}
_UNCONFIRMED = "The notification may not have arrived, and is not sent twice. The request is in the reviewer's queue."
_NOTIFY_SECONDS = 20


def deliver(service: Service, thread: int, round: int, attempt: int) -> None:
    """The job."""
    errand = Errand(service, thread, round)
    if errand.is_superseded() or errand.assignment.delivery in ("delivered", "failed"):
        return
    way = {"person": notify, "model": ask_model, "command": run_agent}[errand.assignment.kind]
    try:
        if errand.assignment.status == NEEDS_REVIEW:
            with cancelled_when(errand.is_cancelled):
                way(errand)
        else:  # The report came before a crash, or before the notification.
            errand.finish()
    except Exception as error:
        errand.fail(as_failure(error), attempt)


def notify(errand: Errand) -> None:
    """No error names the URL, which is often a secret."""
    config = errand.service.config
    if errand.assignment.delivery == "running":  # A worker died while it was sending.
        return errand.finish(notice=_UNCONFIRMED)
    if not (url := reviewer_named(config, errand.assignment.reviewer).notify_url):
        return errand.finish()
    document = errand.document()
    document["thread_url"] = config.dashboard.url and f"{config.dashboard.url.rstrip('/')}/threads/{document['thread']}"
    headers = {"Idempotency-Key": str(document["id"])}
    errand.start()
    try:
        answer = requests.post(
            url, json=document, headers=headers, timeout=_NOTIFY_SECONDS, allow_redirects=False, stream=True
        )
    except requests.ReadTimeout:
        return errand.finish(notice=_UNCONFIRMED)
    except (requests.RequestException, ValueError) as error:
        raise Failure("NOTIFY_FAILED", f"The `notify_url` cannot be reached ({type(error).__name__}).") from None
    answer.close()
    if answer.status_code >= 300:
        kind = Failure if answer.status_code >= 500 or answer.status_code in (408, 429) else Final
        raise kind("NOTIFY_FAILED", f"The `notify_url` answered with HTTP {answer.status_code}.")
    return errand.finish()


def ask_model(errand: Errand) -> None:
    setup = errand.service.setup
    source = _open_source(errand)
    _, watched = setup.repositories.get(errand.submission.repository, (None, None))
    allowance = Allowance(errand.service, errand.submission.repository)
    options = setup.config.model_options(watched, errand.assignment.agent_words) | {"purse": allowance}
    options |= {"extra_instructions": errand.assignment.instructions, "cancelled": errand.is_cancelled}
    # A ledger of its own, or `watch` would post these findings with its next review.
    with tempfile.TemporaryDirectory(prefix="lane-", ignore_cleanup_errors=True) as folder, allowance.reviewing():
        errand.start()
        session = Session(setup.app_with(store=SqliteStore(Path(folder))), source.target)
        try:
            with allowance.naming_the_cap():
                result = review(session, ["ai"], ReviewSettings(options=options))
        except Failure as failure:
            if failure.details.get("usage", {}).get("output_tokens"):
                raise Final(failure.code, str(failure)) from failure
            raise
    reason = excerpt(f"It abstained: {' '.join(result.problems.values()) or result.summary}", 1000)
    errand.finish(review=_review_text(result), status=_STATUS_OF_VERDICT.get(str(result.verdict), ""), reason=reason)


def run_agent(errand: Errand) -> None:
    source = _open_source(errand)
    token = assignment_token(errand.service, errand.assignment, errand.round)
    with tempfile.TemporaryDirectory(prefix="lane-", ignore_cleanup_errors=True) as temporary:
        root = Path(temporary).resolve()
        workspace = prepare_workspace(source, root, {})
        if workspace.no_source:
            raise Failure("SOURCE_UNAVAILABLE", workspace.no_source)
        errand.start()
        try:
            done = _run(errand, workspace, token, _agent_request(errand, source, root))
        except Failure as failure:
            raise Final(failure.code, str(failure)) from failure
    said, complaint = (
        data.decode(errors="replace").replace(token, "[redacted]") for data in (done.stdout, done.stderr)
    )
    if done.returncode:
        message = f"The agent exited with {done.returncode}. {excerpt(complaint[-1000:], 1000)}"
        raise Final("AGENT_FAILED", message.strip(), details={"output": said.strip()})
    errand.finish(review=said.strip(), reason=f"The agent ended without calling {STATUS_TOOL['name']}.")


def _open_source(errand: Errand) -> Source:
    target = target_of(errand.service, errand.submission.url)
    provider = errand.service.setup.app.provider(target.repository.provider)
    source = Source(target, provider, None, lambda: provider.read(target))
    if source.snapshot.change.state != "open":
        refusal = not_open(source.snapshot.change)
        raise Final(refusal.code, str(refusal))
    return source


def _review_text(result: ReviewResult) -> str:
    findings = map(PlainComposer().unsigned, result.findings)
    return "\n\n".join((result.summary, *findings)).strip()


def _agent_request(errand: Errand, source: Source, root: Path) -> bytes:
    """The token is not in it, so that it need never reach a model."""
    earlier = (each for each in errand.messages if each.id < errand.request.id)
    request = errand.document() | {
        "title": clean(source.snapshot.change.title),
        "head": source.snapshot.change.head,
        "workspace": str(root),
        "conversation": [
            {name: getattr(each, name) for name in ("round", "kind", "author", "status", "body")} for each in earlier
        ],
        "tool": STATUS_TOOL,
        "mcp_server": {"command": PROGRAM, "args": ["mcp"], "env_vars": [ASSIGNMENT_VARIABLE, SOCKET_VARIABLE]},
    }
    return json.dumps(request).encode() + b"\n"


def _run(errand: Errand, workspace: Workspace, token: str, request: bytes) -> CompletedProcess[bytes]:
    with listening(errand.service, workspace.root / "report.sock") as place:
        return _with_this_program(errand.service.setup.sandbox).run(
            errand.assignment.agent_words,
            workspace.head.root,
            env={ASSIGNMENT_VARIABLE: token, SOCKET_VARIABLE: str(place)},
            stdin=request,
            shared=[workspace.root],
        )


def _with_this_program(sandbox: Sandbox) -> Sandbox:
    """The agent starts our MCP server inside. Under Docker, the image must hold it."""
    if sandbox.kind == "docker":
        return sandbox
    names = {"gh_address_cr", *(each.module.partition(".")[0] for each in entry_points(group="gh_address_cr"))}
    specs = filter(None, map(find_spec, sorted(names)))
    packages = [Path(folder) for spec in specs for folder in spec.submodule_search_locations or ()]
    path = os.pathsep.join((sandbox.host_env.get("PATH", os.defpath), sysconfig.get_path("scripts")))
    visible = (*sandbox.visible, *mounts.installations(Path(sys.executable), ""), *packages)
    return attrs.evolve(sandbox, visible=visible, host_env={**sandbox.host_env, "PATH": path})
