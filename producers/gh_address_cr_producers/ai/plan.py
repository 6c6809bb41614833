"""Decides what to review, and splits it into parts that each fit one conversation."""

from collections.abc import Iterable, Iterator, Mapping

import attrs

from gh_address_cr.api import ChangedFile, Diff, Finding, ReviewRequest, Row, digest, rows
from gh_address_cr_producers.ai.cleaner import exact
from gh_address_cr_producers.ai.skipping import LeftOut

_FILES_IN_A_PART = 25
_SIGNS = {"added": "+", "removed": "-", "context": " "}
OPEN = ("open", "ask")

Outline = dict[str, list[str]]  # For each changed file, a hash of each row of its diff.


@attrs.frozen
class Piece:
    """A file's diff as the model sees it, or one stretch of a long one."""

    path: str
    text: str


@attrs.frozen(kw_only=True)
class Part:
    pieces: tuple[Piece, ...]
    still_open: tuple[Finding, ...] = ()  # Earlier findings that this part may confirm as fixed.

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(piece.path for piece in self.pieces))


@attrs.frozen(kw_only=True)
class Plan:
    parts: tuple[Part, ...]
    skipped: Mapping[str, str]  # Left out on purpose, with the reason.
    unshowable: Mapping[str, str]  # Should be reviewed, and cannot be.
    since: str | None  # Only what changed after this head is in the parts.


def plan_review(request: ReviewRequest, left_out: LeftOut, seen: Outline | None, part_size: int) -> Plan:
    """*seen* outlines the diff at the last reviewed head. Comparing diffs stays right across merges and a new base."""
    # A repeat on the same head asks for everything, and so does a force-push.
    since = request.reviewed_head if seen and request.reviewed_head in request.source.snapshot.commits[:-1] else None
    reviewed = seen if seen and since else {}
    files = [file for file in request.source.diff.files if not _is_unchanged(file, reviewed)]
    skipped, unshowable, pieces = left_out.skipped, dict(left_out.unshowable), []
    wanted = (file for file in files if file.path not in skipped and file.path not in left_out.unshowable)
    for file in sorted(wanted, key=lambda file: file.path.split("/")):
        own = list(_pieces(file, set(reviewed.get(file.path, ())) if since else None, part_size))
        if any(len(piece.text) > 2 * part_size for piece in own):
            unshowable[file.path] = "a line is longer than --max-part-chars"
        else:
            pieces += own
    return Plan(
        parts=_with_open_findings(list(_grouped(pieces, part_size)), request),
        skipped={file.path: skipped[file.path] for file in files if file.path in skipped},
        unshowable=unshowable,
        since=since,
    )


def outline(diff: Diff) -> Outline:
    return {file.path: _marks(file) for file in diff.files}


def _is_unchanged(file: ChangedFile, reviewed: Outline) -> bool:
    return bool(file.patch) and file.path in reviewed and reviewed[file.path] == _marks(file)


def _marks(file: ChangedFile) -> list[str]:
    return [_mark(row) for row in rows(file.patch or "") if row.kind != "header"]


def _mark(row: Row) -> str:
    return digest(row.kind, row.text)


def _pieces(file: ChangedFile, reviewed: set[str] | None, size: int) -> Iterator[Piece]:
    heading = f"=== {file.path} ({file.status}{f' from {file.old_path}' if file.old_path else ''})"
    heading = exact(heading).replace("\n", "\\n") + (" with CRLF line ends" if "\r\n" in (file.patch or "") else "")
    lines, length = [heading], 0
    for row in rows(file.patch) if file.patch else ():
        line = _shown(row, reviewed)
        if length and length + len(line) > size:
            yield Piece(file.path, "\n".join(lines))
            lines, length = [f"{heading}, continued"], 0
        lines.append(line)
        length += len(line) + 1
    yield Piece(file.path, "\n".join(lines))


def _shown(row: Row, reviewed: set[str] | None) -> str:
    text = exact(row.text.removesuffix("\r"))
    if row.kind == "header":
        return text
    is_fresh = row.kind == "added" and reviewed is not None and _mark(row) not in reviewed
    return f"{'*' if is_fresh else ' '}{row.new or '':>5} {_SIGNS[row.kind]}{text}"


def _grouped(pieces: Iterable[Piece], size: int) -> Iterator[tuple[Piece, ...]]:
    """The pieces are in the order of the tree, so neighbouring files share a part."""
    group: list[Piece] = []
    length = 0
    for piece in pieces:
        if group and (length + len(piece.text) > size or len(group) == _FILES_IN_A_PART):
            yield tuple(group)
            group, length = [], 0
        group.append(piece)
        length += len(piece.text)
    if group:
        yield tuple(group)


def _with_open_findings(groups: list[tuple[Piece, ...]], request: ReviewRequest) -> tuple[Part, ...]:
    """Each open finding goes to the part with its file, or else the first: the fix may be in another file."""
    head = request.source.snapshot.change.head
    # Nothing can have fixed a finding that was raised on this very head.
    still_open = [old.finding for old in request.earlier if old.outcome in OPEN and old.finding.head != head]
    groups = groups or ([()] if still_open else [])
    home = {piece.path: index for index, group in enumerate(groups) for piece in group}
    return tuple(
        Part(pieces=group, still_open=tuple(old for old in still_open if home.get(old.path, 0) == index))
        for index, group in enumerate(groups)
    )
