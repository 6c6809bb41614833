"""`task`: read-only reviews of a pull request or an issue, which wait for a person to accept them."""

from typing import Any

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation
from gh_address_cr_service.cli import columns, open_service, service_options
from gh_address_cr_service.json_values import moment
lazy from gh_address_cr.api import Failure, PlainComposer, place_text
lazy from gh_address_cr_service.service import Service
lazy from gh_address_cr_service.tasks.flow import accept_task, cancel_task, create_task, run_task
lazy from gh_address_cr_service.tasks.records import Task, Verdict, converter, list_tasks, load_task, workspace_of

_NEXT = {"new": "A running `watch` reviews it, or use `task run {}`.", "accept": "If it will do: `task accept {}`."}
_id = click.argument("number", metavar="ID", type=int)


@click.group()
@service_options
def task() -> None:
    """Review a pull request or triage an issue, without writing to the forge.

    \b
    Example:
      gh-address-cr task create 'Is https://github.com/acme/widgets/issues/12 real?'
      gh-address-cr task run 1
      gh-address-cr task accept 1
    """


@task.command()
@click.argument("text", nargs=-1, required=True)
@service_options
@pass_invocation
def create(invocation: Invocation, text: tuple[str, ...]) -> None:
    """Make a task of a TEXT that holds an issue's or a pull request's URL.

    \b
    Example:
      gh-address-cr task create 'Check https://github.com/acme/widgets/pull/12' --config service.toml
    """
    service = open_service(invocation)
    _show(invocation, service, create_task(service, " ".join(text)))


@task.command()
@_id
@service_options
@pass_invocation
def run(invocation: Invocation, number: int) -> None:
    """Review a task now.

    \b
    Example:
      gh-address-cr task run 1 --config service.toml
    """
    service = open_service(invocation)
    try:
        _show(invocation, service, run_task(service, number))
    except Failure as failure:
        raise failure.but(details={"id": number, "state": load_task(service, number).state}) from failure


@task.command()
@_id
@service_options
@pass_invocation
def show(invocation: Invocation, number: int) -> None:
    """Show a task and its verdict.

    \b
    Example:
      gh-address-cr task show 1 --json --config service.toml
    """
    service = open_service(invocation)
    _show(invocation, service, load_task(service, number))


@task.command("list")
@service_options
@pass_invocation
def list_(invocation: Invocation) -> None:
    """List all tasks.

    \b
    Example:
      gh-address-cr task list --config service.toml
    """
    service = open_service(invocation)
    tasks = list_tasks(service)
    rows = [(each.id, each.state, each.url, each.verdict.verdict if each.verdict else each.reason) for each in tasks]
    text = columns([("ID", "STATE", "URL", "OUTCOME"), *rows]) if rows else "There are no tasks."
    invocation.emit([_document(service, each) for each in tasks], text)


@task.command()
@_id
@service_options
@pass_invocation
def accept(invocation: Invocation, number: int) -> None:
    """Accept a task's verdict, and remove its workspace.

    \b
    Example:
      gh-address-cr task accept 1 --config service.toml
    """
    service = open_service(invocation)
    _show(invocation, service, accept_task(service, number))


@task.command()
@_id
@service_options
@pass_invocation
def cancel(invocation: Invocation, number: int) -> None:
    """Stop a task, and remove its workspace.

    \b
    Example:
      gh-address-cr task cancel 1 --config service.toml
    """
    service = open_service(invocation)
    _show(invocation, service, cancel_task(service, number))


def _document(service: Service, subject: Task) -> dict[str, Any]:
    workspace = workspace_of(service, subject.id)
    return {
        "id": subject.id,
        "state": subject.state,
        "text": subject.text,
        **{name: getattr(subject, name) or None for name in ("url", "reason_code", "reason")},
        "workspace": str(workspace) if workspace.exists() else None,
        "created_at": moment(subject.created_at),
        "updated_at": moment(subject.updated_at),
        "comments": [converter.unstructure(subject.verdict)] if subject.verdict else [],
    }


def _show(invocation: Invocation, service: Service, subject: Task) -> None:
    document = _document(service, subject)
    blocks = (
        f"Task {subject.id}: {subject.state}\n{subject.text}",
        subject.reason and f"{subject.reason_code}: {subject.reason}",
        *(_verdict(subject.verdict) if subject.verdict else ()),
        document["workspace"] and f"Workspace: {document['workspace']}",
        _NEXT.get(subject.state, "").format(subject.id),
    )
    invocation.emit(document, "\n\n".join(filter(None, blocks)))


def _verdict(verdict: Verdict) -> list[str]:
    place = f" ({place_text(verdict.path, verdict.line)})" if verdict.path else ""
    return [
        f"Verdict: {verdict.verdict}\n{verdict.summary}",
        *map(PlainComposer().unsigned, verdict.findings),
        (verdict.cause or verdict.path) and f"Likely cause{place}: {verdict.cause}",
        "\n".join(f"Missing: {entry}" for entry in verdict.missing),
    ]
