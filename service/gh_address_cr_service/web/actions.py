"""How every form is handled: it acts once, keeps what was typed, may ask first, and ends on a plain GET."""

import secrets
import threading
import time
from collections.abc import Callable
from functools import wraps
from weakref import WeakValueDictionary

import attrs
from flask import Blueprint, current_app, g, redirect, request
from werkzeug import Response

from gh_address_cr.api import Failure, digest, redact
from gh_address_cr_service.logs import explain, log
from gh_address_cr_service.web.outcomes import Fields, Outcome, load_outcome, store_outcome
from gh_address_cr_service.web.views import status_of, the_service
from gh_address_cr_service.web.wording import BUG, in_page_words

blueprint = Blueprint("actions", __name__)

_REPEAT_SECONDS = 30
_ANSWER_SECONDS = 10
_NOT_TYPED = ("csrf", "page", "agreed")
_turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_guard = threading.Lock()


class Stop(Exception):
    """Ends an action that has done nothing."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def action[**P](act: Callable[P, Outcome]) -> Callable[P, Response]:
    """Makes a view of *act*. The same form sent again from the same page gets the first one's answer."""

    @wraps(act)
    def view(*arguments: P.args, **named: P.kwargs) -> Response:
        page = request.form.get("page") or secrets.token_hex()
        key = digest(g.person.name, page, request.full_path, list(request.form.lists()), length=32)
        with _guard:
            turn = _turns.setdefault(key, threading.Lock())
        with turn:
            earlier = load_outcome(the_service(), key, g.person.name)
            if earlier.done and earlier.began > g.began - _REPEAT_SECONDS:
                return _go_to(key, earlier)
            return show(_with_the_form(_attempt(lambda: act(*arguments, **named))), key)

    return view


def ask_first(question: str) -> None:
    """Go on only if there is no question, or the person has said yes to this very one."""
    if question and request.form.get("agreed") != digest(question):
        raise Stop(Outcome(question=question, agreement=digest(question)))


def refuse_fields(errors: dict[str, str], typed: Fields | None = None) -> Stop:
    problem = "Nothing was done. Correct what is marked."
    return Stop(Outcome(problem=problem, errors=errors, status=400, typed=typed or {}))


def show(outcome: Outcome, key: str = "") -> Response:
    key = key or secrets.token_hex(16)
    store_outcome(the_service(), key, attrs.evolve(outcome, person=g.person.name, began=g.began))
    return _go_to(key, outcome)


def posted_fields() -> Fields:
    return {name: texts for name, texts in request.form.lists() if name not in _NOT_TYPED}


def home_of_form() -> str:
    """A form posts to its own page's address, or to one step below it."""
    routes = current_app.create_url_adapter(request)
    is_page = routes and "GET" in routes.allowed_methods()
    return request.full_path.removesuffix("?") if is_page else request.path.rpartition("/")[0] or "/"


@blueprint.before_app_request
def recall() -> None:
    # A live update is part of the page that asks for it.
    g.page = request.headers.get("Live-Update") or secrets.token_hex(8)
    if request.method == "GET" and g.get("person") and (key := request.args.get("after")):
        g.outcome = load_outcome(the_service(), key, g.person.name)


@blueprint.before_app_request
def start_clock() -> None:
    """The wait for a page counts from the click that led to it."""
    now = time.time()
    g.began = g.outcome.began if now - g.outcome.began < _ANSWER_SECONDS else now


def _attempt(act: Callable[[], Outcome]) -> Outcome:
    if request.form.get("agreed") == "no":
        return Outcome(notice="Nothing was changed.")
    try:
        return act()
    except Stop as stop:
        return stop.outcome
    except Failure as failure:
        return Outcome(problem=in_page_words(failure), status=status_of(failure))
    except Exception as error:  # Even a bug must not cost anybody their text.
        log("page_failed", "error", error=explain(error))
        return Outcome(problem=BUG, status=500)


def _with_the_form(outcome: Outcome) -> Outcome:
    typed = {} if outcome.goal else outcome.typed or posted_fields()
    kept = {name: list(map(redact, texts)) for name, texts in typed.items() if name != outcome.sent}
    return attrs.evolve(outcome, typed=kept, action=request.path, home=home_of_form())


def _go_to(key: str, outcome: Outcome) -> Response:
    goal = outcome.goal or outcome.home
    return redirect(f"{goal}{'&' if '?' in goal else '?'}after={key}", 303)
