"""Try gh-address-cr, and what it assumes of GitLab, on a real project. See docs/gitlab.md.

This script has itself been run only against the stand-in.
"""

import json
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import click
from live_check import MARKER, report

from gh_address_cr.api import App, Failure, Request, Snapshot, Thread
from gh_address_cr_gitlab.client import project_path
from gh_address_cr_gitlab.code import read_file
from gh_address_cr_gitlab.provider import GitLabProvider

type Results = Iterator[tuple[str, bool]]

LINES = "".join(f"value_{n} = {n}\n" for n in range(1, 41))
# These take another account, a runner or a paid plan, or would break GitLab's rate rules.
UNTRIED = (
    "A request for changes leaves the system note `requested changes`, and `/request_review` resets the reviewer.",
    "A merged-results pipeline's commit has the head among its parents.",
    "A job's trace has a `step_script` section, and a retried job is listed with `include_retried`.",
    "A moved project redirects reads, and takes writes under its number.",
    "The 61st note in a minute gets a 429 with `Retry-After`.",
)


class Trial:
    """One new branch, and its merge request."""

    def __init__(self, name: str) -> None:
        self._provider = GitLabProvider(App(notify=click.echo).context)
        if not (repository := self._provider.repository(name)):
            raise click.ClickException(f"{name} is no project on a known GitLab. Set GITLAB_HOST.")
        self._client, self._project = self._provider.client(repository), project_path(repository)
        self._trunk = self._client.get(self._project)["default_branch"]
        self.is_sandbox = read_file(self._client, repository, self._trunk, MARKER) is not None
        self._branch = f"live-check-{secrets.token_hex(4)}"
        self._file = f"{self._branch}.py"

    def __enter__(self) -> Trial:
        click.echo(f"Making the branch {self._branch}.")
        self._commit("create", LINES, start_branch=self._trunk)
        fields = {"source_branch": self._branch, "target_branch": self._trunk, "title": self._branch}
        made = self._client.write("POST", f"{self._project}/merge_requests", fields)
        self._url, self._path = made["web_url"], f"{self._project}/merge_requests/{made['iid']}"
        return self

    def __exit__(self, *error: object) -> None:
        self._client.write("PUT", self._path, {"state_event": "close"})
        url = self._client.url(f"{self._project}/repository/branches/{self._branch}")
        self._client.send(Request("DELETE", url, is_write=True))

    def reviewing(self) -> Results:
        fix = {"range": {"start": {"line": 4}, "end": {"line": 5}}, "text": "value = 0"}
        location = {"path": self._file, "range": {"start": {"line": 5}}}
        findings = json.dumps({"diagnostics": [{"message": "Join them.", "location": location, "suggestions": [fix]}]})
        codes = [self._run("review", "--input", "-", "--sink", "gitlab", stdin=findings) for _ in range(2)]
        threads = self._read().threads
        yield "A finding is posted once, on its line.", codes == [0, 0] and [each.line for each in threads] == [5]
        spans = [(fix.start_line, fix.end_line) for each in threads for fix in each.comments[0].suggestions or ()]
        yield "GitLab reads our suggestion as replacing both lines.", spans == [(4, 5)]

    def pushing(self) -> Results:
        head = self._read().change.head
        self._commit("update", "import os\n" + LINES)
        [thread] = self._settled(lambda snapshot: snapshot.change.head != head and not snapshot.threads[0].outdated)
        yield (
            "A thread follows its line, and we know the head that it was on.",
            (thread.line, thread.commit) == (6, head),
        )

    def answering(self) -> Results:
        self._client.write("POST", f"{self._path}/discussions", {"body": "Why?"})
        draft = self._client.write("POST", f"{self._path}/draft_notes", {"note": "A person's draft"})
        yield "The gate blocks while threads are open.", self._run("final-gate") == 5
        self._run("address")
        lines = "T1,F1 reject: It is meant so. Never type\n  /close\n"
        yield (
            "`answer` succeeds, also when run again.",
            [self._run("answer", "--input", "-", stdin=lines) for _ in range(2)] == [0, 0],
        )
        after = self._read()
        yield (
            "Each thread has one reply, and is resolved.",
            all(t.resolved and len(t.comments) == 2 for t in after.threads),
        )
        is_inert = after.change.state == "open" and "/close" in after.threads[0].comments[-1].body
        yield "A line that starts with a slash is kept, and runs nothing.", is_inert
        yield "A draft stays a draft.", len(after.drafts) == 1
        self._client.send(Request("DELETE", self._client.url(f"{self._path}/draft_notes/{draft['id']}"), is_write=True))
        yield "The gate passes.", self._run("final-gate", "--ignore-checks") == 0

    def _commit(self, action: str, text: str, **more: Any) -> None:
        actions = [{"action": action, "file_path": self._file, "content": text}]
        fields = {"branch": self._branch, "commit_message": "Live check", "actions": actions, **more}
        self._client.write("POST", f"{self._project}/repository/commits", fields)

    def _read(self) -> Snapshot:
        target = self._provider.parse([self._url])
        assert target
        return self._provider.read(target)

    def _settled(self, is_settled: Callable[[Snapshot], bool]) -> tuple[Thread, ...]:
        """GitLab takes in a push in the background."""
        for _ in range(30):
            if is_settled(snapshot := self._read()):
                break
            time.sleep(1)
        return snapshot.threads

    def _run(self, command: str, *args: str, stdin: str = "") -> int:
        argv = [sys.executable, "-m", "gh_address_cr", command, self._url, *args]
        return subprocess.run(argv, input=stdin, stdout=subprocess.DEVNULL, encoding="utf-8").returncode


@click.command(help=__doc__)
@click.argument("project")
@click.option("--allow-non-sandbox", is_flag=True, help=f"Use a project with no {MARKER} file.")
def main(project: str, allow_non_sandbox: bool) -> None:
    trial = Trial(project)
    if not (trial.is_sandbox or allow_non_sandbox):
        raise click.ClickException(f"{project} has no {MARKER} file. Add it, or --allow-non-sandbox.")
    with trial:
        has_held = report(chain(trial.reviewing(), trial.pushing(), trial.answering()), UNTRIED)
    sys.exit(not has_held)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
