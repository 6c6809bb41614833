"""Real output against the published schemas. Here, unlike in them, an undescribed key is a fault."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from harness import FILE, ROOT, User, source

SCHEMAS = {
    file.stem: json.loads(file.read_bytes()) for file in (ROOT / "core/gh_address_cr/output/schemas").glob("*.json")
}
FINDING = {"title": "Unchecked", "body": "It can be None.", "path": FILE, "line": 3, "severity": "P1"}
PASSED = ("--validation", "pytest=passed@2s")


def closed(schema):
    if isinstance(schema, list):
        return list(map(closed, schema))
    if not isinstance(schema, dict):
        return schema
    shut = {"additionalProperties": False} if "properties" in schema else {}
    return {key: closed(value) for key, value in schema.items()} | shut


def fits(name, document):
    document = getattr(document, "json", document)
    errors = Draft202012Validator(closed(SCHEMAS[name])).iter_errors(document)
    assert [f"{name}{error.json_path[1:]}: {error.message}" for error in errors] == []
    return document


def load(path):
    return json.loads(Path(path).read_bytes())


@pytest.fixture
def fixed(user):
    """Three listed threads, and the flags of a pushed fix."""
    user.threads(3)
    user.run("address")
    return ("--commit", user.push(), "--files", FILE, *PASSED)


def test_each_format_of_the_manifest_has_a_valid_schema_that_the_command_prints(user):
    manifest = fits("manifest", user.run("agent manifest", target=False))
    assert set(user.run("schema", target=False).ok().json["schemas"]) == set(SCHEMAS)
    assert {name.split(".")[0] for name in manifest["input_formats"] + manifest["output_formats"]} <= set(SCHEMAS)
    assert user.run("schema", "worker-packet.v2", target=False).ok().json == SCHEMAS["worker_packet"]
    user.run("schema", "../api", target=False).fails(2, "UNKNOWN_SCHEMA")
    for schema in SCHEMAS.values():
        Draft202012Validator.check_schema(schema)


def test_the_loop(user):
    first, _ = user.threads(2)
    user.pull.add_thread(FILE, 9, "Closed in silence", resolved_by="agent")
    user.pull.add_review("CHANGES_REQUESTED", "Add a test")
    user.pull.comment("Nice")
    fits("summary", user.run("address", "--lean"))
    assert fits("gate_report", user.gate("--require-checks"))["reply_evidence_blockers"]
    user.push()
    user.pull.reply(first, "And this")
    lines = ("T1,T3 reject: No.", "T2 fix: Done.", "R1 ask: Which?")
    assert fits("dry_run", user.answer(*lines, flags=(*PASSED, "--sink", "stdout")))["held"]
    assert fits("answered", user.answer(*lines, flags=PASSED))["held"]
    fits("github_thread", fits("summary", user.run("threads"))["threads"][0])
    fits("answered", user.answer("T1,R1 defer: Later.", flags=("--no-publish",)).ok())
    fits("publication", user.run("agent publish").ok())
    assert fits("gate_report", user.gate("--require-verified"))["logic_validation_signals"]
    fits("answered", user.run("revalidate", "--run", "true").ok())
    event = fits("host_event", {"operation": "edit", "status": "failure", "duration_ms": 1.5, "source": "codex"})
    gate = fits(
        "gate_report", user.run("final-gate", "--machine", "--host-telemetry", "-", stdin=json.dumps(event)).ok()
    )
    assert fits("efficiency_report", load(gate["telemetry"]["report_artifact"]))["coverage_label"] == "complete"
    fits("verification", user.run("verify", gate["artifact_path"], target=False).ok())
    workspace = Path(fits("summary", user.run("address").ok())["artifact_path"])
    fits("session_export", load(workspace / "session.json"))
    assert [
        fits("evidence_record", json.loads(line)) for line in (workspace / "evidence.jsonl").read_bytes().splitlines()
    ]


def test_waiting_and_the_inbox(user):
    user.threads(1)
    user.pull.comment("Nice")
    user.pull.repo.required_checks = ["unit"]
    assert fits("inbox", user.run("inbox", target=False).ok())["pull_requests"]
    assert {"threads", "items", "awaited"} <= set(fits("waited", user.run("wait")))


def test_reviews(user):
    fits("summary", user.run("review").fails(6, "WAITING_FOR_EXTERNAL_REVIEW"))
    findings = json.dumps([fits("finding", FINDING)])
    patch = f"--- a/{FILE}\n+++ b/{FILE}\n@@ -1 +1 @@\n-value_1 = load(1, 0)\n+value_1 = 1\n"
    assert fits("summary", user.run("findings", "--input", "-", stdin=patch))["items"][0]["suggestion"]
    fits("dry_run", user.run("review", "--input", "-", "--sink", "stdout", stdin=findings).ok())
    fits("delivery", user.run("review", "--input", "-", "--sink", "github", stdin=findings).ok())
    block = f"```finding\ntitle: T\npath: {FILE}\nline: 3\nbody: B\n```\n"
    fits("finding", user.run("review-to-findings", stdin=block).ok().json[0])


def test_a_stack(twin):
    bottom, top = twin.add_repo().add_stack({FILE: source()}, {"b.py": "b = 1\n"})
    bottom.add_thread(FILE, 1, "Why?")
    user = User(twin, top)
    assert fits("summary", user.run("address"))["stack_context"]["stack"]["size"] == 2
    assert fits("gate_report", user.gate("--stack"))["stack_gate"]["first_blocked_pr_number"] == str(bottom.number)


def test_one_lease(user, fixed):
    decision = {"schema_version": "workflow_decision.v1", "request_id": "none", "item_id": "T2", "decision": "fix"}
    decision = json.dumps(fits("workflow_decision", decision | {"reason": "Real"}))
    fits("classification", user.run("agent classify", "--input", "-", stdin=decision).ok())
    claim = fits("claim", user.run("agent next", "--role", "fixer", "--item-id", "T2").ok())
    fits("work_item_boundary", fits("action_request", load(claim["request_path"]))["handling_boundary"])
    locked = user.run("agent next", "--role", "fixer", "--item-id", "T2", "--agent-id", "other")
    assert fits("failure", locked)["lease_recovery"]
    fits("evidence_profile", fits("evidence", user.run("agent evidence add", "--name", "unit", *fixed).ok())["profile"])
    fits("evidence", user.run("agent evidence list").ok())
    response = load(claim["response_skeleton_path"]) | {
        "note": "Done",
        "evidence_ref": "unit",
        "validation_commands": [],
    }
    response = json.dumps(fits("action_response", response))
    fits("answered", user.run("agent submit", "--input", "-", "--publish", stdin=response).ok())
    fits("evidence", user.run("agent evidence add", "--item-id", "T2", *fixed).ok())
    assert fits("leases", user.run("agent leases").ok())["leases"]
    fits("leases", user.run("agent reclaim").ok())


def test_resolving_and_batches(user, fixed):
    fits("answered", user.run("agent resolve", "T1", *fixed, "--summary", "S", "--why", "W", "--publish").ok())
    user.pull.reply(user.pull.threads[2], "And this")
    path = fits("batch_claim", user.run("agent next", "--batch").ok())["response_skeleton_path"]
    batch = fits("batch_action_response_skeleton", load(path))
    batch["common"] = {"commit_hash": fixed[1], "files": [FILE], "validation_commands": ["pytest=passed"]}
    batch["items"] = [row | {"summary": "S", "why": "W"} for row in batch["items"][:1]]
    batch = json.dumps(fits("batch_action_response", batch))
    fits("answered", user.run("agent resolve", "--input", "-", stdin=batch).ok())
    fits(
        "answered",
        user.run("agent resolve", "--files", FILE, "--disposition", "reject", "--why", "No", "--publish").ok(),
    )


def test_orchestration(user, fixed):
    user.run("agent classify", "T1", "--classification", "reject", "--note", "No").ok()
    steps = ("status", "start", "status", "autopilot", "stop", "step")
    *_, step = (fits("orchestration", user.run(f"agent orchestrate {name}")) for name in steps)
    fits("dispatch_receipt", fits("worker_packet", step["packet"])["dispatch_receipt"])


def test_the_other_commands(user):
    steps = json.dumps(fits("command_session", {"operations": [{"argv": ["version"]}, {"id": "x", "argv": ["nope"]}]}))
    fits("command_session_result", user.run("command-session", "--input", "-", stdin=steps, target=False))
    fits("active_pr", user.run("active-pr", target=False).ok())
    fits("active_pr", user.run("active-pr", "--head", "other", target=False).fails(4, "NO_ACTIVE_PR"))
    fits("runtime_check", user.run("adapter check-runtime", target=False).ok())
    texts = (word for name in ("title", "summary", "expected", "actual") for word in (f"--{name}", name))
    fits("feedback", user.run("submit-feedback", "--category", "other", *texts, target=False).ok())
    Draft202012Validator(SCHEMAS["runtime_requirements"]).validate(load(ROOT / "skill/runtime-requirements.json"))


def test_failures(user):
    fits("failure", user.answer("nonsense").fails(2, "INVALID_ANSWER"))
    fits("failure", user.run("address", "acme/widgets", target=False).fails(2, "PARTIAL_PR_SCOPE"))
    fits("failure", user.run("command-session", "--input", "-", stdin="{}", target=False))
    user.env["GH_ENTERPRISE_TOKEN"] = "ghp_unknown"
    assert fits("failure", user.run("address"))["diagnostics"]
    fits("failure", user.gate("--stack").fails(5, "GH_AUTH_FAILED"))
    fits("doctor", user.run("doctor").fails(5, "DOCTOR_FAILED"))
