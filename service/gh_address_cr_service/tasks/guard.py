"""Decides whether a task may run. It sends no request."""

import json
from pathlib import Path
from typing import Any

import attrs

from gh_address_cr.api import Failure, FailureKind, Link, Provider, Repository, bad_input, keep_secret
from gh_address_cr_producers.ai import endpoints
from gh_address_cr_service.config import GITHUB
from gh_address_cr_service.credentials import read_secret
from gh_address_cr_service.setup import Setup, check_credentials
from gh_address_cr_service.tasks.links import find_links

NO_URL = "TASK_URL_MISSING"


@attrs.frozen(kw_only=True)
class Clearance:
    link: Link
    provider: Provider = attrs.field(repr=False)  # With the task's credentials.


def guard(text: str, setup: Setup) -> Clearance:
    """What a task with this *text* runs with, or a `Failure` that says what it lacks."""
    clearance = _first_usable(text, setup)
    homes = (home for home in setup.possible_homes(clearance.link.target) if setup.repositories[home.key][1].models)
    options = model_options(setup, clearance.link, next(homes, None))
    try:
        endpoints(options["model"], options["model_base_url"], setup.env)
    except Failure as failure:
        if failure.kind is not FailureKind.NO_LOGIN:
            raise
        raise failure.but(waiting_on="model") from failure
    return clearance


def model_options(setup: Setup, link: Link, home: Repository | None) -> dict[str, Any]:
    """For the AI reviewer. *home* is the link's configured repository."""
    own = setup.config.tasks.models
    options = setup.config.model_options(None if own else setup.watched(home), own)
    if not options["model"]:
        remedy = 'Set `models = ["PROVIDER:ID"]` under [tasks], or on that repository.'
        message = f"No model is configured for tasks on {link.repository.name}."
        raise Failure("TASK_MODEL_MISSING", message, remedy, kind=FailureKind.SET_UP, waiting_on="model")
    return options


def _first_usable(text: str, setup: Setup) -> Clearance:
    """A link to a host that the credentials are not for is passed over, if there is another."""
    foreign = []
    for link in find_links(text, setup.app):
        try:
            return Clearance(link=link, provider=_provider(setup, link.repository))
        except Failure as failure:
            if failure.kind is not FailureKind.NO_PERMISSION:
                raise
            foreign.append(failure)
    if foreign:
        raise foreign[0]
    remedy = "Create a task whose text has one, such as https://github.com/OWNER/REPO/issues/12."
    raise bad_input(NO_URL, "The task's text has no URL of an issue or a pull request.", remedy)


def _provider(setup: Setup, repository: Repository) -> Provider:
    name, file = repository.provider, setup.task_token_file
    key = "token" if name == GITHUB else name
    credentials = attrs.evolve(setup.credentials(name), read_only=True)
    if token := file.exists() and _token(file, key):
        credentials = attrs.evolve(credentials, token=lambda: token, private_key=None)
    try:
        check_credentials(provider := setup.provider_as(name, credentials), repository)
    except Failure as failure:
        if failure.kind is FailureKind.NO_LOGIN:
            raise _no_token(file, key, f"There is no token for tasks on {repository.host}.") from failure
        raise
    return provider


def _token(file: Path, key: str) -> str:
    """Empty if the file holds only other forges' tokens."""
    try:
        given = json.loads(read_secret(file))
    except (ValueError, RecursionError) as error:
        raise _no_token(file, key, f"{file.name} is not valid JSON: {error}.") from None
    entries = given.items() if isinstance(given, dict) else ()
    tokens = {name: token.strip() for name, token in entries if isinstance(token, str)}
    if not tokens.get(key, any(tokens.values())):
        raise _no_token(file, key, f"{file.name} holds no token.")
    keep_secret(token := tokens.get(key, ""))
    return token


def _no_token(file: Path, key: str, message: str) -> Failure:
    remedy = f'Write {{"{key}": "..."}} with a read-only token to {file}, or name a credential in the config.'
    return Failure("TASK_TOKEN_MISSING", message, remedy, kind=FailureKind.NO_LOGIN, waiting_on="credentials")
