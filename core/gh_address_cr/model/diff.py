"""Reads git's unified diffs."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from gh_address_cr.model.forge import ChangedFile, FileStatus

_HUNK = re.compile(r"^@@ -(\d{1,12})(?:,(\d{1,12}))? \+(\d{1,12})(?:,(\d{1,12}))? @@", re.M)
_ESCAPE = re.compile(rb'\\(?:[0-3][0-7]{2}|u00[0-7][0-9a-f]|[abfnrtv"\\])')
_RUN = re.compile(r"\n[-+].*(?:\n[-+\\].*)*")


class Row(NamedTuple):
    """One line of a patch, with its numbers in the old and the new file."""

    kind: Literal["header", "context", "added", "removed"]
    old: int | None
    new: int | None
    text: str


def rows(patch: str) -> Iterator[Row]:
    """One row for each line of a file's patch."""
    old = new = 0
    for line in patch.removesuffix("\n").split("\n"):
        if hunk := _HUNK.match(line):
            old, new = int(hunk[1]), int(hunk[3])
        if hunk or line.startswith("\\"):
            yield Row("header", None, None, line)
        elif line.startswith("+"):
            yield Row("added", None, new, line[1:])
            new += 1
        elif line.startswith("-"):
            yield Row("removed", old, None, line[1:])
            old += 1
        else:
            yield Row("context", old, new, line[1:])
            old, new = old + 1, new + 1


def hunks(patch: str) -> list[tuple[range, range]]:
    """The old and the new lines of each hunk."""
    return [
        (range(int(old), int(old) + int(removed or 1)), range(int(new), int(new) + int(added or 1)))
        for old, removed, new, added in _HUNK.findall(patch)
    ]


def edits(patch: str) -> Iterator[tuple[int, int, int]]:
    """Each run of changed lines: how many lines of the new file precede it, and how many it removes and adds."""
    parts = _HUNK.split(patch)[1:]
    for new, length, text in zip(parts[2::5], parts[3::5], parts[4::5], strict=True):
        before, position = int(new) - (length != "0"), 0
        for run in _RUN.finditer(text):
            before += text.count("\n", position, run.start())
            added = run[0].count("\n+")
            yield before, run[0].count("\n-"), added
            before, position = before + added, run.end()


def sections(diff: str) -> list[str]:
    """The part of *diff* for each file, headers included."""
    return re.split(r"^(?=diff --git )", diff, flags=re.M)[1:]


def changed_file(section: str) -> ChangedFile:
    """Read one of the `sections` of a git diff."""
    header, found, rest = section.partition("\n@@ ")
    patch = f"@@ {rest}".removesuffix("\n") if found else ""
    fields = dict(re.findall(r"^(rename from|rename to|copy to|new file|deleted file) (.*)$", header, re.M))
    path = fields.get("rename to") or fields.get("copy to")
    status: FileStatus = "modified"
    if "rename to" in fields:
        status = "renamed"
    elif "deleted file" in fields:
        status = "removed"
    elif fields:
        status = "added"
    return ChangedFile(
        path=unquote_path(path) if path else _unmoved_path(header),
        old_path=unquote_path(fields["rename from"]) if "rename from" in fields else None,
        status=status,
        additions=patch.count("\n+"),
        deletions=patch.count("\n-"),
        patch=patch or None,
    )


def unified_diff(files: Iterable[ChangedFile]) -> str:
    """As git would print it, for a forge that gives each file's patch alone."""
    return "".join(map(_section, files))


def unquote_path(path: str) -> str:
    """Undo git's C-style quoting. A backslash that starts no escape stays."""
    if not path.startswith('"'):
        return path
    quoted = path[1:-1].encode(errors="replace")
    raw = _ESCAPE.sub(lambda escape: escape[0].decode("unicode_escape").encode("latin-1"), quoted)
    return raw.decode(errors="replace")


def _unmoved_path(header: str) -> str:
    # Both names are the same length, which is the only sure way to split `a/x b/y b/x b/y`.
    names = header.partition("\n")[0].removeprefix("diff --git ")
    return unquote_path(names[len(names) // 2 + 1 :])[2:]


def _section(file: ChangedFile) -> str:
    old, new = _quoted(f"a/{file.old_path or file.path}"), _quoted(f"b/{file.path}")
    lines = [f"diff --git {old} {new}"]
    if file.old_path:
        lines += [f"rename from {_quoted(file.old_path)}", f"rename to {_quoted(file.path)}"]
    elif file.status == "added":
        lines, old = [*lines, "new file mode 100644"], "/dev/null"
    elif file.status == "removed":
        lines, new = [*lines, "deleted file mode 100644"], "/dev/null"
    if file.patch:
        lines += [f"--- {old}", f"+++ {new}", file.patch]
    return "\n".join(lines) + "\n"


def _quoted(path: str) -> str:
    return json.dumps(path, ensure_ascii=False) if re.search(r'["\\\x00-\x1f]', path) else path
