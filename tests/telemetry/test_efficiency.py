import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr.support.activity import Activity, Operation
from gh_address_cr.timing.events import host_events, record_command, runtime_events

HOST = [
    {"operation": "pytest", "status": "success", "duration_ms": 61_500, "source": "codex"},
    {"operation": "édit", "status": "Failure", "source": "codex", "anything": "else"},
]
LINES = "\n".join(json.dumps(event, ensure_ascii=False) for event in HOST)


def report_of(gate):
    return json.loads(Path(gate["telemetry"]["report_artifact"]).read_text(encoding="utf-8"))


def coverage(gate):
    report = report_of(gate)
    assert f"telemetry: {report['coverage_label']}/{report['confidence']} (" in gate["completion_summary_line"]
    return gate["telemetry"]["coverage_label"], report["confidence"]


def gate_with(user, data):
    file = user.twin.folder / "host.jsonl"
    file.write_bytes(data)
    return user.gate("--host-telemetry", file)


def fix(user, *flags):
    user.threads(2)
    user.push()
    assert user.run("address").returncode == 5
    return user.answer("T1,T2 fix: Guarded.", flags=flags)


def test_with_no_events_coverage_is_unavailable(user):
    gate = user.gate().ok().json
    assert coverage(gate) == ("unavailable", "low")
    assert gate["completion_summary_line"].endswith("| duration: no observed duration | slowest: none | issues: none]")


def test_work_that_remains_or_waits_is_no_failure(user):
    assert user.run("review").returncode == 6
    assert user.gate().ok()
    fix(user, "--validation", "pytest=passed@42s").ok()
    gate = user.gate().ok().json
    assert re.fullmatch(
        r"\[gh-address-cr: PASSED \| threads: 0 \| reviews: 0 \| checks: N/A \| telemetry: runtime-only/medium "
        r"\((\d+) events, 100\.0%; runtime only, no host import\) \| sources: runtime \1 \| "
        r"duration: \d+\.\ds observed \| slowest: pytest 42\.0s success \| issues: none\]",
        gate["completion_summary_line"],
    )
    report = report_of(gate)
    assert [row["operation"] for row in report["slowest_operations"]].count("pytest") == 1
    assert report["report_artifact"] == gate["telemetry"]["report_artifact"]


def test_a_validation_that_we_ran_is_counted_once(user):
    fix(user, "--run", "sleep 0.2").ok()
    (workspace,) = Path(user.env["GH_ADDRESS_CR_STATE_DIR"]).glob("*/*/pr-1")
    events = runtime_events(workspace)
    report = report_of(user.gate().ok().json)
    assert [event.operation for event in events if not event.nested] == [
        "gh-address-cr address",
        "validation",
        "gh-address-cr answer",
    ]
    assert report["total_events"] == len(events)
    assert report["total_observed_duration_ms"] == sum(event.duration_ms for event in events if not event.nested)


def test_slow_and_failing_operations_are_flagged_and_the_gate_still_passes(user):
    fix(user).fails(2, "MISSING_VALIDATION_COMMANDS")
    user.answer("T1,T2 fix: Guarded.", flags=("--validation", "make | tee [log]=passed@61s")).ok()
    gate = user.gate().ok().json
    flags = ["make / tee (log) took 61.0s", "gh-address-cr answer failed 1 of 2"]
    assert gate["telemetry"]["inefficiency_flags"] == flags
    assert gate["completion_summary_line"].endswith(f"| issues: {', '.join(flags)}]")
    assert gate["telemetry"]["success_rate"] < 100


@pytest.mark.parametrize(
    "data",
    [LINES.encode(), json.dumps(HOST, indent=2).encode(), f"\n{LINES}\n\n".replace("\n", "\r\n").encode("utf-16")],
    ids=["lines", "array", "windows"],
)
def test_runtime_and_clean_host_events_are_complete(user, data):
    user.run("address").ok()
    gate = gate_with(user, data).ok().json
    assert coverage(gate) == ("complete", "high")
    assert {"source": "codex", "source_type": "host", "event_count": 2} in report_of(gate)["sources"]
    assert gate["telemetry"]["inefficiency_flags"] == ["pytest took 61.5s", "édit failed 1 of 1"]


def test_host_events_alone_are_partial_and_may_lack_timing(user):
    gate = gate_with(user, json.dumps(HOST[1]).encode()).ok().json
    assert coverage(gate) == ("partial", "medium")
    assert gate["telemetry"]["diagnostics"] == ["TELEMETRY_TIMING_UNAVAILABLE"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no event"),
        (b"\xff\xfd\xfc", "not UTF-8"),
        (b"[" * 100_000, "not valid JSON"),
        (f"{LINES}\n{{".encode(), "Event 3 is not a JSON object"),
        (b'{"operation": "x", "status": "success", "duration_ms": NaN}', "Event 1 has a `duration_ms`"),
    ],
    ids=["empty", "binary", "deep", "cut", "nan"],
)
def test_a_faulty_import_is_partial_and_names_its_cause(user, data, cause):
    user.run("address").ok()
    done = gate_with(user, data).ok()
    assert coverage(done.json) == ("partial", "medium")
    assert cause in done.stderr
    assert cause in done.json["telemetry"]["diagnostics"][0]


def test_telemetry_changes_no_verdict(user):
    assert "Cannot read" in user.gate("--host-telemetry", "missing.jsonl").ok().stderr
    user.threads(1)
    gate_with(user, LINES.encode()).fails(5, "FINAL_GATE_UNRESOLVED_REMOTE_THREADS")


def test_an_unusable_events_file_fails_no_command(user):
    (file,) = Path(user.run("address").ok().json["artifact_path"]).glob("runtime-events.*")
    file.write_bytes(b'{"operation": \xff\n' + file.read_bytes())
    assert coverage(user.gate().ok().json) == ("runtime-only", "medium")
    file.unlink()
    file.mkdir()
    assert user.run("address").ok().stderr == ""
    assert coverage(user.gate().ok().json) == ("unavailable", "low")


def test_a_dry_run_records_nothing(user):
    user.threads(1)
    user.run("address")
    (file,) = Path(user.env["GH_ADDRESS_CR_STATE_DIR"]).rglob("runtime-events.*")
    before = file.read_bytes()
    user.answer("T1 reject: No.", flags=("--sink", "stdout")).ok()
    assert file.read_bytes() == before


def test_the_events_file_is_bounded_and_keeps_the_newest(tmp_path):
    activity = Activity()
    activity.operations.extend([Operation("git")] * 100)
    for number in range(100):
        record_command(tmp_path, [str(number)], activity, failed=False)
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 200_000
    assert runtime_events(tmp_path)[-1].operation == "gh-address-cr 99"


_VALUES = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3)


@given(st.lists(st.fixed_dictionaries({}, optional=dict.fromkeys(HOST[0], _VALUES | st.just("success"))), min_size=1))
def test_each_host_row_is_an_event_or_a_problem(tmp_path, rows):
    (file := tmp_path / "host.json").write_text(json.dumps(rows), encoding="utf-8")
    events, problems = host_events(str(file))
    assert len(events) + len(problems) == len(rows)
