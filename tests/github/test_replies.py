import json
from itertools import count

import pytest

from gh_address_cr.api import Marker, Replies, Reply, UnknownOutcome
from gh_address_cr_sinks.github import GitHubSink
from harness import FILE, User, item, source
from standins.github import Fault, json_answer

REQUESTS_OF_A_PUBLISH = 5  # Read, open, reply, submit, resolve.


def listed(user, threads):
    made = user.threads(threads)
    user.run("address")
    return made


def rejections(threads):
    return [f"{item(thread)} reject: Checked on line {thread.line}." for thread in threads]


def our_reviews(user):
    return [review.state for review in user.pull.reviews if review.author == user.login]


def once(user, fault, word):
    """Have *fault* meet the first write that holds *word*. A function is called, and gives the fault."""
    faults = [fault]

    def intercept(request):
        found = faults.pop() if faults and request.is_write and word in str(request.body) else None
        return found() if callable(found) else found

    user.twin.intercept = intercept


def interrupt_before_submit(user, lines):
    once(user, json_answer(401, {"message": "Bad credentials"}), "submitPull")
    assert user.answer(*lines).returncode == 5 and our_reviews(user) == ["PENDING"]


def test_ten_replies_are_one_review_in_four_writes_and_a_fifth_asks_again(user):
    user.pull.add_review("CHANGES_REQUESTED", "Add a changelog entry.")
    threads = listed(user, 10)
    before = len(user.twin.requests)
    user.answer(*rejections(threads), "R1 defer: In the release.").ok()
    assert [request.is_write for request in user.twin.requests[before:]] == [False, *[True] * 5]
    assert user.twin.world.writes == ["review", *["reply"] * 10, "submit", *["resolve"] * 10, "request-review"]
    assert user.answered_once(*threads) and "In the release." in user.pull.reviews[-1].body
    user.gate().ok()


@pytest.mark.parametrize("place", range(REQUESTS_OF_A_PUBLISH))
@pytest.mark.parametrize("fault", [*Fault, "kill before", "kill after"], ids=str)
def test_any_fault_at_any_request_ends_with_one_reply_each(user, fault, place):
    user.pull.add_review("CHANGES_REQUESTED", "Add a changelog entry.")
    threads, places = listed(user, 2), count()
    flags = [word for line in (*rejections(threads), "R1 defer: In the release.") for word in ("-m", line)]

    def intercept(request):
        if next(places) != place:
            return None
        if isinstance(fault, Fault):
            return fault
        process.kill()
        return Fault.ERROR_BEFORE if fault == "kill before" else None

    user.twin.intercept = intercept
    with user.start("answer", *flags) as process:
        process.communicate()
    assert process.returncode == {Fault.PRIMARY_LIMIT: 5, "kill before": -9, "kill after": -9}.get(fault, 0)
    assert all(thread.published_by("agent") or not thread.resolved for thread in threads)
    user.run("answer", *flags).ok()
    assert user.answered_once(*threads) and our_reviews(user) == ["COMMENTED"]
    assert user.pull.reviews[-1].body.count("In the release.") == 1


def test_draft_is_finished_from_another_machine_without_writing_its_replies_again(user):
    threads = listed(user, 2)
    interrupt_before_submit(user, rejections(threads))
    user.lose_ledger()
    user.answer(*rejections(threads)).ok()
    assert user.answered_once(*threads) and user.twin.world.writes.count("reply") == 2


def test_reply_that_is_now_held_back_leaves_the_draft(user):
    calm, contested = listed(user, 2)
    interrupt_before_submit(user, rejections([calm, contested]))
    user.pull.reply(contested, "It also breaks on empty input.")
    assert user.run("agent publish").returncode == 5
    assert user.answered_once(calm) and len(contested.comments) == 2 and our_reviews(user) == ["COMMENTED"]


def test_draft_with_nothing_left_to_say_is_deleted(user):
    [thread] = listed(user, 1)
    interrupt_before_submit(user, rejections([thread]))
    user.pull.reply(thread, "It also breaks on empty input.")
    user.run("agent publish")
    assert our_reviews(user) == []


def test_changed_answer_replaces_the_one_in_the_draft(user):
    [thread] = listed(user, 1)
    interrupt_before_submit(user, ["T1 reject: First thought."])
    user.answer("T1 reject: Second thought.").ok()
    assert user.answered_once(thread) and "Second thought." in thread.comments[-1].body


def test_persons_words_in_our_draft_are_never_published_or_deleted(user):
    first, second = listed(user, 2)
    once(user, lambda: user.pull.reply(second, "My private note", "agent") and None, "ThreadReply")
    user.answer(*rejections([first])).fails(5, "PUBLISH_FOREIGN_DRAFT")
    assert our_reviews(user) == ["PENDING"] and second.comments[-1].body == "My private note" and not first.resolved


def test_draft_that_is_discarded_under_us_is_begun_again(user):
    threads = listed(user, 2)
    once(user, lambda: user.pull.discard(user.pull.pending_review("agent")), "ThreadReply")
    user.answer(*rejections(threads)).ok()
    assert user.answered_once(*threads)


def test_lagging_read_cannot_make_a_reply_public_twice(user):
    [thread], reads = listed(user, 1), []
    once(user, Fault.ERROR_AFTER, "ThreadReply")

    def lag(request, answer):
        if request.is_write or reads.append(request) or len(reads) != 2:
            return answer
        document = json.loads(answer[2])
        pull = document["data"]["repository"]["pull1"]
        pull["reviewThreads"]["nodes"][0]["comments"]["nodes"].pop()
        pull["reviews"]["nodes"][-1]["comments"]["totalCount"] = 0
        return json_answer(200, document)

    user.twin.rewrite = lag
    user.answer(*rejections([thread])).ok()
    assert user.answered_once(thread) and "delete-review" in user.twin.world.writes


@pytest.mark.parametrize("limit", [1, 4])
def test_small_mutation_limit_still_gives_one_review(user, limit):
    threads = listed(user, limit + 2)
    user.twin.world.mutation_limit = limit
    user.answer(*rejections(threads)).ok()
    assert user.answered_once(*threads) and our_reviews(user) == ["COMMENTED"]


@pytest.mark.parametrize("gone", [0, 1])
def test_thread_deleted_at_the_last_moment_jams_nothing(user, gone):
    threads = listed(user, 2)
    once(user, lambda: user.pull.threads.remove(threads[gone]), "ThreadReply")
    assert user.answer(*rejections(threads)).returncode == 5
    assert user.answered_once(threads[1 - gone])
    user.gate().ok()


def test_review_whose_only_reply_was_refused_is_not_submitted(user):
    [thread] = listed(user, 1)
    once(user, lambda: user.pull.threads.remove(thread), "ThreadReply")
    user.answer(*rejections([thread]))
    assert our_reviews(user) == []


def test_reply_that_always_fails_for_no_clear_reason_jams_nothing(user, monkeypatch):
    good, bad = listed(user, 2)
    reply = user.pull.reply

    def failing(thread, *args):
        if thread is bad:
            raise TypeError("Something went wrong")
        return reply(thread, *args)

    monkeypatch.setattr(user.pull, "reply", failing)
    assert "Something went wrong" in user.answer(*rejections([good, bad])).stdout
    assert user.answered_once(good) and not bad.resolved


def test_oversized_replies_are_refused_and_long_bodies_are_split(user, open_provider, read):
    small, large = user.threads(2)
    replies = (
        Reply(text="Fine", marker=Marker("answer", "small"), thread_id=small.node_id),
        Reply(text="x" * 65_536, marker=Marker("answer", "large"), thread_id=large.node_id),
        *(Reply(text="y" * 40_000, marker=Marker("answer", f"body{n}")) for n in range(2)),
    )
    sink, snapshot = GitHubSink(), read()
    writes = sink.plan_replies(Replies(snapshot=snapshot, replies=replies, resolve=(small.node_id, large.node_id)))
    receipts = {receipt.key: receipt for receipt in sink.send(writes, snapshot, open_provider())}
    assert {key: receipt.kind for key, receipt in receipts.items()} == {
        "large": "refused",
        **dict.fromkeys(("small", "body0", "body1"), "posted"),
        small.node_id: "resolved",
    }
    assert receipts["small"].detail.endswith(f"#discussion_r{small.comments[-1].id}")
    assert set(read().posted_markers()) == {"small", "body0", "body1"}


def test_send_never_repeats_a_write_whose_answer_was_lost(user, open_provider, read):
    sink, snapshot = GitHubSink(), read()
    writes = sink.plan_replies(Replies(snapshot=snapshot, replies=(Reply(text="Hi", marker=Marker("answer", "k")),)))
    once(user, Fault.DROP_AFTER, "submitPull")
    with pytest.raises(UnknownOutcome):
        list(sink.send(writes, snapshot, open_provider()))
    assert sum(request.is_write for request in user.twin.requests) == 2


def test_missing_permissions_are_named_and_a_rerun_finishes(twin):
    app = User(twin, twin.add_repo().add_pull({FILE: source()}), "review-app[bot]")
    threads, repo = listed(app, 2), app.pull.repo
    repo.readers.add(app.login)
    assert "pull_requests: write" in app.answer(*rejections(threads)).fails(5, "GITHUB_PERMISSION_MISMATCH").stdout
    repo.readers, repo.cannot_resolve = set(), {app.login}
    assert "contents: write" in app.run("agent publish").fails(5, "GITHUB_PERMISSION_MISMATCH").stdout
    repo.cannot_resolve.clear()
    draft = app.pull.add_review("PENDING", "Resolving needs no review, so this may stay.", app.login)
    app.run("agent publish").ok()
    assert app.answered_once(*threads) and draft in app.pull.reviews
