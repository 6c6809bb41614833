"""The service on forges that it does not know: the toy of plugins.md as it is printed there, and Launchpad's forks."""

import json
import re

import pytest

from harness import ROOT, install_plugin
from operator_kit import LINTED, MODELLED, events
from standins.launchpad import TARGET, LaunchpadTwin

REFERENCE = (ROOT / "plugins.md").read_text(encoding="utf-8").partition("\n## The hooks\n")[2].partition("\n## ")[0]
TOY = "\n\n".join(re.findall(r"^```python\n(.*?)^```$", REFERENCE, re.M | re.S))
BOARD = LINTED | {"name": "team/project", "provider": "board"}
LANES = {"auto_submit": True, "lane": [{"name": "all", "reviewers": ["robot"], "min_files": 1}]}
ROBOT = {"robot": {"model": "openai:scripted"}}
BRANCHES = """git init -q -b main && git commit -q --allow-empty -m Start && mkdir board site &&
for name in fix-9 fix-10; do
  git switch -q -c $name main && echo "$name # TODO" > app.py && git add app.py && git commit -q -m $name
  touch board/$name.jsonl
done"""


@pytest.fixture
def board(operator):
    """Installs a forge's code, and returns a function that gives the comments on one of its two pull requests."""

    def install(code):
        operator.shell(BRANCHES).ok()
        operator.env["PYTHONPATH"] = str(operator.cwd / "site")
        install_plugin(operator.cwd / "site", "board", code)
        return lambda name: (operator.cwd / f"board/{name}.jsonl").read_text(encoding="utf-8")

    return install


def ask_for_review(operator, name, author):
    with (operator.cwd / f"board/{name}.jsonl").open("a", encoding="utf-8") as file:
        print(json.dumps({"on": "", "by": author, "body": "/review"}), file=file)


def test_the_toy_forge_gets_watch_lanes_and_tasks_and_takes_no_commands(operator, twin, board):
    comments = board(TOY)
    operator.configure(BOARD | LANES, reviewer=ROBOT, tasks={"models": MODELLED["models"]})
    operator.run("task create", "Is board://fix-9, any good?").ok()
    log = operator.once().stderr
    assert [line for line in map(json.loads, log.splitlines()) if line["level"] != "info"] == []
    assert [comments(name).count("A TODO is left") for name in ("fix-9", "fix-10")] == [1, 1]
    pulls = operator.status()["pull_requests"]
    assert [(pull["number"], pull["state"]) for pull in pulls] == [("fix-10", "reviewed"), ("fix-9", "reviewed")]
    submitted = operator.run("lanes list", "--json").json
    assert sorted((each["number"], each["status"]) for each in submitted) == [("fix-10", "done"), ("fix-9", "done")]
    assert operator.run("lanes thread", "team/project#fix-9", "--json").json["url"] == "board://fix-9"
    assert operator.run("task show", 1, "--json").json["state"] == "accept"

    ask_for_review(operator, "fix-9", "maintainer")
    before = comments("fix-9")
    (operator.cwd / "board/fix-10.jsonl").unlink()
    assert not events(operator.once().stderr, "command")
    assert (comments("fix-9"), operator.states(), twin.requests) == (before, ["closed", "reviewed"], [])


def test_one_method_gives_a_forge_commands_and_it_needs_no_sink(operator, board):
    extra = "\nFullBoard.may_command = lambda self, repository, login: login == 'maintainer'\ndel gh_address_cr_sinks"
    comments = board(TOY + extra)
    operator.configure(BOARD)
    operator.once()
    assert comments("fix-9") == "" and "takes no reviews" in operator.status()["pull_requests"][0]["error"]
    ask_for_review(operator, "fix-9", "maintainer")
    ask_for_review(operator, "fix-10", "stranger")
    assert [line["pull"] for line in events(operator.once().stderr, "review_ended")] == ["board://fix-9"]


@pytest.mark.parametrize(
    ("repository", "settings", "key"),
    [
        (BOARD, {}, "repository[0].provider"),
        (LINTED | {"provider": "launchpad"}, {}, "repository[0].name"),
        (LINTED, {"provider": {"launchpad": {"token_file": "token"}}}, "provider.launchpad"),
    ],
)
def test_a_provider_that_cannot_serve_is_refused_at_its_key(operator, repository, settings, key):
    operator.configure(repository, **settings)
    refusal = operator.run("watch status", "--json").fails(2, "INVALID_CONFIG").json
    assert [each["key"] for each in refusal["problems"]] == [key]


def test_a_proposal_from_a_fork_gets_the_lanes_and_tasks_of_its_target(operator):
    (operator.folder / "ro-token.json").write_text('{"token": "only-for-github"}', encoding="utf-8")
    with LaunchpadTwin() as lp:
        proposal = lp.add_proposal()
        operator.env |= lp.env()
        operator.configure(MODELLED | LANES | {"name": TARGET}, reviewer=ROBOT)
        operator.once()
        [submission] = operator.run("lanes list", "--json").json
        assert (submission["repository"], submission["status"]) == (TARGET, "done")

        operator.run("task create", f"Look at {submission['url']}.").ok()
        [verdict] = operator.run("task run", 1, "--json").ok().json["comments"]
    assert (verdict["kind"], len(proposal.comments)) == ("review", 1)
