"""Time and peak memory of `findings --input`, each run with an empty state directory. POSIX only.

PYTHONPATH=tests python benchmarks/findings.py [--peer PROGRAM]
"""

import argparse
import json
import statistics
from pathlib import Path

from measuring import run, start_afresh

from harness import PROGRAM, User, source
from standins.github import GitHubTwin

FILES, LINES = 100, 1000


def with_modules(twin):
    return User(twin, twin.add_repo().add_pull({f"src/module_{n}.py": source(lines=LINES) for n in range(FILES)}))


def places(count):
    return ((f"src/module_{n % FILES}.py", n // FILES + 1, f"value_{n} may be None") for n in range(count))


def as_json(count):
    findings = [{"title": "Unchecked", "body": text, "path": path, "line": line} for path, line, text in places(count)]
    return json.dumps(findings)


def as_sarif(count):
    results = [
        {
            "ruleId": "X1",
            "message": {"text": text},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": path}, "region": {"startLine": line}}}],
        }
        for path, line, text in places(count)
    ]
    return json.dumps({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint"}}, "results": results}]})


def as_lines(count):
    return "".join(f"{path}:{line}:1: X1 {text}\n" for path, line, text in places(count))


def ingest(user, program, file, count):
    """The seconds and megabytes of one run."""
    start_afresh(user)
    cost = run(user, program, "findings", *user.target, "--input", file)
    assert json.loads(cost.stdout)["counts"]["open_local_findings_count"] == count, cost.stdout[:500]
    return cost.seconds, cost.megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PROGRAM", help="Another implementation, which is given the JSON only.")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    cases = [
        ("ours", PROGRAM, name, write) for name, write in (("JSON", as_json), ("SARIF", as_sarif), ("lines", as_lines))
    ]
    cases += [("peer", options.peer, "JSON", as_json)] if options.peer else []
    print("| Program | Format | Findings | Median time (s) | Peak memory (MB) |\n|---|---|--:|--:|--:|")
    with GitHubTwin() as twin:
        user = with_modules(twin)
        file = Path(twin.folder) / "findings"
        for count in (10_000, 100_000):
            for label, program, name, write in cases:
                file.write_text(write(count), encoding="utf-8")
                times, peaks = zip(*(ingest(user, program, file, count) for _ in range(options.runs)), strict=True)
                print(
                    f"| {label} | {name} | {count:,} | {statistics.median(times):.2f} | {max(peaks):.0f} |", flush=True
                )


if __name__ == "__main__":
    main()
