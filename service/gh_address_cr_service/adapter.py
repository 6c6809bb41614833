"""The producer `adapter`, run in the sandbox on a checkout of the head."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import attrs

from gh_address_cr.api import Report, ReviewRequest
from gh_address_cr_producers.adapter import report_of
from gh_address_cr_service.config import Watched
from gh_address_cr_service.sandbox import Sandbox


@attrs.define
class SandboxedAdapter:
    sandbox: Sandbox
    watched: Watched
    cancelled: Callable[[], bool]
    name: str = "adapter"

    def produce(self, request: ReviewRequest) -> Report:
        assert self.watched.adapter
        source = request.source
        with tempfile.TemporaryDirectory(prefix="checkout-", ignore_cleanup_errors=True) as temporary:
            folder = Path(temporary).resolve()
            source.export(source.snapshot.change.head, folder)
            report = report_of(self.sandbox.run(self.watched.adapter, folder, cancelled=self.cancelled), folder)
        if not (self.watched.changed_files_only and source.diff.complete):
            return report
        wanted = {"", *(file.path for file in source.diff.files)}
        return attrs.evolve(report, findings=tuple(finding for finding in report.findings if finding.path in wanted))
