"""Each fault at every request, in turn. Nothing is lost, nothing is posted twice, and no partial read passes."""

import json
from itertools import count

import pytest

from harness import FILE
from standins.gitlab import Fault, Job

GARBAGE = (200, {"Content-Type": "text/html"}, b"<html>Maintenance</html>")
FAULTS = {
    "502 before": Fault.ERROR_BEFORE,
    "502 after": Fault.ERROR_AFTER,
    "lost response": Fault.DROP_AFTER,
    "429": Fault.SECONDARY_LIMIT,
    "garbage": GARBAGE,
    "kill": Fault.DROP_AFTER,
}


def answering(mr):
    """The command, its input, the phrases that must each be published once, and the threads left open."""
    threads = [mr.add_thread(FILE, 1, "Why?"), mr.add_thread(None, None, "And why?")]
    comment = mr.comment("A thought").notes[0]
    lines = [f"gitlab-thread:{thread.id} reject: Reason {n}." for n, thread in enumerate(threads)]
    return (
        ["answer"],
        "\n".join([*lines, f"comment:{comment.id} defer: Later."]),
        ["Reason 0.", "Reason 1.", "Later."],
        0,
    )


def reviewing(mr):
    findings = [{"title": "Bug", "body": f"At {line}.", "path": FILE, "line": line} for line in (2, 3, 90)]
    return ["review", "--sink", "gitlab"], json.dumps(findings), ["At 2.", "At 3.", "At 90.", "Review of"], 2


class Strike:
    """Spoils the request at one position, and kills `victim` there."""

    def __init__(self, position, fault, *, only_writes):
        self.position, self.fault, self.only_writes = position, fault, only_writes
        self.counter, self.has_struck, self.victim = count(1), False, None

    def __call__(self, request):
        if (self.only_writes and not request.is_write) or next(self.counter) != self.position:
            return None
        self.has_struck = True
        if self.victim:
            self.victim.kill()
        return self.fault


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.parametrize("scenario", [answering, reviewing])
def test_a_fault_at_any_request_ends_with_everything_posted_once(twin, mr, user, command, scenario, name):
    file = twin.folder / "input"
    draft = mr.add_draft("agent", "Unfinished")
    twin.world.note_limit = (10_000, 1)
    for position in count(1):
        mr.discussions.clear()
        user.env["GH_ADDRESS_CR_STATE_DIR"] = str(twin.folder / f"state-{position}")
        words, text, phrases, left_open = scenario(mr)
        file.write_text(text, encoding="utf-8")
        argv = [*words, mr.url, "--input", str(file)]
        # To a read, one fault is as good as another.
        twin.intercept = strike = Strike(position, FAULTS[name], only_writes=name != "502 before")
        if name == "kill":
            with user.start(*argv, target=False) as strike.victim:
                strike.victim.stdout.read()
        assert command(*argv) == 0, position
        assert [mr.text().count(phrase) for phrase in phrases] == [1] * len(phrases), position
        assert (len(mr.unresolved), mr.drafts) == (left_open, [draft]), position
        if not strike.has_struck:
            assert position > 3
            break


@pytest.mark.parametrize("name", ["502 before", "lost response"])
def test_a_fault_at_any_request_ends_with_one_retry_one_issue_and_one_request(twin, mr, user, command, name):
    twin.world.note_limit = (10_000, 1)
    for position in count(1):
        for made in (mr.discussions, mr.quick_actions, mr.project.issues):
            made.clear()
        user.lose_ledger()
        thread = mr.add_thread(FILE, 1, "Why?")
        mr.set_verdict("requested_changes")
        pipeline = mr.add_pipeline(Job("test", "failed"))
        twin.intercept = strike = Strike(position, FAULTS[name], only_writes=name != "502 before")
        lines = ("-m", f"gitlab-thread:{thread.id} track: Later.", "-m", "check:test rerun: A flake.")
        assert command("answer", mr.url, *lines) == 0, position
        assert (len(pipeline.jobs), len(mr.project.issues), mr.quick_actions) == (2, 1, ["request_review"]), position
        assert user.answered_once(thread), position
        if not strike.has_struck:
            assert position > 5
            break


def test_the_gate_never_passes_on_a_partial_read(twin, mr, command):
    mr.project.pipeline_must_succeed = True
    mr.add_pipeline(Job("test"), merged_results=True)
    assert command("final-gate", mr.url) == 0
    paths = {request.path for request in twin.requests}
    assert len(paths) > 10
    for path in paths:
        for fault in (Fault.ERROR_BEFORE, (403, {}, b"{}")):
            twin.intercept = lambda request, path=path, fault=fault: fault if request.path == path else None
            assert command("final-gate", mr.url) == 5, path
