"""Decides whether a task may run. It sends no request."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from gh_address_cr.api import Failure, Repository, bad_input, keep_secret
from gh_address_cr_producers.ai.models import endpoints
from gh_address_cr_service.credentials import read_secret
from gh_address_cr_service.tasks.links import Link, find_links
lazy from gh_address_cr_service.service import Setup

NO_URL = "TASK_URL_MISSING"


@attrs.frozen(kw_only=True)
class Clearance:
    link: Link
    token: Callable[[Repository], str] = attrs.field(repr=False)
    options: Mapping[str, Any]  # For the producer `ai`.


def guard(text: str, setup: Setup) -> Clearance:
    """What a task with this *text* runs with, or a `Failure` that says what it lacks."""
    if not (links := find_links(text)):
        remedy = "Create a task whose text has one, such as https://github.com/OWNER/REPO/issues/12."
        raise bad_input(NO_URL, "The task's text has no GitHub issue or pull request URL.", remedy)
    link = next((link for link in links if link.repository.host == setup.credentials.host), links[0])
    setup.credentials.check_host(link.repository)
    token, watched = _token(setup), setup.watched(link.repository)
    if not (models := setup.config.tasks.models or (watched and watched.models)):
        remedy = 'Set `models = ["PROVIDER:ID"]` under [tasks], or on that repository.'
        message = f"No model is configured for tasks on {link.repository.name}."
        raise Failure("TASK_MODEL_MISSING", message, remedy, waiting_on="model")
    base_url = setup.config.base_url(None if setup.config.tasks.models else watched)
    endpoints(models, base_url, setup.env)
    return Clearance(link=link, token=token, options={"model": list(models), "model_base_url": base_url})


def _token(setup: Setup) -> Callable[[Repository], str]:
    file = setup.task_token_file
    if file.exists():
        token = _read(file)
        return lambda repository: token
    if not setup.credentials.is_set:
        raise _no_token(file, "There is no token for tasks.")
    setup.credentials.check()
    return partial(setup.credentials.token, read_only=True)


def _read(file: Path) -> str:
    try:
        token: str = json.loads(read_secret(file))["token"].strip()
    except (ValueError, RecursionError) as error:
        raise _no_token(file, f"{file.name} is not valid JSON: {error}.") from None
    except LookupError, TypeError, AttributeError:
        token = ""
    if not token:
        raise _no_token(file, f"{file.name} holds no token.")
    keep_secret(token)
    return token


def _no_token(file: Path, message: str) -> Failure:
    remedy = f'Write {{"token": "..."}} with a read-only token to {file}, or name a credential under [github].'
    return Failure("TASK_TOKEN_MISSING", message, remedy, waiting_on="credentials")
