"""The producer `adapter`, run in the sandbox on a checkout of the head."""

import tempfile
from pathlib import Path

import attrs

from gh_address_cr.api import Failure, FailureKind, Report, ReviewRequest, Source, rows
from gh_address_cr_producers.adapter import report_of
from gh_address_cr_service.config import Watched
from gh_address_cr_service.sandbox import Sandbox


@attrs.define
class SandboxedAdapter:
    sandbox: Sandbox
    watched: Watched
    name: str = "adapter"

    def produce(self, request: ReviewRequest) -> Report:
        assert self.watched.adapter
        source = request.source
        with tempfile.TemporaryDirectory(prefix="checkout-", ignore_cleanup_errors=True) as temporary:
            folder = Path(temporary).resolve()
            gap = _check_out(source, folder)
            report = report_of(self.sandbox.run(self.watched.adapter, folder), folder)
        report = attrs.evolve(report, incomplete=gap or report.incomplete)
        if not (self.watched.changed_files_only and source.diff.complete):
            return report
        wanted = {"", *(file.path for file in source.diff.files)}
        return attrs.evolve(report, findings=tuple(finding for finding in report.findings if finding.path in wanted))


def _check_out(source: Source, folder: Path) -> str | None:
    """Returns what is missing. A private or Bazaar proposal has only the diff, which holds new files whole."""
    try:
        source.export(source.snapshot.change.head, folder)
    except Failure as failure:
        if failure.kind is not FailureKind.UNSUPPORTED:
            raise
        for file in source.diff.files:
            if file.status == "added" and (path := (folder / file.path).resolve()).is_relative_to(folder):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes("".join(f"{row.text}\n" for row in rows(file.patch or "") if row.new).encode())
        return f"The adapter saw only the files that the change adds. {failure.message}"
    return None
