"""Several commands in one process."""

import json


def session(user, *operations):
    return user.run("command-session", "--input", "-", stdin=json.dumps({"operations": operations}), target=False)


def test_session_runs_its_steps_in_order(user):
    threads = user.threads(2)
    decline = ["agent", "resolve", *user.target, "--disposition", "reject", "--why", "No"]
    steps = (["--human", "agent", "manifest"], [*decline, "T1"], [*decline, "T2"], ["agent", "publish", *user.target])
    user.run("address")
    done = session(user, *({"argv": argv} for argv in steps)).ok().json
    assert (done["status"], done["reason_code"]) == ("SUCCESS", "COMMAND_SESSION_COMPLETE")
    assert json.loads(done["results"][-1]["stdout"])["published_count"] == 2 and user.answered_once(*threads)


def test_bad_steps_fail_alone(user):
    done = session(
        user,
        {"argv": "version"},
        7,
        {"argv": ["--machine", "command-session", "--input", "-"]},
        {"argv": ["findings", *user.target, "--input", "-"]},
        {"id": 5, "argv": ["gh-address-cr", "--version"]},
    ).fails(2, "COMMAND_SESSION_PARTIAL")
    codes = [row["reason_code"].removeprefix("COMMAND_SESSION_") for row in done.json["results"]]
    assert codes == ["OPERATION_INVALID"] * 3 + ["STEP_FAILED", "STEP_OK"]
    assert done.json["results"][-1]["id"] == "5" and done.stderr == ""
    user.run("command-session", "--input", "-", stdin="[]", target=False).fails(2, "COMMAND_SESSION_INPUT_INVALID")


def test_a_step_keeps_its_help_and_usage_errors_to_itself(user):
    commands = ([], ["address"], ["agent", "evidence", "add"], ["adapter", "check-runtime"])
    done = session(user, *({"argv": [*words, "--help"]} for words in commands), {"argv": ["address", "--nope"]})
    *helped, refused = done.json["results"]
    assert all(row["stdout"].startswith("Usage: gh-address-cr") and row["exit_code"] == 0 for row in helped)
    assert "--nope" in refused["stderr"] and done.stderr == ""
