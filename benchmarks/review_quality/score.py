"""Scores a model's reviews of small changes for precision, recall and cost. The labels are model-labelled.

    python benchmarks/review_quality/score.py --model PROVIDER:ID [any other flags of `review`]

With no --model it only proves the labels. `--cases NAME,NAME` picks some of the changes.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("gh-address-cr"))
MODULE = "module.py"
MINOR = ("[P3]", "[P4]")
SLACK = 1  # A finding this many lines from the planted bug still counts as that bug.


@dataclass(frozen=True)
class Case:
    name: str
    title: str
    before: str
    after: str
    test: str
    helpers: str = ""
    bug: str = ""
    fix: str = ""

    def write(self, folder, module):
        (folder / MODULE).write_text(module, encoding="utf-8")
        if self.helpers:
            (folder / "helpers.py").write_text(self.helpers, encoding="utf-8")

    def is_the_bug(self, thread):
        if not self.bug or thread["path"] != MODULE or not thread["line"]:
            return False
        first = self.after[: self.after.index(self.bug)].count("\n") + 1
        last = first + self.bug.count("\n")
        return (thread["start_line"] or thread["line"]) <= last + SLACK and thread["line"] >= first - SLACK


def load_cases():
    files = (Path(__file__).with_name(name) for name in ("bugs.toml", "clean.toml"))
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in files)
    return [Case(name, **fields) for table in tables for name, fields in table.items()]


def passes(case, module):
    with tempfile.TemporaryDirectory() as folder:
        case.write(Path(folder), module)
        test = [sys.executable, "-S", "-c", f"from module import *\n{case.test}"]
        return subprocess.run(test, cwd=folder, capture_output=True).returncode == 0


def is_proved(case):
    if not case.bug:
        return passes(case, case.after)
    is_unique = case.after.count(case.bug) == 1
    return is_unique and not passes(case, case.after) and passes(case, case.after.replace(case.bug, case.fix))


def review(case, flags):
    """Review the change as a local branch. The model sees neither the test nor the case's name."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as state:

        def git(*args):
            identity = ("-c", "user.name=author", "-c", "user.email=author@example.test", "-c", "commit.gpgsign=false")
            subprocess.run(["git", *identity, *args], cwd=folder, check=True, capture_output=True)

        topic = "-".join(case.title.lower().split())  # A local change takes its title from its branch.
        git("init", "-b", "main")
        for branch, module, message in (("main", case.before, "Start"), (topic, case.after, case.title)):
            git("checkout", "-B", branch)
            case.write(Path(folder), module)
            git("add", ".")
            git("commit", "-m", message)
        env = os.environ | {"GH_ADDRESS_CR_STATE_DIR": state}
        done = subprocess.run([PROGRAM, "review", "local", *flags], cwd=folder, env=env, stdout=subprocess.PIPE)
    if done.returncode and b"AI_REVIEW_FAILED" not in done.stdout:
        sys.exit(done.stdout.decode())
    return json.loads(done.stdout)


def tally(case, output):
    """A review that failed has found nothing. Minor points are not counted either way."""
    findings = [w for w in output.get("writes", ()) if w["kind"] == "thread" and not w["body"].startswith(MINOR)]
    return Counter(
        bugs=int(bool(case.bug)),
        found=int(any(map(case.is_the_bug, findings))),
        findings=len(findings),
        clean=int(not case.bug),
        alarmed=int(not case.bug and bool(findings)),
        failed=int("writes" not in output),
        **output.get("usage", {}),
    )


def share(part, whole):
    return f"{part}/{whole} ({part / whole:.0%})" if whole else "n/a"


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--cases", type=lambda names: names.split(","))
    options, flags = parser.parse_known_args()
    cases = [case for case in load_cases() if not options.cases or case.name in options.cases]
    if unproved := [case.name for case in cases if not is_proved(case)]:
        sys.exit(f"These labels are not proved by their tests: {', '.join(unproved)}")
    bugs = sum(bool(case.bug) for case in cases)
    print(f"{bugs} planted bugs and {len(cases) - bugs} clean changes, model-labelled and checked by their tests.")
    if not flags:
        return
    total, started = Counter(), time.monotonic()
    for case in cases:
        total.update(tally(case, review(case, flags)))
    row = {
        "Precision": share(total["found"], total["findings"]),
        "Recall": share(total["found"], total["bugs"]),
        "Clean changes flagged": share(total["alarmed"], total["clean"]),
        "Failed reviews": total["failed"],
        "Tokens in": total["input_tokens"],
        "Tokens out": total["output_tokens"],
        "Cost": f"${total['cost_usd']:.4f}" if total["cost_usd"] else "unpriced",
        "Seconds": round(time.monotonic() - started),
    }
    print(f"\n| {' | '.join(row)} |\n{'|---' * len(row)}|\n| {' | '.join(map(str, row.values()))} |")


if __name__ == "__main__":
    main()
