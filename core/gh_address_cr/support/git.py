"""The local git repository, read without running its hooks, filters or diff drivers."""

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from gh_address_cr.support.activity import operation
from gh_address_cr.support.errors import Failure

_DIFF_FLAGS = ("--no-ext-diff", "--no-textconv", "--no-color", "--src-prefix=a/", "--dst-prefix=b/", "-M")
_EXPORT_BATCH = 500
_OTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")  # Set inside a git hook, and not meant for us.


class Checkout:
    """A work tree, or a bare repository."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @classmethod
    def find(cls, folder: Path) -> Self | None:
        root = next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)
        return cls(root) if root else None

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] = {}, config: Mapping[str, str] = {}) -> bytes:
        """*config* travels in the environment, where other users cannot list it."""
        command = ["git", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}", *args]
        quiet = {name: value for name, value in os.environ.items() if name not in _OTHER_REPOSITORY}
        quiet |= {"GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1", **env}
        for index, (key, value) in enumerate(config.items()):
            quiet |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
            quiet["GIT_CONFIG_COUNT"] = str(index + 1)
        with operation("git"):
            try:
                done = subprocess.run(command, cwd=self.root, input=stdin, env=quiet, capture_output=True)
            except OSError as error:
                raise Failure("GIT_FAILED", f"git could not be run: {error}.", "Install git.") from error
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip()
            raise Failure("GIT_FAILED", f"`git {args[0]}` failed in {self.root}: {reason}", waiting_on="checkout")
        return done.stdout

    def text(self, *args: str) -> str:
        return self.run(*args).decode(errors="replace").removesuffix("\n")

    def query(self, *args: str) -> str | None:
        """The output of a command that fails when the answer is "none"."""
        try:
            return self.text(*args)
        except Failure:
            return None

    @cached_property
    def remotes(self) -> dict[str, str]:
        rows = (self.query("config", "--get-regexp", r"^remote\..*\.url$") or "").splitlines()
        return {key[len("remote.") : -len(".url")]: url for key, _, url in (row.partition(" ") for row in rows)}

    def branch(self) -> str | None:
        ref = self.query("symbolic-ref", "--quiet", "HEAD")
        return ref.removeprefix("refs/heads/") if ref else None

    def commit(self, revision: str) -> str | None:
        """The full hash of *revision*, if this repository has it."""
        return self.query("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def has_tracked_changes(self) -> bool:
        return bool(self.text("status", "--porcelain", "--untracked-files=no"))

    def diff(self, *args: str) -> str:
        return self.run("-c", "diff.suppressBlankEmpty=false", "diff", *_DIFF_FLAGS, *args).decode(errors="replace")

    def commit_paths(self, commits: Sequence[str]) -> dict[str, list[str]]:
        """The paths that each of *commits* touched. Those that this repository lacks are left out."""
        flags = ("--no-walk", "--ignore-missing", "--no-renames", "--no-show-signature", "--root", "--name-only", "-z")
        output = self.run("log", *flags, "--format=%x01%H %P", "--stdin", "--end-of-options", stdin=_lines(commits))
        rows = (row.split("\0") for row in output.decode(errors="replace").split("\x01")[1:])
        touched = {}
        for hashes, *paths in rows:
            commit, *parents = hashes.split()
            # Where a shallow clone ends, a commit seems to have added every file.
            if parents or self.text("rev-parse", "--is-shallow-repository") == "false":
                touched[commit] = [path.removeprefix("\n") for path in paths if path]
        return {commit: touched[commit] for commit in commits if commit in touched}

    def read_files(self, commit: str, paths: Sequence[str]) -> dict[str, bytes]:
        """The content of those of *paths* that exist at *commit*."""
        wanted = set(paths)
        entries = [(path, blob) for path, blob, _ in self._files(commit) if path in wanted]
        return dict(zip((path for path, _ in entries), self._blobs([blob for _, blob in entries]), strict=True))

    def export(self, commit: str, folder: Path) -> None:
        """Write the commit's regular files into *folder*. `git archive` would obey the commit's own attributes."""
        entries = list(self._files(commit))
        for start in range(0, len(entries), _EXPORT_BATCH):
            batch = entries[start : start + _EXPORT_BATCH]
            for (path, _, executable), data in zip(batch, self._blobs([blob for _, blob, _ in batch]), strict=True):
                write_inside(folder, path, data, executable=executable)

    def _files(self, commit: str) -> Iterator[tuple[str, str, bool]]:
        for row in os.fsdecode(self.run("ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit)).split("\0"):
            if row.startswith("100"):
                details, _, path = row.partition("\t")
                yield path, details.split()[2], row.startswith("100755")

    def _blobs(self, blobs: Sequence[str]) -> Iterator[bytes]:
        output, position = self.run("cat-file", "--batch", stdin=_lines(blobs)) if blobs else b"", 0
        for _ in blobs:
            start = output.index(b"\n", position) + 1
            size = output[position:start].split()[-1]
            if not size.isdigit():
                raise Failure("GIT_FAILED", f"{self.root} lacks some of the commit's files.", "Run `git fetch`.")
            position = start + int(size) + 1
            yield output[start : position - 1]


def write_inside(folder: Path, path: str, data: bytes, *, executable: bool = False) -> None:
    """Write one file of an untrusted tree, unless its path would leave *folder* or make a git directory."""
    parts = path.replace("\\", "/").lower().split("/")
    file = folder / path
    if {"", "..", ".git"} & set(parts) or not file.is_relative_to(folder):
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    if executable:
        file.chmod(0o755)


def _lines(words: Sequence[str]) -> bytes:
    return "".join(f"{word}\n" for word in words).encode()
