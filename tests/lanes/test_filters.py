import pytest

from gh_address_cr.api import Failure
from gh_address_cr_service.lanes import flow, handover, records, reports, routing
from gh_address_cr_service.lanes.delivery import Errand
from gh_address_cr_service.lanes.filters import Filter
from gh_address_cr_service.lanes.globs import slip_in
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import submissions


def submitted(service, pull, by="author"):
    return flow.submit(service, routing.preview(service, routing.target_of(service, pull.url)), by)[0]


def numbers(service, **wanted):
    return sorted(int(each.number) for each in records.list_submissions(service, Filter(**wanted)))


def test_lists_show_what_waits_and_for_whom(team, database):
    team.set_lanes({}, {"name": "tests", "reviewers": ["tester"]}, **database)
    service = Service(team.config, team.env)
    pulls = [team.pull(title=title) for title in ("Split", "Fresh", "Merged", "Done in 2026")]
    split, _, merged, _ = (submitted(service, pull, by="release-manager") for pull in pulls)
    for thread, status in ((2, "wait_author"), (6, "wait_author"), (7, "done"), (8, "done")):
        reports.report(service, thread, 1, "maintainer" if thread % 2 else "tester", status)
    pulls[2].state = "MERGED"
    flow.refresh(service, merged)

    statuses = {status: numbers(service, status=status) for status in ("needs_review", "wait_author", "done")}
    assert statuses == {"needs_review": [1, 2], "wait_author": [1], "done": [4]}
    queues = {name: numbers(service, queue=name) for name in ("@Author", "maintainer", "tester", "release-manager")}
    assert queues == {"@Author": [1], "maintainer": [1, 2], "tester": [2], "release-manager": []}
    assert numbers(service, status="wait_author", forge="merged") == [3]
    assert (numbers(service, reviewer_part="TEST", status="needs_review"), numbers(service, reviewer="test")) == (
        [2],
        [],
    )
    port = pulls[0].url.split(":")[2].partition("/")[0]
    searches = {"1": [1], "#2": [2], "2": [2, 4], "widgets#3": [3], "other#3": [], port: [], "FRESH": [2], "%": []}
    searches |= {pulls[1].url: [2], f"{pulls[0].url}/files?w=1": [1], f"{pulls[0].url}0": [], "acme/wid": [1, 2, 3, 4]}
    assert {text: numbers(service, text=text) for text in searches} == searches
    service.database.write(submissions.update().filter_by(number="3").values(number="Fix-9"))
    for text in ("fix-9", "#Fix-9", "acme/widgets#Fix-9", "widgets !fix-9"):
        assert [each.title for each in records.list_submissions(service, Filter(text=text))] == ["Merged"]
    split = records.load_thread(service, split.assignments[0].id)[0]
    assert [split.thread_for(name).id for name in ("maintainer", "tester", "author", "other")] == [1, 2, 2, 1]
    service.database.engine.dispose()


def test_an_abandoned_lane_goes_to_one_of_its_people(team):
    team.set_lanes({"reviewers": ["agent", "author", "maintainer"]}, reviewer={"agent": {"model": "openai:scripted"}})
    service = Service(team.config, team.env)
    submitted(service, team.pull())
    with pytest.raises(Failure, match="abstained or failed"):
        handover.hand_over(service, 1, "author", "maintainer")
    Errand(service, 1, 1).finish(reason="It abstained.")
    assert numbers(service, queue="author") == [1]
    for person, successor, why in (("stranger", "maintainer", "Only the author"), ("author", "author", ": maintainer")):
        with pytest.raises(Failure, match=why):
            handover.hand_over(service, 1, person, successor)
    assert team.lanes("hand-over", 1, "--to", "Maintainer", by="author").ok().json["reviewer"] == "maintainer"
    handover.hand_over(service, 1, "author", "maintainer")
    assert (numbers(service, queue="author"), numbers(service, queue="maintainer")) == ([], [1])
    reports.report(service, 1, 1, "maintainer", "done")
    assert [each.kind for each in records.conversation(service, 1)] == ["request", "notice", "notice", "report"]


@pytest.mark.parametrize(
    "glob",
    [
        "a/**, b/**",
        "*.py,*.js",
        "a/** b/**",
        "src/[ab",
        "*.{py,js",
        "a}",
        '"a/**"',
        "^a/.*$",
        "src/**.py",
        "../a",
        "[z-a]",
    ],
)
def test_a_glob_that_would_not_work_is_explained(glob):
    assert slip_in(glob).startswith(glob)


@pytest.mark.parametrize(
    "glob",
    ["**", "!docs/", "**/*.{py,{js,ts}}", "a[,]b", "My Files/**", "src\\**\\*.cs", "./a/.*", "app/[[]id]/*", "/a"],
)
def test_a_sound_glob_passes(glob):
    assert slip_in(glob) == ""
