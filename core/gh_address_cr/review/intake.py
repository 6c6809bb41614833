"""Takes a producer's report into the ledger: names its findings, and closes those that are gone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import attrs

from gh_address_cr.ledger.events import Decided, Reported
from gh_address_cr.ledger.state import State
from gh_address_cr.model.decisions import FIXES, Decision
from gh_address_cr.model.diff import rows
from gh_address_cr.model.findings import Finding, Report
from gh_address_cr.model.forge import Diff
from gh_address_cr.model.items import Item, Standing
from gh_address_cr.model.markers import Marker
from gh_address_cr.model.reviews import ReviewSettings
from gh_address_cr.plugins.source import Source
from gh_address_cr.policy.filters import within
from gh_address_cr.policy.identity import identify
from gh_address_cr.review.renumbering import as_the_diff_numbers
from gh_address_cr.session.session import Session, View
from gh_address_cr.session.targets import repositories_of
from gh_address_cr.support.errors import Failure, FailureKind
from gh_address_cr.support.text import digest


class Intake:
    """Takes reports into the ledger."""

    def __init__(self, session: Session, view: View, source: Source, settings: ReviewSettings) -> None:
        self.findings: list[Finding] = []
        self.closed: list[str] = []
        self.left_out = 0
        self._session = session
        self._view = view
        self._source = source
        self._settings = settings
        self._head = self._current_head()

    def take(self, name: str, report: Report) -> None:
        by_head: dict[str | None, list[Finding]] = defaultdict(list)
        for finding in report.findings:
            by_head[self._reviewed(finding.head)].append(finding)
        known, found = self._view.state.findings, []
        for head, group in by_head.items():
            code = self._code(head, group)
            found += identify(list(_with_fitting_suggestions(group, code)), name, head, code, known)
        kept = self._filtered(found)
        head = next((head for head in by_head if head != self._head), self._reviewed(None))
        complete = not report.incomplete
        with self._session.ledger.transaction() as state:
            news = tuple(finding for finding in kept if state.findings.get(finding.id) != finding)
            back = tuple(f.id for f in kept if f.head == self._head and self._was_fixed(f.id, state))
            self._session.ledger.record(
                Reported(source=name, head=head, complete=complete, findings=news, recurring=back)
            )
            # Silence about a finding means nothing in a partial run, or in one of another head.
            syncs = self._settings.sync and complete and head == self._head
            unreported = list(self._unreported(name, {finding.id for finding in found}, state))
            if closings := tuple(self._closings(unreported, report, syncs=syncs)):
                self._session.ledger.record(Decided(decisions=closings))
        # What a run did not cover still stands, and goes out with it in case an earlier delivery failed.
        standing = [f for _, f in unreported if not _covers(report, f) and f.id not in report.fixed]
        self.findings += kept + standing
        self.closed += (decision.item for decision in closings)
        self.left_out += len(found) - len(kept)

    def _filtered(self, found: list[Finding]) -> list[Finding]:
        if self._settings.filter == "none":
            return found
        inside = within(as_the_diff_numbers(found, self._source), self._source.diff, self._settings.filter)
        ids = {finding.id for finding in inside}
        return [finding for finding in found if finding.id in ids]

    def _was_fixed(self, finding: str, state: State) -> bool:
        """By the ledger, or else by the answer on its thread."""
        if (answer := state.answer(finding)) and answer.decision.word != "ack":
            return answer.decision.word in FIXES
        item = self._view.by_id.get(finding)
        return bool(item and item.marker and item.marker.decision in FIXES)

    def _unreported(self, name: str, reported: set[str], state: State) -> Iterator[tuple[Item, Finding]]:
        """This source's earlier findings that nobody has dealt with, and of which this run says nothing."""
        for item in self._view.items:
            if item.finding and item.finding.source == name and item.id not in reported and _is_untouched(item, state):
                yield item, item.finding

    def _closings(
        self, unreported: Sequence[tuple[Item, Finding]], report: Report, *, syncs: bool
    ) -> Iterator[Decision]:
        confirmed = set(report.fixed)
        reply = f"Fixed: no longer reported{f' at {self._head[:7]}' if self._head else ''}."
        for item, finding in unreported:
            if item.id in confirmed or (syncs and _covers(report, finding)):
                key = digest(item.id, self._head, length=12)
                marker = Marker("answer", key, "fix", evidence="rerun", item=item.token)
                yield Decision(
                    item=item.id, word="fix", reply=reply, marker=marker, agent=finding.source, automatic=True
                )

    def _current_head(self) -> str | None:
        """Offline, a checkout of the branch knows better than the last read, since that is where tools run."""
        change, app = self._view.snapshot.change, self._session.app
        checkout = app.context.checkout
        if not self._settings.offline:
            return change.head
        repository = self._session.target.repository
        ours = checkout and any(r.key == repository.key for r in repositories_of(app, checkout, repository.provider))
        if checkout and ours and change.head_ref in ("", checkout.branch()):
            return checkout.commit("HEAD")
        try:
            return self._source.snapshot.change.head
        except Failure:
            return change.head or None

    def _reviewed(self, stated: str | None) -> str | None:
        head = (stated or self._settings.head or "").lower()
        return self._head if not head or (self._head and self._head.startswith(head)) else head

    def _code(self, head: str | None, findings: Sequence[Finding]) -> Mapping[str, bytes]:
        paths = sorted({finding.path for finding in findings if finding.path and finding.line})
        try:
            return self._source.read(head, paths) if head and paths else {}
        except Failure as failure:
            # A passing fault must not rename every finding, which would post them all again.
            if self._settings.offline or head != self._head or failure.kind is FailureKind.UNSUPPORTED:
                return {}
            if (shown := _shown_by(self._source.diff, findings)) is None:
                raise
            return shown


def _with_fitting_suggestions(findings: Sequence[Finding], code: Mapping[str, bytes]) -> Iterator[Finding]:
    """A fix made on another version of a file would undo its changes, or publish uncommitted ones."""
    lines = cache(lambda path: code[path].decode("utf-8-sig", errors="replace").replace("\r\n", "\n").split("\n"))
    for finding in findings:
        fix, path = finding.suggestion, finding.path
        if not fix or fix.replaces is None:
            yield finding
        elif path in code and fix.replaces != "\n".join(lines(path)[fix.start_line - 1 : fix.end_line]):
            yield attrs.evolve(finding, suggestion=None)
        else:  # The old lines may hold the very secret that the fix removes, so they are not stored.
            yield attrs.evolve(finding, suggestion=attrs.evolve(fix, replaces=None))


def _shown_by(diff: Diff, findings: Sequence[Finding]) -> dict[str, bytes] | None:
    """The files as far as *diff* shows them, unless it leaves out a line that *findings* flag."""
    shown = {file.path: {row.new: row.text for row in rows(file.patch or "") if row.new} for file in diff.files}
    for finding in findings:
        flagged = range(finding.line, (finding.end_line or finding.line) + 1) if finding.line else ()
        if any(line not in shown.get(finding.path, ()) for line in flagged):
            return None
    return {
        path: "\n".join(lines.get(number, "") for number in range(1, max(lines, default=0) + 1)).encode()
        for path, lines in shown.items()
    }


def _covers(report: Report, finding: Finding) -> bool:
    return report.covered is None or finding.path in report.covered


def _is_untouched(item: Item, state: State) -> bool:
    """Open, undecided, and with nobody's words in its thread."""
    undecided = item.standing is not Standing.SETTLED and not state.answer(item.id)
    return undecided and all(comment.markers for comment in item.comments)
