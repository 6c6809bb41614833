"""`path:line:col: message`, as compilers and most linters print it."""

import re
from collections.abc import Iterator

import attrs

from gh_address_cr.api import Finding, Report, excerpt
from gh_address_cr_producers.formats.document import Document
from gh_address_cr_producers.formats.fields import each, invalid
from gh_address_cr_producers.formats.tree import Tree
from gh_address_cr_producers.wording import title_and_body

_COLOUR = re.compile(r"\x1b(?:\[[\d;]*[mK]|\(B)")
_PATH = r'(?P<path>(?:file:/*)?(?:[A-Za-z]:[\\/])?[^:|"<>*?=]{1,1000})'
_FINDING = re.compile(
    rf"{_PATH}:(?P<line>\d{{1,9}})(?::(?P<column>\d{{1,9}})(?::(?P<end>\d{{1,9}}):\d+|-\d+)?)?(?::|\s)\s*+"
    r"(?!\d+$)(?P<message>.+)"
)
_ABOUT_A_FILE = re.compile(rf"(?=\S*\.\w+: ){_PATH}: (?P<message>(?:error|warning): .+)")
# What comes before `:12` may also be the hour of a log line, or a sentence that ends in a host.
_ENDS_IN_AN_HOUR = re.compile(r"(?:^|[\sT\[])\d\d?$")
_LIKE_A_FILE = re.compile(r"\S*[/\\]|\S*\.[A-Za-z]\w*$|[A-Z]\w*file$")
_LEVEL = re.compile(r"(?:(?:fatal )?(error|warning|note|info):|\[(error|warning|info)\])\s*", re.I)
_RULE_AT_END = re.compile(r"\s\[[\w/-]+\]$")
# mypy prints these once a run, so they would move to another finding, and rename it, when the first is fixed.
_HINT = re.compile(r"See https?://|Hint: |\(or run ")
_CLEAN = re.compile(
    r"Success: no issues found.*|All checks passed!|(?:Found )?(?:0|no) (?:errors|issues|problems)(?: found)?[.!]?"
    r"|-+|Your code has been rated at 10\.00/10.*",
    re.I,
)
_CRASH = re.compile(r"Traceback \(most recent call last\)|Found \d+ .*\(errors prevented further checking\)")
# A finding in some other layout: a place, a row under a file's name, or the start of JSON or XML.
_UNREAD = re.compile(r"^(?!In file included).*\w\.[A-Za-z]\w{0,9}(?::\d|\(\d+,\d+\)|: line \d)|^\[?\{|^<\?xml")
_UNREAD_INDENTED = re.compile(r"\s+(?:--> |\d+:\d+\s)")
_REMEDY = (
    "Send findings JSON, `finding` blocks, SARIF, rdjson, checkstyle XML, a unified diff or `path:line:col: message` "
    "lines, such as from `ruff check --output-format sarif`, `eslint -f checkstyle` or `shellcheck -f gcc`."
)


@attrs.define
class Entry:
    place: tuple[str, str | None, str | None]
    end_line: str | None
    level: str | None
    message: list[str]


def read(document: Document, tree: Tree) -> Report:
    rows = [row.rstrip() for row in _COLOUR.sub("", document.text).split("\n")]
    others: list[tuple[int, str]] = []
    findings = each(_entries(rows, others, tree), lambda entry: _finding(entry, tree), "Finding", _REMEDY)
    if not findings and (others or not any(row.strip("-") for row in rows)):
        number, row = others[0] if others else (1, rows[0])
        raise invalid(f"No finding could be read from the input. Line {number} is: {excerpt(row, 100)}", _REMEDY)
    return Report(findings=findings, incomplete=next(_gaps(others), None))


def _entries(rows: list[str], others: list[tuple[int, str]], tree: Tree) -> Iterator[Entry]:
    """Yield each finding, to which later rows may add, and put the rows that are none in *others*."""
    last: Entry | None = None
    wrapped: list[str] | None = None  # The rows straight after a finding: `mypy --pretty` wraps its messages.
    for number, row in enumerate(rows, 1):
        entry = _entry(row.strip(), tree)
        if entry and last and _is_note_on(entry, last):
            last.message += [note for note in entry.message if not _HINT.match(note)]
        elif entry:
            last, wrapped = entry, None if _RULE_AT_END.search(row) else []
            yield entry
        elif last and wrapped is not None and row[:1].strip() and _RULE_AT_END.search(f" {row}"):
            last.message[0], wrapped = " ".join([last.message[0], *wrapped, row]), None
        elif row and not _CLEAN.fullmatch(row.strip()):
            others.append((number, row))
            if wrapped is not None and row[0].strip():
                wrapped.append(row)
            else:
                wrapped = None


def _entry(row: str, tree: Tree) -> Entry | None:
    found = _FINDING.fullmatch(row) or _ABOUT_A_FILE.fullmatch(row)
    if not found or not _names_a_file(found, tree):
        return None
    parts, message, level = found.groupdict(), found["message"], None
    if stated := _LEVEL.match(message):
        message, level = message[stated.end() :], (stated[1] or stated[2]).lower()
    message = re.sub(r"^(\S+) \[\*\]", r"\1", message)  # ruff's mark for "fixable" depends on its flags.
    return Entry((found["path"], parts.get("line"), parts.get("column")), parts.get("end"), level, [message])


def _names_a_file(found: re.Match[str], tree: Tree) -> bool:
    """Any name will do before a line and a column, such as `configure` or `my notes.md`."""
    name = found["path"]
    is_likely = found.groupdict().get("column") or _LIKE_A_FILE.match(name)
    return bool(is_likely and not _ENDS_IN_AN_HOUR.search(name)) or tree.has(name)


def _is_note_on(entry: Entry, last: Entry) -> bool:
    """A note that names a rule, as shellcheck's do, is a finding of its own."""
    is_plain_note = entry.level == "note" and not _RULE_AT_END.search(entry.message[0])
    return is_plain_note and entry.place == last.place


def _finding(entry: Entry, tree: Tree) -> Finding:
    path, line, _ = entry.place
    title, body = title_and_body("\n".join(entry.message))
    title = " ".join(title.split()) or "Untitled finding"
    return tree.finding(path, int(line or 0), int(entry.end_line or 0), title=title, body=body, priority=entry.level)


def _gaps(others: list[tuple[int, str]]) -> Iterator[str]:
    for number, row in others:
        if _CRASH.match(row):
            yield f"The tool stopped early. Line {number} is: {excerpt(row, 100)}"
        elif _UNREAD_INDENTED.match(row) if row[0].isspace() else _UNREAD.match(row):
            yield f"Line {number} looks like a finding, but not as `path:line:col: message`: {excerpt(row, 100)}"
