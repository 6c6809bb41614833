"""The tools that write JSON of their own.

A finding's id depends on the lines that it spans, so giving a row an `end_line` renames what users have stored.
"""

from gh_address_cr.api import Finding
from gh_address_cr_producers.formats.entry import Entry
from gh_address_cr_producers.formats.records import fixes
from gh_address_cr_producers.formats.records.selectors import Node
from gh_address_cr_producers.formats.records.shape import Shape
from gh_address_cr_producers.formats.tree import Tree


def _is_a_count(diagnostic: Node) -> bool:
    """rustc ends with its totals, in the shape of diagnostics."""
    message = diagnostic.text("message")
    is_total = message.startswith("aborting due to") or message.endswith(" emitted")
    return not diagnostic.first("spans") and (is_total or diagnostic.first("level") == "failure-note")


def _with_sc(entry: Entry, comment: Node, tree: Tree) -> Finding:
    """ShellCheck's JSON has the number alone."""
    entry.rule = f"SC{entry.rule}" if entry.rule.isdecimal() else entry.rule
    return entry.finding(tree)


def _without_context(entry: Entry, message: Node, tree: Tree) -> Finding:
    """PHPStan follows a trait's path with the class that uses it."""
    entry.path = entry.path.partition(" (in context of ")[0]
    return entry.finding(tree)


def _rustc(name: str, tools: str, signs: tuple[str, ...], results: str) -> Shape:
    return Shape(
        name=name,
        tools=tools,
        signs=signs,
        results=results,
        path="spans?is_primary.file_name",
        line="spans?is_primary.line_start",
        end_line="spans?is_primary.line_end",
        level="level",
        rule="code.code",
        details="spans.label|children.message",
        is_no_problem=_is_a_count,
        needs_path=False,
        fix=fixes.cargo,
    )


def _shellcheck(name: str, tools: str, signs: tuple[str, ...], results: str) -> Shape:
    return Shape(
        name=name,
        tools=tools,
        signs=signs,
        results=results,
        path="file",
        level="level",
        rule="code",
        fix=fixes.shellcheck,
        finding=_with_sc,
    )


JSON_SHAPES = (
    Shape(
        name="codeclimate",
        tools="GitLab Code Quality, Code Climate",
        signs=("description", "location"),
        path="location.path",
        line="location.lines.begin|location.positions.begin.line",
        end_line="location.lines.end|location.positions.end.line",
        rule="check_name",
        message="description",
        details="content.body",
    ),
    Shape(
        name="eslint-json",
        tools="`eslint -f json`",
        signs=("filePath", "messages"),
        results="messages",
        covered="filePath",
        path="^.filePath",
        end_line="endLine",
        rule="ruleId",
        details="suggestions.desc",
        levels={"1": "warning", "2": "error"},
        fix=fixes.eslint,
    ),
    Shape(
        name="stylelint-json",
        tools="`stylelint -f json`",
        signs=("source", "warnings"),
        results="warnings|parseErrors",
        covered="source",
        failures="invalidOptionWarnings",
        path="^.source",
        end_line="endLine",
        rule="rule",
        message="text",
        fix=fixes.eslint,
    ),
    Shape(
        name="ruff-json",
        tools="`ruff check --output-format json` or `json-lines`",
        signs=("filename", "location", "end_location"),
        path="filename",
        line="location.row",
        end_line="end_location.row",
        rule="code",
        details="fix.message",
        fix=fixes.ruff,
    ),
    Shape(
        name="pyright-json",
        tools="`pyright --outputjson`",
        signs=("generalDiagnostics",),
        results="generalDiagnostics",
        total="summary.errorCount",
        path="file",
        line="range.start.line",
        end_line="range.end.line",
        first_line=0,
        rule="rule",
    ),
    Shape(
        name="pylint-json",
        tools="`pylint -f json`",
        signs=("message-id", "symbol", "path", "line"),
        path="path",
        level="type",
        rule="symbol",
    ),
    Shape(
        name="pylint-json2",
        tools="`pylint -f json2`",
        signs=("messages", "statistics"),
        results="messages",
        path="path",
        end_line="endLine",
        level="type",
        rule="symbol",
    ),
    Shape(
        name="mypy-json",
        tools="`mypy -O json`",
        signs=("file", "line", "column", "message", "hint", "code", "severity"),
        path="file",
        end_line="end_line",
        rule="code",
        details="hint",
    ),
    Shape(
        name="bandit-json",
        tools="`bandit -f json`",
        signs=("results", "metrics", "generated_at"),
        results="results",
        covered="metrics.*.$",
        failures="errors",
        path="filename",
        line="line_number",
        level="issue_severity",
        rule="test_id",
        message="issue_text",
    ),
    Shape(
        name="rubocop-json",
        tools="`rubocop -f json`",
        signs=("files", "metadata.rubocop_version|files.offenses"),
        results="files.offenses",
        covered="files.path",
        total="summary.offense_count",
        path="^.path",
        line="location.start_line|location.line",
        end_line="location.last_line",
        rule="cop_name",
        is_no_problem=lambda offense: offense.first("corrected"),
    ),
    Shape(
        name="phpstan-json",
        tools="`phpstan --error-format=json`, `phpcs --report=json`",
        signs=("totals", "files"),
        results="files.*.messages",
        failures="errors",
        total="totals.file_errors",
        path="^.$",
        level="type",
        rule="identifier|source",
        details="tip",
        finding=_without_context,
    ),
    Shape(
        name="golangci-json",
        tools="golangci-lint's JSON",
        signs=("Issues", "Report|Issues.Pos"),
        results="Issues",
        failures="Report.Error",
        path="Pos.Filename",
        line="Pos.Line",
        end_line="LineRange.To",
        level="Severity",
        rule="FromLinter",
        message="Text",
        details="SuggestedFixes.Message|Replacement.NewLines",
    ),
    Shape(
        name="semgrep-json",
        tools="`semgrep --json`",
        signs=("results", "paths|results.check_id"),
        results="results",
        covered="paths.scanned",
        failures="errors",
        path="path",
        line="start.line",
        end_line="end.line",
        level="extra.severity",
        rule="check_id",
        message="extra.message",
        is_no_problem=lambda result: result.first("extra.is_ignored"),
        fix=fixes.semgrep,
    ),
    _shellcheck(
        "shellcheck-json", "`shellcheck -f json`, `hadolint -f json`", ("file", "line", "level", "code", "column"), "."
    ),
    _shellcheck("shellcheck-json1", "`shellcheck -f json1`", ("comments",), "comments"),
    _rustc("cargo-json", "`cargo --message-format json`", ("reason",), "message"),
    _rustc("rustc-json", "`rustc --error-format json`", ("spans", "children", "level"), "."),
)
