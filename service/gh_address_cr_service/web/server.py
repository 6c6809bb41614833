"""Builds the Flask app, and serves it."""

import socket
import threading

from flask import Flask
from waitress.server import create_server
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from gh_address_cr.api import Failure
from gh_address_cr_service.logs import explain, log
from gh_address_cr_service.service import Service
from gh_address_cr_service.web import access, actions, live, pulls, signing_in, tasks, threads, views, watch
from gh_address_cr_service.web.settings import pages as settings
from gh_address_cr_service.web.wording import BUG, in_page_words

_PAGE_THREADS = 24
_LARGEST_FORM = 2**21
_EVERYWHERE = ("0.0.0.0", "::")


def start_dashboard(service: Service, host: str, port: int) -> str:
    """Serve in threads of its own until the process ends. It returns the address."""
    host = host.strip("[]")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        remedy = "Choose another with --host or --port."
        raise Failure("ADDRESS_UNAVAILABLE", f"Cannot listen on {host}, port {port}: {error}.", remedy) from error
    server = create_server(
        create_app(service, host),
        sockets=[listener],
        threads=live.MOST_STREAMS + _PAGE_THREADS,  # A stream holds its thread, and must never starve the pages.
        connection_limit=3 * live.MOST_STREAMS,
        channel_request_lookahead=1,  # Or waitress would not notice that a page has gone.
        max_request_body_size=_LARGEST_FORM,
        asyncore_use_poll=True,
        ident="",
    )
    threading.Thread(target=server.run, name="dashboard", daemon=True).start()
    name = "localhost" if host in _EVERYWHERE else f"[{host}]" if ":" in host else host
    log("listening", url=(url := f"http://{name}:{listener.getsockname()[1]}/"))
    return url


def create_app(service: Service, host: str) -> Flask:
    app = Flask(__package__)
    app.config.update(
        SERVICE=service,
        HOSTS={"localhost", "127.0.0.1", "::1", host.lower()} - set(_EVERYWHERE),
        CHANGES=live.Changes(service),
        MAX_FORM_MEMORY_SIZE=_LARGEST_FORM,
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    for module in (access, actions, signing_in, views, pulls, threads, tasks, watch, settings, live):
        app.register_blueprint(module.blueprint)
    app.register_error_handler(Exception, _explain)
    return app


def _explain(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return views.page("error.html", error.code or 500, heading=error.name, problem=error.description)
    if isinstance(error, Failure):
        return views.page(
            "error.html", views.status_of(error), heading="That did not work", problem=in_page_words(error)
        )
    log("page_failed", "error", error=explain(error))
    return views.page("error.html", 500, heading="That did not work", problem=BUG)
