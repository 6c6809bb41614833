"""What a save from the page may not do: aim a command, a token or a model's key at something new."""

from collections.abc import Iterable
from contextlib import suppress

from gh_address_cr.api import Failure, bad_input
from gh_address_cr_producers.ai.models import Endpoint, endpoints
from gh_address_cr_service.config import Config, Watched
from gh_address_cr_service.lanes.delivery import reviewer_named
from gh_address_cr_service.service import Setup


def check_limits(old: Setup, new: Setup) -> None:
    hosts = {old.credentials.host, *(repository.host for repository, _ in old.repositories.values())}
    for key, (repository, watched) in new.repositories.items():
        if repository.provider == "github" and repository.host not in hosts:
            raise _refusal(f"It would send the service's token to {repository.host}.")
        if key not in old.repositories and (watched.adapter or watched.model_base_url):
            raise _refusal("Another name would give this repository's adapter or model server to another repository.")
        if base_url := new.config.base_url(watched):
            _check_keys(old, base_url, _models(new.config, watched))


def _check_keys(old: Setup, base_url: str, models: Iterable[str]) -> None:
    """Every model goes to the base URL with its provider's key, so a new provider would hand that server a new key."""
    config = old.config
    sharing = [watched for watched in config.repositories if config.base_url(watched) == base_url]
    known = [model for watched in sharing for model in _models(config, watched)]
    if base_url == config.model_base_url:
        known += [*config.tasks.models, *(each.model for each in config.reviewers.values() if each.model)]
    # A base URL that nothing uses yet stands for a server that speaks OpenAI's API.
    sent = {endpoint.key for endpoint in _with_keys(old, base_url, known or ["openai:any"])}
    for endpoint in _with_keys(old, base_url, models):
        if endpoint.key not in sent:
            raise _refusal(f"It would send the {endpoint.provider} key to the server in `model_base_url`.")


def _models(config: Config, watched: Watched) -> list[str]:
    reviewers = (reviewer_named(config, name) for lane in watched.lanes for name in lane.reviewers)
    return [*watched.models, *(reviewer.model for reviewer in reviewers if reviewer.model)]


def _with_keys(setup: Setup, base_url: str, models: Iterable[str]) -> list[Endpoint]:
    found: list[Endpoint] = []
    for model in models:
        with suppress(Failure):  # A key that cannot be used is never sent.
            found += endpoints([model], base_url, setup.env)
    return [endpoint for endpoint in found if endpoint.key != "none"]


def _refusal(why: str) -> Failure:
    return bad_input("INVALID_CONFIG", why, "Only the config file can do that.")
