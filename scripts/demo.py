"""Runs the real loop on a scratch repository, through the local provider."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

BEFORE = """\
def average(values):
    return sum(values) / len(values)


def page_size():
    return 50
"""
GUARD = ("    return sum", "    if not values:\n        return 0.0\n    return sum")
TEST = "from stats import mean\n\nassert mean([]) == 0.0\n"
SUGGESTION = "A plainer name:\n```suggestion\ndef mean(values):\n```"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        repository = Path(scratch, "widgets")
        repository.mkdir()
        env = os.environ | {
            "GH_ADDRESS_CR_STATE_DIR": str(Path(scratch, "state")),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }

        def git(*args: str) -> None:
            subprocess.run(["git", *args], cwd=repository, env=env, check=True, capture_output=True)

        def commit(message: str, files: dict[str, str]) -> None:
            for name, text in files.items():
                (repository / name).write_text(text, encoding="utf-8")
            git("add", ".")
            git("commit", "--allow-empty", "-m", message)

        def tool(*args: str, exit_code: int = 0) -> str:
            print(f"\n$ gh-address-cr {shlex.join(args)}", flush=True)
            command = [sys.executable, "-m", "gh_address_cr", *args]
            done = subprocess.run(command, cwd=repository, env=env, stdout=subprocess.PIPE, encoding="utf-8")
            if done.returncode != exit_code:
                sys.exit(f"{done.stdout}The demo expected exit code {exit_code}, not {done.returncode}.")
            return done.stdout

        git("init", "--initial-branch=main")
        git("config", "user.name", "reviewer")
        git("config", "user.email", "reviewer@example.test")
        commit("Start", {})
        git("switch", "--create", "stats")
        commit("Add statistics", {"stats.py": BEFORE})

        print("# An engineer reviews the branch.")
        print(tool("comment", "stats.py:2", "[P1] This divides by zero on an empty list.", "--human"), end="")
        print(tool("comment", "stats.py:6", "Should this be 100?", "--human"), end="")
        print(tool("comment", "stats.py:1", SUGGESTION, "--human"), end="")
        print("\n# The agent reads the feedback, applies the suggestion, commits a fix, answers, and proves it.")
        print(tool("address", "--human", exit_code=5), end="")
        print(tool("apply", "T3", "--commit", "--human"), end="")
        guarded = (repository / "stats.py").read_text(encoding="utf-8").replace(*GUARD)
        commit("Guard the empty list", {"stats.py": guarded, "test_stats.py": TEST})
        answers = ("-m", "T1,T3 fix: Renamed, and [] gives 0.0.", "-m", "T2 reject: The API allows at most 50.")
        print(tool("answer", *answers, "--run", "python test_stats.py", "--human"), end="")
        print(tool("wait", "--human"), end="")
        verdict, *details = tool("final-gate").splitlines()
        print(*(line for line in details if line.startswith(("Verified:", "Audit summary sha256:"))), verdict, sep="\n")


if __name__ == "__main__":
    main()
