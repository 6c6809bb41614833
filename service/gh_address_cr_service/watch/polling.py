"""One poll of one repository: it compares the forge's list with ours, and adds the jobs that are due."""

import time
from collections.abc import Sequence

import attrs
import sqlalchemy as sa

from gh_address_cr.api import OpenChange, Repository, Snapshot
from gh_address_cr_service.budget import repository_budget
from gh_address_cr_service.config import Watched
from gh_address_cr_service.jobs import Job
from gh_address_cr_service.lanes.following import follow, offer
from gh_address_cr_service.logs import explain, log
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import FINISHED, commands, pulls, repositories
from gh_address_cr_service.watch.commands import Command, commands_in
from gh_address_cr_service.watch.forge import Forge
from gh_address_cr_service.watch.reviews import REVIEW_KEY, enqueue_review
from gh_address_cr_service.watch.states import WORKING, Pull, change, load_pulls

_UNREAD = "Its comments could not be read. "


def poll(service: Service, repository: Repository, watched: Watched) -> bool:
    """Whether it worked. A fault is logged and kept for `watch status`."""
    this = repositories.c.key == repository.key
    try:
        # Workers take turns, so that each head and command is noticed once.
        with service.store.lock(f"poll/{service.is_dry}/{repository.key}"):
            if not service.database.rows(repositories.select().where(this)):
                service.database.write(repositories.insert().values(key=repository.key))
            [last] = service.database.rows(repositories.select().where(this))
            try:
                each = _Poll(service, repository, watched, is_first=not last.polled_at)
                cursor = service.cursors[repository.key] = each.run(service.cursors.get(repository.key, last.cursor))
            except Exception as error:
                service.database.write(repositories.update().where(this).values(error=explain(error)))
                raise
            outcome = {"cursor": cursor, "error": "", "polled_at": time.time()}
            service.database.write(repositories.update().where(this).values(outcome))
    except Exception as error:
        log("poll_failed", "error", repository=repository.name, error=explain(error))
        return False
    return True


class _Poll:
    def __init__(self, service: Service, repository: Repository, watched: Watched, *, is_first: bool) -> None:
        self._service, self._repository, self._watched = service, repository, watched
        self._is_first = is_first
        self._forge = Forge(service.setup.app, repository)
        self._budget = repository_budget(service, repository.key)

    def run(self, cursor: str) -> str:
        found, cursor = self._forge.open_changes(cursor)
        ours = (pulls.c.repository == self._repository.key) & (pulls.c.state != "closed")
        known = {pull.number: pull for pull in load_pulls(self._service, ours)}
        for listed in reversed({each.number: each for each in found}.values()):
            pull = known.pop(listed.number, None)
            if self._service.stopping.is_set():
                return cursor
            if not pull or pull.stamp != listed.stamp or self._next(pull, listed, ()) != pull:
                self._visit(listed, pull)
        for pull in known.values():
            self._service.database.write(change(pull.key, state="closed", job="", retry_at=0))
            self._cancel(pull, "it is closed")
        follow(self._service, self._repository, found)
        return cursor

    def _visit(self, listed: OpenChange, known: Pull | None) -> None:
        key = f"{self._repository.key}#{listed.number}"
        new = Pull(key=key, repository=self._repository.key, number=listed.number, url=listed.url)
        stamp, asked, fault = listed.stamp, [], ""
        is_backlog = self._is_first and listed.is_draft and not known  # Old drafts are read once they change.
        takes_commands = self._watched.is_reviewed and self._forge.takes_commands
        if takes_commands and not is_backlog and (not known or known.stamp != stamp):
            try:
                asked = self._new_commands(new, is_first_sight=not known)
            except Exception as error:  # The review need not wait, and the next poll reads the comments again.
                stamp, fault = "", _UNREAD + explain(error)
                log("comments_unread", "error", pull=new.url, error=explain(error))
        with self._service.database.transaction() as connection:
            if not (row := connection.execute(pulls.select().where(pulls.c.key == key).with_for_update()).first()):
                connection.execute(pulls.insert().values(attrs.asdict(new)))
            before = Pull(**row._asdict()) if row else new
            after = self._next(before, listed, self._record(connection, new, asked))
            if after.state == "queued" and not after.job:
                after = attrs.evolve(after, job=enqueue_review(self._service, connection, after))
                log("review_queued", pull=after.url, head=after.head)
            if self._watched.auto_submit and not (after.is_draft or self._service.is_dry):
                is_new_head = after.submitted != before.submitted
                offer(self._service, connection, self._repository, listed, is_new_head=is_new_head)
            shown = fault or ("" if after.error.startswith(_UNREAD) else after.error)
            after = attrs.evolve(after, stamp=stamp, error=shown, updated_at=time.time())
            connection.execute(pulls.update().where(pulls.c.key == key).values(attrs.asdict(after)))
        if before.job != after.job:
            self._cancel(before, "it is superseded")

    def _next(self, pull: Pull, listed: OpenChange, asked: Sequence[Command]) -> Pull:
        """What becomes of *pull*. One that is queued, with no job, is to get one."""
        requests = [command.comment.id for command in asked if command.word == "review"]
        if listed.head != pull.head or requests:
            request = requests[-1] if requests else ""
            pull = attrs.evolve(pull, state="waiting", request=request, job="", error="", attempts=0, retry_at=0)
        pull = attrs.evolve(pull, url=listed.url, title=listed.title, head=listed.head, is_draft=listed.is_draft)
        if self._watched.auto_submit and not pull.is_draft:
            pull = attrs.evolve(pull, submitted=pull.head)
        if pull.state in FINISHED:
            return pull
        if pull.is_draft and not pull.request:
            return attrs.evolve(pull, state="draft", job="", retry_at=0)
        if not (self._watched.is_reviewed and pull.head):
            return attrs.evolve(pull, state="waiting" if self._watched.is_reviewed else "open", job="", retry_at=0)
        if pull.state in WORKING or (pull.state == "capped" and self._is_still_capped(pull)):
            return pull
        return attrs.evolve(pull, state="queued", job="")

    def _is_still_capped(self, pull: Pull) -> bool:
        budgets = [pull.budget(self._service.config), *([self._budget] if self._watched.models else [])]
        return any(budget.reached or budget.tokens_left <= pull.too_few for budget in budgets)

    def _new_commands(self, pull: Pull, *, is_first_sight: bool) -> list[tuple[Command, str]]:
        """Each with its state: pending, or why it is not obeyed."""
        snapshot = self._forge.provider.read(pull.target(self._service))
        query = sa.select(commands.c.comment, commands.c.word).where(commands.c.pull == pull.key)
        seen = {tuple(row) for row in self._service.database.rows(query)}
        found = []
        for command in commands_in(snapshot):
            if (command.comment.id, command.word) in seen:
                continue
            if is_first_sight and command.word == "review" and _was_reviewed_since(command, snapshot):
                found.append((command, "done"))
            else:
                is_obeyed = self._forge.obeys(command.word, str(command.comment.author))
                found.append((command, "pending" if is_obeyed else "ignored"))
        return found

    def _record(self, connection: sa.Connection, pull: Pull, found: Sequence[tuple[Command, str]]) -> list[Command]:
        """Store the commands, and return those to obey."""
        for (word, message, comment, thread), state in found:
            row = {"comment": comment.id, "author": comment.author, "word": word, "thread": thread, "state": state}
            row["message"] = message if state == "pending" else ""
            connection.execute(commands.insert().values(pull=pull.key, **row))
            log("command", pull=pull.url, command=f"/{word}", author=comment.author, obeyed=state == "pending")
        obeyed = [command for command, state in found if state == "pending"]
        if any(command.word == "bot" for command in obeyed):
            self._service.jobs.enqueue(connection, Job.ANSWER, pull.key, 0, key=pull.key)
        return obeyed

    def _cancel(self, pull: Pull, why: str) -> None:
        if pull.job:
            self._service.jobs.cancel([pull.job])
            log("review_cancelled", pull=pull.url, head=pull.head, reason=why)


def _was_reviewed_since(command: Command, snapshot: Snapshot) -> bool:
    """With a new database, the forge alone shows which requests were served."""
    later = (comment for comment in snapshot.all_comments() if comment.created_at >= command.comment.created_at)
    return any(marker.key.startswith(REVIEW_KEY) for comment in later for marker in comment.markers)
