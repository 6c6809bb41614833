"""The API's resources, with the fields that we use. A null text is read as an empty one."""

from datetime import UTC, datetime

import attrs
import cattrs

from gh_address_cr.api import Failure
from gh_address_cr_launchpad.failures import INCOMPLETE
from gh_address_cr_launchpad.instance import name_in

_converter = cattrs.Converter(detailed_validation=False)
_converter.register_structure_hook(str, lambda value, _: "" if value is None else str(value))
_converter.register_structure_hook(datetime, lambda value, _: datetime.fromisoformat(value).astimezone(UTC))


@attrs.frozen(kw_only=True)
class Person:
    name: str


@attrs.frozen(kw_only=True)
class GitRepository:
    self_link: str
    unique_name: str
    git_https_url: str | None = None  # None if it is private.
    landing_targets_collection_link: str | None = None


@attrs.frozen(kw_only=True)
class GitRef:
    commit_sha1: str


@attrs.frozen(kw_only=True)
class Proposal:
    """The git fields are empty on a Bazaar proposal."""

    self_link: str
    web_link: str
    queue_status: str
    registrant_link: str
    private: bool = False
    description: str = ""
    commit_message: str = ""
    preview_diff_link: str = ""
    superseded_by_link: str = ""
    source_git_repository_link: str = ""
    source_git_path: str = ""
    target_git_repository_link: str = ""
    target_git_path: str = ""
    prerequisite_git_path: str = ""

    @property
    def is_open(self) -> bool:
        return self.queue_status not in ("Merged", "Rejected", "Superseded")

    @property
    def source_branch(self) -> str:
        return self.source_git_path.removeprefix("refs/heads/")

    @property
    def target_branch(self) -> str:
        return self.target_git_path.removeprefix("refs/heads/")


@attrs.frozen(kw_only=True)
class PreviewDiff:
    id: int
    source_revision_id: str
    target_revision_id: str
    diff_text_link: str = ""
    diff_lines_count: int | None = None
    prerequisite_revision_id: str = ""
    conflicts: str = ""
    stale: bool = False  # The source, the target or the prerequisite has moved.


@attrs.frozen(kw_only=True)
class Message:
    """A comment on the proposal. It may carry a vote, and own inline comments."""

    id: int
    web_link: str
    author_link: str
    date_created: datetime
    content: str = ""
    vote: str = ""

    @property
    def author(self) -> str:
        return person_in(self.author_link)


@attrs.frozen(kw_only=True)
class InlineComment:
    """It has no id. Its person and date are those of the message that owns it."""

    line_number: str
    person: Person
    text: str
    date: datetime


@attrs.frozen(kw_only=True)
class StatusReport:
    title: str
    result: str = ""
    url: str = ""


def person_in(link: str) -> str:
    return name_in(link).removeprefix("~")


def parse[T](data: object, shape: type[T]) -> T:
    try:
        return _converter.structure(data, shape)
    except (KeyError, TypeError, ValueError) as error:
        raise unreadable_reply() from error


def unreadable_reply() -> Failure:
    return INCOMPLETE.failure("Launchpad's reply is not what its API describes.")
