"""Whether cost follows the work rather than the history, and stays bounded at the largest sizes. POSIX only."""

import json
import tempfile
from pathlib import Path

from findings import as_json, with_modules
from measuring import run, start_afresh

from harness import FILE, PROGRAM, User, source
from operator_kit import LINTED, Operator
from standins.github import GitHubTwin

THREADS, COMMITS = 1000, 500
FINDINGS, PUSHES = 2000, 20
LARGE_FILES, LARGE_FILE_BYTES = 60, 10_000_000


def answering_after(twin, commits):
    """The CPU seconds of a dry run, which leaves GitHub's pace out."""
    repo = twin.add_repo(f"acme/after-{commits}")
    user = User(twin, repo.add_pull({FILE: source(lines=THREADS)}))
    user.threads(THREADS)
    user.run("address", "--lean")
    for number in range(1, commits):
        repo.commit(user.pull.head, {FILE: source(lines=THREADS + number)})
    user.pull.push({FILE: source(lines=THREADS + commits)})
    answers = twin.folder / "answers"
    answers.write_text("".join(f"T{n} fix: Guarded value_{n}.\n" for n in range(1, THREADS + 1)))
    flags = ("--input", answers, "--validation", "pytest=passed", "--sink", "stdout")
    cost = run(user, PROGRAM, "answer", *user.target, *flags)
    assert cost.exit_code == 0 and cost.stdout.count(b"Guarded value_") >= THREADS, cost.stdout[:500]
    return cost.cpu_seconds


def history(twin):
    short, long = answering_after(twin, 1), answering_after(twin, COMMITS)
    work = f"CPU time to answer {THREADS:,} threads, after 1 commit and after {COMMITS}"
    yield work, f"{short:.2f} s and {long:.2f} s: {long / short:.2f} times", "Under 2 times"


def pushes(twin):
    user, sizes = with_modules(twin), []
    (report := twin.folder / "findings").write_text(as_json(FINDINGS))
    for number in range(PUSHES):
        user.pull.push({"CHANGES": f"{number}\n"})
        assert user.run("findings", "--input", report).json["counts"]["open_local_findings_count"] == FINDINGS
        sizes.append(sum(file.stat().st_size for file in Path(user.env["GH_ADDRESS_CR_STATE_DIR"]).rglob("*")) / 1e6)
    work = f"State with the same {FINDINGS:,} findings, after 1 push and after {PUSHES}"
    yield work, f"{sizes[0]:.2f} MB and {sizes[-1]:.2f} MB: {sizes[-1] / sizes[0]:.2f} times", "Under 1.5 times"


def output(twin):
    user, report = with_modules(twin), twin.folder / "findings"
    huge = json.dumps([{"title": "Long", "body": "word " * 10_000_000, "path": "src/module_0.py", "line": 1}])
    for name, text in (("100,000 findings", as_json(100_000)), ("one finding of 50 MB", huge)):
        start_afresh(user)
        report.write_text(text)
        taken = run(user, PROGRAM, "findings", *user.target, "--input", report)
        gate = run(user, PROGRAM, "final-gate", *user.target, "--machine")
        assert gate.exit_code == 5, gate
        sizes = f"{len(taken.stdout) / 1000:.1f} KB and {len(gate.stdout) / 1000:.1f} KB; the gate takes {gate}"
        yield f"Output of `findings` and of `final-gate` for {name}", sizes, "Under 30 KB"


def large_files(twin):
    files = {f"data/{n}.txt": f"{n:99}\n" * (LARGE_FILE_BYTES // 100) for n in range(LARGE_FILES)}
    repo = twin.add_repo()
    repo.git("config", "core.bigFileThreshold", "1m")  # Or the stand-in's git spends minutes on deltas and patches.
    pull = repo.add_pull(files | {FILE: "x = 1  # TODO\n"})
    with tempfile.TemporaryDirectory() as folder:
        operator = Operator(Path(folder), twin.env())
        operator.configure(LINTED)
        cost = run(operator, PROGRAM, "watch", *operator.target, "--once")
    assert len(pull.threads) == 1, cost
    yield f"`watch --once` on {LARGE_FILES} files of {LARGE_FILE_BYTES // 1_000_000} MB", cost, "Under 1 GB"


if __name__ == "__main__":
    print("| Measure | Result | Target |\n|---|---|---|")
    for part in (history, pushes, output, large_files):
        with GitHubTwin() as twin:
            for row in part(twin):
                print(f"| {' | '.join(map(str, row))} |", flush=True)
