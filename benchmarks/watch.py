"""`watch` at scale, against the stand-in GitHub with a 50 ms round trip. It needs Linux, and takes five minutes.

PYTHONPATH=tests python benchmarks/watch.py [idle] [workers]
"""

import copy
import re
import sys
import tempfile
import time
from pathlib import Path

from harness import FILE
from operator_kit import LINTED, Operator, eventually
from standins.github import GitHubTwin
from standins.postgres import Postgres

REPOSITORIES, PULLS_IN_EACH, HEADS, CYCLES = 200, 10, 100, 3


def idle(twin, operator):
    """The pull requests are drafts, to spare 2,000 reviews first. An idle poll treats them as it does reviewed ones."""
    model = twin.add_repo().add_pull({FILE: "x = 1\n"}, draft=True)
    names = [f"acme/repository-{index}" for index in range(REPOSITORIES)]
    for name in names:
        twin.world.repos[name] = repo = copy.copy(model.repo)
        repo.name = name
        repo.items = {n: type(model)(**vars(model) | {"repo": repo, "number": n}) for n in range(1, PULLS_IN_EACH + 1)}
    operator.configure(*(LINTED | {"name": name} for name in names), poll_seconds=10)
    operator.once()
    started = time.monotonic()
    operator.once()
    whole = time.monotonic() - started
    twin.requests.clear()
    with operator.watching() as watch:
        eventually(lambda: len(twin.requests) >= CYCLES * REPOSITORIES and all(r.status for r in twin.requests))
        peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{watch.pid}/status").read_text(encoding="ascii"))
    cycles = [twin.requests[n * REPOSITORIES : (n + 1) * REPOSITORIES] for n in range(CYCLES)]
    size = f"{REPOSITORIES} repositories, {len(operator.states()):,} open pull requests"
    yield f"Slowest of {CYCLES} idle cycles, {size}", f"{max(c[-1].at - c[0].at for c in cycles) + twin.rtt:.1f} s"
    yield "The same as one `watch --once`, from start to exit", f"{whole:.1f} s"
    yield (
        "Requests that cost rate-limit points",
        f"{sum(r.status != 304 for r in twin.requests)} of {len(twin.requests)}",
    )
    yield "Peak memory", f"{int(peak[1]) / 1024:.0f} MB"


def workers(twin, operator):
    repo = twin.add_repo()
    pulls = [repo.add_pull({FILE: f"x = {number}  # TODO\n"}) for number in range(HEADS)]
    with Postgres() as postgres:
        operator.configure(LINTED, database_url=postgres.new_database(), poll_seconds=5)
        started = time.monotonic()
        taken_over = operator.work_with_a_death(HEADS)
        seconds = time.monotonic() - started
    once = sum(len(pull.reviews) == len(pull.threads) == 1 for pull in pulls)
    yield "Heads reviewed exactly once by three workers on PostgreSQL, one killed midway", f"{once} of {HEADS}"
    yield "Jobs taken over from it", taken_over
    yield "Time, at one write a second", f"{seconds:.0f} s"


if __name__ == "__main__":
    print("| Measure | Result |\n|---|---|")
    for part in (idle, workers):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with GitHubTwin(rtt=0.05) as twin, tempfile.TemporaryDirectory() as folder:
                for label, result in part(twin, Operator(Path(folder), twin.env())):
                    print(f"| {label} | {result} |", flush=True)
