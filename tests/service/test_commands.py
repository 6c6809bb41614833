import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr_service.watch.commands import parse
from harness import FILE, User, source
from operator_kit import LINTED, MODELLED, events, eventually, reviews
from standins.github import Fault
from standins.model import Call, Status, finding, reviewer

FOUND = finding(FILE, 3, "value_3 = load(3, 0)", "The third load may fail")


def talker(answer):
    return lambda request: reviewer(FOUND)(request) if "submit_review" in request.tools else answer(request)


def ours(pull):
    return [comment.body for comment in pull.comments if "key=reply-" in comment.body]


@pytest.fixture
def pull(operator, model, repo):
    model.script = talker(lambda request: "Because it can. Ask @everyone.\n/review")
    operator.configure(MODELLED)
    return repo.add_pull({FILE: source()})


def test_only_a_writers_own_review_command_counts_and_only_once(operator, repo, pull):
    repo.associations["reader"] = "MEMBER"
    repo.readers.add("reader")
    operator.once()
    for body, author in (("/review", "stranger"), ("/review", "reader"), ("> /review", "reviewer"), ("/review", None)):
        pull.comment(body, author)
    assert [line["obeyed"] for line in events(operator.once().stderr, "command")] == [False, False]
    assert len(reviews(pull)) == 1
    pull.comment("Thanks!\r\n\r\n/review", "agent")
    operator.once()
    operator.once()
    operator.lose_ledger()
    operator.once()
    assert (len(reviews(pull)), len(pull.threads)) == (2, 1)


def test_a_command_on_a_draft_that_was_opened_since_the_last_poll_counts(operator, repo):
    operator.configure(LINTED)
    operator.once()
    draft = repo.add_pull({FILE: source()}, draft=True)
    draft.comment("/review")
    operator.once()
    assert len(reviews(draft)) == 1


def test_comments_that_could_not_be_read_are_read_by_the_next_poll(operator, twin, repo):
    pull = repo.add_pull({FILE: source()})
    operator.configure(LINTED)
    operator.once()
    pull.comment("/bot Hello?")
    twin.intercept = lambda request: (403, {}, b"") if "/permission" in request.path else None
    operator.once()
    assert "comments could not be read" in operator.status()["pull_requests"][0]["error"]
    twin.intercept = lambda request: None
    operator.once()
    assert len(ours(pull)) == 1 and operator.status()["pull_requests"][0]["error"] is None


def test_a_reply_goes_where_it_was_asked_and_remembers(operator, twin, model, pull):
    operator.once()
    pull.comment("/bot Why does\0 it matter?")
    twin.intercept = lambda request: Fault.DROP_AFTER if request.is_write else None
    operator.once()
    [reply] = ours(pull)
    assert reply.startswith("Because it can.") and "@everyone" not in reply
    assert "The third load may fail" in model.requests[-1].prompt

    twin.intercept = lambda request: None
    pull.reply(pull.threads[0], "/bot And here?")
    operator.once()
    assert pull.threads[0].comments[-1].body.startswith("Because it can.")
    assert "it matter?\nYou answered: Because it can." in model.requests[-1].prompt
    operator.lose_ledger()
    operator.once()
    assert (len(ours(pull)), len(pull.threads[0].comments), len(reviews(pull))) == (1, 3, 1)


def test_a_reply_does_not_answer_a_thread_for_the_gate(operator, twin, model, pull):
    model.script = lambda request: reviewer()(request) if "submit_review" in request.tools else "It is fine."
    thread = pull.add_thread(FILE, 1, "/bot Is this safe?")
    operator.once()
    thread.resolved_by = "somebody"
    assert len(thread.published_by("agent")) == 1
    assert User(twin, pull).gate().returncode == 5


def test_a_long_conversation_is_compacted(operator, model, pull):
    model.script = talker(lambda request: "They want tests." if "Summarise" in request.system else "Yes. " * 30)
    operator.configure(MODELLED, max_conversation_chars=400)
    for word in ("first", "second", "third", "fourth"):
        pull.comment(f"/bot My {word} question")
    operator.once()
    pull.comment("/bot My last question")
    operator.once()
    prompt = model.requests[-1].prompt
    assert len(ours(pull)) == 5
    assert "They want tests." in prompt and "fourth question" in prompt and "first question" not in prompt


def test_the_model_can_only_read_this_pull_request(operator, model, repo, pull):
    repo.add_pull({"other.py": "unrelated = 1\n"}, draft=True)
    calls = [Call("read", {"path": path}) for path in (FILE, "other.py", str(operator.config))]
    model.script = talker(lambda request: "Done." if request.turn else calls)
    pull.comment("/bot Look around")
    operator.once()
    last = next(request for request in model.requests if request.results)
    assert sorted(last.tools) == ["list", "read", "search"]
    assert ["no such path" in result for result in last.results] == [False, True, True]


def test_a_question_outlasts_a_failing_model(operator, model, pull):
    model.script = talker(lambda request: Status(400))
    operator.configure(MODELLED, poll_seconds=0.2)
    with operator.watching() as watch:
        eventually(lambda: reviews(pull))
        pull.comment("/bot Hello?")
        eventually(lambda: events(watch.log(), "answer_failed"))
        model.script = talker(lambda request: "Hello.")
        eventually(lambda: events(watch.log(), "answered"))
    assert len(ours(pull)) == 1 and operator.status()["pull_requests"][0]["error"] is None


@pytest.mark.parametrize(("repository", "words"), [(LINTED, "no model"), (MODELLED, "tokens for today")])
def test_a_question_that_cannot_be_answered_is_told_why(operator, model, pull, repository, words):
    operator.configure(repository, max_tokens_per_day=10)
    pull.comment("/bot Hello?")
    operator.once()
    assert words in ours(pull)[0] and not model.requests


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("/Review please", {"review": "please"}),
        ("> /bot old\n\n /bot: new\nand more", {"bot": "new\nand more"}),
        ("```\n/review\n```\n/bot `<code>` why?", {"bot": "`<code>` why?"}),
        ("````md\n```\n/review\n````", {}),
        ("- ```\n  /review\n  ```", {}),
        ("    /review", {}),
        ("`/review`, or say /review", {}),
        ("/reviews\n/bots are fun\n/bot/x\n/bot", {}),
        ("<!--\n/review\n-->\n<blockquote>\n/bot hi\n</blockquote>\n/review", {"review": ""}),
    ],
)
def test_commands_start_a_line_that_is_not_quoted(body, expected):
    assert parse(body) == expected


@given(st.lists(st.sampled_from(["/review", "/bot hi", "", "text", "```", "-->", "</pre>"])))
def test_nothing_that_is_quoted_is_a_command(lines):
    assert not parse("\n".join(f"> {line}" for line in lines))
    assert not parse("\n".join(["~~~", *lines]))
