"""Each fault at every request of a publishing command, in turn. Nothing is lost, and nothing is posted twice."""

from collections import Counter
from itertools import count

import pytest

from standins.launchpad import SAMPLE_DIFF, Fault

GATEWAY = (502, {"Content-Type": "text/html"}, "<html>Bad gateway</html>")
FAULTS = {
    "hang-up": Fault(),
    "lost response": Fault(applied=True),
    "502 after the write": Fault(GATEWAY, applied=True),
    "429": Fault((429, {}, "Slow down")),
    "garbage": Fault((200, {}, "<html>Maintenance</html>"), applied=True),
    "kill": Fault(applied=True),
}


def answering(proposal):
    proposal.add_inline_comment(8, "Why?")
    proposal.add_preview_diff(SAMPLE_DIFF)
    proposal.add_inline_comment(8, "Why still?")
    proposal.add_comment("Needs a test", vote="Needs Fixing")
    lines = [f"launchpad-thread:{diff.id}-8 reject: Reply {diff.id}." for diff in proposal.diffs]
    lines.append(f"review:{proposal.comments[-1].id} defer: Later.")
    return ["answer"], "\n".join(lines), 2, [*(f"Reply {diff.id}." for diff in proposal.diffs), "Later."]


def reviewing(proposal):
    findings = '[{"title": "Near", "body": "Inside.", "path": "greet.py", "line": 2, "severity": "P1"},'
    findings += '{"title": "Far", "body": "Outside.", "path": "greet.py", "line": 90}]'
    return ["review", "--sink", "launchpad"], findings, 1, ["Inside.", "Outside."]


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.parametrize("scenario", [answering, reviewing])
def test_a_fault_at_any_request_ends_with_everything_posted_once(lp, member, scenario, name):
    for position in count(1):
        proposal = lp.add_proposal()
        lp.proposals[:] = [proposal]
        member.target = [proposal.url]
        (command, *flags), text, comments, phrases = scenario(proposal)
        with member.start(command, "--input", "-", *flags) as process:
            lp.fault = strike = Strike(position, name, process)
            _, errors = process.communicate(text, timeout=60)
        lp.fault = lambda request: None
        assert "Traceback" not in errors and process.returncode in (0, 5, -9), (position, errors)
        if process.returncode:
            member.run(command, "--input", "-", *flags, stdin=text).ok()

        posted = [comment for comment in proposal.comments if comment.author == lp.user]
        texts = " ".join(text for comment in posted for text in (comment.content, *comment.inline_comments.values()))
        assert (len(posted), [texts.count(phrase) for phrase in phrases]) == (comments, [1] * len(phrases)), position
        if strike.seen.total() < position:
            assert strike.seen["POST"] == comments
            break


class Strike:
    """Spoils the request at one position."""

    def __init__(self, position, name, process):
        self.position, self.name, self.process, self.seen = position, name, process, Counter()

    def __call__(self, request):
        self.seen[request.method] += 1
        if self.seen.total() != self.position:
            return None
        if self.name == "kill":
            self.process.kill()
        return FAULTS[self.name]


@pytest.mark.parametrize("part", ["all_comments", "preview_diffs", "getInlineComments", "diff.txt", "getStatusReports"])
def test_the_gate_never_passes_on_a_partial_read(lp, proposal, member, part):
    proposal.add_inline_comment(8, "Why?")
    lp.fault = lambda request: Fault(GATEWAY) if part in f"{request.path}{request.params}" else None
    done = member.gate().fails(5, "LAUNCHPAD_NETWORK_FAILED")
    assert "token=" not in done.stdout + done.stderr
