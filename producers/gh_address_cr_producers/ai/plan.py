"""Decides what to review, and splits it into parts that each fit one conversation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

import attrs

from gh_address_cr.api import ChangedFile, Failure, Finding, ReviewRequest, Row, rows
from gh_address_cr_producers.ai.cleaner import exact

_FILES_IN_A_PART = 25
_SIGNS = {"added": "+", "removed": "-", "context": " "}
OPEN = ("open", "ask")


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


def plan_review(request: ReviewRequest, skipped: Mapping[str, str], part_size: int) -> Plan:
    touched = _touched_since_review(request)
    since = None if touched is None else request.reviewed_head
    files = [file for file in request.source.diff.files if touched is None or {file.path, file.old_path} & touched]
    wanted = sorted((file for file in files if file.path not in skipped), key=lambda file: file.path.split("/"))
    reviewed = _reviewed_lines(request, since, wanted) if since else {}
    pieces, unshowable = [], {}
    for file in wanted:
        own = list(_pieces(file, reviewed.get(file.path), part_size))
        if file.patch is None and file.additions + file.deletions:
            unshowable[file.path] = "the forge gave no diff for it"
        elif any(len(piece.text) > 2 * part_size for piece in own):
            unshowable[file.path] = "it has a line longer than --max-part-chars"
        else:
            pieces += own
    return Plan(
        parts=_with_open_findings(list(_grouped(pieces, part_size)), request),
        skipped={file.path: skipped[file.path] for file in files if file.path in skipped},
        unshowable=unshowable,
        since=since,
    )


def _touched_since_review(request: ReviewRequest) -> set[str] | None:
    """None asks for everything: on a first review, a repeat, a force-push, or when the commits cannot tell."""
    commits = request.source.snapshot.commits
    if request.reviewed_head not in commits[:-1] or request.reviewed_head is None:
        return None
    try:
        paths = request.source.commit_paths(commits[commits.index(request.reviewed_head) + 1 :]).values()
    except Failure:
        return None
    # A merge lists no paths, although resolving its conflicts may have changed any.
    return {path for touched in paths for path in touched} if all(paths) else None


def _reviewed_lines(request: ReviewRequest, since: str, files: Sequence[ChangedFile]) -> dict[str, set[str]]:
    with suppress(Failure):
        contents = request.source.read(since, [file.path for file in files])
        return {path: set(data.decode(errors="replace").split("\n")) for path, data in contents.items()}
    return {}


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
    is_fresh = row.kind == "added" and reviewed is not None and row.text not in reviewed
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
