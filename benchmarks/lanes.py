"""Routing, the dashboard's table while pages are open, and the MCP tools."""

import asyncio
import json
import random
import re
import statistics
import subprocess
import threading
import time
from contextlib import suppress

import requests
from mcp import Client, StdioServerParameters

from gh_address_cr_service.config import Lane
from gh_address_cr_service.lanes import globs, people, records, reports, rules
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import assignments, submissions
from harness import FILE, PROGRAM, User, source
from standins.github import GitHubTwin

FILES, LANES, SUBMISSIONS, PAGES = 3000, 100, 10_000, 50
ROUND_TRIP = 0.05
SPREAD = 0.7  # As in dashboard.js.


def timed(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def row(work, seconds):
    print(f"| {work} | {statistics.median(seconds) * 1000:,.0f} ms | {max(seconds) * 1000:,.0f} ms |", flush=True)


def routing():
    """Half of the lanes match, and each run compiles its patterns anew."""
    paths = tuple(f"services/team{n * 50 // FILES}/src/part{n % 7}/file_{n}.py" for n in range(FILES))
    labels = tuple(f"label-{n}" for n in range(100))
    lanes = [
        Lane(
            name=f"lane-{n}",
            reviewers=("maintainer",),
            paths=(f"**/*.x{n}", f"**/{{api,rpc}}/v{n}/**", f"services/team{n}/**/*.py"),
            labels=(f"label-{n}",),
            title=("change",),
            max_files=FILES,
            match="all",
        )
        for n in range(LANES)
    ]

    def run():
        globs.compiled.cache_clear()
        re.purge()
        facts = rules.Facts(author="author", title="Change", labels=labels, paths=paths, files=FILES)
        assert sum(rules.route(lane, facts).matched for lane in lanes) == LANES // 2

    row(f"Routing {FILES:,} files through {LANES} lanes", [timed(run) for _ in range(10)])


def fill(service):
    pulls, lanes = [], []
    for n in range(1, SUBMISSIONS + 1):
        name, status = f"acme/part-{n % 20}", ("needs_review", "wait_author", "done")[n % 3]
        names = {"key": f"example.test/{name}#{n}", "name": name, "url": f"https://example.test/{name}/pull/{n}"}
        state = {"status": status, "forge_status": "open", "round": 1, "updated_at": time.time()}
        pulls.append({"id": n, "number": str(n), "title": f"Change {n}", "author": "author"} | names | state)
        for who in ("maintainer", f"reviewer-{n % 30}"):
            lane = {"submission": n, "lane": "payments", "reviewer": who, "login": who, "kind": "person"}
            lanes.append(lane | {"status": status, "delivery": "delivered"})
    with records.changing(service) as connection:
        connection.execute(submissions.insert(), pulls)
        connection.execute(assignments.insert(), lanes)


def signed_in(url, token):
    session = requests.Session()
    session.trust_env = False
    csrf = re.search(r'name="csrf" value="(\w+)"', session.get(url).text)[1]
    session.post(f"{url}login", {"csrf": csrf, "token": token}).raise_for_status()
    return session


def keep_page_open(session, url, loads):
    """As the page's script does: hold the stream, and fetch the table on each change."""
    with suppress(requests.RequestException):
        for line in session.get(f"{url}events", stream=True).iter_lines():
            if line.startswith(b"data:"):
                time.sleep(random.random() * SPREAD)
                loads.append(session.get(url, headers={"Live-Update": "1"}).status_code)


def table(twin):
    (config := twin.folder / "service.toml").write_text('sandbox = "none"', encoding="utf-8")
    env = twin.env()
    fill(service := Service(config, env))
    argv, loads = [PROGRAM, "serve", "--config", config, "--port", "0", "--json"], []
    with subprocess.Popen(argv, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            url, token = json.loads(server.stdout.readline())["url"], people.issue_token(service, "maintainer")
            for _ in range(PAGES):
                threading.Thread(target=keep_page_open, args=(signed_in(url, token), url, loads), daemon=True).start()
            measure_table(service, signed_in(url, token), url, loads)
        finally:
            server.terminate()


def measure_table(service, session, url, loads):
    def load(query=""):
        return timed(lambda: session.get(url + query).raise_for_status())

    def until_all_have_loaded(times):
        seconds, deadline = [], time.monotonic() + 60
        while len(loads) < times * PAGES:
            assert time.monotonic() < deadline, "A page missed its update."
            seconds.append(load())
        return seconds

    until_all_have_loaded(1)
    size = f"{SUBMISSIONS:,} submissions, {PAGES} pages open"
    for name, query in (
        ("first page", ""),
        ("last page", "?page=400"),
        ("searched", "?q=change+9&reviewer=maintainer"),
    ):
        row(f"Table, {name}: {size}", [load(query) for _ in range(30)])
    busy = []
    for number in range(1, 6):
        reports.report(service, 2 * SUBMISSIONS - 1, 1, "maintainer", "done", f"Report {number}.")
        busy += until_all_have_loaded(number + 1)
    row(f"Table, while all {PAGES} pages take up a report", busy)
    assert set(loads) == {200}


async def mcp_tools(twin, count):
    user = User(twin, twin.add_repo().add_pull({FILE: source(lines=count)}))
    user.threads(count)
    async with Client(StdioServerParameters(command=PROGRAM, args=["mcp"], env=user.env, cwd=user.cwd)) as client:
        for tool in ("address", "final-gate"):
            seconds = []
            for _ in range(5):
                started = time.perf_counter()
                result = await client.call_tool(tool, {"target": " ".join(user.target)})
                seconds.append(time.perf_counter() - started)
                assert not result.is_error and result.structured_content["exit_code"] == 5
            row(f"MCP `{tool}`: {count:,} threads, {ROUND_TRIP * 1000:.0f} ms to the forge", seconds)


def main():
    print("| Work | Median | Slowest |\n|---|---|---|")
    routing()
    with GitHubTwin() as twin:
        table(twin)
    for count in (10, 1000):
        with GitHubTwin(rtt=ROUND_TRIP) as twin:
            asyncio.run(mcp_tools(twin, count))


if __name__ == "__main__":
    main()
