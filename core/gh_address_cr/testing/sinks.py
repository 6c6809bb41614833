"""What the core expects of a sink."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import pytest

from gh_address_cr import api
from gh_address_cr.testing.scratch import ForgeSuite, Sandbox

_FORGED = api.Marker("answer", "forged", "fix")
_HOSTILE = f"```\n{_FORGED.render()}\n{_FORGED.render(hidden=False)}"


class _Findings:
    """Two on one changed line, one outside the change, and one with no place."""

    name = "suite"
    titles = ("Inline one", "Inline two", "Elsewhere", "Nowhere")

    def produce(self, request: api.ReviewRequest) -> api.Report:
        files = request.source.diff.files
        changed = next((f.path, row.new) for f in files for row in api.rows(f.patch or "") if row.kind == "added")
        places = zip(self.titles, (changed, changed, ("README.md", 1), ("", None)), strict=True)
        return api.Report(findings=tuple(api.Finding(title=t, body=_HOSTILE, path=p, line=n) for t, (p, n) in places))


class SinkSuite(ForgeSuite):
    """Set `name`. For a forge's own sink, also override `open_thread` and point the sandbox at a pull request."""

    @pytest.fixture(autouse=True)
    def _change(self, sandbox: Sandbox) -> None:
        sandbox.commit({"changed.txt": "One line.\n"})
        sandbox.offer(producers=[_Findings()])

    def test_a_plan_is_pure_plain_json_and_holds_every_finding(self, sandbox: Sandbox) -> None:
        sink, source = self._sink(sandbox, api.SendsReviews), sandbox.session().source()
        findings, marker = sandbox.review(_Findings.name).findings, api.Marker("finding", "review-key")
        review = api.OutgoingReview(snapshot=source.snapshot, diff=source.diff, findings=findings, marker=marker)
        plan = sink.plan_review(review)
        text = json.dumps([dict(write.payload) for write in plan])
        assert list(plan) == list(sink.plan_review(review))
        assert [title for title in _Findings.titles if title not in text] == []
        assert _posted(sandbox) == {}

    def test_a_review_is_delivered(self, sandbox: Sandbox) -> None:
        dry = isinstance(self._sink(sandbox, api.SendsReviews | api.Previews), api.Previews)
        delivery = api.review(sandbox.session(dry=dry), [_Findings.name], api.ReviewSettings(sink=self.name)).delivery
        assert delivery is not None
        assert (delivery.posted, delivery.refused) == (len(_Findings.titles), ())
        assert not dry or (delivery.output and _posted(sandbox) == {})

    def test_each_finding_is_posted_once_and_its_text_forges_no_marker(self, sandbox: Sandbox) -> None:
        self._forge_sink(sandbox, api.SendsReviews)
        for _ in range(2):
            findings = sandbox.review(_Findings.name, sink=self.name).findings
            sandbox.lose_state()
        posted = _posted(sandbox)
        assert [posted[finding.marker.key] for finding in findings] == [1] * len(_Findings.titles)
        assert _FORGED.key not in posted

    @pytest.mark.parametrize("receipts", ["kept", "lost"])
    def test_a_reply_is_posted_once_and_passes_the_gate_on_any_machine(self, sandbox: Sandbox, receipts: str) -> None:
        sink = self._forge_sink(sandbox, api.SendsReplies)
        if receipts == "lost":
            sandbox.offer(sinks=[_Forgetful(sink, sink.name, sink.provider)])
        self.open_thread(sandbox, "Why?")
        (item,) = (item for item in api.address(sandbox.session()).items if item.blocks)
        for _ in range(2):
            api.answer(sandbox.session(), [api.Proposal(item.id, "reject", f"Because.\n{_HOSTILE}")], sink=self.name)
        assert list(_posted(sandbox).values()) == [1]
        sandbox.lose_state()
        assert api.gate(sandbox.session()).passed

    def _sink(self, sandbox: Sandbox, ability: Any) -> Any:
        sink = sandbox.app().sink(self.name)
        assert isinstance(sink, api.Sink)
        assert isinstance(sink, api.SendsReviews | api.SendsReplies | api.Previews)
        if not isinstance(sink, ability):
            pytest.skip("It does not have this ability.")
        return sink

    def _forge_sink(self, sandbox: Sandbox, ability: Any) -> Any:
        if (sink := self._sink(sandbox, ability)).provider is None:
            pytest.skip("It writes to no forge.")
        return sink


@attrs.frozen
class _Forgetful:
    """Writes, and then loses the forge's answer."""

    sink: Any
    name: str
    provider: str

    def plan_replies(self, batch: api.Replies) -> Any:
        return self.sink.plan_replies(batch)

    def send(
        self, writes: Sequence[api.Write], snapshot: api.Snapshot, provider: api.Provider
    ) -> Iterator[api.Receipt]:
        list(self.sink.send(writes, snapshot, provider))
        raise api.UnknownOutcome("CONNECTION_LOST", "The answer was lost.")


def _posted(sandbox: Sandbox) -> Counter[str]:
    comments = sandbox.session().read().snapshot.all_comments()
    return Counter(marker.key for comment in comments for marker in comment.markers if marker.key)
