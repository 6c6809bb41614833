"""Each fault at every request of a publishing command, in turn. Nothing is lost, and nothing is posted twice."""

import json
from itertools import count

import pytest

from gh_address_cr.cli.kit import Invocation
from gh_address_cr.cli.root import run
from gh_address_cr.session.app import App
from standins.launchpad import SAMPLE_DIFF, Fault

GATEWAY = (502, {"Content-Type": "text/html"}, "<html>Bad gateway</html>")
# Each fault, and whether the command gets past it by itself.
FAULTS = {
    "hang-up": (Fault(), True),
    "lost response": (Fault(applied=True), True),
    "502 before": (Fault(GATEWAY), True),
    "502 after": (Fault(GATEWAY, applied=True), True),
    "429": (Fault((429, {}, "Slow down")), False),
    "garbage": (Fault((200, {}, "<html>Maintenance</html>"), applied=True), False),
    "kill": (Fault(applied=True), False),
}


def answering(proposal):
    """The command, its input, and the phrases that each comment must end up with."""
    proposal.add_inline_comment(8, "Why?")
    proposal.add_preview_diff(SAMPLE_DIFF)
    proposal.add_inline_comment(8, "Why still?")
    vote = proposal.add_comment("Needs a test", vote="Needs Fixing")
    old, new = (f"launchpad-thread:{diff.id}-8" for diff in proposal.diffs)
    lines = f"{old} reject: First.\n{new} reject: Second.\nreview:{vote.id} defer: Later."
    return ["answer"], lines, [["First."], ["Second.", "Later."]]


def reviewing(proposal):
    near = {"title": "Near", "body": "Inside.", "path": "greet.py", "line": 2, "severity": "P1"}
    far = {"title": "Far", "body": "Outside.", "path": "greet.py", "line": 90}
    return ["review", "--sink", "launchpad"], json.dumps([near, far]), [["Inside.", "Outside."]]


class Strike:
    """Spoils the request at one position, and kills `victim` there."""

    def __init__(self, position, fault):
        self.left, self.fault, self.victim = position, fault, None

    def __call__(self, request):
        if request.path.startswith("/git/"):  # git's faults have their own test.
            return None
        self.left -= 1
        if self.left:
            return None
        if self.victim:
            self.victim.kill()
        return self.fault


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.parametrize("scenario", [answering, reviewing])
def test_a_fault_at_any_request_ends_with_everything_posted_once(lp, member, scenario, name, monkeypatch, capsys):
    fault, recovers = FAULTS[name]
    monkeypatch.setattr("time.sleep", lambda seconds: None)

    def command(argv):
        exit_code = run(argv, Invocation(App(env=member.env, cwd=member.cwd)))
        assert "SYSTEM_ERROR" not in capsys.readouterr().out
        return exit_code

    for position in count(1):
        lp.proposals[:] = [proposal := lp.add_proposal()]
        words, text, expected = scenario(proposal)
        (member.cwd / "input").write_text(text, encoding="utf-8")
        argv = [*words, proposal.url, "--input", str(member.cwd / "input")]
        lp.fault = strike = Strike(position, fault)
        if name == "kill":
            with member.start(*argv, target=False) as strike.victim:
                strike.victim.stdout.read()
            exit_code = strike.victim.returncode
        else:
            exit_code = command(argv)
        lp.fault = lambda request: None
        assert exit_code == 0 or (not recovers and command(argv) == 0), position

        posted = [" ".join((c.content, *c.inline_comments.values())) for c in proposal.comments if c.author == lp.user]
        assert len(posted) == len(expected), position
        for body, phrases in zip(posted, expected, strict=True):
            assert [body.count(phrase) for phrase in phrases] == [1] * len(phrases), position
        if strike.left > 0:
            assert position > 10
            break


@pytest.mark.parametrize("part", ["all_comments", "preview_diffs", "getInlineComments", "diff.txt", "getStatusReports"])
def test_the_gate_never_passes_on_a_partial_read(lp, proposal, member, part):
    proposal.add_inline_comment(8, "Why?")
    lp.fault = lambda request: Fault(GATEWAY) if part in f"{request.path}{request.params}" else None
    done = member.gate().fails(5, "FINAL_GATE_EVALUATION_FAILED")
    assert "token=" not in done.stdout + done.stderr
