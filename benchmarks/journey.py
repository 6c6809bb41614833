"""From "reviewed" to "mergeable": ten threads with a request for changes, a red build, a fix and an approval."""

import argparse
import json
import shutil
import threading

from job import ROUND_TRIP, WRITE_COST, Racer, by_answer, by_batch

from harness import FILE, PROGRAM
from standins.github import Check, GitHubTwin, actions_log

THREADS = 10
DELAY = 3  # Seconds that a build, or a reviewer, takes.
INSTALL = "".join(
    f"Collecting package-{n}\n  Downloading package_{n}-1.0-py3-none-any.whl (12 kB)\n" for n in range(60)
)
TESTS = "".join(f"tests/test_app.py::test_load[{n}] PASSED{' ' * 30}[{n // 4:3}%]\n" for n in range(400))
FAILURE = """\
=================================== FAILURES ===================================
__________________________________ test_guard __________________________________

    def test_guard():
>       assert guard_all() == 3
E       assert None == 3

tests/test_app.py:9: AssertionError
=========================== short test summary info ============================
FAILED tests/test_app.py::test_guard - assert None == 3
======================== 1 failed, 400 passed in 4.20s =========================
"""


class Traveller(Racer):
    def __init__(self, program, twin):
        super().__init__(program, twin, THREADS)
        self.pull.repo.required_checks, self.pull.repo.required_approvals = ["test"], 1
        self.env["GH_REPO"] = f"{twin.host}/{self.pull.repo.name}"
        self.pull.reviews[-1].state = "CHANGES_REQUESTED"

    def push_and_build(self, line):
        sha = self.pull.push({FILE: (self.cwd / FILE).read_text() + line})
        self.pull.checks.append(Check("test", "IN_PROGRESS"))
        return sha

    def soon(self, event):
        def happen():
            with self.twin.lock:
                event()

        threading.Timer(DELAY, happen).start()

    def build_fails(self):
        [check] = self.pull.checks
        check.state, check.log = (
            "FAILURE",
            actions_log(("pip install .", INSTALL), ("pytest -v", TESTS + FAILURE), failed=1),
        )

    def build_passes(self):
        self.pull.checks[0].state = "SUCCESS"

    def approves(self):
        assert self.pull.review_requests == ["reviewer"]
        self.pull.add_review("APPROVED")

    def gh(self, *args, expect=0):
        ours, self.program = self.program, shutil.which("gh")
        output = self.timed(*args, target=False, expect=expect)
        self.program = ours
        return output


def with_ours(agent):
    agent.timed("address", "--human", expect=5)
    by_answer(agent, agent.push_and_build("guard_all()\n"), "--human")
    agent.soon(agent.build_fails)
    assert "assert None == 3" in agent.timed("wait", "--human", expect=5)
    agent.push_and_build("return_three()\n")
    agent.soon(agent.build_passes)
    agent.timed("wait", "--human")
    agent.soon(agent.approves)
    agent.timed("wait", "--for", "people", "--human")
    agent.timed("final-gate", "--require-mergeable")


def with_the_peer_and_gh(agent):
    number = agent.pull.number
    agent.timed("address", expect=5)
    by_batch(agent, agent.push_and_build("guard_all()\n"))
    agent.gh(
        "api", f"repos/{agent.pull.repo.name}/pulls/{number}/requested_reviewers", "-freviewers[]=reviewer", "--silent"
    )
    agent.soon(agent.build_fails)
    run = agent.gh("pr checks", number, "--watch", expect=1).rpartition("/runs/")[2].partition("/")[0]
    assert "assert None == 3" in agent.gh("run view", run, "--log-failed")
    agent.push_and_build("return_three()\n")
    agent.soon(agent.build_passes)
    agent.gh("pr checks", number, "--watch")
    agent.approves()  # At once, since gh cannot wait for it.
    assert json.loads(agent.gh("pr view", number, "--json", "reviewDecision"))["reviewDecision"] == "APPROVED"
    agent.timed("final-gate")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PROGRAM")
    peer = parser.parse_args().peer
    print("| Build | Time | Commands | Output | Requests |\n|---|---|---|---|---|")
    for name, program, journey in (("ours", PROGRAM, with_ours), ("peer and `gh`", peer, with_the_peer_and_gh)):
        if program:
            with GitHubTwin(rtt=ROUND_TRIP, write_cost=WRITE_COST) as twin:
                journey(agent := Traveller(program, twin))
                assert agent.answered_once(*agent.pull.threads)
                score = agent.score
                cost = f"{score.seconds:.1f} s | {score.commands} | {score.output / 1000:.1f} KB | {len(twin.requests)}"
                print(f"| {name} | {cost} |", flush=True)


if __name__ == "__main__":
    main()
