"""Finds a fix's commits and files, and holds them against the pull request."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

import attrs

from gh_address_cr.answer.progress import Progress
from gh_address_cr.model.decisions import FIXES, Evidence, Proposal
from gh_address_cr.model.items import Item
from gh_address_cr.policy.stacks import current_binding, layers_below, stack_problem, wrong_layer
from gh_address_cr.session.comparing import Comparer
from gh_address_cr.session.session import Session
from gh_address_cr.session.view import View
from gh_address_cr.support.errors import Failure, FailureKind, bad_input


class WrongEvidence(Failure):
    """No push can mend it: the item needs another answer."""


class EvidenceCheck:
    """For one snapshot. It asks git, or else the forge, only what the snapshot does not say."""

    def __init__(self, session: Session, view: View) -> None:
        self._session = session
        self._view = view
        self._snapshot = view.snapshot
        self._checkout = session.app.context.checkout
        self._own = session.comparer(view.snapshot)
        self._progress = cache(lambda layer, then: Progress(layer, then, self._commented_paths))
        self._full_hash = cache(self._resolve)

    def gather(self, item: Item, proposal: Proposal, *, may_be_unpushed: bool, is_rerun: bool = False) -> Evidence:
        """The evidence of a fix. One that is published later may cite a commit that is yet to be pushed."""
        cited = tuple(dict.fromkeys(map(self._full_hash, proposal.commits)))
        files = tuple(dict.fromkeys(posixpath.normpath(path.replace("\\", "/")) for path in proposal.files))
        evidence = Evidence(
            commits=cited,
            files=files,
            validations=proposal.validations,
            binding=current_binding(self._snapshot),
            since=self._since(item, is_named=bool(cited), is_rerun=is_rerun),
        )
        self._check_stack()
        unpushed = [commit for commit in cited if not self._find(commit)]
        progress = self._progress(self._own, evidence.since)
        if unpushed and may_be_unpushed:
            local = self._checkout.commit_paths(unpushed) if self._checkout else {}
            if not local:
                self._check_changed(item, progress)
            return attrs.evolve(evidence, files=files or _relevant(item, local.values()))
        compared = self._check(item, evidence)
        commits = cited or progress.cited_for(item)
        files = files or _relevant(item, progress.paths_of(commits))
        return attrs.evolve(evidence, commits=commits, files=files, head=self._snapshot.change.head, compared=compared)

    def check(self, item: Item, evidence: Evidence) -> None:
        """Raise unless the pull request, as it is now, bears the evidence out."""
        self._check_stack()
        if evidence.head != self._snapshot.change.head or evidence.binding:
            self._check(item, attrs.evolve(evidence, since=evidence.since or item.commit))

    def _since(self, item: Item, *, is_named: bool, is_rerun: bool) -> str | None:
        """The head that the fix must differ from. After a comment on our answer, it is the one that we answered at."""
        earlier = item.marker if item.marker and item.marker.decision in FIXES else None
        if earlier and earlier.commit and item.unseen and not is_rerun:
            return earlier.fixed_at
        declined_at = item.marker.head if item.marker and not earlier else None
        if declined_at and not item.comments[-1].markers:
            return declined_at
        spent = None if item.answer or item.finding else self._view.state.published.get(item.id)
        if spent and spent.decision.marker.commit:  # Other words have been edited in since that fix.
            return spent.decision.marker.fixed_at
        if earlier and earlier.since and not item.finding:
            return earlier.since
        if is_named and not item.commit:  # It names no head, and the fix may have come before we first saw it.
            return self._view.state.last_missed.get(item.id)
        return self._view.state.first_seen.get(item.id) or item.commit

    def _check(self, item: Item, evidence: Evidence) -> bool:
        """Returns whether the fix could be compared with what was commented on."""
        found = {commit: self._find(commit) for commit in evidence.commits}
        own = self._progress(self._own, evidence.since)
        if not any(commit and commit not in self._own_commits for commit in found.values()):
            self._check_changed(item, own)
        compared = bool(found) or own.compared
        for name, commit in found.items():
            if not commit:
                message = f"The commit {name[:12]} is not on {self._view.target}."
                raise self._refusal("COMMIT_NOT_IN_PR", message, "Push it, or answer again with one that is.")
            layer = self._own if commit in self._own_commits else self._lower_commits[commit]
            progress = self._progress(layer, evidence.since)
            compared &= progress.compared
            if not (progress.may_cite(commit) if layer is self._own else progress.is_new(commit)):
                message = f"The commit {commit[:7]} is undone, or brings nothing new since the comment of {item.name}."
                remedy = "Name the commit of the fix, or leave it to be found."
                raise self._refusal("COMMIT_NOT_NEW", message, remedy, for_good=True)
        if untouched := self._untouched(evidence):
            message = f"No commit of {self._view.target} touched {', '.join(untouched)}."
            remedy = "Name the files that the fix changed, from the root."
            raise self._refusal("FILE_NOT_IN_PR", message, remedy, for_good=True)
        return compared

    def _check_stack(self) -> None:
        if problem := stack_problem(self._snapshot, needed=self._view.state.stacked):
            raise problem

    def _check_changed(self, item: Item, progress: Progress) -> None:
        if progress.is_a_change:
            return
        message = f"Nothing has been pushed since the comment of {item.name} at {self._snapshot.change.head[:7]}."
        remedy = "Commit and push the fix, or answer with `clarify`."
        if progress.has_moved:
            message = f"The diff is as it was at the comment of {item.name}. A rebase, merge or empty commit is no fix."
        elif item.comments and not item.commit:
            remedy += " If it was pushed before the comment was first read here, name its commit with `fix@SHA`."
        raise self._refusal("FIX_NOT_PUSHED", message, remedy)

    def _refusal(self, code: str, message: str, remedy: str, *, for_good: bool = False) -> Failure:
        layer = wrong_layer(self._snapshot, self._checkout.branch()) if self._checkout and self._snapshot.stack else ""
        refusal = WrongEvidence if for_good else Failure
        return refusal(
            code, message, f"{layer} {remedy}".strip(), kind=FailureKind.NOT_ACCEPTED, waiting_on="commit_evidence"
        )

    def _resolve(self, name: str) -> str:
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
    def _lower_commits(self) -> dict[str, Comparer]:
        provider = self._session.provider
        below = (provider.read(layer.target) for layer in layers_below(self._snapshot))
        layers = [Comparer(snapshot, provider, self._checkout) for snapshot in below]
        return {commit: layer for layer in layers for commit in layer.snapshot.commits}

    @cached_property
    def _commented_paths(self) -> set[str]:
        return {item.path for item in self._view.items}

    def _paths(self, commits: Sequence[str]) -> list[list[str]]:
        return [commit.paths for commit in self._own.outlines(commits)]

    def _untouched(self, evidence: Evidence) -> list[str]:
        """Looks in the cheapest place first. A file that was added and then removed is only in the commits."""
        missing = set(evidence.files)
        if missing:
            missing.difference_update(*self._paths([self._find(c) or c for c in evidence.commits]))
        if missing:
            missing.difference_update(*((file.path, file.old_path) for file in self._own.source.diff.files))
        if missing and not self._own.are_too_many(self._snapshot.commits):
            missing.difference_update(*self._paths(self._snapshot.commits))
        return sorted(missing)


def _relevant(item: Item, touched: Iterable[Sequence[str]]) -> tuple[str, ...]:
    paths = {path for paths in touched for path in paths}
    return (item.path,) if item.path in paths else tuple(sorted(paths))
