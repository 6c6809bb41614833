"""The one way to run a child process: within limits, and never outliving us."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO
lazy import shutil
lazy import tempfile

from gh_address_cr.support.deadline import time_left
from gh_address_cr.support.errors import Failure, FailureKind
lazy from gh_address_cr.support.process_tree import kill_tree

MOST_OUTPUT = 100_000_000
_POLL_SECONDS = 0.05
_STDERR = 2

_cancellers: ContextVar[tuple[Callable[[], bool], ...]] = ContextVar("cancellers", default=())


@contextmanager
def cancelled_when(is_cancelled: Callable[[], bool]) -> Iterator[None]:
    """Within the block, however deep, children are ended and nothing more is sent once *is_cancelled* is true."""
    token = _cancellers.set((*_cancellers.get(), is_cancelled))
    try:
        yield
    finally:
        _cancellers.reset(token)


def stop_if_cancelled() -> None:
    """Raise a failure if an enclosing `cancelled_when` says to stop."""
    if any(is_cancelled() for is_cancelled in _cancellers.get()):
        raise Failure("CANCELLED", "The command was cancelled.", kind=FailureKind.CANCELLED)


def run_child(
    command: str | Sequence[str],
    *,
    seconds: float,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    most_output: int = MOST_OUTPUT,
    to_stderr: bool = False,
    watch: Callable[[int], None] = lambda pid: None,
    tethered: bool = True,
) -> subprocess.CompletedProcess[bytes]:
    """Run a program with its arguments, or a string in the shell. Its exit code is the caller's to judge.

    A failure's kind says why it did not finish: SET_UP (it could not start), TIMED_OUT, TOO_LARGE or CANCELLED.
    *watch* is called while it runs, and may raise to end it. *to_stderr* shows its output instead of keeping it.
    Only a child that soon ends by itself need not be *tethered*, which ends it if we die.
    """
    stop_if_cancelled()
    seconds = time_left(seconds)
    name = command if isinstance(command, str) else Path(command[0]).name
    with ExitStack() as stack:
        # Files rather than pipes, which a daemon that the command starts would hold open.
        given, out, err = (stack.enter_context(_scratch_file()) for _ in range(3))
        given.write(stdin)
        given.seek(0)
        try:
            child = subprocess.Popen(
                _located(command, env),
                shell=isinstance(command, str),
                cwd=cwd,
                env=env,
                stdin=given,
                stdout=_STDERR if to_stderr else out,
                stderr=_STDERR if to_stderr else err,
                start_new_session=True,
            )
        except OSError as error:
            message = f"`{name}` could not be started: {error.strerror}."
            raise Failure("CHILD_FAILED", message, "Check its name and PATH.", kind=FailureKind.SET_UP) from error
        stack.callback(_end, child)
        if tethered and sys.platform != "win32":
            stack.enter_context(_tether(child))
        deadline = time.monotonic() + seconds
        while True:
            with suppress(subprocess.TimeoutExpired):
                child.wait(_POLL_SECONDS)
            if any(os.fstat(file.fileno()).st_size > most_output for file in (out, err)):
                message = f"`{name}` printed more than {most_output / 1e6:g} MB."
                raise Failure("CHILD_FAILED", message, kind=FailureKind.TOO_LARGE)
            if child.returncode is not None:
                return subprocess.CompletedProcess(command, child.returncode, _content(out), _content(err))
            if time.monotonic() > deadline:
                raise Failure("CHILD_FAILED", f"`{name}` was stopped after {seconds:g} s.", kind=FailureKind.TIMED_OUT)
            stop_if_cancelled()
            watch(child.pid)


@contextmanager
def _tether(child: subprocess.Popen[bytes]) -> Iterator[None]:
    """A shell waits on a pipe from us, and ends the child's tree if the pipe closes.

    Unlike a signal handler, this works from any thread, in somebody else's program, and after `kill -9`.
    """
    killer = [sys.executable, "-I", "-S", str(Path(__file__).with_name("process_tree.py")), str(child.pid)]
    waiting = ["/bin/sh", "-c", 'read -r _ || exec "$@"', "sh", *killer]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(waiting, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True) as guard:
        try:
            yield
        finally:
            _end(child)
            guard.kill()


def _end(child: subprocess.Popen[bytes]) -> None:
    """What a command leaves behind after a normal end, such as a build daemon, is meant to stay."""
    if child.poll() is None:
        kill_tree(child.pid)
        child.wait()


def _located(command: str | Sequence[str], env: Mapping[str, str] | None) -> str | Sequence[str]:
    if isinstance(command, str) or sys.platform != "win32":
        return command
    # Windows finds `eslint.cmd`, and looks in the PATH of *env*, only this way.
    return [shutil.which(command[0], path=(env or os.environ).get("PATH")) or command[0], *command[1:]]


def _scratch_file() -> IO[bytes]:
    """In memory where the system can, so that git still answers on a full disk."""
    if sys.platform == "linux" and hasattr(os, "memfd_create"):
        return os.fdopen(os.memfd_create("child"), "w+b")
    if sys.platform == "linux":
        with suppress(OSError):  # As `tempfile` would, but that takes longer to load than git takes to run.
            return os.fdopen(os.open(os.environ.get("TMPDIR", "/tmp"), os.O_TMPFILE | os.O_RDWR, 0o600), "w+b")
    return tempfile.TemporaryFile()


def _content(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read(os.fstat(file.fileno()).st_size)
