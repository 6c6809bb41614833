"""Reads a merge request whole, with its lists side by side."""

from contextlib import suppress
from typing import NamedTuple, cast

import attrs

from gh_address_cr.api import (
    SETTINGS_FILE,
    Change,
    ChangedFile,
    ChangeState,
    Checks,
    Context,
    Draft,
    DraftComment,
    Failure,
    MergeState,
    MergeStatus,
    Repository,
    Snapshot,
    Target,
    Tries,
    Workers,
)
from gh_address_cr_gitlab.client import Client, Json, project_path, request_path
from gh_address_cr_gitlab.code import changed_file, find_commit, read_file, tip_of
from gh_address_cr_gitlab.discussions import Discussions, login
from gh_address_cr_gitlab.failures import CAUSES
from gh_address_cr_gitlab.names import Names
from gh_address_cr_gitlab.pipelines import Pipelines, must_succeed
from gh_address_cr_gitlab.verdicts import Verdicts

_PAUSES = (0.5, 1, 2)  # Between tries at a merge request that is being pushed to.
_FURTHER_LOOKS = (0, 1)  # Before each, at a merge state that GitLab starts to work out when it is asked.
_LISTS = ("discussions", "versions", "commits", "draft_notes")
_ASKED = ("unreviewed", "review_started")
# Any other word blocks.
_STATUSES: dict[str, MergeStatus] = {
    "mergeable": "clean",
    "conflict": "conflict",
    "need_rebase": "behind",
    **dict.fromkeys(("unchecked", "checking", "preparing", "approvals_syncing"), "unknown"),
}


class _Fetched(NamedTuple):
    request: Json
    lists: dict[str, list[Json]]
    approvals: Json
    project: Json
    viewer: Json
    settings: bytes | None
    checks: Checks
    checked_head: str

    @property
    def is_of_one_head(self) -> bool:
        head, commits = self.request["sha"], {row["id"] for row in self.lists["commits"]}
        others = {self.checked_head, (self.request["diff_refs"] or {}).get("head_sha")}
        others |= {version["head_commit_sha"] for version in self.lists["versions"][:1]}
        return others == {head} and (head in commits or not commits)


class Reading:
    def __init__(self, client: Client, names: Names, context: Context) -> None:
        self._client = client
        self._names = names
        self._checkout = context.checkout
        self._pipelines = Pipelines(client, context.env)

    def snapshot(self, target: Target, *, files: bool, rules: bool) -> Snapshot:
        tries = Tries(_PAUSES)
        while not (found := self._fetch(target, files=files, rules=rules)).is_of_one_head:
            if not tries.again():
                message = f"{target} is still being prepared, or was pushed to while it was being read."
                raise self._client.failure(CAUSES.incomplete, message)
        return self._assembled(target.repository, found, rules=rules)

    def _fetch(self, target: Target, *, files: bool, rules: bool) -> _Fetched:
        """In two waves: the second needs the merge request itself."""
        client, path, repository = self._client, request_path(target), target.repository
        with Workers() as workers:
            lists = {name: workers.start(client.rows, f"{path}/{name}") for name in _LISTS + ("diffs",) * files}
            approvals = workers.start(client.get, f"{path}/approvals")
            project, viewer = workers.start(client.get, project_path(repository)), workers.start(client.user)
            request = client.get(path)
            if request["reviewers"] != []:  # Only this list has their verdicts.
                lists["reviewers"] = workers.start(client.rows, f"{path}/reviewers")
            settings = workers.start(read_file, client, repository, tip_of(request["target_branch"]), SETTINGS_FILE)
            checks = workers.start(self._pipelines.checks, request, project.result())
            latest = self._looked_at_again(path, request) if rules else request
            if must_succeed(latest, project.result()) != must_succeed(request, project.result()):
                checks = workers.start(self._pipelines.checks, latest, project.result())
            return _Fetched(
                checked_head=request["sha"],
                request=latest,
                lists={"reviewers": []} | {name: each.result() for name, each in lists.items()},
                approvals=approvals.result(),
                project=project.result(),
                viewer=viewer.result(),
                settings=settings.result(),
                checks=checks.result(),
            )

    def _assembled(self, repository: Repository, found: _Fetched, *, rules: bool) -> Snapshot:
        request, lists = found.request, found.lists
        repository = attrs.evolve(repository, name=found.project["path_with_namespace"])
        change = change_of(request, self._names.target(repository, request["iid"]))
        said = Discussions(lists["discussions"], request, lists["versions"], found.viewer, change.target.url)
        threads, comments = tuple(said.threads()), tuple(said.comments())
        is_blocked = request["detailed_merge_status"] == "requested_changes"
        reviews = Verdicts(said, threads, comments).reviews(lists["reviewers"], found.approvals, is_blocked=is_blocked)
        summaries = {review.comment.id for review in reviews}
        asked = (row["user"] for row in lists["reviewers"] if row["state"] in _ASKED)
        return Snapshot(
            change=change,
            viewer=login(found.viewer),
            threads=threads,
            reviews=tuple(reviews),
            comments=tuple(comment for comment in comments if comment.id not in summaries),
            drafts=_drafts(lists["draft_notes"]),
            commits=tuple(row["id"] for row in reversed(lists["commits"])),
            files=tuple(map(_listed_file, lists["diffs"])) if "diffs" in lists else None,
            checks=found.checks,
            settings_file=found.settings,
            requested_reviewers=tuple(filter(None, map(login, asked))),
            merge=self._merge_state(change, request, found.approvals, name_files=rules),
        )

    def _looked_at_again(self, path: str, request: Json) -> Json:
        looks = Tries(_FURTHER_LOOKS)
        while request["state"] == "opened" and _status(request) == "unknown" and looks.again():
            request = self._client.get(path)
        return request

    def _merge_state(self, change: Change, request: Json, approvals: Json, *, name_files: bool) -> MergeState | None:
        if change.state != "open":
            return None
        status, repository = _status(request), change.target.repository
        is_unapproved = request["detailed_merge_status"] in ("not_approved", "code_owners_approval")
        merge = MergeState(status=status, needs_approval=is_unapproved or bool(approvals.get("approvals_left")))
        if status not in ("conflict", "behind"):
            return merge
        conflicts = self._conflicts(change) if status == "conflict" and name_files else ()
        return attrs.evolve(merge, remote=self._remote(repository), conflicts=conflicts)

    def _conflicts(self, change: Change) -> tuple[str, ...]:
        """GitLab does not name the files. git does, if it has both commits."""
        with suppress(Failure):  # The conflict is still worth reporting.
            if self._checkout and (tip := find_commit(self._client, change.target.repository, tip_of(change.base_ref))):
                return self._checkout.conflicts(change.head, tip["id"]) or ()
        return ()

    def _remote(self, repository: Repository) -> str:
        names = (name for name, each in self._names.remotes(self._checkout).items() if each.key == repository.key)
        return next(names, f"{self._names.url(repository)}.git")


def change_of(request: Json, target: Target) -> Change:
    """A list's entries have no base."""
    return Change(
        target=target,
        id=f"{request['project_id']:d}!{request['iid']:d}",
        head=request["sha"] or "",
        head_ref=request["source_branch"],
        base=(request.get("diff_refs") or {}).get("base_sha") or "",
        base_ref=request["target_branch"],
        title=request["title"],
        description=(request["description"] or "").replace("\r\n", "\n"),
        author=login(request["author"]),
        state=cast(ChangeState, "open" if request["state"] in ("opened", "locked") else request["state"]),
        is_draft=request["draft"],
        labels=tuple(request["labels"]),
    )


def _status(request: Json) -> MergeStatus:
    word = request["detailed_merge_status"]
    if request["state"] == "locked":  # It is being merged.
        return "unknown"
    # Only the first blocker is named, so a draft's conflict shows here alone. An empty branch sets it too.
    is_hidden_conflict = request["has_conflicts"] and word not in _STATUSES and word != "commits_status"
    return "conflict" if is_hidden_conflict else _STATUSES.get(word, "blocked")


def _listed_file(row: Json) -> ChangedFile:
    return attrs.evolve(changed_file(row), patch=None)


def _drafts(rows: list[Json]) -> tuple[Draft, ...]:
    """All of a user's drafts are one review. We make none, so it is a person's."""
    notes = [DraftComment(id=str(row["id"]), thread_id=row["discussion_id"] or "", body=row["note"]) for row in rows]
    return (Draft(id="drafts", comments=tuple(notes)),) if notes else ()
