"""What all pages share."""

import re
import time
from typing import Any
from urllib.parse import urlencode

import attrs
from flask import Blueprint, current_app, g, render_template, request
from werkzeug import Response

from gh_address_cr.api import Failure, FailureKind
from gh_address_cr_service.json_values import moment
from gh_address_cr_service.lanes.rules import login_of
from gh_address_cr_service.lanes.tool import LABELS
from gh_address_cr_service.service import Service
from gh_address_cr_service.web.wording import in_page_words, plain

blueprint = Blueprint("views", __name__)
blueprint.add_app_template_filter(moment)
blueprint.add_app_template_filter(login_of)
blueprint.add_app_template_filter(plain)
blueprint.add_app_template_filter(in_page_words)
blueprint.add_app_template_filter(LABELS.__getitem__, "label")

PAGE_SIZE = 25
_STATUSES = {
    FailureKind.BAD_INPUT: 400,
    FailureKind.NO_PERMISSION: 403,
    FailureKind.NOT_FOUND: 404,
    FailureKind.UNAVAILABLE: 503,
    FailureKind.UNREACHABLE: 503,
    FailureKind.TIMED_OUT: 504,
}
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
    """After a form, it has that form's status. A forge's text may hold half a surrogate pair."""
    text = render_template(template, **values).encode(errors="replace")
    return Response(text, max(status, g.outcome.status), mimetype="text/html")


def own_address(path: str) -> str:
    """Never one on another site."""
    return path if re.fullmatch(r"/(?:[\w?][!-~]*)?", path, re.A) else "/"


def status_of(failure: Failure) -> int:
    return _STATUSES.get(failure.kind, 409)


@blueprint.app_template_filter()
def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


@blueprint.app_template_filter()
def age(seconds: float) -> str:
    if (passed := time.time() - seconds) < -1:
        return next((f"in {int(-passed // size)} {unit}" for size, unit in _AGES if -passed >= size), "in a moment")
    return next((f"{int(passed // size)} {unit} ago" for size, unit in _AGES if passed >= size), "just now")


@blueprint.app_template_global()
def here(**changes: object) -> str:
    """This page's address, with some of its query changed."""
    query = {name: value for name, value in {**request.args, "page": None, "after": None, **changes}.items() if value}
    return f"{request.path}?{urlencode(query)}".removesuffix("?")
