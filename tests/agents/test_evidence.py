from harness import FILE, item


def add(user, *flags):
    return user.run("agent evidence add", *flags)


def test_profile_fills_what_a_response_omits(user):
    [thread] = user.listed(1)
    claim, sha = user.claim("T1"), user.push()
    refused = add(user, "--name", "a b", *user.proof()).fails(2, "INVALID_EVIDENCE_PROFILE_NAME")
    assert refused.json["status"] == "EVIDENCE_PROFILE_REJECTED"
    add(user, "--name", "unit", "--files", FILE).fails(2, "MISSING_EVIDENCE_PROFILE_COMMIT")
    saved = add(user, "--name", "unit", *user.proof(), "--summary", "Shared", "--why", "One cause").ok().json
    assert (saved["status"], saved["profile"]["commit_hash"]) == ("EVIDENCE_PROFILE_RECORDED", sha)
    assert user.run("agent evidence list").ok().json["profiles"] == [saved["profile"]]
    omitted = {"files": [], "validation_commands": [{"command": "", "result": ""}], "fix_reply": {"summary": "Mine"}}
    user.submit(claim, "--publish", evidence_ref="unit", **omitted).ok()
    assert all(text in user.last_reply(thread) for text in (sha[:7], "Mine", "One cause", "`pytest`"))


def test_reply_url_must_be_our_reply_in_that_thread(user):
    thread, other = (user.pull.add_thread(FILE, line, "Real bug", resolved_by="agent") for line in (1, 2))
    theirs, ours = user.pull.reply(thread, "Any news?"), user.pull.reply(thread, "Fixed by hand", "agent")
    user.run("address")
    link = f"{user.pull.repo.url}/pull/1#discussion_r"
    refused = add(user, "--item-id", item(other), "--reply-url", f"{link}{ours.id}").fails(2, "REPLY_NOT_IN_THREAD")
    assert refused.json["status"] == "REPLY_EVIDENCE_REJECTED"
    add(user, "--item-id", item(thread), "--reply-url", f"{link}{theirs.id}").fails(2, "REPLY_AUTHOR_MISMATCH")
    add(user, "--item-id", "github-thread:no", "--reply-url", link).fails(4, "UNKNOWN_GITHUB_THREAD")
    done = add(user, "--thread-id", thread.node_id, "--reply-url", f"{user.pull.repo.url}/pull/1/files#r{ours.id}").ok()
    assert (done.json["status"], done.json["author_login"]) == ("REPLY_EVIDENCE_RECORDED", "agent")
    user.push()
    both = add(user, "--item-id", item(thread), "--reply-url", f"{link}{ours.id}", *user.proof()).ok()
    assert both.json["status"] == "REPLY_AND_VALIDATION_EVIDENCE_RECORDED"


def test_validation_binds_a_finished_fix_to_the_new_revision(layers):
    bottom = layers[0]
    bottom.listed(1)
    bottom.push()
    add(bottom, "--item-id", "T1", *bottom.proof()).fails(4, "THREAD_NOT_TERMINAL")
    bottom.fix("T1", "--publish").ok()
    bottom.push()
    made_up = add(bottom, "--item-id", "T1", *bottom.proof(), "--commit", "abcdef1").fails(5, "COMMIT_NOT_IN_PR")
    assert made_up.json["status"] == "VALIDATION_EVIDENCE_REJECTED"
    add(bottom, "--item-id", "T1", *bottom.proof("no.py")).fails(5, "FILE_NOT_IN_PR")
    bottom.gate().fails(5, "FINAL_GATE_STALE_REVISION_EVIDENCE")
    assert add(bottom, "--item-id", "T1", *bottom.proof()).ok().json["status"] == "VALIDATION_EVIDENCE_RECORDED"
    bottom.gate().ok()


def test_failed_validation_is_bad_input(user):
    user.listed(1)
    for kind in (("--name", "unit"), ("--item-id", "T1")):
        user.run("agent evidence add", *kind, *user.proof(), "--validation", "tox=failed").fails(2, "VALIDATION_FAILED")
