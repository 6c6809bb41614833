"""Answers to feedback, and their evidence."""

from typing import Literal, get_args

import attrs

from gh_address_cr.model.markers import Marker

Word = Literal["fix", "trivial", "reject", "clarify", "defer", "track", "ask", "rerun", "ack"]
WORDS: tuple[Word, ...] = get_args(Word)
FIXES = ("fix", "trivial")


@attrs.frozen(kw_only=True)
class NewIssue:
    """An issue to open in the pull request's repository, with the body `marker.sign(text)`. It mentions nobody."""

    title: str
    text: str
    marker: Marker


@attrs.frozen(kw_only=True)
class Validation:
    """A command that passed. We ran a verified one ourselves, at `head`; a reported one is somebody's word."""

    command: str
    kind: Literal["verified", "reported"] = "reported"
    duration: float | None = None  # In seconds.
    head: str | None = None
    exit_code: int | None = None


@attrs.frozen(kw_only=True)
class Binding:
    """The revision of a stack's layer that evidence holds for."""

    head: str
    layers: tuple[str, ...]


@attrs.frozen(kw_only=True)
class Evidence:
    commits: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    validations: tuple[Validation, ...] = ()
    binding: Binding | None = None
    since: str | None = None  # The head that the fix differs from.
    head: str | None = None  # The head at which it was checked. None while its commit is unpushed.
    compared: bool = True  # False if only a moved head speaks for it.

    @property
    def verified(self) -> bool:
        return any(validation.kind == "verified" for validation in self.validations)


@attrs.frozen
class Proposal:
    """What every route parses its input into. A fix with no commits or files has them found for it."""

    item: str  # An alias or an id.
    word: Word
    text: str = ""  # For the reviewer.
    why: str = attrs.field(default="", kw_only=True)
    commits: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    files: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    validations: tuple[Validation, ...] = attrs.field(default=(), kw_only=True)
    severity: str | None = attrs.field(default=None, kw_only=True)
    severity_note: str = attrs.field(default="", kw_only=True)  # Why `severity` differs from the reviewer's.
    priority: str | None = attrs.field(default=None, kw_only=True)
    agent: str = attrs.field(default="agent", kw_only=True)  # The id under which it holds leases.
    origin: str = attrs.field(default="", kw_only=True)  # Names it in an error, as "Line 3" does.


@attrs.frozen(kw_only=True)
class Decision:
    """An accepted proposal."""

    item: str  # Its id.
    word: Word
    reply: str  # The words to post.
    marker: Marker  # Its key follows from the item and the words, so every machine gives a rerun the same one.
    covers: tuple[str, ...] = ()  # The comments that its author was shown.
    evidence: Evidence | None = None  # For a fix.
    agent: str = "agent"
    issue: NewIssue | None = None  # What `track` has still to file. Its link then ends the reply.
    automatic: bool = False  # A producer's run closed the finding, and is the evidence.


@attrs.frozen(kw_only=True)
class Answer:
    """A decision, and how far publishing it has got."""

    decision: Decision
    posted_at: str | None = None
    url: str = ""
    finished: bool = False
