"""Who gets in: the Host header, signing in, CSRF, and the headers that confine the browser."""

import hmac
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from flask import Blueprint, abort, current_app, g, redirect, request, url_for
from werkzeug import Response

from gh_address_cr.api import digest
from gh_address_cr_service.lanes import people
from gh_address_cr_service.web.views import go_back, page, the_service

blueprint = Blueprint("access", __name__)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
        " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


@blueprint.before_app_request
def admit() -> Response | None:
    if _host_name(f"//{request.headers.get('Host', '')}") not in {*current_app.config["HOSTS"], *_public("hostname")}:
        advice = "The dashboard is not served under this name. To allow it, set `url` under [dashboard].\n"
        return Response(advice, 400, mimetype="text/plain")
    if request.endpoint == "static":
        return None
    # A visitor gets a cookie too, which signs nobody in, so that the sign-in form has its own CSRF token.
    g.cookie = request.cookies.get(_cookie_name()) or secrets.token_urlsafe(32)
    g.csrf = digest("csrf", g.cookie, length=64)
    g.person = people.signed_in(the_service(), g.cookie)
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        _check_sender()
    if g.person or request.endpoint == "access.sign_in":
        return None
    if request.endpoint == "live.events":
        abort(401)
    goal = request.full_path.removesuffix("?") if request.method == "GET" else "/"
    return redirect(url_for("access.sign_in", next=None if goal == "/" else goal), 303)


@blueprint.after_app_request
def confine(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    if request.endpoint == "access.sign_in" and "cookie" in g:
        is_secure = "https" in _public("scheme") and _host_name(request.host_url) in _public("hostname")
        age = people.SIGN_IN_SECONDS
        response.set_cookie(_cookie_name(), g.cookie, age, httponly=True, samesite="Lax", secure=is_secure)
    return response


@blueprint.route("/login", methods=["GET", "POST"])
def sign_in() -> Response:
    if request.method == "POST":
        if not (cookie := people.sign_in(the_service(), request.form.get("token", ""))):
            return page("login.html", 401, problem="That token is wrong, or has been revoked.")
        g.cookie = cookie
    elif not g.person:
        return page("login.html")
    return go_back(request.args.get("next", ""), "/")


@blueprint.post("/logout")
def sign_out() -> Response:
    people.sign_out(the_service(), g.cookie)
    return redirect(url_for("access.sign_in"), 303)


def _check_sender() -> None:
    """Another port of this host shares our cookies, so the origin is checked as well as the token."""
    ours = {request.host.lower(), *_public("netloc")}
    origin = request.headers.get("Origin")
    is_foreign = origin is not None and origin.partition("://")[2].lower() not in ours
    if is_foreign or not hmac.compare_digest(request.form.get("csrf", "").encode(errors="replace"), g.csrf.encode()):
        abort(403, "This form is out of date, or came from another site. Go back, reload the page, and try again.")


def _public(part: str) -> list[str]:
    """That part of the dashboard's configured URL, if it has one."""
    with suppress(ValueError):
        if url := the_service().config.dashboard.url:
            return [getattr(urlsplit(url.lower()), part)]
    return []


def _host_name(url: str) -> str:
    with suppress(ValueError):
        return "" if "@" in url else urlsplit(url).hostname or ""
    return ""


def _cookie_name() -> str:
    """Two services on one host must not share it."""
    return f"lanes-{digest(the_service().path, length=8)}"
