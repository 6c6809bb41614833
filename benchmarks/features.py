"""`wait`, logs, `apply`, `inbox` and bots' postings by each route, at a usual size and at ten times that.

The CLI and the API each start a process. The MCP server is running already, as it is for an agent.
"""

import asyncio
import dataclasses
import json
import time
from collections.abc import Callable
from typing import NamedTuple

from mcp import Client, StdioServerParameters
from measuring import run, start_afresh, through_api

from harness import FILE, PROGRAM, ROOT, User, source
from standins.github import Check, GitHubTwin, actions_log

ROUND_TRIP = 0.05
FAILURE = "FAILED tests/test_app.py::test_load - assert None == 3"
POSTING = ROOT / "tests/producers/postings/coderabbit-review.md"


def with_checks(user, count):
    user.pull.checks += [Check(f"job-{n}") for n in range(count)]


def with_log(user, lines):
    passing = "tests/test_app.py::test_other PASSED\n" * (lines // 2)
    user.pull.repo.required_checks.append("unit")
    log = actions_log(("pytest", f"{passing}{FAILURE}\n{passing}"), failed=0)
    user.pull.checks.append(Check("unit", "FAILURE", log=log))


def with_suggestions(user, count):
    for n in range(1, count + 1):
        user.pull.add_thread(FILE, 2 * n, f"Like this:\n```suggestion\nguarded_{n} = guard({n})\n```\n")


def with_pulls(user, count):
    for number in range(2, count + 1):
        user.pull.repo.items[number] = dataclasses.replace(user.pull, number=number)


def with_postings(user, count):
    text = POSTING.read_text(encoding="utf-8")
    for n in range(count):
        user.pull.add_review("COMMENTED", text.replace("src/", f"src/part_{n}/"), "coderabbitai[bot]")


class Case(NamedTuple):
    work: str
    size: int
    unit: str
    prepare: Callable
    command: str
    call: str
    proof: str  # Words that each route's output must hold.
    arguments: dict = frozendict()

    def target(self, user):
        return [] if self.command == "inbox" else user.target


_ADDRESS = "api.render_summary(session, api.list_items(session))"
CASES = (
    Case("`wait`", 20, "checks", with_checks, "wait", "api.render_wait(session, api.wait(session))", '"exit_code":0'),
    Case("A failed job's log", 20_000, "lines", with_log, "address", _ADDRESS, FAILURE),
    Case(
        "`apply --all`",
        20,
        "suggestions",
        with_suggestions,
        "apply",
        "api.render_applied(api.apply(session, everything=True))",
        '"written":true',
        {"all": True},
    ),
    Case("`inbox`", 10, "pull requests", with_pulls, "inbox", "api.render_inbox(api.inbox())", '"pr_number":"10"'),
    Case("Bots' postings", 10, "reviews", with_postings, "address", _ADDRESS, "Close the cursor"),
)


def by_cli(case, user):
    cost = run(user, PROGRAM, case.command, *case.target(user), *(f"--{flag}" for flag in case.arguments))
    return cost.seconds, cost.stdout.decode()


def by_api(case, user):
    cost = through_api(user, f"print(api.json_text({case.call}.document))")
    return cost.seconds, cost.stdout.decode()


def by_mcp(case, user):
    async def call():
        target = {"target": " ".join(words)} if (words := case.target(user)) else {}
        async with Client(StdioServerParameters(command=PROGRAM, args=["mcp"], env=user.env, cwd=user.cwd)) as client:
            await client.list_tools()
            started = time.perf_counter()
            result = await client.call_tool(case.command, {**target, **case.arguments})
            return time.perf_counter() - started, json.dumps(result.structured_content, separators=(",", ":"))

    return asyncio.run(call())


def measure(case, size):
    with GitHubTwin(rtt=ROUND_TRIP) as twin:
        user = User(twin, twin.add_repo().add_pull({FILE: source(lines=500)}))
        case.prepare(user, size)
        for route in (by_cli, by_api, by_mcp):
            start_afresh(user)
            user.pull.repo.git("checkout", "--", ".")
            seconds, output = route(case, user)
            assert case.proof in output, output[:1000]
            yield f"{seconds:.2f} s"


if __name__ == "__main__":
    print("| Work | Size | CLI | API | MCP |\n|---|---|---|---|---|")
    for case in CASES:
        for size in (case.size, 10 * case.size):
            print(f"| {case.work} | {size:,} {case.unit} | {' | '.join(measure(case, size))} |", flush=True)
