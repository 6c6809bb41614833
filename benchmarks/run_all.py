"""Prints every table of docs/performance.md."""

import argparse
import subprocess
import sys
from pathlib import Path

BESIDE_THE_PEER = ("job", "journey", "findings")
ALONE = ("scale", "growth", "features", "formats", "gitlab", "launchpad", "ai_overhead", "watch", "lanes")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PROGRAM")
    peer = parser.parse_args().peer
    for name in BESIDE_THE_PEER + ALONE:
        print(f"\n## benchmarks/{name}.py\n", flush=True)
        options = ["--peer", peer] if peer and name in BESIDE_THE_PEER else []
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *options], check=True)


if __name__ == "__main__":
    main()
