"""The Settings pages, which edit the config file."""

import re
import shutil
import tempfile
from pathlib import Path

import attrs
from flask import Blueprint, abort, g, redirect, request, url_for
from werkzeug import Response

from gh_address_cr.api import Failure, redact
from gh_address_cr_service.config_file import read_text
from gh_address_cr_service.lanes.rules import check_patterns
from gh_address_cr_service.logs import log
from gh_address_cr_service.service import Service
from gh_address_cr_service.setup import Setup
from gh_address_cr_service.web.editing import edited
from gh_address_cr_service.web.forms import LaneForm, RepositoryForm
from gh_address_cr_service.web.limits import check_limits, operators_pairs, remember_pairs
from gh_address_cr_service.web.suggestions import suggested_repositories
from gh_address_cr_service.web.views import page, status_of, the_service

blueprint = Blueprint("settings", __name__)


@blueprint.before_request
def admins_only() -> None:
    if not g.person.is_admin:
        abort(403, "Settings are for admins. An operator makes you one with `lanes token NAME --admin`.")


@blueprint.get("/settings")
def overview() -> Response:
    return page("settings.html", settings=the_service().config)


@blueprint.get("/settings/repository")
def repository() -> Response:
    index, form = _find(the_service().setup)
    if index is None and request.args.get("name"):
        abort(404, "That repository is not in the settings.")
    return _form_page(form, form.version)


@blueprint.post("/settings/repository")
def save() -> Response:
    service, form, version = the_service(), RepositoryForm.posted(request.form), request.form.get("version", "")
    action = request.form.get("action", "save")
    if action == "add-lane":
        return _form_page(attrs.evolve(form, lanes=(*form.lanes, LaneForm())), version, focus=len(form.lanes))
    if action.startswith("remove-lane-"):
        lanes = tuple(lane for position, lane in enumerate(form.lanes) if action != f"remove-lane-{position}")
        return _form_page(attrs.evolve(form, lanes=lanes), version, notice="The lane goes when you save.")
    filled = attrs.evolve(form, lanes=tuple(lane for lane in form.lanes if lane != LaneForm()))
    try:
        _save(service, None if action == "remove" else filled, version)
    except Failure as failure:
        problem = f"Nothing was saved. {_in_the_forms_words(service, failure)}"
        return _form_page(filled, failure.details.get("version", version), status_of(failure), problem=problem)
    log("settings_saved", by=g.person.name, repository=form.name)
    return redirect(url_for("settings.overview", saved=1), 303)


def _form_page(form: RepositoryForm, version: str, status: int = 200, **more: object) -> Response:
    suggestions = suggested_repositories(the_service().setup)
    return page("repository.html", status, form=form, version=version, suggestions=suggestions, **more)


def _find(setup: Setup) -> tuple[int | None, RepositoryForm]:
    """The place and the settings of the repository that the address names."""
    for index, watched in enumerate(setup.config.repositories):
        if watched.name == request.args.get("name"):
            return index, RepositoryForm.of(watched)
    return None, RepositoryForm()


def _save(service: Service, form: RepositoryForm | None, version: str) -> None:
    with service.store.lock("settings"):
        text = read_text(service.path)
        index, before = _find(old := service.prepare(text))
        if before.version != version:
            message = "Somebody has changed this repository since you opened it."
            remedy = "Save again to overwrite that, or open it afresh."
            raise Failure("SETTINGS_CHANGED", message, remedy, details={"version": before.version})
        if form or index is not None:
            paired = operators_pairs(service, old.config, text)
            text = edited(text, index, before, form)
            check_limits(service, old, new := service.prepare(text), paired)
            for watched in new.config.repositories:
                for lane in watched.lanes if form and watched.name == form.name.strip() else ():
                    check_patterns(lane)
            _replace(service.path.resolve(), text)
            remember_pairs(service, paired, text)
        service.reload()


def _replace(path: Path, text: str) -> None:
    """In one step, and with its permissions and line endings: the file may hold secrets."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as folder:
            draft = Path(folder, path.name)
            draft.write_text(text, encoding="utf-8", newline="\r\n" if b"\r\n" in path.read_bytes() else "\n")
            shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        remedy = "Let the service write to its folder, or edit the file by hand."
        raise Failure("CONFIG_NOT_WRITABLE", f"The config file cannot be written: {error.strerror}.", remedy) from error


def _in_the_forms_words(service: Service, failure: Failure) -> str:
    text = str(failure).removeprefix(f"{service.path}: ").removesuffix(" Correct the file.")
    text = re.sub(r"^repository\[\d+\]\.lane\[(\d+)\]\.?", lambda found: f"Lane {int(found[1]) + 1}, ", text)
    text = re.sub(r"^repository\[\d+\](?:\.|: )", "", text).replace(", :", ":")
    text = re.sub(r"^models\[\d+\]", "models", text)
    text = text.replace("`models`, an `adapter` or a [[repository.lane]]", "a model or a lane").replace("`", "")
    return redact(text[:1].upper() + text[1:])
