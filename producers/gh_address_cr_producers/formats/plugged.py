"""Runs a plugin's format, and places its findings in the checkout as ours are."""

import attrs

from gh_address_cr.api import Finding, Format, Report
from gh_address_cr_producers.formats.document import Document
from gh_address_cr_producers.formats.fields import each
from gh_address_cr_producers.formats.tree import Tree


def read(document: Document, tree: Tree, plugin: Format) -> Report:
    report = plugin.read(document.plain)
    remedy = f"Mend the plugin that offers `{plugin.name}`, or name another format with `--format`."
    findings = each(report.findings, lambda finding: _placed(finding, tree), "Finding", remedy)
    covered = report.covered and frozenset(filter(None, each(report.covered, tree.path, "Covered file", remedy)))
    return attrs.evolve(report, findings=findings, covered=covered)


def _placed(finding: Finding, tree: Tree) -> Finding:
    fields = attrs.asdict(finding, recurse=False)
    return tree.finding(fields.pop("path"), fields.pop("line"), fields.pop("end_line"), **fields)
