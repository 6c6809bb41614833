"""Finds a fix's commits and files, and holds them against the pull request."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import attrs

from gh_address_cr.model.decisions import Evidence, Proposal
from gh_address_cr.model.items import Item
from gh_address_cr.policy.stacks import current_binding, layers_below, stack_problem, wrong_layer
from gh_address_cr.session.session import Session, View
from gh_address_cr.support.errors import Failure, FailureKind, bad_input


class EvidenceCheck:
    """For one snapshot. It asks git, or else the forge, only what the snapshot does not say."""

    def __init__(self, session: Session, view: View) -> None:
        self._session = session
        self._view = view
        self._snapshot = view.snapshot
        self._source = session.source(view.snapshot)
        self._checkout = session.app.context.checkout

    def gather(self, item: Item, proposal: Proposal, *, may_be_unpushed: bool) -> Evidence:
        """The evidence of a fix. One that is published later may cite a commit that is yet to be pushed."""
        cited = tuple(dict.fromkeys(map(self._full_hash, proposal.commits)))
        files = tuple(dict.fromkeys(posixpath.normpath(path.replace("\\", "/")) for path in proposal.files))
        evidence = Evidence(
            commits=cited, files=files, validations=proposal.validations, binding=current_binding(self._snapshot)
        )
        self._check_stack()
        unpushed = [commit for commit in cited if not self._find(commit)]
        if unpushed and may_be_unpushed:
            local = self._checkout.commit_paths(unpushed) if self._checkout else {}
            if not local:
                self._check_moved(item)
            return attrs.evolve(evidence, files=files or _relevant(item, local.values()))
        self.check(item, evidence)
        commits = cited or self._new_commits(item)
        return attrs.evolve(evidence, commits=commits, files=files or _relevant(item, self._paths(commits).values()))

    def check(self, item: Item, evidence: Evidence) -> None:
        """Raise unless the pull request, as it is now, bears the evidence out."""
        self._check_stack()
        self._check_moved(item)
        for commit in evidence.commits:
            if not self._find(commit):
                message = f"The commit {commit[:12]} is not on {self._view.target}."
                raise self._refusal("COMMIT_NOT_IN_PR", message, "Push it, or answer again with one that is.")
        if untouched := self._untouched(evidence):
            message = f"No commit of {self._view.target} touched {', '.join(untouched)}."
            raise self._refusal("FILE_NOT_IN_PR", message, "Name the files that the fix changed, from the root.")

    def check_is_new(self, item: Item, evidence: Evidence) -> None:
        """Raise if a comment has followed our fix, and this is only the same fix again."""
        head, fixed = self._snapshot.change.head, item.marker.commit if item.marker else ""
        if item.unseen and fixed and head.startswith(fixed) and all(map(self._find, evidence.commits)):
            raise self._not_pushed(item)

    def _check_stack(self) -> None:
        if problem := stack_problem(self._snapshot, needed=self._view.state.stacked):
            raise problem

    def _check_moved(self, item: Item) -> None:
        head = self._snapshot.change.head
        if (item.commit and head.startswith(item.commit)) or not self._snapshot.commits:
            raise self._not_pushed(item)

    def _not_pushed(self, item: Item) -> Failure:
        message = f"Nothing has been pushed since the comment of {item.name} at {self._snapshot.change.head[:7]}."
        return self._refusal("FIX_NOT_PUSHED", message, "Commit and push the fix, or answer with `clarify`.")

    def _refusal(self, code: str, message: str, remedy: str) -> Failure:
        layer = wrong_layer(self._snapshot, self._checkout.branch()) if self._checkout and self._snapshot.stack else ""
        return Failure(code, message, f"{layer} {remedy}".strip(), waiting_on="commit_evidence")

    def _full_hash(self, name: str) -> str:
        is_hash = re.fullmatch(r"[0-9a-f]{4,64}", lower := name.strip().lower())
        if found := (is_hash and self._find(lower)) or (self._checkout and self._checkout.commit(name.strip())):
            return found
        if not is_hash:
            raise bad_input("INVALID_COMMIT", f"{name!r} names no commit.", "Give at least 4 hex digits of its hash.")
        return lower

    def _find(self, prefix: str) -> str | None:
        if prefix in self._own_commits:
            return prefix
        own = (commit for commit in self._snapshot.commits if commit.startswith(prefix))
        return next(own, None) or next((commit for commit in self._lower_commits if commit.startswith(prefix)), None)

    @cached_property
    def _own_commits(self) -> set[str]:
        return set(self._snapshot.commits)

    @cached_property
    def _lower_commits(self) -> list[str]:
        below = layers_below(self._snapshot)
        return [commit for layer in below for commit in self._session.provider.read(layer.target).commits]

    def _new_commits(self, item: Item) -> tuple[str, ...]:
        """Those since the comment that touch its file, else all since. After a rebase, all are new."""
        commits = self._snapshot.commits
        since = [index for index, commit in enumerate(commits) if item.commit and commit.startswith(item.commit)]
        earlier = item.marker.commit if item.marker else ""
        since += [index for index, commit in enumerate(commits[:-1]) if earlier and commit.startswith(earlier)]
        new = commits[max(since, default=-1) + 1 :] or commits[-1:]
        return tuple(commit for commit, paths in self._paths(new).items() if item.path in paths) or new

    def _paths(self, commits: Sequence[str]) -> dict[str, Sequence[str]]:
        try:
            return self._source.commit_paths(commits)
        except Failure as failure:
            if failure.kind is not FailureKind.UNSUPPORTED:
                raise
            return dict.fromkeys(commits, self._changed_paths)

    @cached_property
    def _changed_paths(self) -> list[str]:
        return [path for file in self._source.diff.files for path in (file.path, file.old_path) if path]

    def _untouched(self, evidence: Evidence) -> list[str]:
        """Looks in the cheapest place first. A file that was added and then removed is only in the commits."""
        missing = set(evidence.files)
        if missing:
            missing.difference_update(*self._paths([self._find(c) or c for c in evidence.commits]).values())
        if missing:
            missing.difference_update(self._changed_paths)
        if missing:
            missing.difference_update(*self._paths(self._snapshot.commits).values())
        return sorted(missing)


def _relevant(item: Item, touched: Iterable[Sequence[str]]) -> tuple[str, ...]:
    paths = {path for paths in touched for path in paths}
    return (item.path,) if item.path in paths else tuple(sorted(paths))
