"""Checkstyle XML."""

from xml.parsers import expat

from gh_address_cr.api import Finding, Report
from gh_address_cr_producers.formats.document import Document
from gh_address_cr_producers.formats.fields import MAX_FINDINGS, Fields, Malformed, each, invalid, limited, number
from gh_address_cr_producers.formats.tree import Tree
from gh_address_cr_producers.wording import title_and_body

_MAX_DEPTH = 50
_REMEDY = 'Send the tool\'s checkstyle report unchanged: <checkstyle><file name="..."><error line="3" message="..."/>.'


def read(document: Document, tree: Tree) -> Report:
    elements = Elements()
    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = elements.start, elements.end
    parser.StartDoctypeDeclHandler = _refuse_doctype
    try:
        parser.Parse(document.text.lstrip(), True)
    except expat.ExpatError as error:
        raise invalid(f"The input is not valid XML: {error}.", _REMEDY) from error
    except Malformed as error:
        raise invalid(f"Line {parser.CurrentLineNumber} of the XML: {error}.", _REMEDY) from error
    findings = each(elements.errors, lambda error: _finding(error, tree), "Checkstyle error", _REMEDY)
    return Report(findings=findings, incomplete="The tool reported an exception." if elements.crashed else None)


def _refuse_doctype(*_: object) -> None:
    raise Malformed("a DOCTYPE is refused, since entities are never expanded")


class Elements:
    """Collects each `<error>` with the name of its `<file>`."""

    def __init__(self) -> None:
        self.errors: list[Fields] = []
        self.crashed = False
        self._files: list[str] = []  # For each open element, the file that it is in.

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._files and tag != "checkstyle":
            raise Malformed(f"it is a <{tag[:40]}> document, not a <checkstyle> one")
        if len(self._files) == _MAX_DEPTH:
            raise Malformed("it is nested too deeply")
        file = self._files[-1] if self._files else ""
        if tag == "file":
            file = attributes.get("name", "")
        elif tag == "exception":
            self.crashed = True
        elif tag == "error" and attributes.get("severity") != "ignore":
            self.errors.append(attributes | {"file": file})
            if len(self.errors) > MAX_FINDINGS:
                limited(self.errors)
        self._files.append(file)

    def end(self, tag: str) -> None:
        self._files.pop()


def _finding(error: Fields, tree: Tree) -> Finding:
    source = error.get("source", "")
    title, body = title_and_body(error.get("message", ""), source.rpartition(".")[2])
    if not title:
        raise Malformed("it has no `message`")
    line = None if error.get("line") in ("-1", "undefined") else number(error, "line")
    level = error.get("severity", "").lower() or None
    return tree.finding(error["file"], line, None, title=title, body=body, priority=level, category=source or None)
