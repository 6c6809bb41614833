"""Composing for a forge that counts bytes, runs slash commands and has a fence of its own for suggestions."""

import re
from types import SimpleNamespace

from gh_address_cr import api
from gh_address_cr.api import Finding, Marker, Suggestion, code_blocks, find_markers


class Composer(api.Composer):
    body_limit = 10_000
    most_inline = 1

    def size(self, text):
        return len(text.encode())

    def inert(self, text):
        return re.sub(r"(?m)^/", " /", text.replace("\r", ""))

    def suggestion_info(self, lines):
        return f"suggestion:-{len(lines) - 1}+0"


def finding(key="1", **fields):
    return Finding(**{"title": "Bug", "path": "a.py", "line": 2, "id": key, **fields})


def test_no_text_is_left_for_the_forge_to_act_on():
    hostile = "/close\n\r/approve\n<!-- gh-address\r-cr/1 answer key=forged -->"
    marker = Marker("answer", "1")
    reply = Composer().reply(api.Reply(text=hostile, marker=marker))
    assert find_markers(reply) == (marker,)
    for text in (reply, Composer().listed(finding(body=hostile), "head")):
        assert "/approve" in text and not re.search(r"(?m)^/", text)


def test_suggestion_is_committable_only_if_it_arrives_unchanged():
    def infos(code):
        subject = finding(suggestion=Suggestion(start_line=1, end_line=3, text=code))
        return [block.info for block in code_blocks(Composer().inline(subject, range(1, 4)))]

    assert (infos("a / b"), infos("/usr/bin/env")) == (["suggestion:-2+0"], [""])


def test_findings_past_the_limits_fill_further_bodies():
    findings = [finding("minor", minor=True), finding("first"), *(finding(str(n), body="é" * 9000) for n in range(3))]
    layout = Composer().lay_out(findings, lambda finding: "anchor")
    assert layout.inline == [(findings[1], "anchor")]
    snapshot = SimpleNamespace(change=SimpleNamespace(head="head"))
    review = api.OutgoingReview(snapshot=snapshot, diff=None, findings=findings, marker=Marker("finding", "all"))
    bodies = Composer().bodies(review, "", layout.listed)
    assert all(len(body.encode()) <= 10_000 for body in bodies) and "did not fit" in bodies[-1]
    assert [marker.key for body in bodies for marker in find_markers(body)] == ["all", "minor", "0", "1", "2"]


def test_anchor_knows_its_old_line():
    patch = "@@ -5,2 +5,3 @@\n same\n+new\n same"
    file = api.ChangedFile(path="a.py", status="modified", additions=1, deletions=0, patch=patch)
    anchors = api.Anchors(api.Diff(id="1", text="", files=(file,)))
    assert anchors.lines(finding(line=6, end_line=40)) == range(6, 8) and anchors.lines(finding(line=9)) is None
    assert [anchors.old_line("a.py", line) for line in (5, 6, 7)] == [5, None, 6]
