"""Runs a user's command, and reads the findings that it prints."""

import atexit
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import IO

from gh_address_cr import PROGRAM
from gh_address_cr.api import Context, Failure, Report, ReviewRequest, bad_input, kill_tree, operation, redact
from gh_address_cr_producers.formats import LINTER_FORMATS, parse
from gh_address_cr_producers.formats.fields import invalid

TIMEOUT_SECONDS = 300
MAX_OUTPUT_BYTES = 100_000_000
_STDERR_SHOWN = 2000


class AdapterProducer:
    name = "adapter"

    def __init__(self, context: Context) -> None:
        self._context = context

    def produce(self, request: ReviewRequest) -> Report:
        settings, argv = _split(request.options.get("argv") or ())
        if not argv:
            remedy = f"Use `{PROGRAM} adapter OWNER/REPO NUMBER COMMAND...`."
            raise bad_input("MISSING_ADAPTER_COMMAND", "The `adapter` producer was given no command.", remedy)
        with operation("adapter"):
            done = _run(argv, self._context.cwd, {**self._context.env, **settings})
        return report_of(done, request.root, request.options.get("format"), self._context.cwd)


def report_of(
    done: subprocess.CompletedProcess[bytes], root: Path, format_name: str | None = None, cwd: Path | None = None
) -> Report:
    """The findings of a command that ran in *cwd*, by default *root*.

    A linter exits 1 when it finds something, so that counts as success if it printed a finding in a linter's format.
    """
    if done.returncode not in (0, 1):
        raise _failed(done, "Fix the command: it must exit 0, or 1 with a linter's findings.")
    try:
        name, report = parse(done.stdout, format_name, root, cwd or root)
    except Failure as failure:
        raise _failed(done, failure.remedy, failure.message) from failure
    if done.returncode and not (report.findings and name in LINTER_FORMATS):
        raise _failed(done, f"It may exit 1 only with findings in one of these formats: {', '.join(LINTER_FORMATS)}.")
    return report


def _failed(done: subprocess.CompletedProcess[bytes], remedy: str, problem: str = "") -> Failure:
    stderr = redact(done.stderr.decode(errors="replace")).strip()[-_STDERR_SHOWN:]
    message = f"The adapter exited with status {done.returncode}. {problem}".strip()
    return invalid(message, f"{remedy} Its stderr: {stderr}" if stderr else remedy)


def _split(words: Sequence[str]) -> tuple[dict[str, str], Sequence[str]]:
    """The leading NAME=value words, and the command."""
    if words and words[0] == "--":
        words = words[1:]
    settings = list(takewhile(re.compile(r"[A-Za-z_]\w*=").match, words))
    return dict(word.split("=", 1) for word in settings), words[len(settings) :]


def _run(argv: Sequence[str], cwd: Path, env: Mapping[str, str]) -> subprocess.CompletedProcess[bytes]:
    program = shutil.which(argv[0], path=env.get("PATH"))  # Windows finds `eslint.cmd` only this way.
    # Files rather than pipes, which a daemon that the command starts would hold open.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        try:
            process = subprocess.Popen(
                [program or argv[0], *argv[1:]],
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        except OSError as error:
            remedy = "Check its name and PATH. It runs without a shell, so give each argument as a word of its own."
            raise invalid(f"The adapter `{argv[0]}` could not be started: {error.strerror}.", remedy) from error
        atexit.register(kill_tree, process)  # In a session of its own, it does not see the user's Ctrl-C.
        try:
            _wait(process, (out, err))
        finally:
            kill_tree(process)
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(argv, process.returncode, out.read(MAX_OUTPUT_BYTES), err.read())


def _wait(process: subprocess.Popen[bytes], outputs: Sequence[IO[bytes]]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while process.returncode is None:
        if time.monotonic() > deadline:
            remedy = "Run it yourself, and pass its output to `findings --input`."
            raise invalid(f"The adapter was stopped after {TIMEOUT_SECONDS} seconds.", remedy)
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
        if any(os.fstat(output.fileno()).st_size > MAX_OUTPUT_BYTES for output in outputs):
            raise invalid("The adapter printed more than 100 MB.", "Run it on fewer files or rules.")
