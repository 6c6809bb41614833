"""SARIF 2.1.0."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from gh_address_cr.api import SEVERITIES, Finding, Report, Suggestion, excerpt
from gh_address_cr_producers.formats.document import Document
from gh_address_cr_producers.formats.edits import Edit, Span, Unit, column_unit, span_of_characters, suggest
from gh_address_cr_producers.formats.fields import Fields, Malformed, as_object, each, get, limited, number, objects
from gh_address_cr_producers.formats.tree import Tree
from gh_address_cr_producers.wording import title_and_body

_REMEDY = "Send the tool's SARIF 2.1.0 log unchanged."
_COLUMN_KINDS: dict[str, Unit] = {"utf16CodeUnits": "utf-16-le", "unicodeCodePoints": "utf-32-le"}
_MAX_BASES = 16


def read(document: Document, tree: Tree) -> Report:
    logs = each(document.values, _runs, "SARIF log", _REMEDY)
    runs = each((run for log in logs for run in log), lambda run: Run(run, tree), "SARIF run", _REMEDY)
    results = limited((run, result) for run in runs for result in run.results)
    findings = each(results, lambda pair: pair[0].finding(as_object(pair[1])), "SARIF result", _REMEDY)
    failure = next((run.failure for run in runs if run.failure), None)
    targets = each(runs, Run.targets, "SARIF run", _REMEDY)
    covered = frozenset(path for paths in targets for path in paths) if targets and all(targets) else None
    return Report(findings=tuple(filter(None, findings)), covered=covered, incomplete=failure)


def _runs(value: object) -> list[Fields]:
    log = as_object(value)
    if not get(log, "version", str).startswith("2.1") and "version" in log:
        raise Malformed("its `version` is not 2.1.0")
    if log.get("runs") is None:
        raise Malformed("it has no `runs`")
    return objects(log, "runs")


class Run:
    """One run of one tool, with the tables that its results refer to."""

    def __init__(self, run: Fields, tree: Tree) -> None:
        tool = get(run, "tool", dict)
        driver = get(tool, "driver", dict)
        name = get(driver, "name", str)
        rules = [rule for part in (*objects(tool, "extensions"), driver) for rule in objects(part, "rules")]
        self.results = get(run, "results", list)
        self.failure = next((f"{name or 'The tool'} did not finish: {why}" for why in _failures(run)), None)
        self._tree = tree
        self._rules = objects(driver, "rules")
        self._rules_by_id = {get(rule, "id", str): rule for rule in rules}
        self._messages = get(driver, "globalMessageStrings", dict)
        self._artifacts = objects(run, "artifacts")
        self._bases = get(run, "originalUriBaseIds", dict)
        self._unit = _COLUMN_KINDS.get(get(run, "columnKind", str)) or column_unit(name, "utf-16-le")

    def finding(self, result: Fields) -> Finding | None:
        if not _is_problem(result):
            return None
        rule_id, rule = self._rule(result)
        title, body = title_and_body(self._message(get(result, "message", dict), rule), rule_id)
        if not title:
            raise Malformed("it has neither a message nor a rule")
        places = (get(location, "physicalLocation", dict) for location in objects(result, "locations"))
        place: Fields = next(filter(None, places), {})
        file = self._file(get(place, "artifactLocation", dict) or get(result, "analysisTarget", dict))
        span = self._span(file, get(place, "region", dict))
        level = get(result, "level", str) or get(get(rule, "defaultConfiguration", dict), "level", str)
        severity = get(result, "properties", dict).get("severity")
        return self._tree.finding(
            file,
            span.line if span else None,
            span.last_line if span else None,
            title=title,
            body=body,
            severity=severity if severity in SEVERITIES else None,
            priority=level.lower() or "warning",
            category=rule_id or None,
            suggestion=self._suggestion(file, objects(result, "fixes")),
        )

    def targets(self) -> list[str]:
        """The files that the run says it analysed. Other artifacts may be only those that have results."""
        analysed = (each for each in self._artifacts if "analysisTarget" in get(each, "roles", list))
        paths = (self._tree.path(self._file(get(artifact, "location", dict))) for artifact in analysed)
        return [path for path in paths if path and self._tree.has_path(path)]

    def _rule(self, result: Fields) -> tuple[str, Fields]:
        reference = get(result, "rule", dict)
        if rule_id := get(result, "ruleId", str) or get(reference, "id", str):
            return rule_id, self._rules_by_id.get(rule_id, {})
        rule = _at(self._rules, result.get("ruleIndex", reference.get("index")))
        return get(rule, "id", str), rule

    def _message(self, message: Fields, rule: Fields) -> str:
        key = get(message, "id", str)
        template = get(get(rule, "messageStrings", dict), key, dict) or get(self._messages, key, dict)
        text = get(message, "text", str) or get(message, "markdown", str) or get(template, "text", str)
        if arguments := get(message, "arguments", list):
            return _filled(text, arguments)
        return text or get(get(rule, "shortDescription", dict), "text", str)

    def _file(self, location: Fields) -> str:
        if "uri" not in location:
            location = get(_at(self._artifacts, location.get("index")), "location", dict)
        uri, base_id = get(location, "uri", str), get(location, "uriBaseId", str)
        for _ in range(_MAX_BASES):
            base = get(self._bases, base_id, dict)
            prefix = get(base, "uri", str)
            if not (uri and prefix) or re.match(r"/|[A-Za-z][\w+.-]*:", uri):
                break
            joined = f"{prefix.removesuffix('/')}/{uri}"
            if "ROOT" in base_id.upper() and self._tree.path(_name(joined)) is None:
                break  # The source root of another machine.
            uri, base_id = joined, get(base, "uriBaseId", str)
        return _name(uri)

    def _span(self, file: str, region: Fields) -> Span | None:
        if line := number(region, "startLine"):
            column, end_column = number(region, "startColumn") or 1, number(region, "endColumn") or None
            return Span(line, column, number(region, "endLine") or line, end_column)
        offset = None if region.get("charOffset") == -1 else number(region, "charOffset")
        content = None if offset is None else self._tree.content(self._tree.path(file) or "")
        if offset is None or not content or offset > len(content):
            return None
        # Offsets past a character that takes two UTF-16 units would land too far on.
        if self._unit == "utf-16-le" and not content.isascii():
            return None
        return span_of_characters(content, offset, number(region, "charLength") or 0)

    def _suggestion(self, file: str, fixes: list[Fields]) -> Suggestion | None:
        """The first fix, unless it also needs a change elsewhere."""
        edits = []
        for change in objects(fixes[0], "artifactChanges") if fixes else ():
            if self._tree.path(self._file(get(change, "artifactLocation", dict))) != self._tree.path(file):
                return None
            for replacement in objects(change, "replacements"):
                span = self._span(file, get(replacement, "deletedRegion", dict))
                inserted = get(replacement, "insertedContent", dict)
                if span is None or ("binary" in inserted and "text" not in inserted):
                    return None
                edits.append(Edit(span, get(inserted, "text", str)))
        return suggest(self._tree, file, edits, self._unit)


def _failures(run: Fields) -> Iterator[str]:
    for invocation in objects(run, "invocations"):
        for key in ("toolExecutionNotifications", "toolConfigurationNotifications"):
            errors = (note for note in objects(invocation, key) if note.get("level") == "error")
            yield from (excerpt(get(get(error, "message", dict), "text", str), 200) for error in errors)
        if invocation.get("executionSuccessful") is False:
            yield "`executionSuccessful` is false."
    if run.get("results") is None:
        yield "its run has no `results`."


def _is_problem(result: Fields) -> bool:
    statuses = [get(suppression, "status", str) or "accepted" for suppression in objects(result, "suppressions")]
    return (
        set(statuses) != {"accepted"}
        and result.get("kind") not in ("pass", "notApplicable", "informational")
        and result.get("baselineState") != "absent"
    )


def _at(table: list[Fields], index: object) -> Fields:
    return table[index] if isinstance(index, int) and 0 <= index < len(table) else {}


def _name(uri: str) -> str:
    """The tree decodes a `file:` URI itself."""
    return uri if uri[:5].lower() == "file:" else unquote(uri)


def _filled(template: str, arguments: list[Any]) -> str:
    def fill(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0][0]
        return str(arguments[int(found[1])]) if int(found[1]) < len(arguments) else found[0]

    return re.sub(r"\{\{|\}\}|\{(\d{1,3})\}", fill, template, count=100)
