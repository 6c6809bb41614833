"""Reads a pull request, and puts it to its repository's lanes."""

import attrs
import sqlalchemy as sa

from gh_address_cr.api import Change, Failure, KnowsMembers, Repository, Target, bad_input, digest, excerpt
from gh_address_cr_service.lanes.rounds import Version
from gh_address_cr_service.lanes.rules import Facts, Route, route
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import pulls, submissions

MOST_FILES = 3000
MOST_LABELS = 100


class Unroutable(Failure):
    """The pull request, as it stands, goes to no lane. Trying again will not help."""


@attrs.frozen(kw_only=True)
class Routing:
    target: Target
    home: Repository  # The configured one.
    change: Change
    version: Version
    files: int
    routes: tuple[Route, ...]

    @property
    def repository_name(self) -> str:
        """As the forge spells it today, unless the forge names the fork that the change comes from."""
        return (self.change.target.repository if self.target.repository.key == self.home.key else self.home).name

    @property
    def assigned(self) -> list[Route]:
        return [each for each in self.routes if each.reviewer]

    @property
    def unassigned(self) -> list[str]:
        """The lanes that match, but have nobody to ask."""
        return [each.lane.name for each in self.routes if each.matched and not each.reviewer]

    @property
    def fingerprint(self) -> str:
        return digest([(each.lane.name, each.reviewer) for each in self.assigned])

    @property
    def refusal(self) -> Failure | None:
        """Why it cannot be submitted."""
        if self.change.state != "open":
            return not_open(self.change)
        if self.assigned:
            return None
        if self.unassigned:
            message = f"{self.target} matches {', '.join(self.unassigned)}, whose only reviewer is its author."
            return Unroutable("NO_ELIGIBLE_REVIEWER", message, "Add another reviewer to the lane.", waiting_on="lanes")
        remedy = "`lanes preview` shows which rules failed." if self.routes else "Its repository has no lanes."
        return Unroutable("NO_MATCHING_LANE", f"No lane matches {self.target}.", remedy, waiting_on="lanes")


def target_of(service: Service, text: str) -> Target:
    words = text.split() if "://" in text else text.replace("#", " ").split()
    # A short name means the configured repository, whatever other forge would take it too.
    homes = {home.name.lower(): home for home, _ in service.setup.repositories.values()}
    home = homes.get(words[0].lower()) if len(words) == 2 else None
    if home and (url := _known_url(service, home, words[1])):
        words = [url]
    target = words and service.setup.app.recognise(words, home.provider if home else None)
    if target and target.repository.host:
        return target
    message = f"{excerpt(text, 200)!r} is not the URL of a pull request."
    raise bad_input("INVALID_URL", message, "Give one such as https://github.com/OWNER/REPO/pull/12.")


def preview(service: Service, target: Target) -> Routing:
    setup, repository = service.setup, target.repository
    if not ((home := setup.home(target)) and (watched := setup.watched(home))):
        message = f"The repository {repository.name} on {repository.host} is not configured."
        raise bad_input("UNKNOWN_REPOSITORY", message, "Add it as a [[repository]], or under Settings.")
    provider = setup.app.provider(repository.provider)
    snapshot = provider.read(target)
    change, diff = snapshot.change, provider.diff(snapshot)
    if not diff.complete or len(diff.files) > MOST_FILES:
        why = f"its list of files is incomplete, or longer than the limit of {MOST_FILES:,}"
        raise _incomplete(target, why, "Split the pull request if it is that large, or try again.")
    if len(change.labels) > MOST_LABELS:
        raise _incomplete(target, f"it has more labels than the limit of {MOST_LABELS}", "Remove some.")
    if not change.author and isinstance(provider, KnowsMembers):  # A forge with no members has no authors either.
        raise _incomplete(target, "the forge names no author", "If the account is gone, open the change anew.")
    paths = tuple(path for file in diff.files for path in (file.path, file.old_path) if path)
    author = change.author or ""
    facts = Facts(author=author, title=change.title, labels=change.labels, paths=paths, files=len(diff.files))
    routes = tuple(route(lane, facts) for lane in watched.lanes)
    return Routing(
        target=target, home=home, change=change, version=Version.of(change, diff), files=facts.files, routes=routes
    )


def not_open(change: Change) -> Failure:
    message = f"{change.target} is {change.state}, so nobody is asked to review it."
    return Unroutable(
        "PULL_REQUEST_NOT_OPEN", message, "Reopen it first." * (change.state == "closed"), waiting_on="lanes"
    )


def _known_url(service: Service, home: Repository, number: str) -> str | None:
    """So that a name that we print can be typed, even where the forge itself takes only URLs."""
    queries = (sa.select(table.c.url).filter_by(repository=home.key, number=number) for table in (submissions, pulls))
    return next((row.url for query in queries for row in service.database.rows(query)), None)


def _incomplete(target: Target, why: str, remedy: str) -> Failure:
    return Unroutable("METADATA_INCOMPLETE", f"{target} cannot be routed: {why}.", remedy, waiting_on="lanes")
