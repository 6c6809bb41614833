import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wcmatch import glob

from gh_address_cr_service.config import Lane
from gh_address_cr_service.lanes.rules import Facts, route
from standins.launchpad import TARGET, LaunchpadTwin

FACTS = {"author": "Author", "title": "Fix Refunds", "labels": ("Billing",), "files": 2}


def routed(files=("billing/.env/a.py", "docs/b.md"), reviewers=("maintainer",), **rules):
    return route(Lane(name="lane", reviewers=reviewers, **rules), Facts(paths=tuple(files), **FACTS))


@pytest.mark.parametrize(
    ("rules", "matches"),
    [
        *(({"paths": [each]}, True) for each in ("billing/**", "/billing/", r".\billing\**", "**/*.{md,rst}")),
        *(({"paths": [each]}, False) for each in ("billing/*", "*.md", "Billing/**", "bill/**")),
        ({"paths": ["billing/**", "!**/*.py"]}, False),
        ({"paths": ["!docs/**"]}, True),
        ({"labels": ["other", "billing"]}, True),
        ({"labels": ["bill"]}, False),
        ({"title": ["refund"]}, True),
        ({"title": ["Fix.*"]}, False),
        ({"min_files": 2, "max_files": 2}, True),
        ({"min_files": 3, "max_files": 9}, False),
        ({"max_files": 0}, False),
        ({"labels": ["billing"], "title": ["other"]}, True),
        ({"labels": ["billing"], "title": ["other"], "match": "all"}, False),
    ],
)
def test_rules_match_as_documented(rules, matches):
    assert routed(**rules).matched is matches


def test_the_author_is_passed_over_however_the_name_is_written():
    assert routed(reviewers=("@author", "second", "third"), min_files=1).reviewer == "second"


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(["a", "b", "/", "*", "**", "?", "[ab]", "[!a]", "{a,b/a}", "[", "]", "{"]), max_size=5),
    st.lists(st.sampled_from(["a", "b", "ab", "aa", "[", "a]", "{"]), min_size=1, max_size=3).map("/".join),
)
def test_the_shortcut_through_plain_text_never_changes_a_match(parts, path):
    pattern = "".join(parts).strip("/") or "*"
    expected = glob.globmatch(path, pattern, flags=glob.GLOBSTAR | glob.BRACE)
    assert routed([path], paths=[pattern]).matched is expected


def test_preview_explains_each_rule_and_submit_prints_only_its_assignments(team, twin):
    team.set_lanes(
        {"reviewers": ["author", "maintainer", "spare"], "labels": ["billing"]},
        {"name": "docs", "reviewers": ["editor"], "paths": ["docs/**"]},
        {"name": "solo", "reviewers": ["author"]},
    )
    pull = team.pull()
    text = team.run("lanes preview", pull.url).ok().stdout
    assert "matched  paths: billing/total.py matches billing/**" in text
    assert "failed   labels: lacks the label billing" in text
    assert team.listed() == []
    done = team.run("lanes submit", pull.url, "--as", "author").ok()
    assert done.stdout == "payments: maintainer (thread 1)\n"
    assert "solo" in done.stderr
    assert not any(request.is_write for request in twin.requests)


def test_submitting_twice_changes_nothing_even_at_once(team):
    pull = team.pull()
    for process in [team.start("lanes submit", pull.url, "--as", "author") for _ in range(3)]:
        assert process.communicate()[0] == "payments: maintainer (thread 1)\n"
    before = team.listed()
    assert not team.lanes("submit", pull.url.replace("acme", "ACME") + "/files", by="other").ok().json["created"]
    assert team.listed() == before
    assert team.kinds() == ["request"]


def test_a_file_moved_out_of_a_lane_still_goes_to_it(team):
    team.repo.commit("main", {"billing/old.py": "cents = int(amount)\n"})
    pull = team.pull(["misc/new.py"])
    pull.push({"billing/old.py": None})
    assert team.submit(pull)["assignments"][0]["lane"] == "payments"


def test_what_cannot_be_routed_is_refused_with_its_reason(team):
    team.lanes("submit", "nonsense").fails(2, "INVALID_URL")
    team.lanes("submit", team.repo.url + "-other/pull/1").fails(2, "UNKNOWN_REPOSITORY")
    for pull, code in (
        (team.pull(["README.md"]), "NO_MATCHING_LANE"),
        (team.pull(author="maintainer"), "NO_ELIGIBLE_REVIEWER"),
        (team.pull(state="MERGED"), "PULL_REQUEST_NOT_OPEN"),
        (team.pull(author=None), "METADATA_INCOMPLETE"),
        (team.pull(labels=[str(n) for n in range(101)]), "METADATA_INCOMPLETE"),
    ):
        team.lanes("submit", pull.url).fails(5, code)
    assert team.listed() == []


def test_the_last_of_3000_files_and_of_100_labels_count_and_one_more_file_is_refused(team):
    team.set_lanes({"paths": ["src/2999.py"], "labels": ["99"], "match": "all"})
    pull = team.pull(labels=[str(n) for n in range(100)])
    files = [pull.files()[0] | {"filename": f"src/{n}.py"} for n in range(3001)]
    pull.files = lambda: files
    team.lanes("preview", pull.url).fails(5, "METADATA_INCOMPLETE")
    files.pop()
    assert team.submit(pull)["created"]


def test_a_merge_proposal_is_routed_too(team):
    with LaunchpadTwin() as lp:
        proposal = lp.add_proposal()
        team.env |= lp.env()
        team.set_lanes({"paths": ["**"]}, repository={"name": TARGET})
        assert team.lanes("submit", proposal.web_url).ok().json["url"] == proposal.web_url
        team.once()
        assert team.lanes("remind", proposal.web_url).ok().json["round"] == 2


def test_watch_submits_what_matches_and_follows_the_forge(team, twin):
    team.set_lanes({"labels": ["billing"]}, repository={"auto_submit": True})
    first, later, _ = team.pull(), team.pull(["README.md"]), team.pull(draft=True)
    team.once("--sink", "stdout")
    assert team.listed() == []
    team.once()
    assert [(each["number"], each["submitter"]) for each in team.listed()] == [(1, "author")]
    first.state, later.labels = "MERGED", ["billing"]
    later.comment("Labelled.")
    team.once()
    assert [(each["number"], each["forge_status"]) for each in team.listed()] == [(2, "open"), (1, "merged")]
    team.lanes("delete", later.url, by="author").ok()
    later.comment("Withdrawn.")
    team.once()
    assert len(team.listed()) == 1
    assert not any(request.is_write for request in twin.requests)
