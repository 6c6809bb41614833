"""What producers and readers of bots do, and what a producer is asked."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import attrs
lazy import click

from gh_address_cr.model.findings import Finding
from gh_address_cr.plugins.source import Source
lazy from gh_address_cr.model.findings import Posting, Reading, Report


@attrs.frozen(kw_only=True)
class EarlierFinding:
    """A finding from one of this producer's earlier runs, and what became of it."""

    finding: Finding
    outcome: str  # "open", or the word that it was decided with.


@attrs.frozen(kw_only=True)
class ReviewRequest:
    """What a producer is given to review."""

    source: Source  # Its `snapshot` and `diff` ask the forge on first use.
    root: Path  # The checkout's root, else the working directory.
    workspace: Path  # The pull request's folder in the state directory, kept between runs.
    options: Mapping[str, Any] = attrs.Factory(dict)  # The values of `review`'s flags.
    earlier: tuple[EarlierFinding, ...] = ()  # What this producer has raised before.
    reviewed_head: str | None = None  # The head of its last complete run.
    notify: Callable[[str], None] = lambda line: None  # Progress, for a person who is watching.


class Producer(Protocol):
    """Makes findings. It runs in a thread of its own, beside other producers.

    One that reads the files under `ReviewRequest.root`, rather than the head's, says so with `reads_work_tree = True`.
    """

    name: str

    def produce(self, request: ReviewRequest) -> Report:
        """Review the change. It runs in a thread, beside other producers."""


@runtime_checkable
class TakesOptions(Protocol):
    """A producer with flags of its own on `review`. Their values arrive in `ReviewRequest.options`."""

    default_sink: str | None  # The sink when `--sink` is not given.

    def options(self) -> Sequence[click.Option]:
        """The flags to add to `review`."""

    def is_selected(self, options: Mapping[str, Any]) -> bool:
        """Whether these values ask for the producer, although `--producer` does not name it."""


class Format(Protocol):
    """Reads one tool's output. The text is decoded, has no colours, and its lines end in a newline alone."""

    name: str  # For `--format`.

    def recognises(self, text: str) -> bool:
        """Whether this is surely the tool's output. It is asked about every input with no `--format`."""

    def read(self, text: str) -> Report:
        """Give paths as the tool wrote them. They are placed in the checkout afterwards."""


class Reader(Protocol):
    """Understands one review bot's comments."""

    @property
    def name(self) -> str: ...

    def read(self, posting: Posting) -> Reading | None:
        """None, for another author or an unknown layout, has the posting shown whole."""
