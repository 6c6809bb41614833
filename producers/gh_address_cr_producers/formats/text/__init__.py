"""Plain text. One log may hold the output of several tools, so every layout is offered every row."""

from collections.abc import Iterator, Sequence

from gh_address_cr.api import Report, excerpt
from gh_address_cr_producers.formats.document import Document
from gh_address_cr_producers.formats.fields import each, invalid
from gh_address_cr_producers.formats.text import signals
from gh_address_cr_producers.formats.text.block_layouts import BLOCKS
from gh_address_cr_producers.formats.text.engines import BlockEngine, Engine, LineEngine
from gh_address_cr_producers.formats.text.gathering import Gathering
from gh_address_cr_producers.formats.text.go_tests import GO_TEST, GoTestEngine
from gh_address_cr_producers.formats.text.layout import Layout
from gh_address_cr_producers.formats.text.line_layouts import FILES, LINES
from gh_address_cr_producers.formats.text.log import Log
from gh_address_cr_producers.formats.text.messages import take_message_from_below, take_rule
from gh_address_cr_producers.formats.text.semgrep import SEMGREP, SemgrepEngine
from gh_address_cr_producers.formats.tree import Tree
lazy from gh_address_cr_producers.formats.text.pattern import PatternEngine, compiled

LAYOUTS = (*LINES, *BLOCKS, GO_TEST, SEMGREP)
NAMES = tuple(dict.fromkeys(layout.name for layout in LAYOUTS))
_REMEDY = (
    "Ask the tool for SARIF, checkstyle or JUnit XML, or `path:line:col: message` lines, or describe its lines with "
    "`--pattern REGEX`. Send `[]` for a clean run."
)


def read(document: Document, tree: Tree, name: str | None = None) -> Report:
    log = Log(document.plain)
    return _report(log, list(_engines(log, tree, name)), tree)


def read_files(document: Document, tree: Tree) -> Report:
    log = Log(document.plain)
    report = _report(log, [LineEngine(FILES, log, tree)], tree)
    if strays := [found.path for found in report.findings if not tree.has_path(found.path)]:
        raise invalid(f"`{strays[0][:100]}` is not a file in the checkout.", "Send one path a line, and nothing else.")
    return report


def read_pattern(document: Document, tree: Tree, pattern: str) -> Report:
    regex, log = compiled(pattern), Log(document.plain, keeps_prefixes=True)
    if not any(log.rows):
        return Report()
    return _report(log, [PatternEngine(regex, log)], tree, "Check `--pattern` against that line.", joins_notes=False)


def unread_beside(rows: Sequence[signals.Numbered], accounted: int, tree: Tree) -> str | None:
    """Why the rows around a report in another format cannot be passed over."""
    log = Log("\n".join(row for _, row in rows))
    if found := _gather(log, list(_engines(log, tree, None)), joins_notes=True).entries:
        return f"Text beside the report holds a finding too: {excerpt(found[0].message, 100)}. Send each alone."
    return next(signals.gaps(rows, accounted), None)


def _engines(log: Log, tree: Tree, name: str | None) -> Iterator[Engine]:
    def is_wanted(layout: Layout) -> bool:
        return name in (None, layout.name) and layout.may_be_in(log.text)

    if is_wanted(GO_TEST):
        yield GoTestEngine(log, tree)
    if is_wanted(SEMGREP):
        yield SemgrepEngine(log)
    yield from (BlockEngine(layout, log, tree) for layout in filter(is_wanted, BLOCKS))
    yield from (LineEngine(layout, log, tree) for layout in filter(is_wanted, LINES))


def _gather(log: Log, engines: Sequence[Engine], joins_notes: bool) -> Gathering:
    gathering, index = Gathering(log, joins_notes=joins_notes), 0
    while index < len(log.rows):
        taken = None
        if not gathering.skips(index):
            for engine in engines:
                if taken := engine.take(index):
                    gathering.add(taken, index)
                    break
            else:
                gathering.add_other(index)
        index = taken.end if taken else index + 1
    return gathering


def _report(
    log: Log, engines: Sequence[Engine], tree: Tree, remedy: str = _REMEDY, *, joins_notes: bool = True
) -> Report:
    gathering = _gather(log, engines, joins_notes)
    others = [(index + 1, log.rows[index]) for index in gathering.others]
    accounted = len(gathering.entries) + gathering.unreported
    gap = next(signals.gaps(others, accounted), None)
    if not accounted:
        _check_clean(others, gap, tree, remedy)
    for entry in gathering.entries:
        take_message_from_below(entry)
        take_rule(entry)
    return Report(
        findings=each(gathering.entries, lambda entry: entry.finding(tree), "Finding", remedy), incomplete=gap
    )


def _check_clean(others: Sequence[signals.Numbered], gap: str | None, tree: Tree, remedy: str) -> None:
    if others and all(tree.has(row.strip()) for _, row in others):
        message = "The input is a list of files, which may be those that failed or those that were checked."
        raise invalid(message, "If each of them is a finding, add `--format files`.")
    if row := signals.unexplained(others):
        gap = gap or signals.quoted(*row)
    if gap:
        raise invalid(f"No finding could be read from the input. {gap}", remedy)
