import json
import shutil
import sys
import threading

import pytest

from operator_kit import eventually, need
from standins.model import Status, finding, reviewer

AGENT = """\
import asyncio, json, os, sys
from mcp import Client, StdioServerParameters

async def main():
    text = sys.stdin.read()
    request = json.loads(text)
    how = request["mcp_server"]
    env = {name: os.environ[name] for name in how["env_vars"]}
    async with Client(StdioServerParameters(command=how["command"], args=how["args"], env=env)) as client:
        tool = (await client.list_tools()).tools[0]
        receipt = await client.call_tool(tool.name, {"status": "wait_author"})
    print(json.dumps({
        "tool": request["tool"] == tool.model_dump(by_alias=True, exclude_none=True, exclude={"annotations"}),
        "quoted": tool.description in request["text"] and json.dumps(tool.input_schema) in request["text"],
        "token_in_request": env["GH_ADDRESS_CR_ASSIGNMENT"] in text,
        "token": env["GH_ADDRESS_CR_ASSIGNMENT"],
        "credentials": [name for name in os.environ if name.endswith(("_TOKEN", "_KEY"))],
        "code": open("billing/total.py").read(),
        "rules": open(sys.argv[2]).read(),
        "instructions": request["instructions"],
        "receipt": receipt.structured_content["status"],
    }))

asyncio.run(main())
"""


def assign(team, section, **settings):
    lane = {"reviewers": ["Helper"], "instructions": "Check rounding."}
    team.set_lanes(lane, reviewer={"helper": section}, **settings)
    return team.submit()


@pytest.mark.parametrize(
    ("script", "status", "said"),
    [
        (reviewer(), "done", "Looked it over."),
        (reviewer(finding("billing/total.py", 1, "cents = int(amount)")), "wait_author", "(billing/total.py:1)"),
        (reviewer(verdict="abstain", summary="I cannot see the schema."), "needs_review", "I cannot see the schema."),
    ],
)
def test_the_built_in_reviewers_verdict_sets_its_status(team, twin, model, script, status, said):
    model.script = script
    assert assign(team, {"model": "openai:scripted"})["delivery"] == "pending"
    team.set_lanes({"instructions": "Something else."})
    team.once()
    thread = team.thread()
    assert (thread["status"], thread["delivery"]) == (status, "delivered")
    assert said in thread["messages"][1]["body"]
    assert (said in (thread["reason"] or "")) is (status == "needs_review")
    assert "Check rounding." in model.requests[0].system
    assert not any(request.is_write for request in twin.requests)


def test_a_model_that_is_down_is_tried_again(team, model):
    model.script = lambda request: Status(401)
    assign(team, {"model": "openai:scripted"}, poll_seconds=0.5)
    with team.watching():
        eventually(lambda: team.thread()["error"])
        model.script = reviewer()
        eventually(lambda: team.thread()["status"] == "done")
    assert team.kinds() == ["request", "review", "report"]


@pytest.mark.parametrize("stop", ["kill", "terminate"])
def test_delivery_resumes_after_a_stop_with_no_second_request(team, model, stop):
    gone = threading.Event()
    model.script = lambda request: gone.wait(60) and reviewer()(request)
    assign(team, {"model": "openai:scripted"})
    with team.watching() as watch:
        eventually(lambda: model.requests)
        getattr(watch, stop)()
        watch.wait()
    gone.set()
    team.once()
    assert team.kinds() == ["request", "review", "report"]
    assert len(team.listed()[0]["assignments"]) == 1


def test_a_verdict_that_comes_after_a_reminder_is_dropped(team, model):
    reminded = threading.Event()
    late = reviewer(summary="Late.")
    model.script = lambda request: (
        (reminded.wait(60) and late(request)) if request is model.requests[0] else reviewer(verdict="abstain")(request)
    )
    url = assign(team, {"model": "openai:scripted"})["url"]
    with team.start("watch", "--once") as watch:
        eventually(lambda: model.requests)
        team.lanes("remind", url, by="author").ok()
        reminded.set()
        watch.communicate()
    assert team.kinds() == ["request", "request", "review", "notice"]
    assert team.thread()["status"] == "needs_review"


def test_an_agent_in_the_sandbox_reports_through_our_mcp_server(team):
    need(shutil.which("bwrap"), "bubblewrap")
    (team.folder / "agent.py").write_text(AGENT, encoding="utf-8")
    (team.folder / "rules.txt").write_text("Beside the config.", encoding="utf-8")
    assign(team, {"command": [sys.executable, "agent.py", "--rules", "rules.txt"]}, sandbox="bubblewrap")
    team.once()
    thread = team.thread()
    assert (thread["status"], thread["delivery"]) == ("wait_author", "delivered"), thread
    assert json.loads(thread["messages"][-1]["body"]) == {
        "tool": True,
        "quoted": True,
        "token_in_request": False,
        "token": "[redacted]",
        "credentials": [],
        "code": "cents = int(amount)\n",
        "rules": "Beside the config.",
        "instructions": "Check rounding.",
        "receipt": "wait_author",
    }


@pytest.mark.parametrize(
    ("script", "status", "delivery", "why"),
    [
        ("gh-address-cr lanes report done", "done", "delivered", "Done."),
        ("echo done", "needs_review", "delivered", "ended without calling"),
        ("GH_ADDRESS_CR_ASSIGNMENT=x gh-address-cr lanes report done", "needs_review", "failed", "not signed"),
    ],
)
def test_only_a_signed_report_sets_an_agents_status(team, script, status, delivery, why):
    assign(team, {"command": ["sh", "-c", script]})
    team.once()
    thread = team.thread()
    assert (thread["status"], thread["delivery"]) == (status, delivery)
    assert why in thread["messages"][-1]["body"]


def test_a_person_is_notified_once_a_round_and_a_refusal_is_retried(team, hook):
    hook.answer = lambda: 503 if len(hook.got) == 1 else 204
    url = assign(team, {"notify_url": hook.url}, poll_seconds=0.2, dashboard={"url": "https://lanes.example"})["url"]
    with team.watching() as watch:
        eventually(lambda: team.thread()["delivery"] == "delivered")
        team.lanes("remind", url, "-m", "Rounded.", by="author").ok()
        eventually(lambda: len(hook.got) == 3)
    assert [each["id"] for each in hook.got] == ["thread-1-round-1"] * 2 + ["thread-1-round-2"]
    assert hook.got[2]["thread_url"] == "https://lanes.example/threads/1"
    assert "Rounded." in hook.got[2]["text"]
    assert "hidden-path" not in watch.log()


def test_a_notification_that_was_under_way_in_a_crash_is_not_sent_twice(team, hook):
    gone = threading.Event()
    hook.answer = lambda: gone.wait(60) and 204
    assign(team, {"notify_url": hook.url})
    with team.watching():
        eventually(lambda: hook.got)
    gone.set()
    team.once()
    assert (len(hook.got), team.kinds()) == (1, ["request", "notice"])
    assert team.listed("--reviewer", "helper", "--status", "needs_review")[0]["delivery"] == "delivered"
