def test_a_round_goes_from_request_to_report_to_reminder_to_done(team, database):
    team.set_lanes({}, {"name": "tests", "reviewers": ["tester"]}, **database)
    url = team.submit()["url"]
    team.lanes("report", url, "done", by="tester").ok()
    assert team.listed()[0]["status"] == "needs_review"
    assert team.listed("--reviewer", "tester", "--status", "needs_review") == []
    team.lanes("report", url, "wait_author", "-m", "Round it.", by="Maintainer").ok()
    assert team.lanes("report", url, "wait_author", by="maintainer").ok().json["repeated"]
    assert team.listed()[0]["status_label"] == "Waiting for author"
    again = team.lanes("remind", url, by="author").ok().json
    assert [(each["thread"], each["status"]) for each in again["assignments"]] == [(n, "needs_review") for n in (1, 2)]
    team.lanes("report", url, "done", "--round", 1, by="maintainer").fails(5, "STALE_ROUND")
    team.lanes("report", 1, "done", by="maintainer").ok()
    team.lanes("report", 2, "--status", "done", by="tester").ok()
    assert team.listed("--status", "done")[0]["round"] == 2
    said = [(each["round"], each["kind"], each["status"]) for each in team.thread()["messages"]]
    assert said == [(1, "request", None), (1, "report", "wait_author"), (2, "request", None), (2, "report", "done")]


def test_only_the_reviewer_reports_and_only_the_submitter_reminds_or_deletes(team):
    team.set_lanes({}, {"name": "tests"})
    before = team.submit()
    team.lanes("report", before["url"], "done", by="author").fails(5, "NOT_THE_REVIEWER")
    team.lanes("report", 1, "done", by="author").fails(5, "NOT_THE_REVIEWER")
    team.lanes("report", before["url"], "done", by="maintainer").fails(2, "LANE_REQUIRED")
    team.lanes("report", 9, "done", by="maintainer").fails(2, "THREAD_NOT_FOUND")
    assert team.lanes("report", 1, "needs_review", by="maintainer").returncode == 2
    for command in ("remind", "delete"):
        team.lanes(command, before["url"], by="maintainer").fails(5, "NOT_THE_SUBMITTER")
    assert team.listed()[0] | {"created": True} == before


def test_no_round_starts_on_a_closed_merged_or_unreadable_pull_request(team):
    team.submit(pull := team.pull())
    for pull.state in ("CLOSED", "MERGED"):
        team.lanes("remind", pull.url, by="author").fails(5, "PULL_REQUEST_NOT_OPEN")
        assert team.listed()[0]["forge_status"] == pull.state.lower()
    team.repo.items.clear()
    team.lanes("remind", pull.url, by="author").fails(5, "PULL_REQUEST_UNREADABLE")
    assert (team.listed()[0]["forge_status"], team.kinds()) == ("unreadable", ["request"])


def test_an_assignment_outlives_the_config_and_only_a_new_submission_gets_todays_routing(team):
    team.set_lanes({"instructions": "Check rounding."})
    team.submit(pull := team.pull())
    team.set_lanes({"instructions": "Check taxes.", "reviewers": ["newcomer"]})
    team.lanes("remind", pull.url, by="author").ok()
    assert all("Check rounding." in message["body"] for message in team.thread()["messages"])
    team.lanes("delete", pull.url, by="author").ok()
    team.lanes("report", 1, "done", by="maintainer").fails(5, "SUBMISSION_DELETED")
    team.lanes("remind", pull.url, by="author").fails(5, "SUBMISSION_NOT_FOUND")
    [new] = team.submit(pull)["assignments"]
    assert (new["thread"], new["reviewer"], new["instructions"]) == (2, "newcomer", "Check taxes.")
    assert team.kinds(1) == ["request", "request", "notice"]
    assert [each["id"] for each in team.listed("--deleted")] == [1]


def test_with_no_name_the_caller_is_their_forge_login(team, twin):
    pull = team.pull()

    def call(login, *words):
        team.env |= twin.env(login)
        return team.lanes(*words)

    assert call("author", "submit", pull.url).ok().json["submitter"] == "author"
    call("author", "report", pull.url, "done").fails(5, "NOT_THE_REVIEWER")
    call("maintainer", "report", 1, "wait_author").ok()
    call("maintainer", "remind", pull.url).fails(5, "NOT_THE_SUBMITTER")
    assert call("author", "remind", pull.url).ok().json["round"] == 2
    team.repo.items.clear()
    assert call("author", "delete", pull.url).ok().json["deleted"]


def test_a_name_in_the_environment_comes_before_the_forge_login(team):
    team.env["GH_ADDRESS_CR_USER"] = "release-manager"
    assert team.lanes("submit", team.pull().url).ok().json["submitter"] == "release-manager"


def test_the_author_reminds_although_another_submitted(team):
    team.lanes("submit", url := team.pull().url, by="release-manager").ok()
    team.lanes("report", url, "done", by="maintainer").ok()
    assert "no longer count: maintainer" in team.run("lanes remind", url, "--as", "Author").ok().stdout
