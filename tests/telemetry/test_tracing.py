import json
import re
import signal
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

from gh_address_cr.telemetry import sanitize_cli_argv
from harness import FILE
from standins.otlp import Collector, attributes

HIDDEN = "[redacted]"
TRACE, PARENT = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"


@pytest.fixture(autouse=True)
def no_opt_out(user):
    del user.env["DISABLE_TELEMETRY"], user.env["DO_NOT_TRACK"]


@pytest.fixture
def collector(user):
    with Collector() as running:
        user.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = running.url
        yield running


def test_an_invocation_has_one_root_span_and_work_that_remains_is_no_error(user, collector):
    user.threads(1)
    assert user.run("address", "--lean").returncode == 5
    root, found = collector.root, attributes(collector.root)
    words = ["gh-address-cr", "address", HIDDEN, HIDDEN, HIDDEN]
    assert (root.kind, root.status.code, root.parent_span_id) == (
        Span.SPAN_KIND_INTERNAL,
        Status.STATUS_CODE_UNSET,
        b"",
    )
    assert [path for path, *_ in collector.requests] == ["/v1/traces"]
    assert attributes(collector.batches[0].resource)["service.name"] == "gh-address-cr"
    assert [event.name for event in root.events] == ["read"]
    assert found.pop("process.pid") != found.pop("process.parent_pid")
    assert re.fullmatch("[0-9a-f]{32}", found.pop("vcs.repository.name"))
    assert json.loads(found.pop("gen_ai.tool.call.arguments")) == words
    assert found == {
        "process.executable.name": "gh-address-cr",
        "process.exit.code": 5,
        "process.command_args": words,
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "address",
        "vcs.provider.name": "github",
        "vcs.change.id": "1",
        "vcs.change.state": "open",
    }


def test_requests_and_subprocesses_are_children_and_no_data_reaches_a_span(user, collector):
    thread = user.pull.add_thread(FILE, 1, "marmalade")
    user.push()
    user.run("address")
    collector.requests.clear()
    user.env["OTEL_EXPERIMENTAL_RESOURCE_DETECTORS"] = "process"
    user.run("answer", "-m", "T1 fix: porcupine", "--run", "echo xylophone").ok()
    root = collector.root
    children = [span for span in collector.spans if span != root]
    assert {"forge.read", "forge.write", "git", "validation"} <= {span.name for span in children}
    assert {"read", "validate", "decide", "publish"} <= {event.name for event in root.events}
    for span in children:
        assert span.parent_span_id == root.span_id
        assert root.start_time_unix_nano <= span.start_time_unix_nano <= span.end_time_unix_nano
        assert {key.split(".")[1] for key in attributes(span)} == {"category", "attempts", "duration_ms", "outcome"}
    sent = "".join(str(headers) + body.decode("latin-1") for _, headers, body in collector.requests)
    private = (thread.node_id, str(user.cwd), FILE, user.env["GH_HOST"], user.env["GH_ENTERPRISE_TOKEN"])
    assert not [text for text in ("marmalade", "porcupine", "xylophone", "acme", "widgets", *private) if text in sent]


def test_a_failed_validation_is_a_failed_child_and_no_crash(user, collector):
    user.threads(1)
    user.push()
    user.run("address")
    collector.requests.clear()
    user.run("answer", "-m", "T1 fix: Done.", "--run", "exit 3").fails(5, "VALIDATION_FAILED")
    (span,) = (span for span in collector.spans if span.name == "validation")
    assert attributes(span)["gh_address_cr.outcome"] == "failure"
    assert "error.type" not in attributes(collector.root)


def test_a_local_branch_is_not_named(user, collector):
    user.pull.repo.git("checkout", "-qb", "secret-plans")
    user.run("address", "local:main", target=False).ok()
    assert attributes(collector.root)["vcs.provider.name"] == "local"
    assert b"secret-plans" not in collector.requests[0][2]


def test_a_command_session_is_one_invocation(user, collector):
    steps = {"operations": [{"argv": ["address", *user.target]}, {"argv": ["final-gate", *user.target]}]}
    user.run("command-session", "--input", "-", stdin=json.dumps(steps), target=False).ok()
    assert attributes(collector.root)["gen_ai.tool.name"] == "command-session"
    assert sum(span.name == "forge.read" for span in collector.spans) >= 2


@pytest.mark.parametrize(
    ("traceparent", "parent"), [(f"00-{TRACE}-{PARENT}-01", PARENT), (f"00-{'0' * 32}-{PARENT}-01", ""), ("junk", "")]
)
def test_only_a_well_formed_traceparent_is_the_parent(user, collector, traceparent, parent):
    user.env["TRACEPARENT"] = traceparent
    user.run("version", target=False).ok()
    assert (collector.root.parent_span_id.hex(), collector.root.trace_id.hex() == TRACE) == (parent, bool(parent))
    assert not [key for key in attributes(collector.root) if key.startswith("vcs.")]


@pytest.mark.parametrize("own", ["mine", ""])
def test_the_conversation_comes_from_our_variable_before_the_hosts(user, collector, own):
    user.env |= {"GH_ADDRESS_CR_CONVERSATION_ID": own, "CLAUDE_CODE_SESSION_ID": "hosts", "AI_AGENT": "codex"}
    user.run("agent manifest", target=False).ok()
    found = attributes(collector.root)
    expected = ("mine", "GH_ADDRESS_CR_CONVERSATION_ID") if own else ("hosts", "CLAUDE_CODE_SESSION_ID")
    assert (found["gen_ai.conversation.id"], found["gen_ai.conversation.id.source"]) == expected
    assert (found["gen_ai.agent.name"], found["gen_ai.tool.name"]) == ("codex", "agent manifest")


def test_the_traces_endpoint_wins_and_is_used_as_it_is(user, collector):
    user.env["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"] = f"{collector.url}/mine"
    assert user.run("hunter2", target=False).returncode == 2
    assert [path for path, *_ in collector.requests] == ["/mine"]
    assert attributes(collector.root)["process.command_args"] == ["gh-address-cr", HIDDEN]


@pytest.mark.parametrize(
    "settings",
    [{"DISABLE_TELEMETRY": "1"}, {"DO_NOT_TRACK": "1"}, {"DO_NOT_TRACK": "True"}, {"OTEL_EXPORTER_OTLP_ENDPOINT": ""}],
)
def test_without_an_endpoint_or_with_an_opt_out_opentelemetry_is_not_even_imported(user, collector, settings):
    user.env |= settings | {"PYTHONPROFILEIMPORTTIME": "1"}
    imported = user.run("address").ok().stderr
    assert "gh_address_cr.timing.tracer" in imported
    assert "opentelemetry" not in imported
    assert collector.requests == []


@pytest.mark.parametrize("fault", ["hangs", "errs", "refuses", "misconfigured"])
def test_a_broken_collector_changes_no_output(user, fault):
    expected = user.run("version", target=False)
    with Collector() as collector:
        collector.status = None if fault == "hangs" else 503
        user.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = collector.url
        if fault == "misconfigured":
            user.env |= {"OTEL_EXPORTER_OTLP_COMPRESSION": "zip", "OTEL_SPAN_EVENT_COUNT_LIMIT": "many"}
        done = None if fault == "refuses" else user.run("version", target=False)
    done = done or user.run("version", target=False)
    assert collector.requests or fault in ("refuses", "misconfigured")
    assert (done.returncode, done.stdout, done.stderr) == (0, expected.stdout, "")


@pytest.mark.parametrize(("error", "kind"), [("TimeoutError", "timeout"), ("LookupError", "_OTHER")])
def test_a_crash_has_a_type_and_no_message(user, collector, error, kind):
    program = f"""
from gh_address_cr.cli import root
from gh_address_cr.cli.commands import version
def crash(**_): raise {error}("marmalade")
version.version.callback = crash
root.main()"""
    assert subprocess.run([sys.executable, "-c", program, "version"], env=user.env, capture_output=True).returncode == 5
    assert (attributes(collector.root)["error.type"], collector.root.status.code) == (kind, Status.STATUS_CODE_ERROR)
    assert b"marmalade" not in collector.requests[0][2]


def test_an_interrupt_is_traced(user, collector, tmp_path):
    started = tmp_path / "started"
    with user.start("adapter", "sh", "-c", f"touch {started}; sleep 3") as process:
        while not started.exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        process.wait()
    found = attributes(collector.root)
    assert (found["error.type"], found["process.exit.code"]) == ("keyboard_interrupt", 130)


def test_a_program_can_trace_with_our_settings(user, collector):
    program = """
from gh_address_cr.telemetry import initialize_telemetry, shutdown_telemetry
initialize_telemetry().start_span("mine").end()
shutdown_telemetry()
shutdown_telemetry()"""
    subprocess.run([sys.executable, "-c", program], env=user.env, check=True)
    assert [span.name for span in collector.spans] == ["mine"]


@given(st.lists(st.one_of(st.text(), st.sampled_from(["address", "agent", "publish", "--why", "--"]))))
def test_nothing_after_the_command_survives_sanitising(rest):
    argv = ["/home/me/bin/gh-address-cr", "--human", "agent", "publish", *rest]
    assert sanitize_cli_argv(argv) == ["gh-address-cr", HIDDEN, "agent", "publish", *[HIDDEN] * len(rest)]
