"""The job that answers `/bot`: one conversation for each pull request, kept in the database."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs
import sqlalchemy as sa

from gh_address_cr.api import (
    Failure,
    Item,
    Marker,
    Receipt,
    Replies,
    Reply,
    SendsReplies,
    Session,
    View,
    Write,
    cancelled_when,
    choose_sink,
    deliver,
    digest,
    excerpt,
    without_markers,
    without_mentions,
)
from gh_address_cr_producers.ai import Workspace, as_data, clean, prepare_workspace, read_base_rules, safe_text
from gh_address_cr_service.budget import Capped
from gh_address_cr_service.config import Watched
from gh_address_cr_service.jobs import Job, backoff
from gh_address_cr_service.logs import explain, log
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import commands, pulls
from gh_address_cr_service.watch.reviews import print_plan, sink_of
from gh_address_cr_service.watch.states import change, load_pull
lazy from gh_address_cr_producers.ai import ask

Turn = sa.Row[Any]  # A row of `commands`.

_ANSWER = """\
You are this pull request's reviewer, and a maintainer has written to you. Answer briefly, in Markdown, and read the \
code before you claim anything about it. You can read, list and search the workspace, and can change nothing."""
_COMPACT = """\
Summarise this conversation about a pull request for its reviewer, in under 400 words. Keep who asked for what, \
what was decided, and what is still open. Use no tool."""
_NO_MODEL = "I cannot answer: no model is configured for this repository."
_CAPPED = (
    "I cannot answer: this pull request or its repository has used its tokens for today. Ask again after 00:00 UTC."
)
_UNANSWERED = "`/bot` is unanswered. "
_MOST_ATTEMPTS = 8
_MOST_ENTRIES = 50
_LONGEST_MESSAGE = 16_000


def converse(service: Service, key: str, failures: int) -> None:
    """Answer the pull request's open questions, oldest first."""
    pull, turns = load_pull(service, key), _turns(service, key, "pending")
    found = service.setup.repositories.get(pull.repository)
    for turn in turns if found and pull.state != "closed" else ():
        assert found
        try:
            _Answer(service, key, found[1], turn).give()
        except Exception as error:
            failures += not service.stopping.is_set()
            _fail(service, turn, failures, explain(error))
            if failures < _MOST_ATTEMPTS:
                return
        else:
            service.database.write(change(key, error="").where(pulls.c.error.startswith(_UNANSWERED)))
            log("answered", pull=pull.url, author=turn.author)
        failures = 0


def _turns(service: Service, key: str, state: str) -> Sequence[Turn]:
    return service.database.rows(commands.select().filter_by(pull=key, word="bot", state=state).order_by(commands.c.id))


def _update(*turns: Turn, **values: str) -> sa.Update:
    return commands.update().where(commands.c.id.in_([turn.id for turn in turns])).values(values)


def _fail(service: Service, turn: Turn, failures: int, error: str) -> None:
    with service.database.transaction() as connection:
        if failures < _MOST_ATTEMPTS:
            delay = backoff(failures, service.config.poll_seconds)
            service.jobs.enqueue(connection, Job.ANSWER, turn.pull, failures, key=turn.pull, delay=delay)
        else:
            connection.execute(_update(turn, state="failed"))
        connection.execute(change(turn.pull, error=_UNANSWERED + error))
    log("answer_failed", "error", pull=turn.pull, attempts=failures, error=error)


class _Answer:
    def __init__(self, service: Service, key: str, watched: Watched, turn: Turn) -> None:
        self._service, self._key, self._watched, self._turn = service, key, watched, turn
        self._session = Session(service.setup.app, load_pull(service, key).target(service), dry=service.is_dry)
        # The kind `answer` would tell the gate that the thread has been dealt with.
        self._marker = Marker("finding", f"reply-{digest(turn.comment, length=12)}")

    def give(self) -> None:
        session, turn, database = self._session, self._turn, self._service.database
        if self._marker.key not in (view := session.read()).snapshot.posted_markers():
            if not (text := turn.reply):
                database.write(_update(turn, reply=(text := self._compose(view))))
            sink, planner = choose_sink(session, sink_of(self._service, session.target), SendsReplies)
            reply = Reply(text=text, marker=self._marker, thread_id=turn.thread or None, as_comment=True)
            with session.exclusive():
                receipts = deliver(session, sink, _Errand(planner, reply), session.read())
            print_plan(next((receipt.detail for receipt in receipts if receipt.kind == "output"), None))
            if refused := next((receipt.detail for receipt in receipts if receipt.kind == "refused"), None):
                raise Failure("REPLY_REFUSED", refused)
        database.write(_update(turn, state="done"))

    def _compose(self, view: View) -> str:
        if not self._watched.models:
            return _NO_MODEL
        source, default = self._session.source(view.snapshot), self._service.config.default_instructions
        rules = read_base_rules(source).instructions or ({"default_instructions.md": default} if default else {})
        own = (f"# The maintainers' instructions ({name})\n\n{text}" for name, text in rules.items())
        with tempfile.TemporaryDirectory(prefix="workspace-") as root, cancelled_when(self._service.stopping.is_set):
            workspace = prepare_workspace(source, Path(root), rules)
            history = self._history(workspace)
            text = self._ask("\n\n".join((_ANSWER, *own)), self._prompt(view, workspace, history), workspace)
        return _CAPPED if text is None else without_mentions(safe_text(text))

    def _history(self, workspace: Workspace) -> str:
        """The conversation so far. Once it is long, a summary takes the place of all but its last turn."""
        summary, turns = load_pull(self._service, self._key).summary, _turns(self._service, self._key, "done")
        if len(turns) > 1 and len(_transcript(summary, turns)) > self._service.config.max_conversation_chars:
            older = as_data("conversation", _transcript(summary, turns[:-1]))
            if shorter := self._ask(_COMPACT, older, workspace):
                with self._service.database.transaction() as connection:
                    connection.execute(change(self._key, summary=(summary := safe_text(shorter))))
                    connection.execute(_update(*turns[:-1], state="compacted"))
                turns = turns[-1:]
        return _transcript(summary, turns)

    def _prompt(self, view: View, workspace: Workspace, history: str) -> str:
        findings = [_finding(item) for item in view.items if item.finding][-_MOST_ENTRIES:]
        here = [
            f"{comment.author} at {thread.path}:{thread.line}: {excerpt(clean(without_markers(comment.body)), 1000)}"
            for thread in view.snapshot.threads
            if thread.id == self._turn.thread
            for comment in thread.comments[-_MOST_ENTRIES:]
        ]
        known = {
            "title": clean(view.snapshot.change.title),
            "your findings": "\n".join(findings),
            "conversation so far": history,
            "the thread that you are asked in": "\n".join(here),
        }
        layout = f"The code is in source/, and the diff in {workspace.diff_folder}/diff/numbered.diff."
        data = (as_data(name, text) for name, text in known.items() if text)
        return "\n\n".join((layout, *data, _question(self._turn)))

    def _ask(self, instructions: str, prompt: str, workspace: Workspace) -> str | None:
        """None if the day's tokens do not reach."""
        service = self._service
        allowance = load_pull(service, self._key).allowance(service)
        options = service.config.model_options(self._watched) | {
            "purse": allowance,
            "cancelled": service.stopping.is_set,
        }
        try:
            with allowance.naming_the_cap():
                return ask(self._session.app.context, options, instructions, prompt, str, folder=workspace.folder)
        except Capped:
            return None


@attrs.frozen
class _Errand:
    planner: SendsReplies
    reply: Reply

    def plan(self, view: View) -> tuple[Sequence[Write], Sequence[str]]:
        snapshot, reply = view.snapshot, self.reply
        if reply.marker.key in snapshot.posted_markers():
            return (), ()
        if all(thread.id != reply.thread_id for thread in snapshot.threads):  # It may have been deleted.
            reply = attrs.evolve(reply, thread_id=None)
        return self.planner.plan_replies(Replies(snapshot=snapshot, replies=(reply,))), (reply.marker.key,)

    def settle(self, receipts: Sequence[Receipt]) -> None:
        """The marker on the forge is the record."""


def _question(turn: Turn) -> str:
    return f"{turn.author} writes: {clean(turn.message)[:_LONGEST_MESSAGE]}"


def _transcript(summary: str, turns: Sequence[Turn]) -> str:
    earlier = [f"Earlier, in short: {summary}"] if summary else []
    return "\n\n".join((*earlier, *(f"{_question(turn)}\nYou answered: {turn.reply}" for turn in turns)))


def _finding(item: Item) -> str:
    assert item.finding
    words = excerpt(clean(f"{item.finding.title}: {item.finding.body}"), 600)
    return f"{item.path}:{item.line} ({'open' if item.blocks else 'settled'}) {words}"
