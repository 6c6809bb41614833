"""A throwaway PostgreSQL server on loopback. It is the real program, not an imitation."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg


def find_programs():
    """The folder of `initdb`. Debian keeps it off the PATH."""
    folders = [os.environ["PATH"], *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))]
    found = shutil.which("initdb", path=os.pathsep.join(folders))
    return found and Path(found).resolve().parent


class Postgres:
    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self._names = itertools.count(1)
        self._run("initdb", "--auth=trust", "--username=service", "--encoding=UTF8", "--no-locale", "--no-sync")
        self._control("start")
        return self

    def __exit__(self, *_):
        self._control("stop")
        shutil.rmtree(self._folder)

    def restart(self):
        self._control("restart")

    def new_database(self):
        name = f"service_{next(self._names)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://service@127.0.0.1:{self._port}/{name}"

    def _control(self, action):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder} -F"
        self._run("pg_ctl", action, "--wait", "--mode=fast", f"--options={options}", f"--log={self._folder / 'log'}")

    def _run(self, program, *args):
        argv = [find_programs() / program, "-D", self._folder / "data", *args]
        subprocess.run(argv, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)
