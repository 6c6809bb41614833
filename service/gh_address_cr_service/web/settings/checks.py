"""What is wrong with a repository's form, by the id of the field at which it is shown."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

import attrs

from gh_address_cr.api import Failure
from gh_address_cr_producers.ai import endpoints
from gh_address_cr_service.config import Config, Watched
from gh_address_cr_service.lanes.globs import slip_in
from gh_address_cr_service.lanes.rules import login_of
from gh_address_cr_service.service import Service
from gh_address_cr_service.web.settings.forms import LaneForm, RepositoryForm
from gh_address_cr_service.web.wording import in_page_words, plain

_PLACE = re.compile(r"repository\[(?P<position>\d+)\](?:\.lane\[(?P<lane>\d+)\])?\.?(?P<key>\w*)")
_FIRST_WORD = re.compile(r"^[a-z]+(?= )")  # But no name, such as acme/shop.
_WORDS = {
    "`models`, an `adapter` or a [[repository.lane]]": "a model or a lane",
    "`paths`, `labels`, `title`, `min_files` or `max_files`": "paths, labels, a title or a number of files",
    "`min_files` is more than `max_files`": "it is more than Max files",
    ", with no quotes": "",
}


def slips_in(form: RepositoryForm, current: RepositoryForm) -> dict[str, str]:
    """What the file would take although it cannot work. A glob that is there already blocks no other change."""
    known = _entries(current, "paths")
    names = [lane.name.strip().casefold() for lane in form.lanes]
    slips = {} if form.name.strip() else {"name": "Name the repository."}
    if form.auto_submit and not form.lanes and (current.lanes or not current.auto_submit):
        slips["auto_submit"] = "There is no lane to submit to. Add one, or turn this off."
    if any(len(model.split()) > 1 for model in form.values()["models"] or ()):
        slips["models"] = "A model has no spaces. Put one on each line."
    for index, lane in enumerate(form.lanes):
        slips |= {f"lane-{index}-{field}": why for field, why in _lane_slips(lane, names[:index], known)}
    return slips


def doubts_about(config: Config, form: RepositoryForm, current: RepositoryForm) -> Iterator[str]:
    """New entries that could be meant, and are more likely slips that would leave a lane with no match or nobody."""
    configured = list(map(login_of, config.reviewers))
    for name in sorted(_entries(form, "reviewers") - _entries(current, "reviewers")):
        if login_of(name) in configured:
            continue
        if close := get_close_matches(login_of(name), configured, n=1, cutoff=0.85):
            yield f"“{name}” is taken as a person, and not as the reviewer {close[0]}."
        elif re.search(r"[\s:;]", name):
            yield f"“{name}” is taken as one person's name."
    for label in sorted(_entries(form, "labels") - _entries(current, "labels")):
        if "," in label:
            yield f"“{label}” is taken as one label. Several go on a line each."


def missing_keys(service: Service, watched: Watched, current: RepositoryForm) -> dict[str, str]:
    """With a shared database, the key may be another worker's."""
    added = [model for model in watched.models if model not in (current.values()["models"] or ())]
    if added and not service.database.is_shared:
        try:
            endpoints(added, service.config.base_url(watched), service.setup.env)
        except Failure as failure:
            return {"models": in_page_words(failure)}
    return {}


def errors_at_fields(failure: Failure, position: int) -> dict[str, str]:
    """The faults that the config's reader found in the repository at *position*."""
    errors = {}
    for problem in failure.details.get("problems") or [{"key": "", "reason": failure.message}]:
        reason, place = problem["reason"], _PLACE.match(problem["key"])
        field = _field(place, reason) if place and int(place["position"]) == position else "name"
        for files_words, forms_words in _WORDS.items():
            reason = reason.replace(files_words, forms_words)
        errors[field] = plain(f"{_FIRST_WORD.sub(lambda word: word[0].capitalize(), reason).rstrip('.')}.")
    return errors


def _entries(form: RepositoryForm, field: str) -> set[str]:
    return {entry for lane in form.lanes for entry in lane.values()[field] or ()}


def _field(place: re.Match[str], reason: str) -> str:
    """A fault of a whole table stands at the first key that it names."""
    shown = attrs.fields_dict(LaneForm if place["lane"] else RepositoryForm)
    key = next((key for key in (place["key"], *re.findall(r"`(\w+)`", reason)) if key in shown), "name")
    return f"lane-{place['lane']}-{key}" if place["lane"] else key


def _lane_slips(lane: LaneForm, earlier_names: list[str], known_globs: set[str]) -> Iterator[tuple[str, str]]:
    values = lane.values()
    if not values["name"]:
        yield "name", "Name the lane."
    elif values["name"].casefold() in earlier_names:
        yield "name", "Another lane has this name."
    if not values["reviewers"]:
        yield "reviewers", "Name at least one reviewer."
    if slips := [slip for glob in values["paths"] or () if glob not in known_globs and (slip := slip_in(glob))]:
        yield "paths", " ".join(slips)
