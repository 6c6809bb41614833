"""What every command shares: the help, what is loaded, the first connection, and the process's streams."""

import re
import subprocess
import sys

import click
import pytest

from gh_address_cr.cli.kit import CommandEntry, Invocation
from gh_address_cr.cli.root import root
from harness import PROGRAM, Terminal, install_plugin

THIRD_PARTY = '''
import click
from gh_address_cr import hookimpl

@click.command()
def tally():
    """Count the items that block, and go on about it for longer than one line of a terminal can hold."""

@hookimpl
def gh_address_cr_commands():
    return {"tally": tally, "secret": click.Command("secret", hidden=True)}
'''


def loaded_by(user, *words):
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import gh_address_cr.__main__"
    done = subprocess.run([sys.executable, "-c", code, *words], env=user.env, cwd=user.cwd, capture_output=True)
    assert done.returncode == 0, done
    return set(done.stdout.decode().splitlines()[-1].split())


def test_each_summary_is_its_commands_first_paragraph():
    ctx = click.Context(root, obj=Invocation())
    entries = {name: place for name in root.list_commands(ctx) if isinstance(place := root.places[name], CommandEntry)}
    assert {"address", "comment", "launchpad", "watch"} <= entries.keys()
    for name, entry in entries.items():
        assert entry.summary == " ".join(root.get_command(ctx, name).help.partition("\n\n")[0].split())


def test_help_is_grouped_and_whole(tmp_path):
    install_plugin(tmp_path, "third", THIRD_PARTY)
    terminal = Terminal(tmp_path, tmp_path, {"PYTHONPATH": str(tmp_path)})
    text = terminal.run("--help").ok().stdout
    assert re.findall(r"^(\S.*):\n  ([a-z-]+)", text, re.M)[1:] == [
        ("The loop", "address"),
        ("Findings", "review"),
        ("The service", "watch"),
        ("Set-up", "doctor"),
        ("The protocol for many agents", "agent"),
        ("From plugins", "tally"),
    ]
    assert text.endswith("can hold.\n") and "secret " not in text
    for each in (text, terminal.run("agent --help").stdout, terminal.run("agent orchestrate --help").stdout):
        assert not re.search(r"\w\.\.\.$", each, re.M)


def test_a_command_loads_only_what_it_uses(user):
    user.threads(1)
    user.run("address")
    modules = loaded_by(user, "--help")
    assert not {name for name in modules if ".cli.commands" in name or name in ("attrs", "cattrs")}
    modules = loaded_by(user, "agent", "leases", *user.target)
    assert not modules & {"ssl", "requests", "gh_address_cr.model.forge", "gh_address_cr_github.client"}
    assert not loaded_by(user, "active-pr") & {"cattrs", "requests"}


@pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full.")
@pytest.mark.parametrize(
    ("line", "exit_code", "said"),
    [
        ("version >/dev/full", 5, "No space left on device"),
        ("--help >&-", 5, "Bad file descriptor"),
        ("version >/dev/full 2>/dev/full", 5, ""),
        ("nonsense 2>&- <&-", 2, ""),
        ("nonsense 2>/dev/full", 2, ""),
    ],
)
def test_lost_output_is_said_and_fails(tmp_path, line, exit_code, said):
    done = Terminal(tmp_path, tmp_path).shell(f"{PROGRAM} {line}")
    message = said and f"The command ran, but its output could not be written: {said}.\n"
    assert (done.returncode, done.stderr) == (exit_code, message)


def test_a_reader_that_has_gone_is_no_news_and_stops_no_reply(user):
    (thread,) = user.threads(1)
    user.run("address")
    with user.start("answer", "--input", "-") as process:
        process.stdout.close()
        process.stdin.write("T1 reject: It is checked above.")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == ("", 141)
    assert user.answered_once(thread)


@pytest.mark.skipif(sys.platform == "win32", reason="It needs ulimit.")
def test_doctor_sees_a_disk_that_takes_files_but_no_data(tmp_path):
    done = Terminal(tmp_path, tmp_path).shell(f"git init -q; ulimit -f 8; {PROGRAM} doctor --machine")
    assert "Free some space" in done.fails(5, "DOCTOR_FAILED").stdout
