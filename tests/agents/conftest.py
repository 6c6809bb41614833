import json
from pathlib import Path

import pytest

from harness import FILE, User, source


class Agent(User):
    LATER = "2099-01-01T00:00:00Z"

    def listed(self, count):
        threads = self.threads(count)
        self.run("address")
        return threads

    def finding(self, line=3, **more):
        rows = [{"title": f"Unchecked load {line}", "body": "It may be None", "path": FILE, "line": line, **more}]
        return self.run("review", "--input", "-", stdin=json.dumps(rows)).json

    def proof(self, files=FILE):
        return ("--commit", self.pull.head_sha, "--files", files, "--validation", "pytest=passed")

    def fix(self, name, *more):
        return self.run("agent resolve", name, *self.proof(), "--summary", "Guarded it", "--why", "It was None", *more)

    def decline(self, *more, word="reject"):
        return self.run("agent resolve", "--disposition", word, "--why", "It is checked above", *more)

    def classify(self, name, word="fix"):
        return self.run("agent classify", name, "--classification", word, "--note", "Looked at it").ok().json

    def next(self, *more, role="fixer", agent="a"):
        return self.run("agent next", "--role", role, "--agent-id", agent, *more)

    def claim(self, name, word="fix"):
        self.classify(name, word)
        return self.next("--item-id", name).ok().json

    def read(self, path):
        return json.loads(Path(path).read_text(encoding="utf-8"))

    def evidence(self):
        return {"files": [FILE], "validation_commands": [{"command": "pytest", "result": "passed"}]}

    def response(self, claim, **changes):
        reply = {"summary": "Guarded it", "why": "It was None", "commit_hash": self.pull.head_sha[:7]}
        filled = {"note": "Done", "fix_reply": reply, **self.evidence()}
        return json.dumps(self.read(claim["response_skeleton_path"]) | filled | changes)

    def submit(self, claim, *flags, **changes):
        return self.run("agent submit", "--input", "-", *flags, stdin=self.response(claim, **changes))

    def last_reply(self, thread):
        return thread.published_by(self.login)[-1].body


@pytest.fixture
def user(twin):
    return Agent(twin, twin.add_repo().add_pull({FILE: source(), "README.md": "Helo\n"}))


@pytest.fixture
def layers(twin):
    return [Agent(twin, pull) for pull in twin.add_repo().add_stack({FILE: source()}, {"b.py": "b = 1\n"})]
