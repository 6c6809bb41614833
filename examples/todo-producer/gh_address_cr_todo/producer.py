import re

import click

from gh_address_cr.api import Finding, Report, ReviewRequest, rows


class TodoProducer:
    name = "todo"
    default_sink = None

    def options(self):
        return [click.Option(["--todo-word"], multiple=True, metavar="WORD", help="Flag this word besides TODO.")]

    def is_selected(self, options) -> bool:
        return bool(options.get("todo_word"))

    def produce(self, request: ReviewRequest) -> Report:
        words = ("TODO", *request.options.get("todo_word", ()))
        pattern = re.compile(rf"\b({'|'.join(map(re.escape, words))})\b")
        diff = request.source.diff
        findings = tuple(
            Finding(title=f"New {found[1]}", body="Do it now, or file an issue.", path=file.path, line=row.new)
            for file in diff.files
            for row in rows(file.patch or "")
            if row.kind == "added" and (found := pattern.search(row.text))
        )
        # A forge leaves out the patch of a huge file. Silence about that file must not close its findings.
        unseen = [file.path for file in diff.files if file.patch is None and file.additions]
        whole = diff.complete and not unseen
        return Report(findings=findings, incomplete=None if whole else "The forge shows only part of the diff.")
