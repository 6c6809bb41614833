"""What came of a `command-session`."""

from typing import Literal, TypedDict

from gh_address_cr.output.shown import Shown
from gh_address_cr.support.errors import BAD_INPUT


class Step(TypedDict):
    id: str
    status: Literal["SUCCESS", "FAILED"]
    reason_code: str
    exit_code: int
    stdout: str
    stderr: str


class CommandSessionResult(TypedDict):
    """The output of `command-session`."""

    status: Literal["SUCCESS", "PARTIAL"]
    reason_code: str
    exit_code: int
    results: list[Step]


def step_result(name: str, exit_code: int, code: str, stdout: str, stderr: str) -> Step:
    return {
        "id": name,
        "status": "FAILED" if exit_code else "SUCCESS",
        "reason_code": code,
        "exit_code": exit_code,
        "stdout": stdout,
        "stderr": stderr,
    }


def render_steps(steps: list[Step]) -> Shown:
    exit_code = BAD_INPUT if any(step["exit_code"] for step in steps) else 0
    document: CommandSessionResult = {
        "status": "PARTIAL" if exit_code else "SUCCESS",
        "reason_code": "COMMAND_SESSION_PARTIAL" if exit_code else "COMMAND_SESSION_COMPLETE",
        "exit_code": exit_code,
        "results": steps,
    }
    lines = (f"== {s['id']}: exit {s['exit_code']} ==\n{s['stdout']}{s['stderr']}".rstrip() for s in steps)
    return Shown(document, lambda: "\n".join(lines), exit_code)
