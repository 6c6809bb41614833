"""Fetches a proposal's code with git, since the API serves no files."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from weakref import WeakValueDictionary

from gh_address_cr.api import Checkout, Commit, Failure, FailureKind, GitHistory, Snapshot, Target
from gh_address_cr_launchpad.client import Client
from gh_address_cr_launchpad.entries import GitRepository
from gh_address_cr_launchpad.proposals import Proposals

_KEPT_COMMITS = 4
_PASSING = r"unable to access (?!.*error: 40\d)|RPC failed|early EOF"
# No password may be offered, and a stalled transfer must end.
_SETTINGS = {"credential.helper": "", "http.extraHeader": "", "http.lowSpeedLimit": "1", "http.lowSpeedTime": "60"}


class Fetcher:
    """Each commit goes into a scratch repository of its own, and the latest few are kept for further reads."""

    def __init__(self, client: Client, proposals: Proposals) -> None:
        self._client = client
        self._proposals = proposals
        self._kept: dict[str, TemporaryDirectory[str]] = {}
        self._turns: WeakValueDictionary[str, Lock] = WeakValueDictionary()
        self._lock = Lock()

    @contextmanager
    def tree(self, target: Target, commit: str) -> Iterator[Checkout]:
        """A repository whose FETCH_HEAD is *commit*, or the tip of the target repository's branch of that name."""
        if not _is_hash(commit):
            with self._fetch(target, commit, "--depth=1") as folder:
                yield Checkout(Path(folder))
            return
        with self._lock:
            turn = self._turns.setdefault(commit, Lock())
        with turn:  # Only readers of the same commit wait for a fetch that stalls.
            with self._lock:
                kept = self._kept.pop(commit, None)
            scratch = kept or self._fetch(target, commit, "--depth=1")
            try:
                yield Checkout(Path(scratch.name))
            finally:
                self._keep(commit, scratch)

    def commit_paths(self, target: Target, commit: str) -> list[str]:
        with self._fetch(target, commit, "--depth=2", "--filter=blob:none") as folder:
            return Checkout(Path(folder)).commit_paths([commit]).get(commit, [])

    def commit(self, snapshot: Snapshot, commit: str) -> Sequence[Commit]:
        """The commit, unless it is gone."""
        try:
            with self._fetch(snapshot.change.target, commit, "--depth=2") as folder:
                return GitHistory(Checkout(Path(folder))).read_commits(snapshot, [commit])
        except Failure as failure:
            if failure.kind is not FailureKind.UNSUPPORTED:
                raise
            return ()

    def _keep(self, commit: str, scratch: TemporaryDirectory[str]) -> None:
        with self._lock:
            self._kept[commit] = scratch
            if len(self._kept) > _KEPT_COMMITS:
                self._kept.pop(next(iter(self._kept))).cleanup()

    def _fetch(self, target: Target, commit: str, *flags: str) -> TemporaryDirectory[str]:
        proposal = self._proposals.entry(target)
        links, wanted = [proposal.target_git_repository_link], f"refs/heads/{commit}"
        if _is_hash(commit):
            links, wanted = [proposal.source_git_repository_link, *links], commit
        scratch = TemporaryDirectory(prefix="gh-address-cr-", ignore_cleanup_errors=True)
        repository, env = Checkout(Path(scratch.name)), self._git_env(scratch.name)
        repository.run("init", "--quiet", "--bare", "--template=", env=env)
        reasons = []
        for link in dict.fromkeys(links):
            if url := self._client.get(link, GitRepository).git_https_url:
                try:
                    repository.run("config", "remote.origin.url", url, env=env)
                    repository.run("fetch", "--quiet", "--no-tags", *flags, "origin", wanted, env=env, config=_SETTINGS)
                except Failure as failure:
                    if failure.kind in (FailureKind.CANCELLED, FailureKind.TIMED_OUT):
                        scratch.cleanup()
                        raise
                    reasons.append(failure.message.partition(f"{scratch.name}: ")[2])
                else:
                    return scratch
        scratch.cleanup()
        reason = "\n".join(reasons) or "Its repository is private."
        # Callers go on without code that is unavailable, which a passing fault must not make them do.
        is_passing = re.search(_PASSING, reason)
        raise Failure(
            "LAUNCHPAD_NETWORK_FAILED" if is_passing else "SOURCE_UNAVAILABLE",
            f"{commit} of {target} could not be fetched from Launchpad. {reason}",
            "Fetch the proposal's branch, and run the command in that checkout.",
            kind=FailureKind.UNREACHABLE if is_passing else FailureKind.UNSUPPORTED,
            waiting_on="checkout",
            is_own_work=True,
        )

    def _git_env(self, folder: str) -> dict[str, str]:
        return {"GIT_DIR": folder, "GIT_ALLOW_PROTOCOL": self._client.instance.scheme, "GIT_ASKPASS": "", "LC_ALL": "C"}


def _is_hash(commit: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{40}", commit))
