"""How many round trips in sequence `address` takes on a merge proposal with 5 diffs and 300 comments."""

import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Terminal
from standins.launchpad import LaunchpadTwin

DIFFS, COMMENTS, RUNS = 5, 300, 5
DIFF = "diff --git a/app.py b/app.py\nnew file mode 100644\n--- /dev/null\n+++ b/app.py\n@@ -0,0 +1,500 @@\n"
DIFF += "".join(f"+value_{n} = load({n})\n" for n in range(500))


def measure(lp: LaunchpadTwin, url: str) -> tuple[int, int, float]:
    """Requests, round trips in sequence and seconds, from an empty state directory."""
    lp.requests.clear()
    lp.librarian_requests.clear()
    lp.round_trips = 0
    with TemporaryDirectory() as home:
        started = time.perf_counter()
        done = Terminal(home, Path(home), lp.env()).run("address", url, "--limit", "0")
        seconds = time.perf_counter() - started
    assert len(done.json["threads"]) == COMMENTS, done
    return len(lp.requests) + len(lp.librarian_requests), lp.round_trips, seconds


def main() -> None:
    with LaunchpadTwin() as lp:
        proposal = lp.add_proposal(diff=None)
        for _ in range(DIFFS):
            proposal.add_preview_diff(DIFF)
            for n in range(COMMENTS // DIFFS):
                proposal.add_inline_comment(6 + n, f"value_{n} may be None")
        print("| Latency | Requests | Round trips in sequence | Median time |\n|---|---|---|---|")
        for lp.latency in (0.1, 0.25, 0.5):
            requests, trips, seconds = zip(*(measure(lp, proposal.url) for _ in range(RUNS)), strict=True)
            print(
                f"| {lp.latency * 1000:.0f} ms | {max(requests)} | {max(trips)} | {statistics.median(seconds):.2f} s |"
            )


if __name__ == "__main__":
    main()
