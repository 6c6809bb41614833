"""The page Watch."""

from flask import Blueprint
from werkzeug import Response

from gh_address_cr_service.watch.states import watch_states
from gh_address_cr_service.web.views import Pager, page, the_service

blueprint = Blueprint("watch", __name__)


@blueprint.get("/watch")
def table() -> Response:
    """Errors come first."""
    states = sorted(watch_states(the_service()), key=lambda state: not state.error)
    rows = [(state.name, pull) for state in states for pull in state.pulls]
    rows.sort(key=lambda row: (row[1].state == "closed", not row[1].error))
    pager = Pager.of(len(rows))
    return page("watch.html", states=states, rows=rows[pager.rows], pager=pager)
