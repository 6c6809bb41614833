import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from gh_address_cr.api import Failure
from gh_address_cr_service.sandbox import Sandbox
from harness import FILE, PROGRAM, write_program
from operator_kit import LINTED, LINTER, eventually, reviews

PROBE = """\
import json, os, pathlib, socket, sys

def works(action):
    try:
        action()
    except OSError:
        return False
    return True

given = json.loads(sys.argv[1])
# The prefix itself is only a mount point, which for an environment under /tmp lies in the sandbox's own scratch.
installed = (f"{sys.prefix}/bin", f"{sys.prefix}/lib")
seen = {
    "head": pathlib.Path("src/app.py").read_text(),
    "readable": [path for path in given["secrets"] if works(lambda: pathlib.Path(path).read_bytes()[:1] or open("/"))],
    "writable": [path for path in ("/", "/usr", *installed, ".", "/tmp") if os.access(path, os.W_OK)],
    "network": works(lambda: socket.create_connection(("127.0.0.1", given["port"]), 2)),
    "variables": sorted(set(os.environ) & set(given["variables"])),
}
print(json.dumps([{"title": "Probe", "body": json.dumps(seen), "path": "src/app.py", "line": 1}]))
"""


def is_running(pid):
    state = subprocess.run(["ps", "-o", "state=", "-p", str(pid)], capture_output=True).stdout.strip()
    return state not in (b"", b"Z")


def test_an_adapter_sees_the_head_and_nothing_of_ours(operator, model, repo, bubblewrap):
    pull = repo.add_pull({FILE: "x = 1", "probe.py": "print('[]')"})
    (operator.folder / "probe.py").write_text(PROBE, encoding="utf-8")
    (operator.folder / "ro-token.json").write_text("{}", encoding="utf-8")
    (private := operator.cwd / ".netrc").write_text("private", encoding="utf-8")
    secrets = (
        private,
        operator.config,
        operator.folder / "ro-token.json",
        operator.cwd / "state/service/service.sqlite",
    )
    given = {
        "secrets": list(map(str, secrets)),
        "port": int(model.root.rpartition(":")[2]),
        "variables": ["GH_ENTERPRISE_TOKEN", "OPENAI_API_KEY", "GH_ADDRESS_CR_STATE_DIR"],
    }
    # Even a folder that is shown on purpose keeps our files hidden.
    operator.configure(LINTED | {"adapter": ["python", "probe.py", json.dumps(given)]}, sandbox_paths=[".", "../state"])
    operator.once()
    seen = json.loads(pull.threads[0].comments[0].body.split("\n\n")[1])
    assert seen == {"head": "x = 1", "readable": [], "writable": [".", "/tmp"], "network": False, "variables": []}


def test_an_adapter_in_its_own_virtual_environment_is_found(operator, repo, bubblewrap):
    venv.create(tools := operator.folder / "my tools", symlinks=True)
    next(tools.glob("lib/*/site-packages")).joinpath("linter.py").write_text(LINTER, encoding="utf-8")
    write_program(
        tools / "bin/lint", f"#!/bin/sh\n'''exec' \"{tools}/bin/python\" \"$0\" \"$@\"\n' '''\nimport linter\n"
    )
    pull = repo.add_pull({FILE: "# TODO\n", "linter.py": "print('[]')"})
    operator.configure(LINTED | {"adapter": ["my tools/bin/lint"]})
    operator.once()
    assert len(pull.threads) == 1


def test_a_script_that_only_the_pull_request_has_is_not_run(operator, repo):
    pull = repo.add_pull({"theirs.py": "print('[]')"})
    operator.configure(LINTED | {"adapter": [sys.executable, "theirs.py"]})
    operator.once()
    assert not reviews(pull) and str(operator.folder / "theirs.py") in operator.status()["pull_requests"][0]["error"]


@pytest.mark.parametrize("kind", ["bubblewrap", "none"])
def test_time_and_memory_are_limited(tmp_path, bubblewrap, kind):
    with pytest.raises(Failure, match="time limit"):
        Sandbox(kind=kind, seconds=0.3).run(["sleep", "60"], tmp_path)
    sandbox = Sandbox(kind=kind, memory_mb=100)
    assert b"MemoryError" in sandbox.run([sys.executable, "-c", "bytearray(200 * 2**20)"], tmp_path).stderr
    several = "import os, time; os.fork(); os.fork(); held = b'x' * 50 * 2**20; time.sleep(60)"
    with pytest.raises(Failure, match="memory limit"):
        sandbox.run([sys.executable, "-c", several], tmp_path)


def test_with_no_sandbox_a_command_keeps_its_exit_code_and_leaves_nothing_running(tmp_path):
    done = Sandbox(kind="none").run(["sh", "-c", "sleep 600 & echo $!; exit 3"], tmp_path)
    assert (done.returncode, done.stderr) == (3, b"")
    eventually(lambda: not is_running(int(done.stdout)))


def test_bubblewrap_works_for_an_ordinary_user_and_shows_no_file_for_being_named(bubblewrap):
    code = """
import os, pathlib, tempfile
from gh_address_cr_service.sandbox import choose_sandbox
os.environ["PATH"] = os.defpath
# Python may live where only root can read, so load what is imported lazily, and what only a slow command needs.
with tempfile.TemporaryDirectory() as folder:
    choose_sandbox("bubblewrap").run(["sleep", "0.2"], pathlib.Path(folder))
os.setuid(os.getuid() or 65534)
with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile() as private:
    argv = ["sh", "-c", 'sleep 0.2; id -u > me; cat me -; ls "$0"', private.name]
    done = choose_sandbox("bubblewrap").run(argv, pathlib.Path(folder), stdin=b"given")
print(done.stdout.decode())
print(done.stderr.decode())
"""
    user, given, error = subprocess.check_output([sys.executable, "-c", code], text=True).split("\n", 2)
    assert int(user) > 0 and given == "given" and "No such file" in error


@pytest.fixture
def bare_path(operator):
    """A PATH with git, and no sandbox's program."""
    (folder := operator.cwd / "bin").mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    operator.env["PATH"] = f"{folder}{os.pathsep}{Path(PROGRAM).parent}"
    del operator.defaults["sandbox"]
    return folder


def test_with_no_working_sandbox_it_refuses_to_start(operator, twin, bare_path):
    write_program(bare_path / "bwrap", "#!/bin/sh\necho No namespaces >&2; exit 1")
    operator.configure(LINTED)
    refusal = operator.run("watch", "--once", "--json").fails(5, "SANDBOX_UNAVAILABLE").json["next_action"]
    assert all(words in refusal for words in ("No namespaces", "apt install bubblewrap", 'sandbox = "none"'))
    assert not twin.requests


def test_dockers_command_line(operator, repo, bare_path):
    """No engine runs: a script stands in for the client, and records how it was called."""
    record = operator.cwd / "call.json"
    script = f"import json, os, sys; json.dump([sys.argv, dict(os.environ)], open({str(record)!r}, 'w')); print('[]')"
    write_program(bare_path / "docker", f"#!{sys.executable}\n{script}")
    pull = repo.add_pull({FILE: "x = 1"})
    operator.configure(LINTED | {"adapter": ["python", "lint.py"]}, sandbox_image="linters:1", sandbox_memory_mb=512)
    operator.once()
    argv, env = json.loads(record.read_text(encoding="utf-8"))
    line, script = " ".join(argv), operator.folder / "lint.py"
    for flags in ("--network none", "--read-only", "--cap-drop ALL", "--memory 512m", "--pids-limit", "--user"):
        assert flags in line
    checkout = argv[argv.index("--workdir") + 1]
    volumes = [argv[index + 1] for index, word in enumerate(argv) if word == "--volume"]
    assert volumes == [f"{script}:{script}:ro", f"{checkout}:{checkout}:rw"]
    assert line.endswith(f"--entrypoint timeout linters:1 -s KILL 310 python {script}")
    assert not any(name.endswith(("TOKEN", "KEY")) for name in env) and len(reviews(pull)) == 1
