"""Tasks as they are stored."""

import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import attrs
import sqlalchemy as sa
from cattrs.preconf.json import make_converter

from gh_address_cr.api import FailureKind, Finding, bad_input
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import tasks

converter = make_converter()


@attrs.frozen(kw_only=True)
class Verdict:
    """The one comment on a task. A review has `findings`, and a triage the fields after them."""

    kind: Literal["review", "triage"]
    verdict: str  # approve, needs-work or abstain; valid or invalid.
    summary: str
    revision: str  # The commit or branch that was read.
    usage: Mapping[str, float]
    findings: tuple[Finding, ...] = ()
    cause: str = ""
    path: str = ""
    line: int | None = None
    missing: tuple[str, ...] = ()


@attrs.frozen(kw_only=True)
class Task:
    id: int
    state: Literal["new", "review", "accept", "cleanup", "done", "cancelled"]
    text: str
    url: str
    reason_code: str  # Why it was last refused, or failed.
    reason: str
    verdict: Verdict | None
    job: str
    attempts: int
    created_at: float
    updated_at: float


def list_tasks(service: Service, *conditions: sa.ColumnElement[bool]) -> list[Task]:
    """Oldest first."""
    rows = service.database.rows(tasks.select().where(*conditions).order_by(tasks.c.id))
    return [converter.structure(row._asdict() | {"verdict": json.loads(row.verdict or "null")}, Task) for row in rows]


def load_task(service: Service, number: int) -> Task:
    if 0 < number < 2**31 and (found := list_tasks(service, tasks.c.id == number)):
        return found[0]
    failure = bad_input("TASK_NOT_FOUND", f"There is no task {number}.", "`task list` shows them all.")
    raise failure.but(kind=FailureKind.NOT_FOUND)


def move(service: Service, number: int, origins: tuple[str, ...], **values: object) -> None:
    """Change a task if it is in one of the states *origins*."""
    update = tasks.update().where(tasks.c.id == number, tasks.c.state.in_(origins))
    service.database.write(update.values(updated_at=time.time(), **values))


def workspace_of(service: Service, number: int) -> Path:
    return service.folder / "tasks" / str(number)
