"""Signing in and out. Neither the link that led here nor a form that was being sent is lost on the way."""

from urllib.parse import parse_qsl, urlencode

from flask import Blueprint, g, redirect, request, url_for
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from gh_address_cr.api import redact
from gh_address_cr_service.lanes import people
from gh_address_cr_service.web import cookies
from gh_address_cr_service.web.actions import home_of_form, posted_fields, show
from gh_address_cr_service.web.outcomes import Outcome
from gh_address_cr_service.web.views import own_address, page, the_service

blueprint = Blueprint("signing_in", __name__)

_GOAL_SECONDS = 900


@blueprint.route("/login", methods=["GET", "POST"])
def sign_in() -> Response:
    goal = own_address(request.args.get("next") or cookies.read(cookies.GOAL))
    if request.method != "POST":
        # Somebody who is signed in may have opened another person's link, whose token only the browser sees.
        return redirect(goal, 303) if g.person and "next" in request.args else _form(goal)
    unsent = request.form.get("unsent", "")
    if not (cookie := people.sign_in(the_service(), request.form.get("token", ""))):
        return _form(goal, 401, unsent=unsent, error="That token is wrong, or has been revoked.")
    cookies.write(cookies.SIGN_IN, cookie, people.SIGN_IN_SECONDS)
    cookies.write(cookies.GOAL, "", 0)
    g.person = people.signed_in(the_service(), cookie)
    if not unsent:
        return redirect(goal, 303)
    typed = MultiDict((name, redact(text)) for name, text in parse_qsl(unsent, keep_blank_values=True))
    notice = "Your sign-in had ended, so nothing was sent. Check the form, and send it again."
    return show(Outcome(home=goal, typed=typed.to_dict(flat=False), notice=notice))


@blueprint.post("/logout")
def sign_out() -> Response:
    people.sign_out(the_service(), g.cookie)
    return redirect(url_for("signing_in.sign_in"), 303)


def send_to_sign_in() -> Response:
    """A stranger's form is not stored. The sign-in form carries it."""
    if request.method == "POST" and request.endpoint != "signing_in.sign_out":
        notice = "Your sign-in has ended. Sign in again, and what you typed will still be there."
        return _form(home_of_form(), 401, unsent=urlencode(posted_fields(), doseq=True), notice=notice)
    goal = request.full_path.removesuffix("?") if request.method == "GET" and request.endpoint else "/"
    if goal != "/" and "Live-Update" not in request.headers:
        cookies.write(cookies.GOAL, goal, _GOAL_SECONDS)  # For a sign-in link, which names no page.
    return redirect(url_for("signing_in.sign_in", next=goal), 303)


def _form(goal: str, status: int = 200, **more: str) -> Response:
    return page("login.html", status, goal=goal, **more)
