import json
import re
import shutil
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from harness import ROOT
from operator_kit import eventually, need
from standins.model import reviewer

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def browser():
    path = need(
        next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None), "Chromium"
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def window(browser):
    """Opens an address in a browser profile of its own. No script error or breach of the CSP may occur there."""
    faults, contexts = [], []

    def visit(url):
        contexts.append(context := browser.new_context())
        context.set_default_timeout(90_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        (page := context.new_page()).goto(url)
        expect(page.get_by_role("heading", name="Pull requests", exact=True)).to_be_visible()
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def sign_in(served, window):
    return lambda *person: window(f"{served.url}/login#token={served.token(*person)}")


def press(page, control):
    """By keyboard alone, and with the focus in sight."""
    expect(control).to_be_visible()
    for _ in range(40):
        page.keyboard.press("Tab")
        if control.evaluate("e => e === document.activeElement && getComputedStyle(e).outlineStyle !== 'none'"):
            with page.expect_navigation():
                return page.keyboard.press("Enter")
    return pytest.fail(f"Tab never reached {control}.")


def test_a_review_goes_round_live_and_by_keyboard(served, sign_in):
    pull = served.pull(title=MARKUP, labels=[MARKUP])
    author, maintainer = sign_in("author"), sign_in("maintainer")
    expect(author.get_by_text("No pull requests yet")).to_be_visible()
    press(author, author.get_by_role("link", name="Skip to content"))
    press(author, author.get_by_role("link", name="Submit a pull request"))
    expect(author.get_by_label("Pull request URL")).to_be_focused()
    author.keyboard.type(f"{pull.url}\n")
    expect(author.get_by_text("Goes to maintainer")).to_be_visible()
    expect(author.get_by_text(MARKUP)).to_have_count(2)
    assert served.listed() == []
    press(author, author.get_by_role("button", name="Confirm and submit"))
    status = author.locator("tbody .badge")
    expect(status).to_have_text("Needs review")
    expect(author.locator("#connection")).to_have_text("Live")

    press(maintainer, maintainer.get_by_role("link", name="My queue 1"))
    press(maintainer, maintainer.get_by_role("link", name="maintainer payments"))
    asked = []
    author.on("request", lambda request: asked.append(request.url))
    author.get_by_role("button", name="Remind").focus()
    maintainer.get_by_label("Note").fill(MARKUP)
    press(maintainer, maintainer.get_by_role("button", name="Wait for author"))
    expect(status).to_have_text("Waiting for author")
    author.wait_for_timeout(2000)
    assert len(asked) == 1
    expect(author.get_by_role("button", name="Remind")).to_be_focused()

    maintainer.get_by_label("Note").fill("Half a thought")
    author.keyboard.press("Enter")
    expect(status).to_have_text("Needs review")
    expect(maintainer.get_by_role("heading", name="Round 2")).to_be_visible()
    expect(maintainer.get_by_role("link", name="Report on round 2")).to_be_visible()
    press(maintainer, maintainer.get_by_role("link", name="Report on round 2"))
    expect(maintainer.get_by_label("Note")).to_have_value("Half a thought")
    press(maintainer, maintainer.get_by_role("button", name="Done"))
    expect(maintainer.get_by_text("You reported Done on round 2.")).to_be_visible()
    expect(maintainer.get_by_label("Note")).to_have_value("")
    expect(status).to_have_text("Done")
    expect(maintainer.locator("#summary .badge")).to_have_text("Done")
    author.reload()
    expect(status).to_have_text("Done")
    assert not any(page.locator("main img, main b").count() for page in (author, maintainer))


def test_a_double_click_does_not_hit_the_row_that_moves_under_it(served, sign_in):
    for thread in (1, 2):
        served.submit()
        served.lanes("report", thread, "wait_author", by="maintainer").ok()
    page = sign_in("author")
    page.clock.set_fixed_time(0)  # However slow this machine is, the clicks come at once.
    page.goto(f"{served.url}/?queue=1")
    spot = page.get_by_role("button", name="Remind").first.bounding_box()
    with page.expect_navigation():
        page.mouse.click(x := spot["x"] + 5, y := spot["y"] + 5)
    page.locator("#done").evaluate("e => e.remove()")
    assert page.evaluate("([x, y]) => document.elementFromPoint(x, y).id", [x, y]) == "remind-1"
    page.mouse.click(x, y)
    assert [each["round"] for each in served.listed()] == [2, 1]


def test_with_no_script_the_next_pages_buttons_ignore_the_pointer_for_a_moment(served, browser):
    served.submit()
    with browser.new_context(java_script_enabled=False) as context:
        (page := context.new_page()).goto(served.url)
        page.get_by_label("Token").fill(served.token("author"))
        page.get_by_role("button", name="Sign in").click()
        (remind := page.get_by_role("button", name="Remind")).click()
        page.wait_for_url(re.compile("after="))
        at_first = "e => (e.style.animationDuration = '1000s', getComputedStyle(e).pointerEvents)"
        assert remind.evaluate(at_first) == "none"
        assert remind.evaluate("e => (e.getAnimations()[0].finish(), getComputedStyle(e).pointerEvents)") == "auto"


def test_a_note_stays_when_the_sign_in_ends_and_a_sign_in_link_leads_back(served, sign_in):
    served.submit()
    page = sign_in("maintainer")
    page.goto(f"{served.url}/threads/1")
    page.get_by_label("Note").fill("Half a thought")
    token = served.token("maintainer")
    served.submit()
    page.get_by_role("link", name="Sign in again").click()
    expect(page.get_by_label("Token")).to_be_visible()
    page.goto(f"{page.url}#token={token}")
    expect(page.get_by_label("Note")).to_have_value("Half a thought")
    page.goto(f"{served.url}/login#token={served.token('author')}")
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator(".account")).to_contain_text("author")


def test_tabs_share_one_stream_and_hand_it_on(served, sign_in):
    first = sign_in("author")
    tabs = [first.context.new_page() for _ in range(7)]
    for tab in tabs:
        tab.goto(served.url)
    first.close()
    served.submit()
    for tab in tabs:
        expect(tab.locator("tbody .badge")).to_have_text("Needs review")


def test_a_routing_that_changed_is_shown_again_and_a_deletion_keeps_the_thread(served, sign_in):
    page, pull = sign_in("author"), served.pull()
    served.set_lanes({}, {"name": "urgent", "paths": None, "labels": ["urgent"]})
    eventually(lambda: "urgent" in page.goto(f"{served.url}/submit?url={pull.url}").text())
    expect(confirm := page.get_by_role("button", name="Confirm and submit")).to_be_visible()
    pull.labels = ["urgent"]
    confirm.click()
    expect(page.get_by_role("alert")).to_contain_text("The routing has changed")
    press(page, confirm)
    page.go_back()
    expect(page.get_by_text("was already submitted")).to_be_visible()
    page.go_forward()
    page.get_by_role("link", name="maintainer urgent").click()
    page.get_by_text("Delete this submission").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("author deleted the submission.")).to_be_visible()
    assert served.listed() == []


def test_settings_are_saved_with_their_comments_and_hide_commands_and_secrets(served, twin, sign_in):
    twin.add_repo("acme/gadgets")
    sections = {"agent": {"command": ["hidden-agent"]}, "maintainer": {"notify_url": "http://127.0.0.1:1/hidden"}}
    served.set_lanes({}, repository={"adapter": ["hidden-linter"]}, reviewer=sections)
    text = f"# Ours.\n{served.config.read_text(encoding='utf-8')}"
    served.config.write_text(text, encoding="utf-8", newline="\r\n")
    served.config.chmod(0o600)
    page = sign_in("admin", "--admin")
    eventually(lambda: "Outside agent" in page.goto(f"{served.url}/settings").text())
    assert "hidden-" not in page.content()
    assert "/hidden" not in page.content()
    page.get_by_role("link", name="Edit").click()
    eventually(lambda: "acme/gadgets" in page.reload().text())  # The page does not wait long for the forge.
    expect(page.locator("datalist option[value='acme/gadgets']")).to_be_attached()
    assert "hidden-" not in page.content()
    page.get_by_label("Models").fill("openai:second\nopenai:first")
    page.get_by_role("button", name="Add a lane").click()
    lane = page.get_by_role("group", name="Lane 2")
    lane.get_by_label("Name").fill("docs")
    lane.get_by_label("Reviewers").fill("editor")
    lane.get_by_label("Instructions").fill(typed := f"</textarea>{MARKUP}\nTwo lines.")
    lane.get_by_label("Name").press("Enter")
    expect(lane.get_by_label("Paths")).to_have_accessible_description(re.compile("needs at least one rule"))
    expect(lane.get_by_label("Paths")).to_be_focused()
    expect(lane.get_by_label("Instructions")).to_have_value(typed)
    assert served.config.read_text(encoding="utf-8") == text

    lane.get_by_label("Paths").fill("docs/**")
    served.config.write_text(text.replace("billing", "money"), encoding="utf-8", newline="\r\n")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("and is now “money/**”")
    lane.get_by_label("Name").press("Enter")
    expect(page.get_by_text("openai:second, then openai:first")).to_be_visible()
    saved = served.config.read_bytes()
    assert saved.startswith(b"# Ours.\r\n")
    assert (b"hidden-linter" in saved, served.config.stat().st_mode & 0o777) == (True, 0o600)
    assert served.submit(served.pull(["docs/a.md"]))["assignments"][0]["instructions"] == typed


def test_a_verdict_is_read_and_accepted_and_watch_shows_errors(served, twin, model, sign_in):
    model.script = reviewer(summary=f"Fine. `{MARKUP}`")
    token = {"token": twin.env()["GH_ENTERPRISE_TOKEN"]}
    (served.folder / "ro-token.json").write_text(json.dumps(token), encoding="utf-8")
    served.configure({"name": "acme/gone", "models": ["openai:x"]}, tasks={"models": ["openai:scripted"]})
    served.run("task create", served.pull().url).ok()
    page = sign_in("maintainer")
    eventually(lambda: "Waiting for you" in page.goto(f"{served.url}/tasks").text())
    page.locator("tbody a").click()
    expect(page.get_by_text("<b>bold</b>")).to_be_visible()
    page.get_by_role("button", name="Accept").click()
    expect(page.locator(".heading .badge")).to_have_text("Done")
    page.get_by_role("link", name="Watch").click()
    expect(page.get_by_text("acme/gone cannot be polled.")).to_be_visible()


def test_the_demo_signs_in_fits_every_screen_and_ends_on_ctrl_c(window, team):
    argv, env = [sys.executable, ROOT / "scripts/demo_service.py"], team.env | {"PYTHONPATH": str(ROOT / "tests")}
    with subprocess.Popen(argv, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as demo:
        try:
            page = window(demo.stdout.readline().split()[1])
            expect(page.locator("tbody .badge", has_text="Waiting for author")).to_have_count(2)
            root = page.url
            for path in ("", "submit", "threads/7", "tasks", "tasks/1", "watch", "settings/repository?name=acme/shop"):
                assert page.goto(root + path).ok
                for width, size in ((1280, "100%"), (1000, "100%"), (320, "100%"), (1280, "200%"), (375, "200%")):
                    page.set_viewport_size({"width": width, "height": 800})
                    page.evaluate("size => document.documentElement.style.fontSize = size", size)
                    assert page.evaluate("document.documentElement.scrollWidth") <= width, (path, width, size)
        finally:
            demo.send_signal(signal.SIGINT)
        assert (demo.communicate(timeout=120)[1], demo.returncode) == ("", 0)
