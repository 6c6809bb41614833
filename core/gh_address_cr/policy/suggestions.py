"""What a reviewer suggests, and where in a file that has changed since it belongs."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
lazy from difflib import SequenceMatcher

from gh_address_cr.model.findings import Suggestion
from gh_address_cr.model.forge import Comment, Thread
from gh_address_cr.model.items import Item
from gh_address_cr.support.markdown import code_blocks, markdown_lines

# With numbers, it replaces so many lines above and below the thread's last.
_FENCE = re.compile(r"suggestion(?::-(\d{1,6})\+(\d{1,6}))?", re.I)
_CONTEXTS = (0, 1, 2, 4, 8, 16, 64, 256)
_COMPANY = 3  # Lines that have moved with so many of their neighbours are no mere copy.
_EDGE = b"\0"  # Stands for the start and the end of a file.

type Lines = Sequence[bytes]


class Suggested(NamedTuple):
    commit: str | None  # The one whose lines `span` counts.
    span: range  # From 0.
    lines: tuple[bytes, ...]  # With no endings.
    comment: Comment | None = None
    replaces: str | None = None  # What its author saw in `span`, where the forge has kept that.


def suggestions_of(item: Item, head: str) -> list[Suggested]:
    """Those since our last answer, each once. More than one are alternatives."""
    found = list(_on_thread(item.thread, head)) if item.thread else []
    if not found and item.finding and (fix := item.finding.suggestion):
        return [_of(fix, item.finding.head)]
    return list({(each.span, each.lines): each for each in reversed(found)}.values())


def _of(fix: Suggestion, commit: str | None, comment: Comment | None = None) -> Suggested:
    lines = () if fix.text is None else tuple(fix.text.encode(errors="replace").split(b"\n"))
    span = range(max(fix.start_line, 1) - 1, fix.end_line)
    return Suggested(commit, span, lines, comment, fix.replaces if comment else None)


def _on_thread(thread: Thread, head: str) -> Iterator[Suggested]:
    if not thread.line or thread.on_old_side:
        return
    commit = thread.commit if thread.outdated or thread.commented_lines else head
    first, last = thread.commented_lines or (thread.start_line or thread.line, thread.line)
    answers = [n for n, each in enumerate(thread.comments) if any(m.kind == "answer" for m in each.markers)]
    for comment in thread.comments[answers[-1] + 1 if answers else 0 :]:
        yield from (_of(fix, thread.traced_to or commit, comment) for fix in comment.suggestions or ())
        if comment.suggestions is not None or "suggestion" not in comment.body.lower():
            continue
        source = markdown_lines(comment.body)
        for block in code_blocks(comment.body):
            is_quoted = source[block.lines.start].lstrip().startswith(">")
            if (fence := _FENCE.fullmatch(block.info)) and block.is_closed and not is_quoted:
                start, stop = (last - int(fence[1]), last + int(fence[2])) if fence[1] else (first, last)
                lines = tuple(block.code.encode(errors="replace").split(b"\n")[:-1])
                yield Suggested(commit, range(max(start, 1) - 1, stop), lines, comment)


def locate(span: range, seen: Lines, now: Lines) -> range | None:
    """Where the lines *span* of *seen* are in *now*, if they are all still there and can be told from their twins."""
    if span.stop > len(seen):
        return None
    if seen == now:
        return span
    found = _lookalike(span, seen, now)
    return None if found and _is_rewritten_elsewhere(span, found, seen, now) else found


def _lookalike(span: range, seen: Lines, now: Lines) -> range | None:
    padded = (_EDGE, *seen, _EDGE)
    then, text = _joined(padded), _joined((_EDGE, *now, _EDGE))
    for size in _CONTEXTS:
        for before, after in dict.fromkeys(((size, size), (size, 0), (0, size))):
            start = max(0, span.start + 1 - before)
            piece = padded[start : span.stop + 1 + after]
            if (
                (span or (before and after))
                and _only(piece, then) is not None
                and (at := _only(piece, text)) is not None
            ):
                first = at + span.start - start
                return range(first, first + len(span))
    return None


def _is_rewritten_elsewhere(span: range, found: range, seen: Lines, now: Lines) -> bool:
    """Whether other lines have taken the place of *span*, so that *found* is new code that happens to read the same."""
    for then, here in ((span.start - _COMPANY, found.start - _COMPANY), (span.stop, found.stop)):
        company = seen[then : then + _COMPANY]
        if min(then, here) >= 0 and len(company) == _COMPANY and company == now[here : here + _COMPANY]:
            return False
    return any(
        tag == "replace" and start < span.stop and span.start < stop and found.start not in range(to_start, to_stop)
        for tag, start, stop, to_start, to_stop in SequenceMatcher(None, seen, now).get_opcodes()
    )


def is_applied(suggested: Suggested, seen: Lines, now: Lines) -> bool:
    span, lines = suggested.span, suggested.lines
    after = [*seen[: span.start], *lines, *seen[span.stop :]]
    if after == list(now):
        return True
    written = range(span.start, span.start + len(lines))
    if locate(written, after, now) is None:
        return False
    # One that only adds lines leaves the old ones in place, and must not be applied twice.
    return locate(span, seen, now) is None or locate(written, after, seen) is None


def _joined(lines: Lines) -> bytes:
    return b"\n" + b"\n".join(lines) + b"\n"


def _only(piece: Lines, text: bytes) -> int | None:
    """The index of the line at which *piece* starts, if *text* has it exactly once."""
    found = text.find(wanted := _joined(piece))
    return text.count(b"\n", 0, found) if found >= 0 and text.find(wanted, found + 1) < 0 else None
