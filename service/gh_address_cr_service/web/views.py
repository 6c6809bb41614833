"""What all pages share."""

import re
import time
from typing import Any
from urllib.parse import urlencode

import attrs
from flask import Blueprint, current_app, redirect, render_template, request
from werkzeug import Response

from gh_address_cr.api import Failure
from gh_address_cr_service.cli import moment
from gh_address_cr_service.lanes.rules import login_of
from gh_address_cr_service.lanes.tool import LABELS
from gh_address_cr_service.service import Service

blueprint = Blueprint("views", __name__)
blueprint.add_app_template_filter(moment)
blueprint.add_app_template_filter(login_of)
blueprint.add_app_template_filter(LABELS.__getitem__, "label")

PAGE_SIZE = 25
_AGES = ((86_400, "d"), (3600, "h"), (60, "min"))


@attrs.frozen
class Pager:
    total: int
    number: int
    pages: int

    @classmethod
    def of(cls, total: int) -> Pager:
        pages = max(-(-total // PAGE_SIZE), 1)
        return cls(total, min(max(request.args.get("page", 1, type=int), 1), pages), pages)

    @property
    def rows(self) -> slice:
        return slice((self.number - 1) * PAGE_SIZE, min(self.number * PAGE_SIZE, self.total))


def the_service() -> Service:
    service: Service = current_app.config["SERVICE"]
    return service


def page(template: str, status: int = 200, /, **values: Any) -> Response:
    """A forge's text may hold half a surrogate pair."""
    return Response(render_template(template, **values).encode(errors="replace"), status, mimetype="text/html")


def go_back(path: str, otherwise: str) -> Response:
    """Never to another site."""
    return redirect(path if re.fullmatch(r"/(?:[\w?][!-~]*)?", path, re.A) else otherwise, 303)


def status_of(failure: Failure) -> int:
    if failure.code.startswith("NOT_THE_"):
        return 403
    if failure.code in ("THREAD_NOT_FOUND", "TASK_NOT_FOUND"):
        return 404
    return {"input": 400, "database": 503}.get(str(failure.waiting_on), 409)


@blueprint.app_template_filter()
def age(seconds: float) -> str:
    passed = time.time() - seconds
    return next((f"{int(passed // size)} {unit} ago" for size, unit in _AGES if passed >= size), "just now")


@blueprint.app_template_global()
def here(**changes: object) -> str:
    """This page's address, with some of its query changed."""
    query = {name: value for name, value in {**request.args, "page": None, **changes}.items() if value}
    return f"{request.path}?{urlencode(query)}".removesuffix("?")
