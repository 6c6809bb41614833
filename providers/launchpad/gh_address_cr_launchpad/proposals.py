"""Reads one merge proposal."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from urllib.parse import quote

from gh_address_cr.api import (
    SETTINGS_FILE,
    Change,
    Check,
    Checks,
    CheckState,
    Context,
    Diff,
    Draft,
    Failure,
    FailureKind,
    MergeState,
    Revision,
    Snapshot,
    Target,
    Workers,
    bad_input,
    changed_file,
    revision_of,
    sections,
)
from gh_address_cr_launchpad.client import Client
from gh_address_cr_launchpad.entries import (
    GitRef,
    InlineComment,
    Message,
    PreviewDiff,
    Proposal,
    StatusReport,
    person_in,
)
from gh_address_cr_launchpad.feedback import CommentedDiff, Feedback
from gh_address_cr_launchpad.history import commits_of
from gh_address_cr_launchpad.instance import name_in

_RESULTS: Mapping[str, CheckState] = {
    "Succeeded": "pass",
    "Failed": "fail",
    "Skipped": "skipped",
    "Cancelled": "cancelled",
}
_NO_DIFF = "Launchpad has not generated the preview diff yet."


class Proposals:
    def __init__(self, client: Client, context: Context) -> None:
        self._client = client
        self._checkout = context.checkout
        self._store = context.store
        self._text = lru_cache(maxsize=32)(self._download)  # A preview diff never changes.

    def entry(self, target: Target) -> Proposal:
        proposal = self._client.get(self._client.instance.api_url(target), Proposal)
        if not proposal.source_git_repository_link:
            message = f"{target.url} is a Bazaar merge proposal, and only git ones are supported."
            raise bad_input("BAZAAR_UNSUPPORTED", message, "Propose the change from a git repository.")
        return proposal

    def read(self, target: Target, *, files: bool) -> Snapshot:
        """Four round trips: the proposal, what hangs on each diff, then the link to each diff's text, and the text."""
        client, url = self._client, self._client.instance.api_url(target)
        with Workers() as workers:
            entry = workers.start(self.entry, target)
            viewer = workers.start(client.viewer)
            listed = workers.start(client.collection, f"{url}/preview_diffs", PreviewDiff)
            messages = workers.start(client.collection, f"{url}/all_comments", Message)
            proposal, diffs = entry.result(), listed.result()
            latest = diffs[-1] if diffs else None

            tip = workers.start(self._head_and_checks, proposal, latest)
            inline = {diff: workers.start(self._inline_comments, target, diff) for diff in diffs}
            commented = [diff for diff in diffs if inline[diff].result()]

            # We write only to the latest diff and to threads, so drafts on other diffs are safe.
            writable = dict.fromkeys([*commented, *diffs[-1:]])
            texts = {d: workers.start(self._text, proposal, d) for d in (writable if files else commented)}
            drafted = {diff: workers.start(self._has_drafts, url, diff) for diff in writable}

            head, checks = tip.result()
            current = latest if latest and latest.source_revision_id == head else None
            threads = [CommentedDiff(d, texts[d].result(), inline[d].result(), d != current) for d in commented]
            feedback = Feedback(target.url, viewer.result(), messages.result(), threads)
            return Snapshot(
                change=change_of(target, proposal, latest, head),
                viewer=viewer.result(),
                threads=tuple(feedback.threads()),
                reviews=tuple(feedback.reviews()),
                comments=tuple(feedback.conversation()),
                drafts=tuple(Draft(id=str(diff.id)) for diff in writable if drafted[diff].result()),
                commits=commits_of(self._checkout, self._store, proposal, diffs, head),
                files=_diff(latest, texts[latest].result()).files if files and latest else None,
                checks=checks,
                merge=self._merge_state(proposal, latest, head),
                can_resolve=False,
                settings_file=self._settings_file(latest),
                notes=tuple(_notes(proposal, latest, head)),
            )

    def diff(self, change: Change) -> Diff:
        with Workers() as workers:
            url = self._client.instance.api_url(change.target)
            listed = workers.start(self._client.collection, f"{url}/preview_diffs", PreviewDiff)
            proposal = self.entry(change.target)
            diffs = [diff for diff in listed.result() if diff.source_revision_id == change.head]
        if not diffs:
            raise Failure(
                "DIFF_NOT_READY",
                f"Launchpad has not generated a preview diff for the head of {change.target} yet.",
                "That usually takes a minute or two. Run the command again then.",
                waiting_on="preview_diff",
            )
        return _diff(diffs[-1], self._text(proposal, diffs[-1]))

    def _settings_file(self, latest: PreviewDiff | None) -> bytes | None:
        """The API serves no files, so only a checkout that has the target's commit can give it."""
        return self._checkout.read_file(latest.target_revision_id, SETTINGS_FILE) if self._checkout and latest else None

    def _merge_state(self, proposal: Proposal, latest: PreviewDiff | None, head: str) -> MergeState | None:
        """Launchpad has no rules for merging. It knows only the conflicts of a preview diff."""
        if not (proposal.is_open and latest and latest.conflicts.strip()):
            return None
        if latest.source_revision_id != head:
            return MergeState(status="unknown")  # The next diff will tell whether the push has resolved them.
        paths = (line.removeprefix("Conflict in ") for line in latest.conflicts.strip().splitlines())
        return MergeState(status="conflict", conflicts=tuple(paths), remote=self._target_remote(proposal))

    def _target_remote(self, proposal: Proposal) -> str:
        instance, name = self._client.instance, name_in(proposal.target_git_repository_link)
        remotes = self._checkout.remotes if self._checkout else {}
        named = (
            remote for remote, url in remotes.items() if (found := instance.repository(url)) and found.name == name
        )
        return next(named, f"{instance.web('git.')}/{name}")

    def revision(self, snapshot: Snapshot, commit: str) -> Revision | None:
        """From the preview diff of that head, unless Launchpad has pruned it or has yet to make it."""
        target = snapshot.change.target
        diffs = self._client.collection(f"{self._client.instance.api_url(target)}/preview_diffs", PreviewDiff)
        heads = [diff.source_revision_id for diff in diffs]
        if not (made := [diff for diff in diffs if diff.source_revision_id.startswith(commit)]):
            return None
        until = tuple(heads[: heads.index(made[-1].source_revision_id) + 1])
        return revision_of(self._text(self.entry(target), made[-1]), base=made[-1].target_revision_id, commits=until)

    def _inline_comments(self, target: Target, diff: PreviewDiff) -> Sequence[InlineComment]:
        url = self._client.instance.api_url(target)
        try:
            return self._client.get(url, list[InlineComment], "getInlineComments", previewdiff_id=diff.id)
        except Failure as failure:
            if failure.kind is FailureKind.REFUSED and is_pruned(self._client, target, diff.id):
                return ()  # One with comments is never pruned.
            raise

    def _has_drafts(self, url: str, diff: PreviewDiff) -> bool:
        if not self._client.logged_in:
            return False
        try:
            return bool(self._client.get_json(url, "getDraftInlineComments", previewdiff_id=diff.id))
        except Failure as failure:
            if failure.kind is not FailureKind.NO_LOGIN:
                raise
            return False  # Reading drafts takes the permission that commenting does, so none can be lost.

    def _head_and_checks(self, proposal: Proposal, latest: PreviewDiff | None) -> tuple[str, Checks]:
        head = latest.source_revision_id if latest else ""
        if proposal.is_open and (not latest or latest.stale):
            head = self._source_tip(proposal) or head
        if not head:
            return head, Checks(unreadable=_NO_DIFF)
        source = proposal.source_git_repository_link
        reports = self._client.collection(source, StatusReport, "getStatusReports", commit_sha1=head)
        runs = {r.title: Check(name=r.title, state=_RESULTS.get(r.result, "pending"), url=r.url) for r in reports}
        return head, Checks(runs=tuple(runs.values()))

    def _source_tip(self, proposal: Proposal) -> str | None:
        url = f"{proposal.source_git_repository_link}/+ref/{quote(proposal.source_branch)}"
        try:
            return self._client.get(url, GitRef).commit_sha1
        except Failure as failure:
            if failure.kind is not FailureKind.NOT_FOUND:
                raise
            return None  # The branch was deleted.

    def _download(self, proposal: Proposal, diff: PreviewDiff) -> str:
        if diff.diff_lines_count == 0:
            return ""  # It has no file.
        if self._client.logged_in:
            try:
                return self._client.text(diff.diff_text_link)
            except Failure as failure:
                if failure.kind is not FailureKind.NO_LOGIN or proposal.private:
                    raise
        # The API serves no diff without a login, but the web site serves a public one.
        public = f"{proposal.web_link}/+preview-diff/{diff.id}/+files/preview.diff"
        return self._client.text(public, signed=False)


def is_pruned(client: Client, target: Target, diff_id: int) -> bool:
    """Launchpad deletes each preview diff but the latest, unless it has inline comments or drafts."""
    diffs = client.collection(f"{client.instance.api_url(target)}/preview_diffs", PreviewDiff)
    return all(diff.id != diff_id for diff in diffs)


def change_of(target: Target, proposal: Proposal, latest: PreviewDiff | None, head: str) -> Change:
    title = proposal.commit_message.strip().partition("\n")[0]
    return Change(
        target=target,
        id=target.number,
        head=head,
        head_ref=proposal.source_branch,
        base=latest.target_revision_id if latest else "",
        base_ref=proposal.target_branch,
        title=title or f"Merge {proposal.source_branch} into {proposal.target_branch}",
        description=proposal.description or proposal.commit_message,
        author=person_in(proposal.registrant_link),
        state="open" if proposal.is_open else "merged" if proposal.queue_status == "Merged" else "closed",
        is_draft=proposal.queue_status == "Work in progress",
    )


def _diff(diff: PreviewDiff, text: str) -> Diff:
    return Diff(id=str(diff.id), files=tuple(map(changed_file, sections(text))), text=text, is_trial_merge=True)


def _notes(proposal: Proposal, latest: PreviewDiff | None, head: str) -> Iterator[str]:
    if not latest:
        yield _NO_DIFF
    elif latest.source_revision_id != head:
        yield f"The preview diff is stale: Launchpad has not generated one for {head[:12]} yet."
    elif latest.stale and proposal.is_open:
        yield "The preview diff is stale: a branch has moved since Launchpad generated it."
    if branch := proposal.prerequisite_git_path.removeprefix("refs/heads/"):
        yield f"The branch {branch} is a prerequisite, and the diff leaves out its changes."
    if proposal.superseded_by_link:
        yield f"The proposal is superseded by {name_in(proposal.superseded_by_link)}."
