"""A pull request as a provider read it. Times are ISO 8601 in UTC, and a bot's login ends in `[bot]`."""

from typing import Literal

import attrs

from gh_address_cr.model.findings import Suggestion
from gh_address_cr.model.machines import Machines
from gh_address_cr.model.markers import Marker, find_markers
from gh_address_cr.model.names import Target
from gh_address_cr.model.settings import Settings

ChangeState = Literal["open", "closed", "merged"]  # A closed pull request is one that was not merged.
ReviewState = Literal["commented", "approved", "changes_requested", "dismissed"]  # A review's vote.
# How a check stands, in the same words for every forge.
CheckState = Literal["pass", "fail", "pending", "skipped", "cancelled"]
# The forge's word on whether a pull request can merge.
MergeStatus = Literal["clean", "conflict", "behind", "blocked", "unknown"]
FileStatus = Literal["added", "modified", "removed", "renamed"]  # What a diff does to a file.


@attrs.frozen(kw_only=True)
class Change:
    """The pull request itself. `id` is the forge's own, and survives a rename of the repository."""

    target: Target
    id: str
    head: str  # The newest commit.
    head_ref: str  # Its branch.
    base: str
    base_ref: str  # The branch that it is to be merged into.
    title: str = ""
    description: str = ""
    author: str | None = None  # A login.
    state: ChangeState = "open"
    is_draft: bool = False
    labels: tuple[str, ...] = ()


@attrs.frozen(kw_only=True)
class Comment:
    """A published comment. `author` is None for a deleted account, and `mine` says that it has our login."""

    id: str
    author: str | None
    body: str
    mine: bool = False
    url: str = ""
    created_at: str = ""
    author_email: str = ""  # An address by which a commit can credit the author.
    minimized: bool = False  # The forge folds it away, as outdated, resolved or spam.
    is_private: bool = False  # Only the project's members see it, so it is never quoted in public.
    # From a forge that reads suggestions itself, in place of the fences in `body`. They count as `Thread.line` does.
    suggestions: tuple[Suggestion, ...] | None = None

    @property
    def by_bot(self) -> bool:
        return (self.author or "").endswith("[bot]")

    @property
    def markers(self) -> tuple[Marker, ...]:
        """Our markers: a comment is the tool's only if it has our login and one of these."""
        return find_markers(self.body) if self.mine else ()


@attrs.frozen(kw_only=True)
class Thread:
    """Holds at least one comment, oldest first, and no draft. It may have no line, and even an empty path."""

    id: str
    path: str
    comments: tuple[Comment, ...]
    line: int | None = None  # At the head; for an outdated thread, at `traced_to`, or else at `commit`.
    start_line: int | None = None  # The first line of a range.
    on_old_side: bool = False  # The lines number the base's file.
    commit: str | None = None  # The head that was commented on.
    commented_lines: tuple[int, int] | None = None  # The first and the last, at `commit`.
    traced_to: str | None = None  # The last head that had its lines, on a forge that renumbers it at each push.
    outdated: bool = False  # A push has changed its lines.
    resolved: bool = False
    resolved_by: str | None = None  # A login.
    code: str | None = None  # The commented lines, from a provider that cannot read files.


@attrs.frozen(kw_only=True)
class Review:
    """A submitted review, or a standing vote."""

    comment: Comment  # Its author and body.
    state: ReviewState
    commit: str | None = None  # The head that was reviewed, if the forge says.
    has_threads: bool = False


@attrs.frozen(kw_only=True)
class Reaction:
    """Some review bots signal by these alone."""

    author: str
    emoji: Literal["eyes", "+1"]
    created_at: str = ""


@attrs.frozen(kw_only=True)
class DraftComment:
    """A reply in a review that has not been submitted."""

    id: str
    thread_id: str
    body: str
    superseded: bool = False  # Somebody has written in the thread since.


@attrs.frozen(kw_only=True)
class Draft:
    """An unsubmitted review under our login."""

    id: str
    body: str = ""
    comments: tuple[DraftComment, ...] = ()

    @property
    def ours(self) -> bool:
        """Whether the tool wrote all of it. Any other draft is a person's, and must stay untouched."""
        return all(find_markers(body) for body in (self.body, *(comment.body for comment in self.comments)))


@attrs.frozen(kw_only=True)
class Check:
    """One CI job or commit status on the head."""

    name: str
    state: CheckState
    required: bool = False  # The forge does not merge unless it passes.
    url: str = ""
    id: str = ""  # The forge's own, for this attempt.
    handle: str = ""  # What else the provider needs to find it again.
    outcome: str = ""  # How it ended, where the forge says more than `state` does: "timed out".
    manual: bool = False  # It is pending until a person starts or approves it.
    app: str = ""  # The slug of the App, or the login, that reports it. It has no `[bot]`.
    headline: str = ""  # Its one line on how it stands: a status's description, or a run's title.

    @property
    def failed(self) -> bool:
        return self.state in ("fail", "cancelled")


@attrs.frozen(kw_only=True)
class OwnCheck:
    """The status or CI job through which this tool's gate reports. One that has not reported is pending."""

    check: Check
    is_this_run: bool = False  # We run in CI, and are about to report.
    rerun_command: str | None = None  # The shell command that runs it again.


@attrs.frozen(kw_only=True)
class Checks:
    """The latest run of each check on this head, without our own status or job."""

    runs: tuple[Check, ...] = ()
    unreported: tuple[str, ...] = ()  # Required checks with no run.
    unreadable: str | None = None  # Why `runs` may be incomplete.
    rules_unreadable: str | None = None  # Why `required` and `unreported` may be incomplete.
    own: tuple[OwnCheck, ...] = ()  # The statuses and jobs of this tool's own gate.


@attrs.frozen(kw_only=True)
class MergeState:
    """The forge's word on merging. "behind" is only for a forge that forbids it, and "blocked" names no cause."""

    status: MergeStatus
    needs_approval: bool = False
    conflicts: tuple[str, ...] = ()  # The files that conflict, where that is known.
    changed_by_both: tuple[str, ...] = ()  # Where it is not, the files that may.
    remote: str = ""  # The git remote or URL that has the base branch. Empty if the branch is local.


@attrs.frozen(kw_only=True)
class ChangedFile:
    """One file of a diff."""

    path: str
    status: FileStatus = "modified"
    additions: int = 0  # In lines, as `deletions` is.
    deletions: int = 0
    old_path: str | None = None  # Its path before a rename.
    patch: str | None = None  # From the first `@@`. None if it is binary, too large or was not asked for.


@attrs.frozen(kw_only=True)
class Diff:
    """The change against its base. `text` is the whole unified diff, exactly as the forge numbers it."""

    id: str
    files: tuple[ChangedFile, ...]
    text: str
    is_trial_merge: bool = False  # Its new side is the head merged with the base, so lines may have moved.
    complete: bool = True  # False if the forge lists only some of the files.
    handle: str = ""  # What else the sink needs to place a comment in it.


@attrs.frozen(kw_only=True)
class Layer:
    """One pull request of a stack."""

    target: Target
    position: int  # 1 is the bottom.
    state: ChangeState
    head: str
    head_ref: str
    base_ref: str
    is_draft: bool = False
    queue_state: str | None = None  # Set while it is in the merge queue.


@attrs.frozen(kw_only=True)
class Stack:
    """`layers` are bottom first. With a `problem` they cannot be relied on."""

    number: int = 0
    trunk: str = ""
    layers: tuple[Layer, ...] = ()
    problem: Literal["unavailable", "invalid"] | None = None


@attrs.frozen(kw_only=True)
class Snapshot:
    """One whole read. A provider raises rather than return a partial one."""

    change: Change
    viewer: str | None  # Our login, if we have one.
    threads: tuple[Thread, ...] = ()
    reviews: tuple[Review, ...] = ()  # Oldest first.
    comments: tuple[Comment, ...] = ()  # The conversation, oldest first.
    drafts: tuple[Draft, ...] = ()
    commits: tuple[str, ...] = ()  # Oldest first.
    files: tuple[ChangedFile, ...] | None = None  # Only when asked for.
    checks: Checks = Checks()
    merge: MergeState | None = None  # None where the forge has nothing to say on it.
    stack: Stack | None = None
    can_resolve: bool = True  # If False, our answer settles a thread.
    settings_file: bytes | None = None  # `SETTINGS_FILE` at the tip of the base branch, or of a stack's trunk.
    settings: Settings = attrs.Factory(Settings)  # The core turns `settings_file` into it.
    requested_reviewers: tuple[str, ...] = ()  # The people and bots whose review is asked for and has not come.
    reactions: tuple[Reaction, ...] = ()  # On the description, and on the newest comments of the conversation.
    machines: Machines = attrs.Factory(Machines)  # Set by the core.
    notes: tuple[str, ...] = ()  # What the user should know, such as that the diff is stale.

    def all_comments(self) -> tuple[Comment, ...]:
        """Every comment, review body and reply in a thread."""
        return (*self.comments, *(r.comment for r in self.reviews), *(c for t in self.threads for c in t.comments))

    def public(self) -> Snapshot:
        """Without private comments, for whatever may repeat them in public."""
        return attrs.evolve(
            self,
            threads=tuple(thread for thread in self.threads if not any(each.is_private for each in thread.comments)),
            reviews=tuple(review for review in self.reviews if not review.comment.is_private),
            comments=tuple(comment for comment in self.comments if not comment.is_private),
        )

    def posted_markers(self) -> dict[str, Marker]:
        """Every keyed marker that we have published, by its key."""
        return {marker.key: marker for comment in self.all_comments() for marker in comment.markers if marker.key}
