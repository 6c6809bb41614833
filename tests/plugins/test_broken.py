import pytest

from harness import FILE

PRODUCER = """
import sys, threading
from gh_address_cr import hookimpl
from gh_address_cr.api import Finding, Report

class Producer:
    name = __name__
    def produce(self, request):
        {body}

@hookimpl
def gh_address_cr_producers():
    return [Producer()]
"""
GOOD = PRODUCER.format(body=f"return Report(findings=(Finding(title='Found', path={FILE!r}, line=1),))")
BROKEN = {
    "syntax": ("def (", "SyntaxError"),
    "import": ("import not_installed", "not_installed"),
    "exit": ("raise SystemExit(0)", "SystemExit"),
    "version": (GOOD + "API_VERSION = 2", "wants API version 2"),
    "misspelt": (GOOD.replace("_producers()", "_producer()"), "gh_address_cr_producer"),
    "argument": (GOOD.replace("_producers()", "_producers(settings)"), "settings"),
    "hook": (GOOD.replace("return [Producer()]", "raise KeyError('oops')"), "oops"),
    "nameless": (GOOD.replace("name = __name__", ""), "'name'"),
}


@pytest.fixture(autouse=True)
def good_plugin(user, site, install):
    user.env["PYTHONPATH"] = str(site)
    install("good", GOOD)


@pytest.mark.parametrize(("code", "cause"), BROKEN.values(), ids=BROKEN)
def test_a_broken_plugin_is_named_and_skipped_unless_it_is_needed(user, install, code, cause):
    install("bad", code)
    done = user.run("review", "--producer", "good").fails(5, "WAITING_FOR_FIX")
    assert done.stderr.count("Skipped the plugin bad") == 1
    assert cause in user.run("review", "--producer", "bad").fails(5, "PLUGIN_UNAVAILABLE").json["next_action"]
    listed = {row["name"]: row for row in user.run("plugins", target=False).ok().json["plugins"]}
    assert (listed["bad"]["loaded"], listed["good"]["producers"]) == (False, ["good"])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("raise KeyError('oops')", "crashed"),
        ("sys.exit(0)", "crashed"),
        ("return None", "crashed"),
        ("return Report(findings=({'title': 'A dict'},))", "crashed"),
        ("return Report(findings=(Finding(title='Text for a line', line='1'),))", "crashed"),
        ("return Report(verdict='fine')", "crashed"),
        ("threading.Event().wait()", "did not finish"),
    ],
)
def test_a_producer_that_crashes_or_hangs_is_named_and_the_rest_go_on(user, install, body, cause):
    install("bad", PRODUCER.format(body=body))
    limit = ("--producer-timeout", 5) if cause == "did not finish" else ()
    done = user.run("review", "--producer", "bad", "--producer", "good", *limit, "--sink", "github")
    (problem,) = done.fails(5, "REVIEW_INCOMPLETE").json["problems"]
    assert f"The producer bad {cause}" in problem
    assert ["Found" in thread.comments[0].body for thread in user.pull.threads] == [True]


def test_a_producer_may_print_and_give_absolute_paths(user, install):
    found = f"Finding(title='Found', path=str(request.root / {FILE!r}), line=1)"
    install("loose", PRODUCER.format(body=f"print('Working'); return Report(findings=({found},))"))
    done = user.run("review", "--producer", "loose", "--sink", "github").ok()
    assert done.json["findings_count"] == 1 and "Working" in done.stderr
    assert [thread.path for thread in user.pull.threads] == [FILE]


def test_an_unfinished_sink_is_named(user, install):
    install("half", GOOD.replace("_producers", "_sinks"))
    assert (
        "`provider`" in user.run("review", "--producer", "good", "--sink", "half").fails(5, "PLUGIN_UNAVAILABLE").stderr
    )


def test_a_crashed_run_closes_nothing(user, site):
    user.run("review", "--producer", "good").fails(5, "WAITING_FOR_FIX")
    (site / "good.py").write_text(PRODUCER.format(body="raise KeyError"), encoding="utf-8")
    user.run("review", "--producer", "good", "--sync").fails(5, "PRODUCER_FAILED")
    user.gate().fails(5, "FINAL_GATE_BLOCKING_LOCAL_ITEMS")


def test_a_command_that_cannot_be_imported_says_why_and_replaces_no_built_in(user, install):
    commands = "{'mine': 'gone:command', 'version': 'gone:command'}"
    install("bad", f"from gh_address_cr import hookimpl\n@hookimpl\ndef gh_address_cr_commands(): return {commands}")
    assert "mine" in user.run("--help", target=False).ok().stdout
    assert "gone" in user.run("mine").fails(5, "PLUGIN_UNAVAILABLE").stderr
    user.run("version", target=False).ok()
