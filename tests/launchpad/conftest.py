import json
import subprocess

import pytest

from gh_address_cr.session.app import App
from harness import Terminal
from standins.launchpad import LaunchpadTwin


class Member(Terminal):
    """Someone who works on one merge proposal, from a folder that is no checkout until `git init`."""

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.cwd, env=self.env, check=True, capture_output=True)
        return done.stdout.decode()

    def commit(self, files):
        for name, text in files.items():
            (self.cwd / name).write_text(text, encoding="utf-8")
        self.git("add", ".")
        self.git("commit", "-m", "Change")
        return self.git("rev-parse", "HEAD").strip()

    def review(self, *findings, sink="launchpad"):
        return self.run("review", "--input", "-", "--sink", sink, stdin=json.dumps(findings))

    def log_out(self):
        del self.env["LP_ACCESS_TOKEN"], self.env["LP_ACCESS_SECRET"]


@pytest.fixture
def lp():
    with LaunchpadTwin() as running:
        yield running


@pytest.fixture
def proposal(lp):
    return lp.add_proposal()


@pytest.fixture
def member(lp, proposal, tmp_path):
    (tmp_path / "project").mkdir()
    return Member(tmp_path / "project", tmp_path, lp.env(), [proposal.web_url])


@pytest.fixture
def connect(lp, member):
    """Makes the provider as the core does, with the member's settings of the moment."""
    return lambda: App(env=member.env, cwd=member.cwd).providers["launchpad"]


@pytest.fixture
def read(connect, member):
    def snapshot(**flags):
        provider = connect()
        return provider.read(provider.parse(member.target), **flags)

    return snapshot
