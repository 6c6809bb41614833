"""Runs the service against the stand-ins, as its operator would."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time

import pytest
import tomlkit
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from harness import PROGRAM, Terminal

LINTER = """\
import json, pathlib
files = [path for path in pathlib.Path().rglob("*.py")]
rows = [(path, n) for path in files for n, line in enumerate(path.read_text().splitlines(), 1) if "TODO" in line]
print(json.dumps([{"title": "A TODO is left", "body": "Do it.", "path": str(path), "line": n} for path, n in rows]))
"""
LINTED = {"name": "acme/widgets", "adapter": [sys.executable, "lint.py"]}
MODELLED = {"name": "acme/widgets", "models": ["openai:scripted"]}


def need(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed.")
    return found


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return result


def reviews(pull):
    """The published reviews that have a summary."""
    return [review for review in pull.reviews if review.state != "PENDING" and "key=review-" in review.body]


def events(text, name):
    return [line for line in map(json.loads, text.splitlines()) if line["event"] == name]


def register_app(twin, operator):
    """The config's [github] table for an App that the stand-in knows."""
    key, pem = rsa.generate_private_key(65537, 2048), serialization.Encoding.PEM
    twin.world.app_public_key = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    private = key.private_bytes(pem, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption())
    (operator.folder / "app.pem").write_bytes(private)
    return {"app_id": 1, "private_key_file": "app.pem"}


class Operator(Terminal):
    def __init__(self, folder, env):
        self.folder, self.config = folder / "etc", folder / "etc" / "service.toml"
        self.folder.mkdir()
        super().__init__(folder, folder, env, ("--config", str(self.config)))
        (self.folder / "lint.py").write_text(LINTER, encoding="utf-8")
        self.defaults = {"sandbox": "none", "default_instructions": "Be brief."}
        self.configure()

    def configure(self, *repositories, **settings):
        draft = self.config.with_suffix(".new")
        draft.write_text(tomlkit.dumps(self.defaults | settings | {"repository": repositories}), encoding="utf-8")
        draft.replace(self.config)

    def once(self, *flags):
        return self.run("watch", "--once", *flags).ok()

    def status(self):
        return self.run("watch status", "--json").ok().json

    def states(self):
        return [pull["state"] for pull in self.status()["pull_requests"]]

    def work_with_a_death(self, count):
        """Three workers review *count* heads, and one is killed midway. Returns how many jobs were taken over."""
        with contextlib.ExitStack() as stack:
            workers = []
            for _ in range(3):
                self.lose_ledger()  # Each has a machine of its own.
                workers.append(stack.enter_context(self.watching()))

            def logged(name, *those):
                return [line for worker in those or workers for line in events(worker.log(), name)]

            def kill_if_busy(worker):
                worker.send_signal(signal.SIGSTOP)  # So that it cannot finish between the look and the kill.
                os.waitpid(worker.pid, os.WUNTRACED)
                is_busy = len(logged("review_started", worker)) > len(logged("review_ended", worker))
                worker.send_signal(signal.SIGKILL if is_busy else signal.SIGCONT)
                return is_busy

            eventually(lambda: len(logged("review_ended")) >= count // 2, 600)
            eventually(lambda: any(map(kill_if_busy, workers)) or len(logged("review_ended")) >= count)
            eventually(lambda: len(logged("review_ended")) >= count - 4, 600)
            eventually(lambda: self.states() == ["reviewed"] * count)
            return sum(line["jobs"] for line in logged("recovered"))

    @contextlib.contextmanager
    def watching(self, *flags):
        """A running `watch`, whose `log()` is what it has written so far."""
        file = self.cwd / f"watch-{time.time_ns()}.log"
        with file.open("wb") as log:
            process = subprocess.Popen([PROGRAM, "watch", *self.target, *flags], env=self.env, cwd=self.cwd, stderr=log)
        process.log = lambda: file.read_text(encoding="utf-8").rpartition("\n")[0]
        try:
            yield process
        finally:
            process.kill()
            process.wait()
            print(process.log()[-5000:], file=sys.stderr)
