"""Asks the user's own programs, such as ssh or a forge's command line, what they have been told."""

import re
import shutil
from collections.abc import Mapping

from gh_address_cr.support.activity import operation
from gh_address_cr.support.children import run_child
from gh_address_cr.support.errors import Failure


def program_output(env: Mapping[str, str], program: str, *args: str) -> str:
    """What an optional program prints, or nothing if it is missing or fails."""
    if not (path := shutil.which(program, path=env.get("PATH"))):
        return ""
    try:
        with operation(program):
            done = run_child([path, *args], seconds=30, env=env)
    except Failure:
        return ""
    return "" if done.returncode else done.stdout.decode(errors="replace")


def ssh_hostname(env: Mapping[str, str], alias: str) -> str:
    """The host that *alias* stands for in ssh's configuration. Nothing is sent to it."""
    settings = program_output(env, "ssh", "-G", alias) if re.fullmatch(r"\w[\w.-]*", alias) else ""
    found = re.search(r"^hostname (\S+)", settings, re.M)
    return found[1] if found else ""
