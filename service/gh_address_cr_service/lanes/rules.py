"""Whether a lane takes a pull request, and whom it asks. All of it is pure."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import attrs

from gh_address_cr_service.config import Lane
from gh_address_cr_service.lanes.globs import compiled, normal


@attrs.frozen(kw_only=True, slots=False)
class Facts:
    author: str
    title: str
    labels: tuple[str, ...]
    paths: tuple[str, ...]  # A renamed file is here under both its names.
    files: int

    @cached_property
    def all_paths(self) -> str:
        return "\n".join(self.paths)


@attrs.frozen
class Outcome:
    rule: str
    matched: bool
    detail: str


@attrs.frozen(kw_only=True)
class Route:
    lane: Lane
    rules: tuple[Outcome, ...]
    matched: bool
    reviewer: str | None  # None if it did not match, or its only reviewer is the author.

    @property
    def reasons(self) -> str:
        """A line for each rule that matched."""
        return "\n".join(f"{each.rule}: {each.detail}" for each in self.rules if each.matched)


def login_of(name: str) -> str:
    """A name as it is compared: forges ignore its case, and people write it with the forge's sign."""
    return name.strip().lstrip("@~").casefold()


def route(lane: Lane, facts: Facts) -> Route:
    rules = tuple(_outcomes(lane, facts))
    matched = (all if lane.match == "all" else any)(rule.matched for rule in rules)
    others = (name for name in lane.reviewers if login_of(name) != login_of(facts.author))
    return Route(lane=lane, rules=rules, matched=matched, reviewer=next(others, None) if matched else None)


def _outcomes(lane: Lane, facts: Facts) -> Iterator[Outcome]:
    if lane.paths:
        found = _first_path(lane.paths, facts)
        yield Outcome("paths", bool(found), found or f"no changed file matches {', '.join(lane.paths)}")
    if lane.labels:
        present = {label.casefold() for label in facts.labels}
        found = next((f"has the label {label}" for label in lane.labels if label.strip().casefold() in present), "")
        yield Outcome("labels", bool(found), found or f"lacks the label {' or '.join(lane.labels)}")
    if lane.title:
        found = next((f'holds "{text}"' for text in lane.title if text.casefold() in facts.title.casefold()), "")
        yield Outcome("title", bool(found), found or "lacks " + " or ".join(f'"{text}"' for text in lane.title))
    if lane.min_files is not None or lane.max_files is not None:
        yield _size(lane.min_files, lane.max_files, facts.files)


def _size(least: int | None, most: int | None, files: int) -> Outcome:
    """The two bounds are one rule. As two, under `match = "any"`, they would take every pull request."""
    if least is not None and most is not None:
        name, wanted, fits = "min_files, max_files", f"{least:,} to {most:,}", least <= files <= most
    elif most is not None:
        name, wanted, fits = "max_files", f"at most {most:,}", files <= most
    else:
        name, wanted, fits = "min_files", f"at least {least:,}", files >= (least or 0)
    return Outcome(name, fits, f"{files:,} changed, and it takes {wanted}")


def _first_path(patterns: Sequence[str], facts: Facts) -> str:
    excluded = [compiled(normal(pattern)) for pattern in patterns if pattern.startswith("!")]
    for pattern in [normal(pattern) for pattern in patterns if not pattern.startswith("!")] or ["**"]:
        if candidates := _candidates(pattern, facts):
            for path in filter(compiled(pattern).match, candidates):
                if not any(each.match(path) for each in excluded):
                    return f"{path} matches {pattern}"
    return ""


def _candidates(pattern: str, facts: Facts) -> Sequence[str]:
    """The paths that hold the pattern's rarest plain text. Most patterns are then never compiled or run."""
    plain = re.split(r"[*?/]", re.sub(r"[\[{].*[\]}]", "*", pattern, flags=re.S))
    rarest = min(filter(None, plain), key=facts.all_paths.count, default="")
    return [path for path in facts.paths if rarest in path] if rarest in facts.all_paths else ()
