"""What a review is asked to do, and what came of it."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

import attrs

from gh_address_cr.model.findings import Finding, Verdict

Filter = Literal["added", "hunk", "file", "none"]
FILTERS: tuple[Filter, ...] = get_args(Filter)


@attrs.frozen(kw_only=True)
class Delivery:
    """What a sink did with a review."""

    sink: str
    posted: int = 0  # Findings that went out now.
    url: str = ""  # The posted review's.
    refused: tuple[str, ...] = ()  # Why some could not.
    output: str | None = None  # A document to print, from a sink such as stdout.


@attrs.frozen(kw_only=True)
class ReviewSettings:
    """The options of `review`."""

    options: Mapping[str, Any] = attrs.Factory(dict)  # For the producers.
    sources: Mapping[str, str] = attrs.Factory(dict)  # A producer's source, where it is not its name.
    sync: bool = False  # Close the findings that are no longer reported.
    paths: tuple[str, ...] = ()  # The files and folders that the run covered. With none, all.
    filter: Filter = "none"  # As `--filter`.
    sink: str | None = None  # None keeps the findings in the session.
    timeout: float = 1800  # Seconds for each producer.
    offline: bool = False  # Ask the forge only for code that local git lacks.
    head: str | None = None  # The head that was reviewed, if it may not be the current one.
    summary: str = ""  # For a review whose producers give none.
    key: str = ""  # For the review's marker, if you must look for it first. A new one lets a head have another review.
    may_approve: bool = True  # Whether the sink may cast an approving vote.


@attrs.frozen(kw_only=True)
class ReviewResult:
    """What one `review` found, closed and delivered."""

    findings: tuple[Finding, ...]
    closed: tuple[str, ...] = ()  # Ids of earlier findings that this run closed.
    closed_unchanged: int = 0  # How many of those were in files that have not changed.
    awaiting: int = 0  # How many more close once the code that the run saw is pushed.
    left_out: int = 0  # How many the filter left out.
    summary: str = ""
    verdict: Verdict | None = None
    usage: Mapping[str, float] = attrs.Factory(dict)
    problems: Mapping[str, str] = attrs.Factory(dict)  # By producer: why its run is no clean, whole one.
    delivery: Delivery | None = None  # None with no sink.
