"""`wait` on a forge that has no word on merging."""


def test_it_waits_for_ci_reports_and_then_for_an_approving_vote(member, proposal):
    proposal.add_status_report("unit", None)
    assert "unit" in member.run("wait", "--timeout", "0").fails(6, "WAIT_TIMED_OUT").json["awaited"][0]["message"]
    proposal.add_status_report("unit", "Succeeded")
    member.run("wait", "--for", "people", "--timeout", "0").fails(6, "WAIT_TIMED_OUT")
    proposal.add_comment("", vote="Approve")
    waited = member.run("wait", "--for", "people", "--timeout", "0").ok().json
    assert waited["mergeable"] is None and "approving vote" in waited["notes"][-1]
