"""What a reviewer needs to know of a pull request, read afresh. It records nothing in the ledger."""

import attrs

from gh_address_cr.api import Diff, GateResult, Session, ShowsDiffs, Snapshot, gate
from gh_address_cr_service.lanes.records import Assignment, Submission, conversation
from gh_address_cr_service.lanes.rounds import Version, version_at
from gh_address_cr_service.lanes.routing import target_of
from gh_address_cr_service.service import Service


@attrs.frozen(kw_only=True)
class Since:
    """How the pull request differs from what it was when a round began."""

    round: int
    head: str
    files: dict[str, str]


@attrs.frozen(kw_only=True)
class Briefing:
    state: GateResult
    diff: Diff
    diff_url: str
    since: Since | None

    @property
    def snapshot(self) -> Snapshot:
        return self.state.view.snapshot

    @property
    def open_threads(self) -> int:
        return sum(not thread.resolved for thread in self.snapshot.threads)

    @property
    def obstacles(self) -> list[str]:
        """What keeps it from merging, other than feedback."""
        verdict = self.state.verdict
        found = (each.item.problem if each.item else each.message for each in (*verdict.blockers, *verdict.awaited))
        return list(dict.fromkeys(filter(None, found)))


def read_briefing(service: Service, submission: Submission, assignment: Assignment) -> Briefing:
    session = Session(service.setup.app, target_of(service, submission.url), dry=True)
    state = gate(session)
    change, diff = state.view.snapshot.change, session.provider.diff(state.view.snapshot)
    round, since = _round_to_compare(service, submission, assignment), None
    then = version_at(service, submission.id, round)
    if then and diff.complete and (round < submission.round or then.head != change.head):
        since = Since(round=round, head=then.head, files=Version.of(change, diff).differences(then))
    provider = session.provider
    diff_url = provider.diff_url(change.target) if isinstance(provider, ShowsDiffs) else change.target.url
    return Briefing(state=state, diff=diff, diff_url=diff_url, since=since)


def _round_to_compare(service: Service, submission: Submission, assignment: Assignment) -> int:
    """The last earlier round on which this lane reported, since its reviewer may have missed the others."""
    reported = [each.round for each in conversation(service, assignment.id) if each.kind == "report"]
    return max((each for each in reported if each < submission.round), default=max(submission.round - 1, 1))
