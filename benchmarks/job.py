"""The whole job, the first `address` and the offline commands, beside the peer if it is given."""

import argparse
import compileall
import json
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from harness import FILE, PROGRAM, ROOT, User, item
from standins.github import Check, GitHubTwin

ROUND_TRIP, WRITE_COST = 0.05, 0.1
OFFLINE = ("version", "agent manifest", "adapter check-runtime", "--help")


@dataclass
class Score:
    seconds: float = 0
    commands: int = 0
    output: int = 0
    requests: int = 0
    reviews: int = 0


class Racer(User):
    """One build on one new pull request, with a stopwatch on its commands alone."""

    def __init__(self, program, twin, threads):
        pull = twin.add_repo().add_pull({FILE: "".join(f"x{n} = load({n})\n" for n in range(threads))})
        super().__init__(twin, pull)
        self.program, self.score = program, Score()
        for n in range(threads):
            pull.add_thread(FILE, n + 1, f"[P2] `load({n})` can return None; guard x{n} before it is used.")

    def timed(self, command, *args, stdin="", target=True, expect=0):
        argv = [self.program, *command.split(), *(self.target if target else ()), *map(str, args)]
        started = time.perf_counter()
        done = subprocess.run(argv, input=stdin, env=self.env, cwd=self.cwd, capture_output=True, text=True)
        self.score.seconds += time.perf_counter() - started
        self.score.commands += 1
        self.score.output += len(done.stdout.encode())
        assert done.returncode == expect, done
        return done.stdout


def by_answer(racer, sha, *flags):
    lines = "\n".join(f"T{n} fix: Guarded {item(thread)}." for n, thread in enumerate(racer.pull.threads, 1))
    racer.timed("answer", "--validation", "pytest=passed", "--input", "-", *flags, stdin=lines)


def by_batch(racer, sha):
    left = len(racer.pull.threads)
    while left:
        path = Path(json.loads(racer.timed("agent next", "--batch", "--agent-id", "a"))["response_skeleton_path"])
        batch = json.loads(path.read_text())
        validations = [{"command": "pytest", "result": "passed"}]
        batch["common"] |= {"commit_hash": sha, "files": [FILE], "validation_commands": validations}
        for row in batch["items"]:
            row["fix_reply"] = {"summary": f"Guarded {row['item_id']}", "why": f"{row['item_id']} could be None"}
        path.write_text(json.dumps(batch))
        racer.timed("agent resolve", "--input", path)
        left -= len(batch["items"])
    racer.timed("agent publish")


def by_command_session(racer, sha):
    evidence = ("--commit", sha, "--files", FILE, "--validation", "pytest=passed", "--why", "It could be None")
    steps = [
        {"argv": ["agent", "resolve", *racer.target, item(thread), *evidence, "--summary", f"Guarded {item(thread)}"]}
        for thread in racer.pull.threads
    ]
    racer.timed("command-session", "--input", "-", stdin=json.dumps({"operations": steps}), target=False)
    racer.timed("agent publish")


ROUTES = {"answer": by_answer, "batch": by_batch, "command-session": by_command_session}


def whole_job(program, threads, route):
    with GitHubTwin(rtt=ROUND_TRIP, write_cost=WRITE_COST) as twin:
        racer = Racer(program, twin, threads)
        racer.timed("address", *(("--human", "--limit", 0) if route == "answer" else ("--lean",)), expect=5)
        sha = racer.pull.push({FILE: (racer.cwd / FILE).read_text() + "guard_all()\n"})
        racer.pull.checks.append(Check("test"))
        ROUTES[route](racer, sha)
        racer.timed("final-gate")
        assert racer.answered_once(*racer.pull.threads)
        assert all(item(thread) in thread.comments[-1].body for thread in racer.pull.threads)
        racer.score.requests = len(twin.requests)
        racer.score.reviews = sum(review.author == "agent" for review in racer.pull.reviews)
        return racer.score


def one_command(program, threads, command):
    with GitHubTwin(rtt=ROUND_TRIP) as twin:
        racer, online = Racer(program, twin, threads), command not in OFFLINE
        if command.startswith("agent") and online:
            racer.timed("address", expect=5)
            racer.score = Score()
        blocks = command.split()[0] in ("address", "threads", "final-gate")
        flags = ("--repo", racer.pull.repo.name, "--head", racer.pull.head) if command == "active-pr" else ()
        racer.timed(command, *flags, target=online and not flags, expect=5 if blocks else 0)
        return racer.score.seconds


def median(runs, measure, *args):
    return statistics.median(measure(*args) for _ in range(runs))


def print_whole_jobs(peer, sizes):
    print("| Threads | Build | Route | Time | Commands | Requests | Output | Reviews | Against the peer's best |")
    print("|---|---|---|---|---|---|---|---|---|")
    for threads in sizes:
        theirs = {route: whole_job(peer, threads, route) for route in list(ROUTES)[1:]} if peer else {}
        best = min((score.seconds for score in theirs.values()), default=0)
        ours = {route: whole_job(PROGRAM, threads, route) for route in ROUTES}
        for build, scores in (("peer", theirs), ("ours", ours)):
            for route, s in scores.items():
                ratio = f"{best / s.seconds:.1f}x" if best and build == "ours" else ""
                cost = f"{s.seconds:.2f} s | {s.commands} | {s.requests} | {s.output / 1000:.1f} KB | {s.reviews}"
                print(f"| {threads} | {build} | `{route}` | {cost} | {ratio} |", flush=True)


def print_commands(peer):
    cases = [("address --lean", threads) for threads in (10, 100, 1000)]
    cases += [(name, 100) for name in ("threads", "final-gate", "agent leases", "active-pr", "doctor")]
    print("\n| Command | Threads | Ours | Peer | Ratio |\n|---|---|---|---|---|")
    for command, threads in cases + [(name, 0) for name in OFFLINE]:
        ours = median(5, one_command, PROGRAM, threads, command)
        theirs = median(5, one_command, peer, threads, command) if peer else 0
        versus = f"{theirs:.2f} s | {theirs / ours:.1f}x" if peer else " | "
        print(f"| `{command}` | {threads or ''} | {ours:.2f} s | {versus} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PROGRAM")
    parser.add_argument("--threads", type=int, nargs="*", default=[10, 50], help="sizes of the whole job")
    options = parser.parse_args()
    for folder in ("core", "providers", "sinks", "producers", "service"):
        compileall.compile_dir(ROOT / folder, quiet=1)
    print_whole_jobs(options.peer, options.threads)
    print_commands(options.peer)


if __name__ == "__main__":
    main()
