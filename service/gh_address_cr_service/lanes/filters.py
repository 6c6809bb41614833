"""Which submissions a list shows."""

import re
from collections.abc import Iterator

import attrs
import sqlalchemy as sa

from gh_address_cr_service.lanes.rules import login_of
from gh_address_cr_service.lanes.tool import DONE, NEEDS_REVIEW, WAIT_AUTHOR
from gh_address_cr_service.tables import assignments, submissions

STILL_OPEN = ("open", "draft")
ENDED = ("merged", "closed")  # Nobody waits on these.
GIVEN_UP = ("delivered", "failed")  # An agent whose lane still needs review after such a delivery will not report.

type Condition = sa.ColumnElement[bool]

_pull, _lane = submissions.c, assignments.c


@attrs.frozen(kw_only=True)
class Filter:
    """A pull request waits if any lane does, and is done if all are. With a reviewer, only their lanes count."""

    status: str = ""
    reviewer: str = ""
    reviewer_part: str = ""  # Any part of a reviewer's name.
    queue: str = ""  # The person for whom they wait, as a reviewer or as an author.
    repository: str = ""
    forge: str = ""  # "open" takes drafts too.
    text: str = ""
    deleted: bool = False

    def conditions(self) -> Iterator[Condition]:
        yield _pull.is_deleted == self.deleted
        yield from self._of_lanes()
        if self.queue:
            yield _waits_for(login_of(self.queue))
        if self.repository:
            yield _lower(_pull.name) == self.repository.lower()
        if self.forge:
            yield _pull.forge_status.in_(STILL_OPEN if self.forge == "open" else [self.forge])
        elif self.queue or self.status in (NEEDS_REVIEW, WAIT_AUTHOR):
            yield _pull.forge_status.not_in(ENDED)
        if self.text:
            yield _found_by(self.text)

    def _of_lanes(self) -> Iterator[Condition]:
        wanted = []
        if self.reviewer:
            wanted.append(_lane.login == login_of(self.reviewer))
        if self.reviewer_part:
            wanted.append(_lane.login.contains(login_of(self.reviewer_part), autoescape=True))
        if self.status == DONE and not wanted:
            yield _pull.status == DONE
        elif self.status:
            yield _has_lane(*wanted, _lane.status == self.status)
        elif wanted:
            yield _has_lane(*wanted)


def _waits_for(login: str) -> Condition:
    is_author, is_submitter = (_lower(sa.func.ltrim(name, "@~")) == login for name in (_pull.author, _pull.submitter))
    is_owed = _lane.status == NEEDS_REVIEW
    return sa.or_(
        _has_lane(is_owed, _lane.login == login),
        is_author & (_pull.status == WAIT_AUTHOR),
        (is_author | is_submitter) & _has_lane(is_owed, _lane.kind != "person", _lane.delivery.in_(GIVEN_UP)),
    )


def _found_by(text: str) -> Condition:
    """A number is the pull request's own or in its title, and never one that happens to be in its address."""
    if "://" in text:
        address = sa.literal(re.split(r"[?#]", text.lower())[0] + "/", _pull.url.type)
        return address.startswith(_lower(_pull.url) + "/")
    in_title = _pull.title.icontains(text, autoescape=True)
    name, number = text.replace("!", "#").rpartition("#")[::2]
    is_it = _pull.name.iendswith(name.strip(), autoescape=True) & (_lower(_pull.number) == number.lower())
    in_names = (
        () if number.isdecimal() else (each.icontains(text, autoescape=True) for each in (_pull.author, _pull.name))
    )
    return sa.or_(in_title, is_it, *in_names)


def _has_lane(*conditions: Condition) -> Condition:
    return _pull.id.in_(sa.select(_lane.submission).where(*conditions))


def _lower(text: sa.ColumnElement[str]) -> sa.ColumnElement[str]:
    return sa.func.lower(text, type_=_pull.name.type)
