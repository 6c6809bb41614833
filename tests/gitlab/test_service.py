"""The service on GitLab."""

import json

from harness import FILE, source
from operator_kit import LINTED, MODELLED, Operator, events
from standins.model import submit

NAME = {"name": "acme/tools/widgets", "provider": "gitlab"}


def test_watch_commands_lanes_and_tasks(twin, mr, model, tmp_path):
    env = twin.env() | model.env()
    token, host = env.pop("GITLAB_TOKEN"), env.pop("GITLAB_HOST")
    operator = Operator(tmp_path, env)
    (operator.folder / "token").write_text(token, encoding="utf-8")
    (operator.folder / "ro-token.json").write_text(
        json.dumps({"gitlab": twin.token(scope="read_api")}), encoding="utf-8"
    )
    lanes = {"auto_submit": True, "lane": [{"name": "all", "reviewers": ["reviewer"], "min_files": 1}]}
    operator.configure(LINTED | MODELLED | NAME | lanes, provider={"gitlab": {"host": host, "token_file": "token"}})
    model.script = lambda request: submit() if "submit_review" in request.tools else "/close\nIt loads."
    mr.push({FILE: source() + "# TODO\n"})
    mr.comment("Secret words", internal=True)
    operator.once()
    assert mr.text().count("A TODO is left") == 1 and operator.states() == ["reviewed"]
    assert [each["number"] for each in operator.run("lanes list", "--json").json] == [1]

    mr.comment("/review", "stranger")
    mr.comment("/review")
    mr.comment("/bot What of the secret?", internal=True)
    mr.reply(thread := mr.unresolved[0], "/bot What does it do?")
    log = operator.once().stderr
    assert [line["obeyed"] for line in events(log, "command")] == [False, True, True]
    assert "It loads." in thread.notes[-1].body and mr.quick_actions == [] and mr.text().count("A TODO is left") == 1

    issue = mr.project.add_issue("It crashes", "On load.")
    operator.run("task create", f"Is {mr.url} any good?").ok()
    assert operator.run("task run", 1, "--json").ok().json["comments"][0]["kind"] == "review"
    assert issue["web_url"] in operator.run("task create", f"See {issue['web_url']}.", "--json").ok().stdout
