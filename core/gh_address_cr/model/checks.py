"""What is known about a failed check beyond its name. Every text here is other people's."""

import attrs


@attrs.frozen(kw_only=True)
class Annotation:
    """A message that a check attached to its run, often about one line."""

    message: str
    path: str = ""
    line: int | None = None
    is_failure: bool = True  # Otherwise it is a warning or a notice.


@attrs.frozen(kw_only=True)
class JobStep:
    """Its times are ISO 8601 in UTC, or empty."""

    name: str
    started_at: str = ""
    ended_at: str = ""


@attrs.frozen(kw_only=True)
class Explanation:
    """What the forge says about one failed check, without its log."""

    attempt: int | None = None  # From 1.
    fails_on_base: bool | None = None  # None if the base has no finished run of it.
    summary: str = ""  # Another App's title and summary, a status's description, or the forge's reason.
    annotations: tuple[Annotation, ...] = ()
    unread_annotations: int = 0  # How many more the forge has.
    step: JobStep | None = None  # The first that failed.
    has_log: bool = False  # It is a job of the forge's own CI, so a log is worth asking for.


@attrs.frozen(kw_only=True)
class StepLog:
    """The output of the step that failed, with no timestamps, colours, tags or clean-up."""

    text: str
    skipped_bytes: int = 0  # At the start of the job's log, which was too long to keep whole.


@attrs.frozen(kw_only=True)
class CheckRun:
    """What the forge runs again with one write, such as a workflow's run. Several checks may share one."""

    id: str
    attempt: int = 1  # Counted from 1, whoever started it.
    is_running: bool = False
    is_newest: bool = True  # Of its kind on this head. To run an older one again can cancel the newer.

    @property
    def key(self) -> str:
        """Names it in a receipt."""
        return f"rerun:{self.id}"
