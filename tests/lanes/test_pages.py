import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gh_address_cr.api import Failure, FailureKind
from gh_address_cr_service.web.wording import in_page_words, plain
from operator_kit import eventually
from standins.model import Status, reviewer

NOTE = "Round the <total>,\nplease."


def twice(press):
    with ThreadPoolExecutor(2) as pool:
        return [each.result() for each in [pool.submit(press) for _ in range(2)]]


def test_a_thread_tells_its_reviewer_what_is_asked_and_records_nothing(served):
    served.set_lanes({"name": "docs", "reviewers": ["editor"]}, {})
    pull = served.pull(["billing/total.py", "billing/tax.py", "old.txt"], title="Cents", body="Amounts are cents now.")
    pull.add_thread("billing/total.py", 1, "Why int?")
    served.submit(pull)
    maintainer = served.visitor("maintainer")
    assert maintainer.page("/?queue=1").link("Cents") == "/threads/2"
    page = maintainer.page("/threads/2")
    facts = (
        "acme/widgets#1 by author · submitted by",
        "Amounts are cents now.",
        "3 changed files",
        "billing/tax.py added +1",
        "billing/tax.py matches billing/**",
    )
    for words in (*facts, "Whose move The author's", "Open threads 1", "Checks None"):
        assert words in page.words
    assert (page.link("Open the diff"), "Since round" in page.words) == (f"{pull.url}/files", False)
    page.press("Wait for author")
    assert served.visitor("author").page("/?queue=1").link("Cents") == "/threads/2"

    pull.push({"billing/total.py": "cents = round(amount)\n", "new.txt": "x\n", "old.txt": None})
    served.lanes("remind", pull.url, by="author").ok()
    since = maintainer.page("/threads/2").words.partition("Since round 1")[2].partition("changed files")[0]
    assert all(words in since for words in ("total.py changed", "new.txt new", "old.txt dropped"))
    assert "tax.py" not in since
    assert [path.name for path in (served.cwd / "state").rglob("*.sqlite") if "pr-" in str(path)] == []


def test_each_form_acts_once_and_a_reminder_asks_before_it_undoes_anything(served):
    author, maintainer, pull = served.visitor("author"), served.visitor("maintainer"), served.pull()
    preview = author.page("/submit").press("Preview routing", url=pull.url)
    assert preview.answer.request.method == "GET"
    assert all(
        "is submitted to maintainer" in each.words for each in twice(lambda: preview.press("Confirm and submit"))
    )

    table = author.page("/")
    first, second = twice(lambda: table.press("Remind"))
    assert all("Round 2 of acme/widgets#1 has begun" in each.words for each in (first, second))
    assert "Round 2 has only just begun" in first.press("Remind").words  # The second click hit the next page.
    thread = maintainer.page("/threads/1")
    assert all("You reported Done" in each.words for each in twice(lambda: thread.press("Done", note=NOTE)))
    assert served.kinds() == ["request", "request", "report"]

    asked = author.page("/threads/1").press("Remind", reminder=NOTE)
    assert "withdraws the approval of maintainer (payments)" in asked.words
    assert (asked.press("No, not now").value("reminder"), served.listed()[0]["status"]) == (NOTE, "done")
    assert asked.press("Yes, start a new round").value("reminder") == ""
    assert served.thread()["messages"][-1]["body"].endswith(NOTE)
    thread = author.page("/threads/1")
    assert all("is deleted" in each.words for each in twice(lambda: thread.press("Delete")))
    assert served.kinds()[3:] == ["request", "notice"]


def test_a_note_outlasts_an_error_a_new_round_the_sign_in_and_a_deletion(served):
    url = served.submit()["url"]
    maintainer = served.visitor("maintainer")
    page = maintainer.page("/threads/1").press("Done", note="x" * 10_001)
    assert (page.status, page.value("note"), "at most 10,000" in page.error("note")) == (400, "x" * 10_001, True)
    stranger = served.visitor("stranger")
    assert "xxx" not in stranger.open(page.answer.request.path_url).text

    served.lanes("remind", url, by="author").ok()
    page = page.press("Done", note=NOTE)
    assert (page.status, page.value("note"), "Your report on round 2" in page.words) == (409, NOTE, True)

    token = served.token("maintainer")
    signed_in = page.press("Done").press("Sign in", token="wrong").press("Sign in", token=token)
    assert (signed_in.value("note"), "nothing was sent" in signed_in.words) == (NOTE, True)
    assert served.kinds() == ["request", "request"]

    served.lanes("delete", url, by="author").ok()
    page = page.press("Done")  # It was opened under the earlier sign-in.
    assert (page.status, page.value("note"), "has been deleted" in page.words) == (409, NOTE, True)


def test_signing_in_leads_to_the_link_in_every_tab(served):
    served.submit()
    visitor, token = served.visitor("maintainer"), served.token("maintainer")
    tabs = {path: visitor.page(path) for path in ("/?q=caf%C3%A9&page=2", "/threads/1")}
    assert visitor.page("/login").press("Sign in", token=token).answer.request.path_url == "/threads/1"
    for path, tab in tabs.items():
        assert tab.press("Sign in", token=token).answer.request.path_url == path


def test_a_page_answers_and_starts_nothing_while_the_forge_hangs(served, twin):
    served.submit()
    author, other, released = served.visitor("author"), served.pull(), threading.Event()
    thread = author.page("/threads/1")
    twin.intercept = lambda request: released.wait(120) and None
    try:
        with ThreadPoolExecutor(2) as pool:
            preview = pool.submit(author.page, f"/submit?url={other.url}")
            reminded = thread.press("Remind", reminder=NOTE)
            assert "did not answer in time" in preview.result().error("url")
    finally:
        released.set()
    assert (reminded.status, reminded.value("reminder"), "Please review" in reminded.words) == (504, NOTE, True)
    assert served.kinds() == ["request"]


def test_a_failed_models_lane_is_explained_and_handed_over(team, model):
    model.script = lambda request: Status(400)
    team.set_lanes({"reviewers": ["agent", "maintainer"]}, reviewer={"agent": {"model": "openai:x"}}, poll_seconds=1)
    team.submit()
    with team.serving():
        author = team.visitor("author")
        page = eventually(lambda: "HTTP 400, Scripted failure" in (found := author.page("/threads/1")).words and found)
        assert not any(sign in page.words for sign in ("{", " --", "`", "_FAILED"))
        model.script = lambda request: "I would rather not say."
        page = eventually(lambda: "gave no verdict" in (found := author.page("/threads/1")).words and found)
        assert not any(sign in page.words for sign in ("{", " --", "`", "_FAILED"))
        assert "maintainer now reviews" in page.press("Hand over").words
        assert "You reported Done" in team.visitor("maintainer").page("/threads/1").press("Done").words


def test_tasks_are_created_once_and_cancelled_and_watch_explains(team, twin, model):
    model.script = reviewer()
    (team.folder / "ro-token.json").write_text(json.dumps({"token": twin.env()["GH_ENTERPRISE_TOKEN"]}), "utf-8")
    team.set_lanes(
        {}, repository={"models": ["openai:scripted"], "max_repository_reviews_per_day": 7}, poll_seconds=0.5
    )
    pull, _ = team.pull(), team.pull(draft=True)
    with team.serving():
        visitor = team.visitor("maintainer")
        eventually(lambda: "with 0 findings" in visitor.page("/watch").words)
        pull.state = "MERGED"
        words = eventually(lambda: "Closed or merged" in (found := visitor.page("/watch").words) and found)
        assert all(each in words for each in (f"Reviewed {pull.head_sha[:7]}", "It is a draft", "1 of 7 reviews"))

        refused = visitor.page("/tasks").press("Create task", text=NOTE)
        assert (refused.value("text"), "no URL" in refused.error("text")) == (NOTE, True)
        url = team.pull().url
        assert all("Task 1 is created" in each.words for each in twice(lambda: refused.press("Create task", text=url)))
        eventually(lambda: "Waiting for you" in visitor.page("/tasks/1").words)
        assert "is cancelled" in visitor.page("/tasks/1").press("Cancel task").press("Yes, cancel it").words
    assert [each["state"] for each in team.run("task list", "--json").ok().json] == ["cancelled"]


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("GITHUB_AUTH_FAILED: GitHub refused the token. Run: gh auth login", "GitHub refused the token."),
        ("X_Y: It needs a key. Set OPENAI_API_KEY to one. Or use `task run`.", "It needs a key."),
        ("It abstained: the turns ran out (--max-turns). Try again.", "It abstained: the turns ran out. Try again."),
        (
            "a:b: status_code: 429, model_name: b, body: {'error': {'message': \"It's busy\"}}.",
            "a:b: HTTP 429, It's busy.",
        ),
        ("It said {'type': 'x', 'message': 'Cut sho…", "It said Cut sho…"),
    ],
)
def test_a_stored_failure_has_no_code_command_or_dict(stored, shown):
    assert plain(stored) == shown


def test_a_failures_remedy_is_one_for_a_browser():
    failure = Failure("X", "The token was refused.", "Log in.", kind=FailureKind.NO_LOGIN, command="gh auth login")
    assert in_page_words(failure) == "The token was refused. The service's operator can put that right."
