"""The process's own streams, which may be closed, full, or a pipe that nobody reads."""

import io
import os
import sys

from gh_address_cr.cli.kit import Invocation
from gh_address_cr.support.errors import BLOCKED

_BROKEN_PIPE = 141  # What a shell reports of a program that SIGPIPE ended.
# A closed stdout becomes one that refuses every write, so that the loss is reported.
_STAND_INS = (("stdin", os.O_RDONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w"))


def prepare_streams() -> None:
    for name, access, mode in _STAND_INS:
        if getattr(sys, name) is None:  # Its number would otherwise go to the next file that we open.
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode, encoding="utf-8"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def settle_streams(invocation: Invocation, exit_code: int) -> int:
    """The exit code, which is never 0 if output was lost."""
    lost = invocation.lost_output
    if lost and not isinstance(lost, BrokenPipeError):
        invocation.warn(f"The command ran, but its output could not be written: {lost.strerror or lost}.")
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again on the way out, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    if lost and not exit_code:
        return _BROKEN_PIPE if isinstance(lost, BrokenPipeError) else BLOCKED
    return exit_code
