import json
from pathlib import Path

from harness import FILE, item, source


def lease(user, *flags, agent="a"):
    return user.run("agent next", "--batch", "--agent-id", agent, *flags).ok().json


def filled(user, claim):
    batch = user.read(claim["response_skeleton_path"])
    batch["common"] |= user.evidence() | {"commit_hash": user.pull.head_sha}
    for row in batch["items"]:
        row["fix_reply"] = {"summary": f"Guarded {row['item_id']}", "why": "It was None"}
    return batch


def resolve(user, batch, *flags):
    return user.run("agent resolve", "--input", "-", *flags, stdin=json.dumps(batch))


def test_batch_takes_every_thread_to_fix_in_two_reads(user):
    *threads, _ = user.listed(5)
    user.classify("T5", "defer")
    user.pull.push({FILE: source(1)})
    before = len(user.twin.requests)
    claim = lease(user)
    assert (claim["status"], claim["lease_count"]) == ("BATCH_ACTION_REQUESTED", 4)
    batch = filled(user, claim)
    batch["items"][0] |= {
        "fix_reply": None,
        "summary": "Own words",
        "why": "Own reason",
        "validation_commands": ["tox"],
    }
    Path(claim["response_skeleton_path"]).write_text(json.dumps(batch), encoding="utf-8")
    done = user.shell(claim["commands"]["resolve_batch"]).ok().json
    assert (done["status"], done["item_ids"]) == ("FAST_FIX_ALL_ACCEPTED", list(map(item, threads)))
    assert len(user.twin.requests) == before + 2
    user.run("agent publish").ok()
    assert user.answered_once(*threads)
    assert "Own words" in user.last_reply(threads[0]) and "`tox`" in user.last_reply(threads[0])
    assert item(threads[1]) in user.last_reply(threads[1]) and "`pytest`" in user.last_reply(threads[1])
    user.run("agent next", "--batch").fails(4, "NO_ELIGIBLE_ITEM")


def test_one_bad_row_stops_the_whole_batch(user):
    user.listed(2)
    claim = lease(user)
    user.push()
    user.run("agent resolve", "--input", claim["response_skeleton_path"]).fails(
        2, "MISSING_FIX_ALL_ITEM_REPLY_EVIDENCE"
    )
    batch = filled(user, claim)
    good, other = batch["items"]
    resolve(user, batch | {"resolution": "defer"}).fails(2, "BATCH_UNSUPPORTED_RESOLUTION")
    for change, code in [
        ({"lease_id": "x"}, "LEASE_NOT_FOUND"),
        ({"files": ["no.py"]}, "FILE_NOT_IN_PR"),
        (good, "DUPLICATE_ANSWER"),
    ]:
        refused = resolve(user, batch | {"items": [good, other | change]}).fails(5, code)
        assert refused.json["status"] == "BATCH_ACTION_REJECTED"
    assert user.run("agent publish").ok().json["published_count"] == 0
    assert resolve(user, batch, "--publish").ok().json["status"] == "FAST_FIX_ALL_COMPLETE"


def test_asking_again_keeps_the_work_and_shows_new_comments(user):
    [thread] = user.listed(1)
    claim = lease(user)
    assert "untrusted_content" not in claim["leased_items"][0]
    path, batch = Path(claim["response_skeleton_path"]), filled(user, claim)
    path.write_text("{half done", encoding="utf-8")
    user.run("agent next", "--batch", "--agent-id", "a").fails(2, "INVALID_BATCH_RESPONSE_JSON")
    path.write_text(json.dumps(batch), encoding="utf-8")
    user.pull.reply(thread, "Also for empty input")
    [again] = lease(user)["leased_items"]
    assert again["acquisition"] == "reentered" and "empty input" in again["untrusted_content"]["body"]
    assert user.read(path) == batch


def test_two_agents_get_a_file_each(user):
    user.pull.add_thread("README.md", 1, "Reword it")
    user.listed(1)
    paths = [lease(user, "--files", name, agent=name)["response_skeleton_path"] for name in (FILE, "README.md")]
    assert Path(paths[0]).name == "batch-response-skeleton.json"
    assert [user.read(path)["agent_id"] for path in paths] == [FILE, "README.md"]
