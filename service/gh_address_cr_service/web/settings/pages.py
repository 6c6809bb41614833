"""The list of repositories, and the form of each."""

import attrs
from flask import Blueprint, abort, g, request, url_for
from werkzeug import Response

from gh_address_cr_service.logs import log
from gh_address_cr_service.web.actions import action, ask_first
from gh_address_cr_service.web.outcomes import Outcome
from gh_address_cr_service.web.settings.consequences import question_about
from gh_address_cr_service.web.settings.forms import LaneForm, RepositoryForm
from gh_address_cr_service.web.settings.saving import Edit, fault_on_disk, find_repository, plan, write
from gh_address_cr_service.web.settings.suggestions import suggested_repositories
from gh_address_cr_service.web.views import page, the_service

blueprint = Blueprint("settings", __name__, url_prefix="/settings")


@blueprint.before_request
def admins_only() -> None:
    if not g.person.is_admin:
        abort(403, "Settings are for admins. The service's operator can make you one.")


@blueprint.get("")
def overview() -> Response:
    fault = fault_on_disk(the_service())
    return page("settings.html", settings=the_service().config, fault=fault)


@blueprint.get("/repository")
def repository() -> Response:
    service, name = the_service(), request.args.get("name", "")
    fault = fault_on_disk(service)
    index, form = find_repository(service.setup, name)
    if typed := g.outcome.typed:
        form, base = RepositoryForm.posted(typed), g.outcome.text("base")
    elif index is None and name:
        abort(404, "That repository is not in the settings.")
    else:
        base = form.as_json()
    return page("repository.html", form=form, base=base, fault=fault, suggestions=suggested_repositories(service.setup))


@blueprint.post("/repository")
@action
def save() -> Outcome:
    """The field `base` holds the settings as they were when the form was opened."""
    form = RepositoryForm.posted(request.form.to_dict(flat=False))
    base = RepositoryForm.from_json(request.form.get("base", ""))
    wish = request.form.get("action", "save")
    if wish == "add-lane":
        longer = attrs.evolve(form, lanes=(*form.lanes, LaneForm()))
        return Outcome(typed=longer.fields(base), focus=f"lane-{len(form.lanes)}-name")
    if wish.startswith("remove-lane-"):
        lanes = tuple(lane for position, lane in enumerate(form.lanes) if wish != f"remove-lane-{position}")
        return Outcome(typed=attrs.evolve(form, lanes=lanes).fields(base), notice="The lane goes when you save.")
    service = the_service()
    edit = Edit(name=request.args.get("name", ""), base=base, form=form.without_blank_lanes(), removes=wish == "remove")
    planned = plan(service, edit)
    ask_first(question_about(service, planned))
    write(service, planned)
    log("settings_saved", by=g.person.name, repository=form.name)
    done = (
        f"{edit.name} is removed." if edit.removes else "Saved, and in effect. Earlier assignments stay as they were."
    )
    return Outcome(done=done, goal=url_for("settings.overview"))
