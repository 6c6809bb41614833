"""`findings`, `adapter`, `review-to-findings` and the handoff, through the command line."""

import json
import re
import sys
from pathlib import Path

import pytest

from harness import FILE

ONE = {"title": "Unchecked", "body": "May be None", "path": FILE, "line": 3}
BLOCK = f"```finding\ntitle: Unchecked\npath: {FILE}\nline: 3\nbody: |\n  May be None\n```\n"


def open_count(done):
    return done.json["counts"]["open_local_findings_count"]


def adapter(user, code, *flags):
    return user.run("adapter", *flags, *user.target, sys.executable, "-c", code, target=False)


def wait_for_review(user):
    """The workspace, in which the handoff's files are."""
    return Path(user.run("review").fails(6, "WAITING_FOR_EXTERNAL_REVIEW").json["artifact_path"]).parent


def test_findings_are_ingested_without_the_forge(user):
    user.env["GH_TOKEN"] = user.env["GH_ENTERPRISE_TOKEN"] = "not-a-valid-token"
    done = user.run("findings", "--input", "-", stdin=json.dumps([ONE])).fails(5, "WAITING_FOR_FIX")
    selected = done.json["context"]["selected_item"]
    assert (selected["path"], selected["line"]) == (FILE, 3) and "May be None" in selected["comment_excerpt"]
    assert re.fullmatch("local-finding:[0-9a-f]{16}", done.json["item_id"])


def test_a_linters_message_is_shown_although_it_has_no_body(user):
    done = user.run("findings", "--input", "-", "--format", "LINES", stdin=f"{FILE}:3:1: F401 unused import\n")
    assert done.json["context"]["selected_item"]["comment_excerpt"] == "F401 unused import"


def test_a_file_that_powershell_saved_is_read(user, tmp_path):
    (tmp_path / "lint.txt").write_bytes("src\\app.py:3:1: café\r\n".encode("utf-16"))
    selected = user.run("findings", "--input", tmp_path / "lint.txt").json["context"]["selected_item"]
    assert (selected["path"], selected["comment_excerpt"]) == (FILE, "café")


def test_text_that_cannot_be_encoded_or_would_drive_a_terminal_stays_text(user):
    strange = ONE | {"title": "\ud800\x1b[2J\0", "path": "/src/\udc80\ud800.py"}
    assert open_count(user.run("findings", "--input", "-", stdin=json.dumps([strange, ONE | {"path": "\ud800"}]))) == 2
    assert "\x1b" not in user.run("address", "--human").stdout


def test_bad_input_ingests_nothing_and_closes_nothing(user):
    user.run("findings", "--input", "-", "--source", "lint", stdin=json.dumps([ONE]))
    for text in ("", "Killed", json.dumps([ONE | {"title": "New"}, {"title": "No path"}])):
        user.run("findings", "--input", "-", "--source", "lint", "--sync", stdin=text).fails(
            2, "INVALID_FINDINGS_INPUT"
        )
    assert open_count(user.run("threads")) == 1


def test_a_failed_run_is_not_clean(user):
    user.run("findings", "--input", "-", "--source", "lint", stdin=json.dumps([ONE]))
    failed = json.dumps(
        {"version": "2.1.0", "runs": [{"results": [], "invocations": [{"executionSuccessful": False}]}]}
    )
    done = user.run("findings", "--input", "-", "--source", "lint", "--sync", stdin=failed)
    assert open_count(done.fails(5, "REVIEW_INCOMPLETE")) == 1


@pytest.mark.parametrize(("name", "command"), [("input", "review --input"), ("adapter", "adapter OWNER/REPO")])
def test_a_built_in_producer_named_on_its_own_says_what_to_run(user, name, command):
    done = user.run("review", "--producer", name)
    assert done.returncode == 2 and command in done.json["next_action"]


def test_an_adapter_gets_its_own_words_environment_and_folder(user):
    user.cwd = user.cwd / "src"
    code = "import os, sys; print('app.py:3:', os.environ['RULE'], sys.argv[1:])"
    done = user.run("adapter", "--", "RULE=a=b", sys.executable, "-c", code, "--sync", "$HOME")
    selected = done.json["context"]["selected_item"]
    assert (selected["path"], selected["comment_excerpt"]) == (FILE, "a=b ['--sync', '$HOME']")


@pytest.mark.parametrize(
    ("output", "status", "reason_code"),
    [
        (json.dumps([ONE]), 0, "WAITING_FOR_FIX"),
        ("[]", 0, "PASSED"),
        (f"{FILE}:3:1: unused", 1, "WAITING_FOR_FIX"),
        (f"{FILE}:3:1: unused", 101, "WAITING_FOR_FIX"),
        (f"{FILE}:3:1: unused", 137, "INVALID_FINDINGS_INPUT"),
        (json.dumps([ONE]), 1, "INVALID_FINDINGS_INPUT"),
        ("All checks passed!", 2, "INVALID_FINDINGS_INPUT"),
        ("", 0, "INVALID_FINDINGS_INPUT"),
    ],
)
def test_an_adapter_may_fail_only_with_a_linters_findings(user, output, status, reason_code):
    done = adapter(user, f"import sys; print({output!r}); print('its complaint', file=sys.stderr); sys.exit({status})")
    assert done.json["reason_code"] == reason_code
    assert ("its complaint" in done.json["next_action"]) == (reason_code == "INVALID_FINDINGS_INPUT")


def test_a_silent_adapter_is_clean_in_a_named_format(user):
    adapter(user, f"print('{FILE}:3:1: unused')")
    assert adapter(user, "pass", "--format", "lines", "--sync").ok().json["closed_count"] == 1


def test_an_adapter_that_cannot_start_is_named(user):
    done = user.run("adapter", "no-such-linter --check").fails(2, "INVALID_FINDINGS_INPUT")
    assert "no-such-linter" in done.stdout
    user.run("adapter").fails(2, "MISSING_ADAPTER_COMMAND")


def test_an_adapters_stderr_does_not_leak_a_token(user):
    user.env["DEPLOY_TOKEN"] = "a-long-and-secret-value"
    done = adapter(user, "import os, sys; sys.exit('bad ' + os.environ['DEPLOY_TOKEN'])")
    assert "bad [redacted]" in done.stdout and "secret-value" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("incoming-findings.json", json.dumps([ONE]), "utf-8"),
        ("incoming-findings.json", json.dumps([ONE]), "utf-16"),
        ("incoming-findings.md", BLOCK, "utf-8-sig"),
    ],
)
def test_the_handoff_takes_either_file_once(user, name, text, encoding):
    (wait_for_review(user) / name).write_text(text, encoding=encoding)
    assert open_count(user.run("review").fails(5, "WAITING_FOR_FIX")) == 1
    user.answer("F1 reject: It cannot be None here").ok()
    user.run("review").ok()


def test_the_commands_that_the_handoff_suggests_work(user, tmp_path):
    request = (wait_for_review(user) / "producer-request.md").read_text(encoding="utf-8")
    convert, review = re.findall("`(gh-address-cr [^`]+)`", request)
    converted = user.shell(f"{convert} < '{wait_for_review(user) / 'producer-request.md'}'").ok()
    assert [row["path"] for row in converted.json] == [FILE]
    assert open_count(user.shell(review).fails(5, "WAITING_FOR_FIX")) == 1


def test_converting_blocks_ingests_nothing_and_refuses_other_text(user):
    assert user.run("review-to-findings", "--output", "-", stdin=BLOCK).ok().json == [ONE]
    refused = user.run("review-to-findings", stdin=f"{FILE}:3: prose")
    assert (refused.returncode, refused.stdout) == (2, "") and "no `finding` block" in refused.stderr
    wait_for_review(user)


def test_bad_content_in_the_handoff_is_named_and_can_be_mended(user):
    file = wait_for_review(user) / "incoming-findings.json"
    file.write_text("[{", encoding="utf-8")
    assert file.name in user.run("review").fails(2, "INVALID_PRODUCER_OUTPUT").stdout
    file.write_text("[]", encoding="utf-8")
    user.run("review").ok()


def test_a_result_belongs_to_the_head_that_it_reviewed(user):
    file = wait_for_review(user) / "incoming-findings.json"
    file.write_text("[]", encoding="utf-8")
    user.run("review").ok()
    user.push()
    wait_for_review(user)
    file.write_text("[]", encoding="utf-8")
    user.run("review").ok()


def test_a_result_that_comes_after_a_push_does_not_cover_the_new_head(user):
    file = wait_for_review(user) / "incoming-findings.json"
    user.push()
    file.write_text("[]", encoding="utf-8")
    wait_for_review(user)


def test_a_failed_run_does_not_end_the_wait_for_a_review(user):
    user.run("findings", "--input", "-", stdin='{"version": "2.1.0", "runs": [{}]}').fails(5, "REVIEW_INCOMPLETE")
    wait_for_review(user)
