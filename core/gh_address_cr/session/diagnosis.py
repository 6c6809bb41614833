"""`doctor`: what would keep commands from working."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gh_address_cr.model.names import Repository, Target
from gh_address_cr.model.settings import SETTINGS_FILE
from gh_address_cr.plugins.providers import Diagnoses, ReadsSettings
from gh_address_cr.policy.settings import parse_settings
from gh_address_cr.session.app import App
from gh_address_cr.session.session import Session
from gh_address_cr.session.targets import repositories_of
from gh_address_cr.support.errors import Failure
from gh_address_cr.support.inputs import read_input
from gh_address_cr.support.state_files import make_folder, unwritable

_ROOM_BYTES = 256 * 1024  # What a session of the usual size takes.


def diagnose(app: App, repository: Repository | None, target: Target | None) -> Iterator[tuple[str, str | Failure]]:
    """Each check's name, and what it found or why it failed."""
    providers = [app.provider(repository.provider)] if repository else app.providers.values()
    forges = [check for each in providers if isinstance(each, Diagnoses) for check in each.diagnose(repository)]
    yield from forges
    checkout = None if repository else app.context.checkout
    subject = repository or next(iter(repositories_of(app, checkout) if checkout else ()), None)
    if subject and not any(isinstance(found, Failure) for _, found in forges):
        yield from _settings_on_forge(app, subject)
    if checkout and (file := checkout.root / SETTINGS_FILE).is_file():
        yield "checkout_settings", _judged(read_input(str(file)), "in this checkout")
    root = app.context.store.root
    yield "state_dir", _writable(root, root)
    if target:
        try:
            yield "workspace_dir", _writable(root, Session(app, target).workspace)
        except Failure as failure:
            yield "workspace_dir", failure
    for name, why in app.plugins.problems.items():
        yield f"plugin_{name}", Failure("PLUGIN_UNAVAILABLE", f"It is skipped: {why}.", "Upgrade or uninstall it.")


def _settings_on_forge(app: App, repository: Repository) -> Iterator[tuple[str, str | Failure]]:
    provider = app.provider(repository.provider)
    try:
        data = provider.default_settings_file(repository) if isinstance(provider, ReadsSettings) else None
    except Failure as failure:
        yield "settings", failure
    else:
        if data is not None:
            yield "settings", _judged(data, "on the default branch")


def _judged(data: bytes, place: str) -> str | Failure:
    parsed = parse_settings(data)
    return parsed.failure(place, "Correct it.") if parsed.problems else f"{SETTINGS_FILE} {place} is valid."


def _writable(root: Path, folder: Path) -> str | Failure:
    try:
        # A full disk still takes an empty file.
        with tempfile.TemporaryFile(dir=make_folder(root, folder)) as file:
            file.write(os.urandom(_ROOM_BYTES))
            file.flush()
            os.fsync(file.fileno())
        return str(folder)
    except OSError as error:
        return unwritable(folder, error)
    except Failure as failure:
        return failure
