"""Reads a merge request whole, with its lists side by side."""

import time
from contextlib import suppress
from typing import cast

import attrs

from gh_address_cr.api import (
    SETTINGS_FILE,
    Change,
    ChangeState,
    Context,
    Draft,
    DraftComment,
    Failure,
    MergeState,
    MergeStatus,
    Repository,
    Snapshot,
    Target,
    Workers,
    digest,
)
from gh_address_cr_gitlab.client import Client, Json, hidden_as_nothing, lasting_path, project_path, request_path
from gh_address_cr_gitlab.code import changed_file, find_commit, read_file, tip_of
from gh_address_cr_gitlab.discussions import Discussions, login
from gh_address_cr_gitlab.failures import CAUSES
from gh_address_cr_gitlab.names import Names
from gh_address_cr_gitlab.pipelines import ENDINGS, Pipelines, statuses_of
from gh_address_cr_gitlab.verdicts import Verdicts

_PAUSES = (0, 0.5, 1, 2)  # Before each try at a merge request that is being pushed to.
_FURTHER_LOOKS = (0, 1)  # Before each, at a merge state that GitLab starts to work out when it is asked.
_LISTS = ("discussions", "versions", "commits", "reviewers", "draft_notes")
_ASKED = ("unreviewed", "review_started")
# Any other word blocks.
_STATUSES: dict[str, MergeStatus] = {
    "mergeable": "clean",
    "conflict": "conflict",
    "need_rebase": "behind",
    **dict.fromkeys(("unchecked", "checking", "preparing", "approvals_syncing"), "unknown"),
}


class Reading:
    def __init__(self, client: Client, names: Names, context: Context) -> None:
        self._client = client
        self._names = names
        self._checkout = context.checkout
        self._pipelines = Pipelines(client, context.env)

    def snapshot(self, target: Target, *, files: bool, rules: bool) -> Snapshot:
        for seconds in _PAUSES:
            time.sleep(seconds)
            if found := self._at_one_head(target, files, rules):
                return found
        message = f"{target} is still being prepared, or was pushed to while it was being read."
        raise self._client.failure(CAUSES.incomplete, message)

    def probe(self, change: Change) -> str:
        """A pipeline goes on running after one of its jobs has failed, so that takes a second request."""
        request = self._client.get(lasting_path(change))
        pipeline, jobs = request.get("head_pipeline"), []
        if pipeline and pipeline["status"] not in ENDINGS:
            with hidden_as_nothing():
                jobs = [(row["id"], row["status"]) for row in statuses_of(self._client, pipeline)]
        return digest(request, jobs)

    def _at_one_head(self, target: Target, files: bool, rules: bool) -> Snapshot | None:
        client, path = self._client, request_path(target)
        with Workers() as workers:
            lists = {name: workers.start(client.rows, f"{path}/{name}") for name in _LISTS + ("diffs",) * files}
            approvals = workers.start(client.get, f"{path}/approvals")
            project, viewer = workers.start(client.get, project_path(target.repository)), workers.start(client.user)
            request = client.get(path)
            settings = workers.start(
                read_file, client, target.repository, tip_of(request["target_branch"]), SETTINGS_FILE
            )
            checks = workers.start(self._pipelines.checks, request, project.result())
            judged = self._looked_at_again(path, request) if rules else request
            rows = {name: each.result() for name, each in lists.items()}
            heads = {request["sha"], judged["sha"], (request["diff_refs"] or {}).get("head_sha")}
            heads |= {version["head_commit_sha"] for version in rows["versions"][:1]}
            if len(heads) > 1 or (rows["commits"] and request["sha"] not in {row["id"] for row in rows["commits"]}):
                return None
            repository = attrs.evolve(target.repository, name=project.result()["path_with_namespace"])
            change = change_of(request, self._names.target(repository, request["iid"]))
            said = Discussions(rows["discussions"], request, rows["versions"], viewer.result(), change.target.url)
            threads, comments = tuple(said.threads()), tuple(said.comments())
            is_blocked = judged.get("detailed_merge_status") == "requested_changes"
            reviews = Verdicts(said, threads, comments).reviews(
                rows["reviewers"], approvals.result(), is_blocked=is_blocked
            )
            summaries = {review.comment.id for review in reviews}
            return Snapshot(
                change=change,
                viewer=login(viewer.result()),
                threads=threads,
                reviews=tuple(reviews),
                comments=tuple(comment for comment in comments if comment.id not in summaries),
                drafts=_drafts(rows["draft_notes"]),
                commits=tuple(row["id"] for row in reversed(rows["commits"])),
                files=tuple(attrs.evolve(changed_file(row), patch=None) for row in rows["diffs"]) if files else None,
                checks=checks.result(),
                settings_file=settings.result(),
                requested_reviewers=tuple(
                    str(login(row["user"])) for row in rows["reviewers"] if row["state"] in _ASKED
                ),
                merge=self._merge_state(change, judged, approvals.result(), name_files=rules),
            )

    def _looked_at_again(self, path: str, request: Json) -> Json:
        for seconds in _FURTHER_LOOKS:
            if request["state"] != "opened" or _status(request) != "unknown":
                break
            time.sleep(seconds)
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


def _drafts(rows: list[Json]) -> tuple[Draft, ...]:
    """All of a user's drafts are one review. We make none, so it is a person's."""
    notes = tuple(
        DraftComment(id=str(row["id"]), thread_id=row["discussion_id"] or "", body=row["note"]) for row in rows
    )
    return (Draft(id="drafts", comments=notes),) if notes else ()
