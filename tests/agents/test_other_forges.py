"""The same protocol on a merge proposal and on a branch with no forge."""

import json
from pathlib import Path

from harness import Terminal
from standins.launchpad import SAMPLE_DIFF, LaunchpadTwin


def work_through(user, path, push):
    """T1 by a lease, T2 by a batch and T3 in one call."""
    user.run("address")
    user.run("agent classify", "T1", "--classification", "fix", "--note", "Real").ok()
    request = user.run("agent next", "--role", "fixer", "--agent-id", "a").ok().json["request_path"]
    user.run("agent resolve", "T3", "--disposition", "reject", "--why", "It is checked above").ok()
    claim = user.run("agent next", "--batch", "--agent-id", "b").ok().json
    push()
    flags = ("--resolution", "fix", "--note", "Guarded it", "--files", path, "--validation-cmd", "pytest")
    user.shell(user.run("submit-action", request, *flags, target=False).ok().stdout.splitlines()[-1]).ok()
    skeleton = Path(claim["response_skeleton_path"])
    batch = json.loads(skeleton.read_text(encoding="utf-8"))
    batch["items"][0] |= {"summary": "Guarded it", "why": "Real", "files": [path], "validation_commands": ["pytest"]}
    skeleton.write_text(json.dumps(batch), encoding="utf-8")
    user.shell(claim["commands"]["resolve_batch"]).ok()
    assert user.shell(claim["commands"]["publish"]).ok().json["published_count"] == 3
    user.gate().ok()


def test_agents_share_a_merge_proposal(tmp_path):
    with LaunchpadTwin() as lp:
        proposal = lp.add_proposal()
        for line in (6, 7, 8):
            proposal.add_inline_comment(line, "Why?")
        user = Terminal(tmp_path, tmp_path, lp.env(), [proposal.web_url])
        work_through(user, "greet.py", lambda: proposal.add_preview_diff(SAMPLE_DIFF.replace("+ name", "+ str(name)")))
        assert sorted(proposal.comments[-1].inline_comments) == ["6", "7", "8"]


def test_agents_share_a_local_branch(tmp_path):
    (tmp_path / "project").mkdir()
    user = Terminal(tmp_path / "project", tmp_path, target=["local"])

    def commit(lines):
        (user.cwd / "a.py").write_text("load()\n" * lines, encoding="utf-8")
        user.shell("git add . && git commit -qm Change").ok()

    user.shell("git init -qb main && git commit -qm Start --allow-empty && git switch -qc feature/x").ok()
    commit(3)
    for line in (1, 2, 3):
        user.run("comment", f"a.py:{line}", "Why?", target=False).ok()
    work_through(user, "a.py", lambda: commit(4))
