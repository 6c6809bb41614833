import asyncio
import contextlib
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from mcp import Client, StdioServerParameters

from harness import PROGRAM
from operator_kit import Operator, need
from standins.postgres import Postgres, find_programs
from visitor import Visitor


class Team(Operator):
    """A service with one repository, whose lane `payments` takes changes under billing/."""

    def __init__(self, folder, twin, model):
        super().__init__(folder, twin.env() | model.env() | {"GH_ADDRESS_CR_STATE_DIR": str(folder / "state")})
        self.repo = twin.add_repo()
        self.set_lanes({})

    def set_lanes(self, *lanes, repository=(), **settings):
        usual = {"name": "payments", "reviewers": ["maintainer"], "paths": ["billing/**"]}
        lanes = [{key: value for key, value in (usual | lane).items() if value is not None} for lane in lanes]
        self.configure({"name": self.repo.name, **dict(repository), "lane": lanes}, **settings)

    def pull(self, files=("billing/total.py",), **more):
        pull = self.repo.add_pull(dict.fromkeys(files, "cents = int(amount)\n"), **{"author": "author"} | more)
        pull.url = f"{self.repo.url}/pull/{pull.number}"
        return pull

    def lanes(self, command, *words, by=None):
        return self.run(f"lanes {command}", *words, "--json", *(("--as", by) if by else ()))

    def submit(self, pull=None):
        return self.lanes("submit", (pull or self.pull()).url, by="author").ok().json

    def listed(self, *flags):
        return self.lanes("list", *flags).ok().json

    def thread(self, number=1):
        return self.lanes("thread", number).ok().json

    def kinds(self, number=1):
        return [message["kind"] for message in self.thread(number)["messages"]]

    def token(self, name, *flags):
        return self.run("lanes token", name, *flags).ok().stdout.strip()

    @contextlib.contextmanager
    def serving(self):
        argv = [PROGRAM, "serve", *self.target, "--port", "0", "--json"]
        with subprocess.Popen(argv, env=self.env, cwd=self.cwd, stdout=subprocess.PIPE) as process:
            try:
                self.url = json.loads(process.stdout.readline())["url"].rstrip("/")
                yield process
            finally:
                process.kill()

    def visitor(self, name, *flags):
        visitor = Visitor(self.url)
        assert visitor.submit("/login", token=self.token(name, *flags)).url == f"{self.url}/"
        return visitor


@pytest.fixture
def team(twin, model, tmp_path):
    return Team(tmp_path, twin, model)


@pytest.fixture
def served(team):
    with team.serving():
        yield team


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    if request.param == "sqlite":
        yield {}
        return
    need(find_programs(), "PostgreSQL")
    with Postgres() as server:
        yield {"database_url": server.new_database()}


@pytest.fixture
def hook():
    """A `notify_url` that keeps what it `got`, and gives the status that `answer` returns."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.got.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            with contextlib.suppress(ConnectionError):
                self.send_response(server.answer())
                self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.got, server.answer, server.url = [], lambda: 204, f"http://127.0.0.1:{server.server_port}/hidden-path"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def mcp():
    """Runs `use(client)` with the SDK's client on `gh-address-cr mcp`."""

    def talk(terminal, use, *flags, **env):
        async def session():
            server = StdioServerParameters(
                command=PROGRAM, args=["mcp", *flags], env=terminal.env | env, cwd=terminal.cwd
            )
            async with Client(server) as client:
                await use(client)

        asyncio.run(session())

    return talk
