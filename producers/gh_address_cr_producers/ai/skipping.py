"""Which changed files are not worth a model's attention."""

import re
from contextlib import suppress
from fnmatch import fnmatchcase

from gh_address_cr.api import ChangedFile, Failure, Source, changed_file, sections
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
_BINARY = re.compile(r"^(?:Binary files .* differ|GIT binary patch)$", re.M)
_LINGUIST = re.compile(r"(-?)linguist-(generated|vendored)(?:=(true|false))?")


def skipped_files(source: Source, attributes: str, head: Folder) -> dict[str, str]:
    """The reason for each path that is left out. *attributes* is the base's `.gitattributes`."""
    rules = _linguist_rules(attributes)
    files = source.diff.files
    binary = {changed_file(part).path for part in sections(source.diff.text) if _BINARY.search(part)}
    reasons = {file.path: "binary" if file.path in binary else _reason(file, rules) for file in files}
    claiming = [file.path for file in files if not reasons[file.path] and _has_header(head, file.path)]
    # Anyone can add the header to hide a file, so it counts only if the base has it too.
    with suppress(Failure):
        for path, data in (source.read(source.snapshot.change.base, claiming) if claiming else {}).items():
            if _HEADER.search(data[:_HEADER_LENGTH].decode(errors="replace")):
                reasons[path] = "generated"
    return {path: reason for path, reason in reasons.items() if reason}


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


def _has_header(head: Folder, path: str) -> bool:
    try:
        return bool(_HEADER.search(head.text(head.locate(path))[:_HEADER_LENGTH]))
    except Unreadable:
        return False
