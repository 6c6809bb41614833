"""Try gh-address-cr, and what it assumes of GitHub, on a real repository. See docs/github.md.

This script has itself been run only against the stand-in.
"""

import json
import secrets
import subprocess
import sys
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import click
from live_probes import UNTRIED, Probes

from gh_address_cr.api import App, Failure, Snapshot
from gh_address_cr_github import failures
from gh_address_cr_github.provider import GitHubProvider

MARKER = ".gh-address-cr-sandbox"
THREADS = 12  # More than one request's worth of replies.
LINES = "".join(f"value_{n} = {n}\n" for n in range(1, 41))

manifest_option = click.option("--manifest", required=True, type=click.Path(dir_okay=False, path_type=Path))
sandbox_option = click.option("--allow-non-sandbox", is_flag=True, help=f"Use a repository with no {MARKER} file.")


class Sandbox:
    """A repository, and the manifest of what we made in it."""

    def __init__(self, manifest: Path, made: dict[str, Any], allow_non_sandbox: bool) -> None:
        self.made = made
        self._manifest = manifest
        self._provider = GitHubProvider(App(notify=click.echo).context)
        self.repository = self._provider.hosts.parse_pair(made["repository"], "1").repository
        self.client = self._provider.client(self.repository)
        self.path = f"/repos/{self.repository.name}"
        self.trunk = self.client.get(self.path)["default_branch"]
        made["repository"] = f"{self.repository.host}/{self.repository.name}"
        if not allow_non_sandbox and not self._is_marked():
            raise click.ClickException(f"{made['repository']} has no {MARKER} file. Add it, or --allow-non-sandbox.")

    @classmethod
    def load(cls, manifest: Path, allow_non_sandbox: bool) -> Sandbox:
        try:
            made = json.loads(manifest.read_bytes())
            made = {key: made[key] for key in ("repository", "branches", "pulls", "stack")}
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise click.ClickException(f"{manifest} is not a manifest that `provision` wrote: {error}") from error
        return cls(manifest, made, allow_non_sandbox)

    def save(self) -> None:
        self._manifest.write_text(json.dumps(self.made, indent=2) + "\n", encoding="utf-8")

    def write(self, method: str, path: str, body: Any = None, comments: int = 0) -> Any:
        response = self.client.rest(method, self.path + path, body=body, comments=comments)
        return response.json() if response.content else None

    def add_pull(self, branch: str, base: str, threads: int) -> None:
        self.made["branches"].append(branch)  # First, in case the answer is lost.
        self.save()
        start = self.client.get(f"{self.path}/commits/{base}")["sha"]
        self.write("POST", "/git/refs", {"ref": f"refs/heads/{branch}", "sha": start})
        head = self.commit(branch, f"{branch}.py", LINES)
        number = self.write("POST", "/pulls", {"title": branch, "head": branch, "base": base}, 1)["number"]
        self.made["pulls"].append(number)
        self.save()
        comments = [{"path": f"{branch}.py", "line": n, "body": f"Why {n}?"} for n in range(1, threads + 1)]
        review = {"commit_id": head, "event": "COMMENT", "comments": comments}
        self.write("POST", f"/pulls/{number}/reviews", review, 1 + threads)

    def commit(self, branch: str, path: str, text: str) -> str:
        body = {"branch": branch, "message": f"Add {path}", "content": b64encode(text.encode()).decode()}
        return str(self.write("PUT", f"/contents/{path}", body)["commit"]["sha"])

    def url(self, number: int) -> str:
        return self._provider.hosts.target(self.repository, number).url

    def read(self, number: int) -> Snapshot:
        return self._provider.read(self._provider.hosts.target(self.repository, number), rules=True)

    def _is_marked(self) -> bool:
        with unless(failures.NOT_FOUND):
            return bool(self.client.get(f"{self.path}/contents/{MARKER}"))
        return False


@contextmanager
def unless(*kinds: failures.Kind) -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        if not any(kind.describes(failure) for kind in kinds):
            raise


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@manifest_option
@click.option("--repo", required=True, help="[HOST/]OWNER/REPO")
@sandbox_option
def provision(manifest: Path, repo: str, allow_non_sandbox: bool) -> None:
    """Make a stack of two pull requests with threads, and a third for probes."""
    if manifest.exists():
        raise click.ClickException(f"{manifest} exists. Run `cleanup` and delete it, or name another file.")
    box = Sandbox(manifest, {"repository": repo, "branches": [], "pulls": [], "stack": None}, allow_non_sandbox)
    name = f"live-check-{secrets.token_hex(4)}"
    box.add_pull(f"{name}-bottom", box.trunk, THREADS)
    box.add_pull(f"{name}-top", f"{name}-bottom", 2)
    box.add_pull(f"{name}-probes", box.trunk, 10)
    with unless(failures.NOT_FOUND):  # Stacks are not on for this repository.
        box.made["stack"] = box.write("POST", "/stacks", {"pull_requests": box.made["pulls"][:2]})["number"]
        box.save()
    click.echo("\n".join(map(box.url, box.made["pulls"])))


@main.command()
@manifest_option
@sandbox_option
def exercise(manifest: Path, allow_non_sandbox: bool) -> None:
    """Run the loop and the stack gate, and try each assumption. Once for each `provision`."""
    box = Sandbox.load(manifest, allow_non_sandbox)
    if len(box.made["pulls"]) != 3:
        raise click.ClickException("`provision` did not finish. Run `cleanup`, and provision again.")
    *layers, spare = box.made["pulls"]
    untried = (*UNTRIED, *["The stack gate: stacks are not on for this repository."] * (not box.made["stack"]))
    sys.exit(not report(chain(run_loop(box, layers), Probes(box.client, lambda: box.read(spare)).run()), untried))


def report(results: Iterable[tuple[str, bool]], untried: Iterable[str]) -> bool:
    """Print each claim as it is tried, and say whether all held."""
    have_held = True
    for claim, holds in results:
        click.echo(f"{'holds' if holds else 'FAILS':10} {claim}")
        have_held &= holds
    for claim in untried:
        click.echo(f"{'not tried':10} {claim}")
    return have_held


def run_loop(box: Sandbox, layers: list[int]) -> Iterator[tuple[str, bool]]:
    def run(command: str, number: int, *args: str) -> subprocess.CompletedProcess[str]:
        argv = [sys.executable, "-m", "gh_address_cr", command, box.url(number), *args]
        done = subprocess.run(argv, stdout=subprocess.PIPE, encoding="utf-8")
        if done.returncode and command == "answer":
            click.echo(done.stdout)
        return done

    for number in layers:
        yield f"#{number}: the gate blocks while threads are open.", run("final-gate", number).returncode == 5
        first, *rest = [
            row["alias"] for row in json.loads(run("address", number).stdout).get("threads", [{"alias": "T1"}])
        ]
        lines = ["-m", f"{first} clarify: It is a sample.", "-m", f"{','.join(rest)} reject: It is meant so."]
        before = len(box.read(number).reviews)
        answered = [run("answer", number, *lines).returncode for _ in range(2)] == [0, 0]
        after = box.read(number)
        yield f"#{number}: `answer` succeeds, also when run again.", answered
        yield f"#{number}: all replies form one review.", len(after.reviews) == before + 1
        settled = all(thread.resolved and len(thread.comments) == 2 for thread in after.threads)
        yield f"#{number}: each thread has one reply, and is resolved.", settled
        yield (
            f"#{number}: checks and rules can be read.",
            not (after.checks.unreadable or after.checks.rules_unreadable),
        )
        yield f"#{number}: the gate passes.", run("final-gate", number, "--ignore-checks").returncode == 0
    if box.made["stack"]:
        stack = box.read(layers[-1]).stack
        yield (
            "A stack's layers come bottom first.",
            bool(stack and [int(x.target.number) for x in stack.layers] == layers),
        )
        yield "The stack gate passes.", run("final-gate", layers[-1], "--stack", "--ignore-checks").returncode == 0


@main.command()
@manifest_option
@sandbox_option
def cleanup(manifest: Path, allow_non_sandbox: bool) -> None:
    """Close the pull requests and delete the branches that the manifest lists."""
    box = Sandbox.load(manifest, allow_non_sandbox)
    if box.made["stack"]:
        with unless(failures.NOT_FOUND):
            box.write("POST", f"/stacks/{box.made['stack']}/unstack")
    for number in reversed(box.made["pulls"]):
        box.write("PATCH", f"/pulls/{number}", {"state": "closed"})
    for branch in reversed(box.made["branches"]):
        try:
            box.write("DELETE", f"/git/refs/heads/{branch}")
        except Failure as failure:
            if "Reference does not exist" not in failure.message:
                raise
    box.made |= {"branches": [], "pulls": [], "stack": None}
    box.save()


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
