"""The dashboard's cookies, and the address at which people reach it."""

from contextlib import suppress
from urllib.parse import urlsplit

from flask import after_this_request, request
from werkzeug import Response

from gh_address_cr.api import digest
from gh_address_cr_service.web.views import the_service

SIGN_IN = "lanes"
BROWSER = "lanes-browser"  # It outlasts each sign-in, so that the forms in other tabs stay good.
GOAL = "lanes-goal"


def read(kind: str) -> str:
    return request.cookies.get(_name(kind), "")


def write(kind: str, value: str, seconds: int) -> None:
    is_secure = "https" in public("scheme") and host_name(request.host_url) in public("hostname")

    @after_this_request
    def add(response: Response) -> Response:
        response.set_cookie(_name(kind), value, seconds, httponly=True, samesite="Lax", secure=is_secure)
        return response


def public(part: str) -> list[str]:
    """That part of the dashboard's configured URL, if it has one."""
    with suppress(ValueError):
        if url := the_service().config.dashboard.url:
            return [getattr(urlsplit(url.lower()), part)]
    return []


def host_name(url: str) -> str:
    with suppress(ValueError):
        return "" if "@" in url else urlsplit(url).hostname or ""
    return ""


def _name(kind: str) -> str:
    """Two services on one host must not share it."""
    return f"{kind}-{digest(the_service().path, length=8)}"
