import os
import signal
import socket
import subprocess
import sys

import pytest

from gh_address_cr.api import App, Failure, FailureKind, cancelled_when, run_child

posix = pytest.mark.skipif(sys.platform != "linux", reason="It needs signals and /proc.")


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.settimeout(30)
        yield listening


def family(server):
    """A child whose own child moves to another session, and stays connected for as long as it lives."""
    grandchild = [sys.executable, "-c", f"import socket; socket.create_connection({server.getsockname()}).recv(1)"]
    return [sys.executable, "-c", f"import subprocess; subprocess.run({grandchild}, start_new_session=True)"]


def has_died(connection):
    with connection:
        connection.settimeout(30)
        return connection.recv(1) == b""


def test_a_child_gets_its_input_and_environment_and_keeps_its_exit_code():
    code = "import os, sys; print(input(), os.environ['WHO']); sys.exit('bad')"
    done = run_child([sys.executable, "-c", code], seconds=60, stdin=b"hello", env={**os.environ, "WHO": "you"})
    assert (done.returncode, done.stdout.split(), done.stderr.strip()) == (1, [b"hello", b"you"], b"bad")


@pytest.mark.parametrize(
    ("command", "limits", "kind"),
    [
        (["no-such-program"], {"seconds": 60}, FailureKind.SET_UP),
        ([sys.executable, "-c", "import time; time.sleep(600)"], {"seconds": 0}, FailureKind.TIMED_OUT),
        ([sys.executable, "-c", "while True: print('x')"], {"seconds": 60, "most_output": 99}, FailureKind.TOO_LARGE),
    ],
)
def test_the_kind_says_why_it_did_not_finish(command, limits, kind):
    with pytest.raises(Failure) as caught:
        run_child(command, **limits)
    assert caught.value.kind is kind


@posix
def test_cancelling_ends_the_whole_tree(server):
    connections = []

    def wait_for_the_grandchild(pid):
        connections.append(server.accept()[0])

    with cancelled_when(lambda: bool(connections)), pytest.raises(Failure) as caught:
        run_child(family(server), seconds=60, watch=wait_for_the_grandchild)
    assert caught.value.kind is FailureKind.CANCELLED and has_died(connections[0])


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT", "SIGKILL"])
def test_the_tree_does_not_outlive_us(server, name):
    code = (
        "import signal; from gh_address_cr.api import run_child\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler); signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
        f"run_child({family(server)}, seconds=600)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) as parent:
        connection = server.accept()[0]
        parent.send_signal(getattr(signal, name))
    assert has_died(connection)


def test_the_environment_of_an_app_reaches_git(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    settings = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "a.b", "GIT_CONFIG_VALUE_0": "mine"}
    app = App(env={**os.environ, **settings, "GH_ADDRESS_CR_STATE_DIR": str(tmp_path / "state")}, cwd=tmp_path)
    assert app.context.checkout.text("config", "a.b") == "mine"
