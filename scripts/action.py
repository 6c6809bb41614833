"""The Action's work: run the gate, and report its verdict as one commit status. action.yml sets the variables."""

import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

import requests

CONTEXT = "gh-address-cr"
OFF = {"false": []}
FLAGS = {
    "checks": {
        "failed": ["--allow-pending"],  # The other jobs are still running when this one starts.
        "required": ["--require-required-checks"],
        "all": ["--require-checks"],
        "none": ["--ignore-checks", "--allow-pending"],
    },
    "stack": {"true": ["--stack"]} | OFF,
    "require-verified": {"true": ["--require-verified"]} | OFF,
}


def given(name):
    return os.environ[f"INPUT_{name.upper().replace('-', '_')}"].strip()


def refuse(message):
    print(f"::error::{message}")
    sys.exit(2)


def gate_flags():
    for name, choices in FLAGS.items():
        if given(name) not in choices:
            refuse(f"The input {name} must be one of: {', '.join(choices)}.")
        yield from choices[given(name)]


def pull_request(event):
    """A merge queue names its pull request only in its branch, `gh-readonly-queue/BASE/pr-NUMBER-SHA`."""
    queued = re.search(r"/pr-(\d+)-[0-9a-f]+$", event.get("merge_group", {}).get("head_ref", ""))
    number = given("pull-request") or (queued and queued[1]) or ""
    return number if number.isdecimal() else refuse("This event names no pull request. Set the input pull-request.")


def run_gate(number):
    """Its exit code, and its audit summary if it could judge."""
    state = Path(tempfile.mkdtemp(dir=os.environ["RUNNER_TEMP"]))
    command = [sys.executable, "-I", "-m", "gh_address_cr", "final-gate", "--no-auto-clean", *gate_flags()]
    # The output quotes reviewers, who must not be able to issue workflow commands.
    print(f"::stop-commands::{(resume := secrets.token_hex(16))}", flush=True)
    env = os.environ | {"GH_ADDRESS_CR_STATE_DIR": str(state)}
    done = subprocess.run([*command, "--", given("repository"), number], env=env, stderr=subprocess.STDOUT)
    print(f"::{resume}::")
    name = "stack-audit-summary.md" if given("stack") == "true" else "audit_summary.md"
    return done.returncode, "".join(file.read_text(encoding="utf-8") for file in state.rglob(name))


def call(method, path, **body):
    url = f"{os.environ['GITHUB_API_URL']}/repos/{given('repository')}/{path}"
    headers = {"Authorization": f"Bearer {os.environ['GH_TOKEN']}"}
    response = requests.request(method, url, json=body or None, headers=headers, timeout=30)
    response.raise_for_status()
    return response.json()


def report(event, number, exit_code, summary):
    fields = dict(re.findall(r"^- (\w+): (.*)$", summary, re.M))
    judged = fields.get("heads", "").rpartition("=")[2]  # Not the event's head, which a push may have replaced.
    commit = event.get("merge_group", {}).get("head_sha") or judged or call("GET", f"pulls/{number}")["head"]["sha"]
    if not summary:
        state, words = "error", "The gate could not be evaluated."
    elif exit_code:
        state, words = "failure", f"Blocked: {fields['reason_code']}"
    else:
        state, words = "success", "All feedback is handled."
    run = "{GH_HOST}/{GITHUB_REPOSITORY}/actions/runs/{GITHUB_RUN_ID}".format_map(os.environ)
    call("POST", f"statuses/{commit}", context=CONTEXT, state=state, description=words, target_url=run)


def main():
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    number = pull_request(event)
    exit_code, summary = run_gate(number)
    with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("a", encoding="utf-8") as file:
        file.write(summary or "The gate could not be evaluated. The log says why.\n")
    try:
        report(event, number, exit_code, summary)
    except requests.RequestException as error:
        why = "GitHub was not reached" if error.response is None else f"GitHub answered {error.response.status_code}"
        print(f"::warning::The status {CONTEXT} was not set ({why}), so this job carries the verdict. ", end="")
        print("Setting it needs `statuses: write`, which a fork's token lacks.")
        # Only a read-only token is expected. After any other fault an earlier status may stand, and be wrong.
        return exit_code or int(error.response is None or error.response.status_code != 403)
    # Each event's job is a check of its own, and a red one would stay red. Only the status is replaced.
    return 0


if __name__ == "__main__":
    sys.exit(main())
