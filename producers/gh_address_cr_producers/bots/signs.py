"""The words in which a bot's signs of work are described, and how they are weighed.

Each bot's are `SIGNS`, beside its layout. They are what bots were seen to do, and no promise of theirs.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import attrs

from gh_address_cr.api import BotProgress, BotState, Check, CheckState, Comment, Review, Snapshot, digest

COMMIT = r"(?P<commit>[0-9a-f]{7,64})\b"


class Saying(NamedTuple):
    """Words that mean a *state*. If the *pattern* has `COMMIT`, they are about that commit alone."""

    state: BotState
    pattern: str


@attrs.frozen(kw_only=True)
class Signs:
    """Whatever these say, a review that the bot has submitted on the head means that it is done."""

    headlines: Sequence[Saying] = ()  # In its check's one line.
    endings: Mapping[CheckState, BotState] = frozendict()  # What the check's end means, if the headline does not say.
    summary: str = ""  # Marks the comment that it edits in place.
    sayings: Sequence[Saying] = ()  # In its comments and reviews. In each, the first that is found counts.
    may_be_requested: bool = False  # As a reviewer, until it submits.
    shows_eyes: bool = False  # While it works.
    shows_thumb: bool = False  # When it has found nothing.


class Weighing:
    """One bot's signs on one head."""

    def __init__(
        self, bot: BotProgress, signs: Signs, snapshot: Snapshot, checks: Sequence[Check], is_bot: Callable[[str], bool]
    ) -> None:
        self._bot = bot
        self._signs = signs
        self._snapshot = snapshot
        self._checks = checks
        self._is_bot = is_bot
        self._reviews = [r for r in snapshot.reviews if self._wrote(r.comment) and self._is_more_than_a_reply(r)]
        self._comments = list(filter(self._wrote, snapshot.comments))

    def progress(self) -> BotProgress:
        """The surest sign counts."""
        found = (
            self._by_check(running=True)
            or self._by_request()
            or self._by_check(running=False)
            or self._by_words("working", "done")
            or self._by_eyes()
            or self._by_review()
            or self._by_words("skipped")
            or self._by_thumb()
        )
        return found or self._bot

    def _by_check(self, *, running: bool) -> BotProgress | None:
        for check in self._checks:
            if (check.state == "pending") != running:
                continue
            headline = check.headline if self._is_bot(f"{check.app}[bot]") else ""
            said = next((state for state, _ in _said(self._signs.headlines, headline)), None)
            state = said or ("working" if running else self._signs.endings.get(check.state))
            if state and not check.manual:
                return attrs.evolve(self._bot, state=state, check=check.name)
        return None

    def _by_request(self) -> BotProgress | None:
        is_asked = self._signs.may_be_requested and any(map(self._is_bot, self._snapshot.requested_reviewers))
        return attrs.evolve(self._bot, state="working", is_only_asked=True) if is_asked else None

    def _by_words(self, *states: BotState) -> BotProgress | None:
        """Only its summary and its latest word are current."""
        summaries = [c for c in self._comments if self._signs.summary and self._signs.summary in c.body]
        telling = [c for c in self._comments if c not in summaries and any(_said(self._signs.sayings, c.body))]
        reviews = [review.comment for review in self._reviews]
        latest = sorted((*reviews, *telling), key=lambda comment: comment.created_at)[-1:]
        for comment in (*summaries[-1:], *(each for each in latest if each in telling)):
            state, commit = next(_said(self._signs.sayings, comment.body), (None, ""))
            if state in states and self._snapshot.change.head.startswith(commit):
                loose_sign = "" if commit else digest(comment.id, comment.body)
                return attrs.evolve(self._bot, state=state, loose_sign=loose_sign)
        return None

    def _by_eyes(self) -> BotProgress | None:
        """They may be left behind, so whatever it has posted since is their answer."""
        postings = (*self._comments, *(review.comment for review in self._reviews))
        last_word = max((comment.created_at for comment in postings), default="")
        is_looking = self._signs.shows_eyes and any(when > last_word for when in self._reacted("eyes"))
        return attrs.evolve(self._bot, state="working") if is_looking else None

    def _by_review(self) -> BotProgress | None:
        if not (on_head := [review for review in self._reviews if review.commit == self._snapshot.change.head]):
            return None
        refused = any(state == "skipped" for state, _ in _said(self._signs.sayings, on_head[-1].comment.body))
        return attrs.evolve(self._bot, state="skipped" if refused and not on_head[-1].has_threads else "done")

    def _by_thumb(self) -> BotProgress | None:
        """It names no commit, so it counts only from a bot that has named none."""
        names_commits = any(commit for c in self._comments for _, commit in _said(self._signs.sayings, c.body))
        if self._signs.shows_thumb and not names_commits and (times := self._reacted("+1")):
            return attrs.evolve(self._bot, state="done", loose_sign=digest(times))
        return None

    def _is_more_than_a_reply(self, review: Review) -> bool:
        """A reply in a thread is also a review on the head, with no body."""
        begun = (thread for thread in self._snapshot.threads if self._wrote(thread.comments[0]))
        has_words = bool(review.comment.body.strip())
        return has_words or not review.has_threads or any(thread.commit == review.commit for thread in begun)

    def _wrote(self, comment: Comment) -> bool:
        return self._is_bot(comment.author or "")

    def _reacted(self, emoji: str) -> list[str]:
        return [r.created_at for r in self._snapshot.reactions if r.emoji == emoji and self._is_bot(r.author)]


def _said(sayings: Sequence[Saying], text: str) -> Iterator[tuple[BotState, str]]:
    """Each state that *text* tells, and the commit that it is about, if it names one."""
    for state, pattern in sayings:
        if found := re.search(pattern, text, re.I):
            yield state, (found.groupdict().get("commit") or "").lower()
