"""A scratch repository to try plugins on."""

import os
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace
from typing import Any

import pytest

from gh_address_cr import hookimpl
from gh_address_cr.api import App, Plugins, ReviewResult, ReviewSettings, Session, open_session, review
from gh_address_cr.support.state_files import STATE_VARIABLE


class Sandbox:
    """A git repository on the branch `change`, off `main`, with a state directory of its own.

    To work on a forge, set `target` and add to `env`.
    """

    def __init__(self, folder: Path) -> None:
        self.root = folder / "repository"
        self.target: Sequence[str] = ("local:main",)
        self.env = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "DISABLE_TELEMETRY": "1"}
        self._folder = folder
        self._plugins: dict[str, object] = {}
        self.lose_state()
        self.root.mkdir()
        self.git("init", "--initial-branch=main")
        self.commit({"README.md": "A sandbox.\n"})
        self.git("switch", "--create", "change")

    def git(self, *args: str) -> str:
        """Run git in the repository, and return what it prints."""
        argv = ["git", "-c", "user.name=author", "-c", "user.email=author@example.test", *args]
        done = subprocess.run(argv, cwd=self.root, env=self.env, check=True, capture_output=True, encoding="utf-8")
        return done.stdout.strip()

    def commit(self, files: Mapping[str, str | bytes | None]) -> str:
        """Write *files*, where None deletes one, and return the new head."""
        for name, content in files.items():
            (path := self.root / name).parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Change")
        return self.git("rev-parse", "HEAD")

    def offer(self, **offered: Iterable[object]) -> None:
        """Add `producers`, `sinks`, `providers` or `readers` that are not installed. `run` does not see them."""
        for hook, objects in offered.items():
            answer = hookimpl(lambda *, kept=list(objects): kept)
            self._plugins[f"offered-{len(self._plugins)}"] = SimpleNamespace(**{f"gh_address_cr_{hook}": answer})

    def app(self) -> App:
        """An `App` in this repository, with the plugins that were offered."""
        return App(env=self.env, cwd=self.root, plugins=Plugins(extra=self._plugins))

    def session(self, *, dry: bool = False) -> Session:
        """The target's session, as a new command would open it."""
        return open_session(*self.target, app=self.app(), dry=dry)

    def review(self, *producers: str, **settings: Any) -> ReviewResult:
        """*settings* are the fields of `ReviewSettings`."""
        return review(self.session(), producers, ReviewSettings(**settings))

    def run(self, *args: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        """Run the command line in the repository."""
        argv = [sys.executable, "-m", "gh_address_cr", *args]
        return subprocess.run(argv, cwd=self.root, env=self.env, input=stdin, capture_output=True, encoding="utf-8")

    def lose_state(self) -> None:
        """Go on as if on another machine."""
        self.env[STATE_VARIABLE] = mkdtemp(prefix="state-", dir=self._folder)


@pytest.fixture
def sandbox(tmp_path: Path) -> Sandbox:
    """The fixture: a new `Sandbox` for each test."""
    return Sandbox(tmp_path)


class Suite:
    """Brings the fixture along, so that a suite needs no `pytest_plugins`."""

    name: str

    @pytest.fixture
    def sandbox(self, tmp_path: Path) -> Sandbox:
        return Sandbox(tmp_path)


class ForgeSuite(Suite):
    """For plugins that need a pull request. Give it an autouse fixture that points `sandbox` at one."""

    def open_thread(self, sandbox: Sandbox, text: str) -> None:
        """Comment on a line of the change, as somebody else. This default suits a local branch."""
        sandbox.commit({"commented.txt": "One line.\n"})
        sandbox.run("comment", *sandbox.target, "commented.txt:1", text).check_returncode()
