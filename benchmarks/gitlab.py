"""The whole job on a merge request, beside a script that does the same with glab."""

import argparse
import json
import shutil
import statistics
import subprocess
import time

from harness import FILE, GitLabUser
from standins.gitlab import GitLabTwin, Job

ROUND_TRIP = 0.05


def with_us(user, threads):
    assert user.run("address", "--human").returncode == 5
    lines = [f"T{n} fix: Guarded x{n}." for n in range(1, threads + 1)]
    user.answer(*lines, flags=["--validation", "pytest=passed"]).ok()
    user.run("final-gate").ok()
    return 3


def with_glab(user, threads):
    """The fewest calls that list, reply, resolve and check. It keeps no record, and would repeat a reply if rerun."""
    path, commands = f"projects/{user.pull.project.id}/merge_requests/{user.pull.iid}", []

    def glab(route, *flags):
        commands.append(argv := ["glab", "api", path + route, *flags])
        return json.loads(subprocess.run(argv, env=user.env, cwd=user.cwd, capture_output=True, check=True).stdout)

    def unresolved():
        return [row["id"] for row in glab("/discussions?per_page=100") if row["resolvable"] and not row["resolved"]]

    for n, thread in enumerate(unresolved(), 1):
        glab(f"/discussions/{thread}/notes", "-X", "POST", "-f", f"body=Guarded x{n}.")
        glab(f"/discussions/{thread}", "-X", "PUT", "-F", "resolved=true")
    assert not unresolved() and glab("")["head_pipeline"]["status"] == "success"
    return len(commands)


def measure(job, threads):
    """Seconds, commands, requests and round trips in sequence."""
    with GitLabTwin(rtt=ROUND_TRIP) as twin:
        code = "".join(f"x{n} = load({n})\n" for n in range(1, threads + 1))
        mr = twin.add_project().add_merge_request({FILE: code})
        opened = [mr.add_thread(FILE, n, f"[P2] Guard x{n} before it is used.") for n in range(1, threads + 1)]
        mr.push({FILE: code + "guard_all()\n"})
        mr.add_pipeline(Job("test"))
        user, arrivals = GitLabUser(twin, mr), []
        twin.intercept = lambda request: arrivals.append(time.perf_counter())
        started = time.perf_counter()
        commands = job(user, threads)
        seconds = time.perf_counter() - started
        assert user.answered_once(*opened) and all(request.status != 429 for request in twin.requests)
        return seconds, commands, len(twin.requests), in_sequence(arrivals)


def in_sequence(times):
    """The longest chain of requests of which each could have waited for the last."""
    chain = []
    for moment in sorted(times):
        if not chain or moment >= chain[-1] + ROUND_TRIP:
            chain.append(moment)
    return len(chain)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, nargs="*", default=[10, 50], help="at most 60, a minute's notes")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    jobs = ({"glab": with_glab} if shutil.which("glab") else {}) | {"ours": with_us}
    print("| Discussions | Tool | Median time | Commands | Requests | In sequence | Against glab |")
    print("|---|---|---|---|---|---|---|")
    for threads in options.threads:
        times = {}
        for name, job in jobs.items():
            runs = [measure(job, threads) for _ in range(options.runs)]
            times[name], *counts = map(statistics.median_low, zip(*runs, strict=True))
            ratio = f"{times['glab'] / times[name]:.1f}x" if len(times) > 1 else ""
            print(
                f"| {threads} | {name} | {times[name]:.2f} s | {' | '.join(map(str, counts))} | {ratio} |", flush=True
            )


if __name__ == "__main__":
    main()
