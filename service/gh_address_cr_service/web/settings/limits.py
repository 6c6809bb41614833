"""What a save from the page may not do: aim a command, a token or a model's key at something new."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from gh_address_cr.api import Failure, bad_input, digest
from gh_address_cr_service.config import Config, Watched
from gh_address_cr_service.lanes.delivery import reviewer_named
from gh_address_cr_service.lanes.filters import Filter
from gh_address_cr_service.lanes.records import list_submissions
from gh_address_cr_service.service import Service
from gh_address_cr_service.setup import Setup

_USUAL_SERVER = ""


class Pair(NamedTuple):
    """A provider's key, and a server that gets it. The key need not be set here: another worker may have it."""

    provider: str
    server: str  # A digest of the base URL, which may hold a secret.

    @classmethod
    def of(cls, model: str, base_url: str | None) -> Pair:
        provider = model.partition(":")[0].strip().lower().removesuffix("-responses")
        return cls(provider, digest(base_url, length=32) if base_url else _USUAL_SERVER)


def operators_pairs(service: Service, config: Config, text: str) -> set[Pair]:
    """Those of the file as the operator last left it, so that no series of saves can do what one cannot."""
    kept = json.loads(service.store.get(_name(service)) or "{}")
    if kept.get("text") == digest(text, length=32):
        return {Pair(*pair) for pair in kept["pairs"]}
    pairs = {Pair.of(model, config.model_base_url) for model in config.tasks.models}
    pairs.update(pair for watched in config.repositories for _, pair in _pairs(config, watched))
    if not any(watched.model_base_url for watched in config.repositories):  # A reviewer then has one possible server.
        pairs.update(Pair.of(each.model, config.model_base_url) for each in config.reviewers.values() if each.model)
    return pairs


def remember_pairs(service: Service, pairs: set[Pair], saved_text: str) -> None:
    service.store.put(_name(service), json.dumps({"text": digest(saved_text, length=32), "pairs": sorted(pairs)}))


def check_limits(service: Service, old: Setup, new: Setup, paired: set[Pair]) -> None:
    hosts = {(repository.provider, repository.host) for repository, _ in old.repositories.values()}
    for index, (key, (repository, watched)) in enumerate(new.repositories.items()):
        place = f"repository[{index}]"
        if (repository.provider, repository.host) not in hosts and not old.is_meant_for(repository):
            raise _refusal(f"{place}.name", f"It would send the service's token to {repository.host}.")
        if key not in old.repositories and (watched.adapter or watched.model_base_url):
            why = "Another name would give this repository's adapter or model server to another repository."
            raise _refusal(f"{place}.name", why)
        for field, pair in _pairs(new.config, watched):
            _check_pair(pair, paired, f"{place}.{field}")
    for key in old.repositories.keys() ^ new.repositories.keys():
        _check_assigned_models(service, key, old, new, paired)


def _check_assigned_models(service: Service, key: str, old: Setup, new: Setup, paired: set[Pair]) -> None:
    """An assignment keeps its model but uses today's server, which changes when its repository comes or goes."""
    before, after = (each.config.base_url(each.repositories.get(key, (None, None))[1]) for each in (old, new))
    if before == after:
        return
    for submission in list_submissions(service, Filter()):
        if submission.repository == key and submission.forge_status != "merged":
            for assignment in submission.assignments:
                if assignment.kind == "model":
                    _check_pair(Pair.of(assignment.agent_words[0], after), paired, "", f"A reminder on {submission}")


def _check_pair(pair: Pair, paired: set[Pair], place: str, cause: str = "It") -> None:
    """A key that the operator gives only to a server of their own may be that server's, and not its provider's."""
    is_usual = pair.server == _USUAL_SERVER
    if pair in paired or (is_usual and all(each.provider != pair.provider for each in paired)):
        return
    server = "its provider's own server" if is_usual else "the server in `model_base_url`"
    raise _refusal(place, f"{cause} would send the {pair.provider} key to {server}, which does not get it yet.")


def _pairs(config: Config, watched: Watched) -> Iterator[tuple[str, Pair]]:
    """Each with the key of the repository's table that leads to it."""
    base_url = config.base_url(watched)
    yield from (("models", Pair.of(model, base_url)) for model in watched.models)
    for index, lane in enumerate(watched.lanes):
        for name in lane.reviewers:
            if model := reviewer_named(config, name).model:
                yield f"lane[{index}].reviewers", Pair.of(model, base_url)


def _name(service: Service) -> str:
    return f"settings/{digest(service.path)}"


def _refusal(place: str, why: str) -> Failure:
    refusal = bad_input("INVALID_CONFIG", f"{why} Only the config file can do that.")
    return refusal.but(details={"problems": [{"key": place, "reason": refusal.message}]})
