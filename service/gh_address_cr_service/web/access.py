"""Who gets in: the Host header, the sign-in, CSRF, and the headers that confine the browser."""

import hmac
import secrets

from flask import Blueprint, abort, current_app, g, request
from werkzeug import Response

from gh_address_cr.api import digest
from gh_address_cr_service.lanes import people
from gh_address_cr_service.web import cookies
from gh_address_cr_service.web.cookies import host_name, public
from gh_address_cr_service.web.outcomes import Outcome
from gh_address_cr_service.web.signing_in import send_to_sign_in
from gh_address_cr_service.web.views import the_service

blueprint = Blueprint("access", __name__)

_BROWSER_SECONDS = 400 * 86_400  # The longest that browsers allow.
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
    g.outcome = Outcome()
    if host_name(f"//{request.headers.get('Host', '')}") not in {*current_app.config["HOSTS"], *public("hostname")}:
        advice = "The dashboard is not served under this name. To allow it, set `url` under [dashboard].\n"
        return Response(advice, 400, mimetype="text/plain")
    if request.endpoint == "static":
        return None
    if not (browser := cookies.read(cookies.BROWSER)):
        cookies.write(cookies.BROWSER, browser := secrets.token_urlsafe(32), _BROWSER_SECONDS)
    g.csrf = digest("csrf", browser, length=64)
    g.cookie = cookies.read(cookies.SIGN_IN)
    g.person = people.signed_in(the_service(), g.cookie)
    if request.method not in ("GET", "HEAD", "OPTIONS") and not _is_from_our_page():
        abort(403, "This form came from another site, or is out of date. Go back, reload the page, and try again.")
    if g.person or request.endpoint == "signing_in.sign_in":
        return None
    if request.endpoint == "live.events":
        abort(401)
    return send_to_sign_in()


@blueprint.after_app_request
def confine(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _is_from_our_page() -> bool:
    """Another port of this host shares our cookies, so the origin is checked as well as the token.

    A browser's own word for it, which no page can forge, also does: its cookies may have been cleared meanwhile.
    """
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2].lower() not in {request.host.lower(), *public("netloc")}:
        return False
    has_token = hmac.compare_digest(request.form.get("csrf", "").encode(errors="replace"), g.csrf.encode())
    return has_token or (not g.person and request.headers.get("Sec-Fetch-Site") == "same-origin")
