"""Whom and what a `lanes` command means: its caller, a submission, a thread."""

import getpass
from collections.abc import Sequence
from contextlib import suppress

from gh_address_cr.api import Credentials, Failure, KnowsViewer, bad_input
from gh_address_cr_service.lanes.people import checked_name
from gh_address_cr_service.lanes.records import Assignment, Submission, find_submission, load_thread
from gh_address_cr_service.lanes.routing import target_of
from gh_address_cr_service.lanes.rules import login_of
from gh_address_cr_service.service import Service

_SAY_WHO = "Say who you are with --as NAME."


def caller(service: Service, name: str | None, url: str) -> str:
    """Lanes name people by their forge logins, so with no *name* the forge of *url* is asked first."""
    if name is not None:
        return checked_name(name)
    try:
        return _forge_login(service, url) or getpass.getuser()
    except KeyError, OSError:
        raise bad_input("INVALID_NAME", "This account has no name.", _SAY_WHO) from None


def submission_named(service: Service, words: Sequence[str]) -> Submission:
    target = target_of(service, " ".join(words))
    if found := find_submission(service, target):
        return found
    raise Failure("SUBMISSION_NOT_FOUND", f"{target} is not submitted.", "Use `lanes submit`.", waiting_on="lanes")


def threads_named(service: Service, words: Sequence[str], lane: str | None) -> tuple[Submission, list[Assignment]]:
    """A thread by its number, or those of a pull request that fit the *lane*."""
    if len(words) == 1 and words[0].isdecimal() and len(words[0]) < 20:
        submission, assignment = load_thread(service, int(words[0]))
        return submission, [assignment]
    submission = submission_named(service, words)
    return submission, [each for each in submission.assignments if not lane or each.lane.casefold() == lane.casefold()]


def only_thread(submission: Submission, threads: Sequence[Assignment], reviewer: str = "") -> Assignment:
    own = [each for each in threads if not reviewer or each.login == login_of(reviewer)]
    if len(own) == 1:
        return own[0]
    everyone = f"{submission} has: {', '.join(f'{each.lane} ({each.reviewer})' for each in submission.assignments)}."
    if own or not threads:
        raise bad_input("LANE_REQUIRED", everyone, "Name one with --lane.")
    message = f"{reviewer} is not the assigned reviewer. {everyone}"
    raise Failure("NOT_THE_REVIEWER", message, _SAY_WHO, waiting_on="lanes")


def _forge_login(service: Service, url: str) -> str | None:
    """By the caller's own credential, and never by the service's."""
    target = target_of(service, url)
    with suppress(Failure):
        name = target.repository.provider
        provider = service.setup.provider_as(name, Credentials(host=service.setup.credentials(name).host))
        if isinstance(provider, KnowsViewer):  # It answers even if the pull request is gone.
            return provider.viewer(target.repository)
        return provider.read(target).viewer
    return None
