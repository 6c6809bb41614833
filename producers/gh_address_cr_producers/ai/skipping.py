"""Which changed files are not worth a model's attention."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

import attrs

from gh_address_cr.api import ChangedFile, Failure, Source
from gh_address_cr_producers.ai.folder import Folder, Unreadable

_BY_PATH = {
    "lock file": re.compile(
        r"(?:\.lock|\.lockb|\.lockfile|[-.]lock\.(?:json|yaml|hcl)|(?:^|/)go\.sum|shrinkwrap\.json)$"
    ),
    "vendored": re.compile(r"(?:^|/)(?:_?vendor|vendored|third[_-]party|node_modules)/"),
    "generated": re.compile(
        r"(?:^dist/|(?:^|/)(?:__generated__|generated)/)"
        r"|(?:\.min\.(?:js|css)|\.(?:js|css)\.map|\.pb\.(?:go|cc|h)|_pb2(?:_grpc)?\.pyi?|\.g\.dart|[._]generated\.\w+)$"
    ),
}
_HEADER = re.compile(r"@generated\b|\b(?:auto-?)?generated\b.{0,200}\bdo not edit\b", re.I)
_HEADER_LENGTH = 500
_LINGUIST = re.compile(r"(-?)linguist-(generated|vendored)(?:=(true|false))?")


@attrs.frozen
class LeftOut:
    """Reasons, by path."""

    skipped: Mapping[str, str]
    unshowable: Mapping[str, str]  # These should be reviewed, and cannot be.


def left_out(source: Source, attributes: str, head: Folder) -> LeftOut:
    """*attributes* is the base's `.gitattributes`."""
    rules = _linguist_rules(attributes)
    skipped = {file.path: reason for file in source.diff.files if (reason := _reason(file, rules))}
    rest = [file for file in source.diff.files if file.path not in skipped]
    patchless = [file for file in rest if file.patch is None and file.status != "removed"]
    claiming = [file for file in rest if _HEADER.search((_text(head, file) or "")[:_HEADER_LENGTH])]
    base = _base_texts(source, claiming + [file for file in patchless if _text(head, file)])
    # Anyone can add the header to hide a file, so it counts only if the base has it too.
    skipped |= {f.path: "generated" for f in claiming if _HEADER.search(base.get(f.path, "")[:_HEADER_LENGTH])}
    unshowable = {}
    for file in (file for file in patchless if file.path not in skipped):
        text = _text(head, file)
        # The diff may be too large, or the change's own attributes may call a text file binary.
        if file.additions + file.deletions or text not in (None, base.get(file.path, "")):
            unshowable[file.path] = "no diff is available"
        elif text is None and file.status != "renamed":
            skipped[file.path] = "binary"
    return LeftOut(skipped, unshowable)


def _text(head: Folder, file: ChangedFile) -> str | None:
    try:
        return head.text(head.locate(file.path))
    except Unreadable:
        return None


def _base_texts(source: Source, files: Sequence[ChangedFile]) -> dict[str, str]:
    now = {file.old_path or file.path: file.path for file in files if file.status != "added"}
    try:
        contents = source.read(source.snapshot.change.base, list(now)) if now else {}
    except Failure:
        return {}
    return {now[path]: data.decode(errors="replace") for path, data in contents.items()}


def _reason(file: ChangedFile, rules: list[tuple[str, str | None]]) -> str | None:
    # Moving code into a skipped folder does not hide the edits made on the way.
    reasons = [_path_reason(path, rules) for path in (file.path, file.old_path or file.path)]
    return reasons[0] if all(reasons) else None


def _path_reason(path: str, rules: list[tuple[str, str | None]]) -> str | None:
    for pattern, reason in reversed(rules):
        if _matches(path, pattern):
            return reason
    return next((reason for reason, pattern in _BY_PATH.items() if pattern.search(path)), None)


def _linguist_rules(attributes: str) -> list[tuple[str, str | None]]:
    """Each pattern with what it marks, or with None if it takes the mark off."""
    rows = (line.split() for line in attributes.splitlines())
    return [
        (row[0], None if mark[1] or mark[3] == "false" else mark[2])
        for row in rows
        if row and not row[0].startswith("#")
        for mark in filter(None, map(_LINGUIST.fullmatch, row[1:]))
    ]


def _matches(path: str, pattern: str) -> bool:
    """As git matches: a pattern with no slash names a file anywhere, and only `**` crosses folders."""
    if "/" not in pattern:
        return fnmatchcase(path.rpartition("/")[2], pattern)
    pattern = pattern.removeprefix("/")
    if "**" in pattern:
        return fnmatchcase(path, pattern) or fnmatchcase(path, pattern.replace("**/", ""))
    return fnmatchcase(path, pattern) and path.count("/") == pattern.count("/")
