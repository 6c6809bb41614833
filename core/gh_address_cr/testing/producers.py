"""What the core expects of a producer."""

from collections.abc import Mapping
from typing import Any

import pytest

from gh_address_cr.api import SEVERITIES, Report, ReviewRequest, ReviewResult
from gh_address_cr.testing.scratch import Sandbox, Suite


class ProducerSuite(Suite):
    """Set `name`, a `path`, content for it that the producer finds `faulty`, and content that it finds `clean`."""

    path: str
    faulty: str
    clean: str

    def options(self, sandbox: Sandbox) -> Mapping[str, Any]:
        """The request's options, asked for before each run."""
        return {}

    def test_findings_point_at_lines_of_the_change(self, sandbox: Sandbox) -> None:
        sandbox.commit({self.path: self.faulty})
        report = self._produce(sandbox)
        assert not report.incomplete
        assert self.path in {finding.path for finding in report.findings}
        for finding in report.findings:
            assert finding.title.strip()
            assert finding.severity in (None, *SEVERITIES)
            assert finding.path in ("", self.path, "README.md"), "paths are relative, with forward slashes"
            fixed = [(fix.start_line, fix.end_line)] if (fix := finding.suggestion) else []
            for first, last in ((finding.line, finding.end_line), *fixed):
                assert first is None or 1 <= first <= (last or first) <= self.faulty.count("\n") + 1

    def test_it_prints_nothing_and_leaves_the_checkout_alone(
        self, sandbox: Sandbox, capfd: pytest.CaptureFixture[str]
    ) -> None:
        head = sandbox.commit({self.path: self.faulty})
        self._produce(sandbox)
        assert capfd.readouterr().out == "", "stdout carries the command's JSON: use `request.notify`"
        assert (sandbox.git("status", "--porcelain"), sandbox.git("rev-parse", "HEAD")) == ("", head)

    def test_a_finding_keeps_its_id_when_its_line_moves(self, sandbox: Sandbox) -> None:
        before = self._review(sandbox, self.faulty)
        after = self._review(sandbox, "\n" + self.faulty)
        assert before.findings
        assert {f.id for f in before.findings} <= {f.id for f in after.findings}, "keep line numbers out of the text"

    def test_sync_closes_what_was_fixed(self, sandbox: Sandbox) -> None:
        before = self._review(sandbox, self.faulty)
        after = self._review(sandbox, self.clean)
        assert (after.findings, after.problems) == ((), {})
        assert set(after.closed) == {finding.id for finding in before.findings} != set()

    def test_binary_empty_deleted_and_oddly_named_files_do_not_stop_it(self, sandbox: Sandbox) -> None:
        odd: dict[str, str | bytes | None] = {
            "a b/naïve.txt": b"caf\xe9\r\n",
            "logo.png": b"\x89PNG\0\xff",
            "empty": "",
        }
        sandbox.commit({**odd, "README.md": None, self.path: self.faulty})
        assert self.path in {finding.path for finding in self._produce(sandbox).findings}

    def _review(self, sandbox: Sandbox, content: str) -> ReviewResult:
        sandbox.commit({self.path: content})
        return sandbox.review(self.name, options=self.options(sandbox), sync=True)

    def _produce(self, sandbox: Sandbox) -> Report:
        """The report as the producer made it, before the core has tidied it."""
        options, session = self.options(sandbox), sandbox.session()
        request = ReviewRequest(
            source=session.source(), root=sandbox.root, workspace=session.workspace, options=options
        )
        return session.app.producer(self.name).produce(request)
