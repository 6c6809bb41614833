"""Drives the installed command against a stand-in, as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path

PROGRAM = os.environ.get("GH_ADDRESS_CR") or str(Path(sys.executable).with_name("gh-address-cr"))
ROOT = Path(__file__).resolve().parent.parent
FILE = "src/app.py"
GIT_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "author"), ("EMAIL", "author@example.test"))
}


def source(version=0, lines=60):
    return "".join(f"value_{n} = load({n}, {version})\n" for n in range(1, lines + 1))


def item(thread):
    return f"github-thread:{thread.node_id}"


def places(value):
    """Each container in a JSON document, with each of its keys."""
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places(inner)


def write_program(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    path.chmod(0o755)


def install_plugin(site, name, code):
    """Leaves one module in the folder *site* as pip would."""
    (site / f"{name}.py").write_text(code, encoding="utf-8")
    (record := site / f"{name}-1.0.dist-info").mkdir()
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n", encoding="utf-8")
    (record / "entry_points.txt").write_text(f"[gh_address_cr]\n{name} = {name}\n", encoding="utf-8")


class Done(subprocess.CompletedProcess):
    @property
    def json(self):
        return json.loads(self.stdout)

    def ok(self):
        assert self.returncode == 0, self
        return self

    def fails(self, exit_code, reason_code):
        assert (self.returncode, self.json["reason_code"]) == (exit_code, reason_code), self
        return self


class Terminal:
    """A shell in one folder, with a home of its own. `target` follows the command's words unless told not to."""

    warm_pythons = None  # The suite sets it. Benchmarks time the real start.

    def __init__(self, cwd, home, env=(), target=()):
        self.cwd, self.target = cwd, list(target)
        self.env = {
            "PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "GH_ADDRESS_CR_STATE_DIR": str(home / "state"),
            **GIT_IDENTITY,
            **dict(env),
        }

    def argv(self, command, *args, target=True):
        return [PROGRAM, *command.split(), *(self.target if target else ()), *map(str, args)]

    def start(self, command, *args, target=True):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            self.argv(command, *args, target=target), env=self.env, cwd=self.cwd, text=True, **pipes
        )

    def run(self, command, *args, stdin="", target=True):
        argv, how = self.argv(command, *args, target=target), {"env": self.env, "cwd": self.cwd, "timeout": 150}
        done = self.warm_pythons and self.warm_pythons.run(argv, stdin=stdin, **how)
        done = done or subprocess.run(argv, input=stdin, capture_output=True, text=True, **how)
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        return Done(argv, done.returncode, done.stdout, done.stderr)

    def shell(self, line):
        """Run a command line, such as one that the tool suggested."""
        done = subprocess.run(line, shell=True, env=self.env, cwd=self.cwd, text=True, capture_output=True, input="")
        return Done(done.args, done.returncode, done.stdout, done.stderr)

    def answer(self, *lines, flags=()):
        return self.run("answer", "--input", "-", *flags, stdin="\n".join(lines))

    def gate(self, *flags):
        return self.run("final-gate", "--machine", *flags)

    def lose_ledger(self):
        """Go on as if on another machine."""
        self.env["GH_ADDRESS_CR_STATE_DIR"] += "-next"


class User(Terminal):
    """Someone in the checkout of one pull request on the stand-in GitHub."""

    def __init__(self, twin, pull, login="agent"):
        super().__init__(pull.repo.checkout, twin.folder, twin.env(login), (pull.repo.name, str(pull.number)))
        self.twin, self.pull, self.login = twin, pull, login

    def threads(self, count):
        return [self.pull.add_thread(FILE, n, f"[P2] value_{n} may be None") for n in range(1, count + 1)]

    def push(self):
        """A fix that leaves the commented lines alone, so that no thread goes outdated."""
        return self.pull.push({FILE: source() + "check_values()\n" * len(self.pull.commits())})

    def answered_once(self, *threads):
        return all(thread.resolved and len(thread.published_by(self.login)) == 1 for thread in threads)


class GitLabUser(User):
    """The same, for a merge request on the stand-in GitLab."""

    def __init__(self, twin, mr, login="agent"):
        Terminal.__init__(self, mr.repo.checkout, twin.folder, twin.env(login), [mr.url])
        self.twin, self.pull, self.login = twin, mr, login
