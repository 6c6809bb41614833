"""Ends a child with all that it started. It also runs as a script after our death, so it imports nothing of ours."""

import os
import signal
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path


def kill_tree(leader: int) -> None:
    """*leader* was started in a session of its own."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
        return
    for group in _groups(leader):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)


def _groups(leader: int) -> set[int]:
    """The leader's process group and, where there is a /proc, those that its descendants have moved to."""
    children, group_of, pending = defaultdict(list), {}, []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, ValueError):
            parent, group, session = map(int, stat.read_bytes().rpartition(b")")[2].split()[1:4])
            process = int(stat.parent.name)
            children[parent].append(process)
            group_of[process] = group
            if session == leader:
                pending.append(process)
    groups = {leader}
    while pending:
        process = pending.pop()
        groups.add(group_of[process])
        pending += children.pop(process, ())
    return groups


if __name__ == "__main__":
    kill_tree(int(sys.argv[1]))
