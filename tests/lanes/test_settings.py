import re
import tomllib
from pathlib import Path

from operator_kit import eventually, register_app
from standins.github import Fault, json_answer
from standins.gitlab import GitLabTwin

FORM = "/settings/repository?name=acme/widgets"


def saved(team):
    return tomllib.loads(team.config.read_text(encoding="utf-8"))["repository"]


def test_errors_stand_at_their_fields_and_a_save_happens_once(team, twin, database):
    team.set_lanes({}, **database)
    twin.add_repo("acme/gadgets")
    text = team.config.read_text(encoding="utf-8")
    with team.serving():
        admin = team.visitor("admin", "--admin")
        page = admin.page(FORM).press("Add a lane", models="gpt")
        typed = {"lane-0-paths": "a/**, b/**", "lane-1-name": "Payments", "lane-1-paths": "src/[ab", "models": "gpt"}
        page = page.press("Save", typed)
        assert {id: page.value(id) for id in typed} == typed
        expected = {"0-paths": "one on each line", "1-paths": "bracket", "1-name": "Another", "1-reviewers": "at least"}
        assert all(words in page.error(f"lane-{id}") for id, words in expected.items())
        page = page.press(
            "Save", {"lane-0-paths": "", "lane-1-paths": "a", "lane-1-name": "b", "lane-1-reviewers": "c"}
        )
        assert ("names no model" in page.error("models"), "one rule" in page.error("lane-0-paths")) == (True, True)
        page = page.press("Save", {"models": "", "lane-0-min_files": "few"})
        assert "whole number" in page.error("lane-0-min_files")
        page = page.press("Save", {"name": "acme/gone", "lane-0-min_files": "1"})
        assert (page.status, "does not exist" in page.error("name")) == (400, True)
        assert team.config.read_text(encoding="utf-8") == text
        assert all("Saved, and in effect" in page.press("Save", name="acme/gadgets").words for _ in range(2))
    assert [(each["name"], len(each["lane"])) for each in saved(team)] == [("acme/gadgets", 2)]


def test_a_likely_slip_is_asked_about_once(served):
    served.set_lanes({}, reviewer={"security-agent": {"model": "openai:scripted"}})
    admin = served.visitor("admin", "--admin")
    assert "one on each line" in admin.page(FORM).press("Save", models="openai:a openai:b").error("models")
    typed = {"lane-0-labels": "bug, urgent", "lane-0-reviewers": "ann bo\nsecurity-agnet\nSecurity-Agent\ncy"}
    asked = admin.page(FORM).press("Save", typed)
    assert re.findall("“(.*?)” is taken", asked.words) == ["ann bo", "security-agnet", "bug, urgent"]
    assert "labels" not in saved(served)[0]["lane"][0]
    asked.press("Yes, save")
    assert "Saved" in admin.page(FORM).press("Save", {"lane-0-title": "Fix"}).words
    assert saved(served)[0]["lane"][0]["labels"] == ["bug, urgent"]


def test_a_suggested_gitlab_project_is_added_on_gitlab_and_has_working_pages(team, tmp_path):
    with GitLabTwin() as gitlab:
        gitlab.add_project("acme/flat")
        request = gitlab.add_project("acme/tools/nested").add_merge_request({"billing/total.py": "x = 1\n"})
        envs, trusted = (team.env, gitlab.env()), tmp_path / "both.pem"
        trusted.write_bytes(b"".join(Path(env["REQUESTS_CA_BUNDLE"]).read_bytes() for env in envs))
        team.env = envs[1] | envs[0] | dict.fromkeys(("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"), str(trusted))
        with team.serving():
            admin = team.visitor("maintainer", "--admin")
            form = eventually(lambda: "nested" in (page := admin.page("/settings/repository")).answer.text and page)
            names = re.findall(r'<option value="(.*?)"></option>', form.answer.text)
            assert {*names} == {"acme/widgets", f"{gitlab.host}/acme/flat", "acme/tools/nested"}
            lane = {"lane-0-name": "all", "lane-0-reviewers": "maintainer", "lane-0-min_files": "1"}
            assert "Saved" in form.press("Add a lane").press("Save", lane, name="acme/tools/nested").words
            assert admin.page("/settings/repository?name=acme/tools/nested").value("lane-0-name") == "all"
            admin.page("/submit").press("Preview routing", url=request.url).press("Confirm and submit")
            assert admin.page("/?q=tools/nested!1").link("acme/tools/nested#1") == request.url
            thread = admin.page("/threads/1")
            assert (thread.link("Open the diff"), "Open threads 0" in thread.words) == (f"{request.url}/diffs", True)
            assert "Round 2 of acme/tools/nested#1" in thread.press("Remind").words
            eventually(lambda: "acme/tools/nested#1" in admin.page("/watch").words)


def test_a_stale_form_shows_what_changed_and_a_broken_file_is_not_its_fault(served):
    admin = served.visitor("admin", "--admin")
    mine, same = admin.page(FORM), admin.page(FORM)
    admin.page(FORM).press("Save", {"lane-0-paths": "money/**"})
    assert "Saved" in same.press("Save", {"lane-0-paths": "money/**"}).words
    mine = mine.press("Save", {"lane-0-labels": "urgent"})
    assert (mine.status, "Paths was “billing/**”, and is now “money/**”" in mine.words) == (409, True)

    text = served.config.read_text(encoding="utf-8")
    served.config.write_text(f"pol_seconds = 1\n{text}", encoding="utf-8")
    assert "broken on disk. service.toml: pol_seconds" in admin.page("/settings").words
    mine = mine.press("Save")
    assert all(words in mine.words for words in ("no fault of this form", "broken on disk"))
    served.config.write_text(text, encoding="utf-8")
    assert "broken" not in mine.press("Save").words
    assert saved(served)[0]["lane"][0].items() >= {"paths": ["money/**"], "labels": ["urgent"]}.items()


def test_with_an_apps_credentials_it_suggests_counts_and_asks(team, twin):
    team.env = {name: value for name, value in team.env.items() if not name.endswith("_TOKEN")}
    team.set_lanes({}, github=register_app(twin, team))
    team.submit()
    team.pull(), team.pull(), team.pull(draft=True)
    listing = json_answer(200, {"repositories": [{"full_name": "acme/installed"}]})
    twin.intercept = lambda request: listing if "/installation/repositories" in request.path else None
    with team.serving():
        admin = team.visitor("admin", "--admin")
        eventually(lambda: "acme/installed" in admin.open(FORM).text)
        new = admin.page("/settings/repository")
        assert "cannot see it" in new.press("Save", name="acme/gone", models="openai:x").error("name")

        asked = admin.page(FORM).press("Save", models="openai:x", auto_submit="on")
        assert "review 3 open pull requests at once" in asked.words
        assert "2 open pull requests will be put to the lanes" in asked.words
        assert asked.press("No, not now").value("models") == "openai:x"
        asked = asked.press("Yes, save", models="")  # That is another question.
        assert "auto_submit" not in saved(team)[0]
        asked.press("Yes, save")
        eventually(lambda: len(team.listed()) == 3)

        twin.intercept = lambda request: Fault.PRIMARY_LIMIT
        assert "could not be checked" in new.press("Save", name="acme/other", models="openai:x").words
    assert len(saved(team)) == 1
