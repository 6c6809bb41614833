"""Runs the installed command in a fork of a Python that has already imported the libraries.

Importing them is most of what a command costs, and the suite runs thousands. Each run is still a process of its own,
with its own environment, folder and pipes, and it imports all of our code afresh.
"""

import atexit
import gc
import importlib
import os
import runpy
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection

LIBRARIES = (
    *("attrs", "cattrs.preconf.json", "click", "markdown_it", "platformdirs", "pluggy", "requests"),
    *("difflib", "html.parser", "importlib.metadata", "sqlite3", "tomllib", "xml.etree.ElementTree"),
)
EXTRAS = (
    *("dbos", "flask", "jwt", "sqlalchemy.dialects.sqlite", "tomlkit", "wcmatch.glob"),
    *("openai.resources.chat", "pydantic_ai.models.anthropic", "pydantic_ai.models.openai"),
)
LOCALE = {"LANG": "C.UTF-8"}
READ_AT_START = ("PYTHON", "LC_", "TZ", "OTEL_")


class WarmPythons:
    """Each starts when it is first needed. The extras make every fork slower, so only a model's users get them."""

    def __init__(self):
        self._servers, self._busy = {}, threading.Lock()

    def run(self, argv, env, cwd, stdin, timeout):
        """A `CompletedProcess`, or None if this run needs a new Python."""
        is_usual = LOCALE.items() <= env.items() and not any(name.startswith(READ_AT_START) for name in env)
        if not is_usual or not self._busy.acquire(blocking=False):
            return None
        libraries = (*LIBRARIES, *EXTRAS) if "OPENAI_API_KEY" in env else LIBRARIES
        try:
            if libraries not in self._servers:
                self._servers[libraries] = Server(libraries)
            return self._servers[libraries].run(argv, env, cwd, stdin, timeout)
        finally:
            self._busy.release()

    def close(self):
        for server in self._servers.values():
            server.close()


class Server:
    def __init__(self, libraries):
        self._socket, theirs = socket.socketpair()
        self._channel = Connection(os.dup(self._socket.fileno()))
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)  # Python looks at their kind only once.
        with theirs:
            argv = [sys.executable, "-P", __file__, str(theirs.fileno()), *libraries]
            self._process = subprocess.Popen(argv, env=LOCALE, pass_fds=[theirs.fileno()], **pipes)

    def run(self, argv, env, cwd, stdin, timeout):
        (its_input, given), (out, its_output), (err, its_errors) = os.pipe(), os.pipe(), os.pipe()
        ends = [its_input, its_output, its_errors]
        socket.send_fds(self._socket, [b"."], ends)
        for end in ends:
            os.close(end)
        self._channel.send((argv, {name: os.fspath(value) for name, value in env.items()}, os.fspath(cwd)))
        pid = self._channel.recv()
        with ThreadPoolExecutor(3) as threads:
            threads.submit(_write, given, stdin)
            outputs = [threads.submit(_read, end) for end in (out, err)]
            try:
                if not self._channel.poll(timeout):
                    raise subprocess.TimeoutExpired(argv, timeout)
            finally:
                if not self._channel.poll():
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)
                exit_code = self._channel.recv()
        return subprocess.CompletedProcess(argv, exit_code, *(output.result() for output in outputs))

    def close(self):
        self._channel.close()
        self._socket.close()
        self._process.communicate()


def _write(end, text):
    with suppress(BrokenPipeError), os.fdopen(end, "w", encoding="utf-8") as pipe:
        pipe.write(text or "")


def _read(end):
    with os.fdopen(end, encoding="utf-8") as pipe:
        return pipe.read()


def _serve(connection):
    """Fork for each request until the suite hangs up. Only a fork returns, set up as its command."""
    with connection, Connection(os.dup(connection.fileno())) as channel:
        while ends := socket.recv_fds(connection, 1, 3)[1]:
            argv, env, cwd = channel.recv()
            pid = os.fork()
            for number, end in enumerate(ends):
                if not pid:
                    os.dup2(end, number)
                os.close(end)
            if not pid:
                sys.argv = argv
                os.environ.clear()
                os.environ.update(env)
                os.chdir(cwd)
                return
            channel.send(pid)
            channel.send(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    os._exit(0)


def _run_program():
    """End as Python does, but without taking the libraries apart."""
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as end:
        threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(end.code or 0)


if __name__ == "__main__":
    gc.disable()  # It would only walk the libraries again and again.
    for library in sys.argv[2:]:
        importlib.import_module(library)
    gc.freeze()
    gc.enable()
    _serve(socket.socket(fileno=int(sys.argv[1])))
    _run_program()
