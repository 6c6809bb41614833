"""`doctor`: what would keep commands from working."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from gh_address_cr.model.forge import Repository, Target
from gh_address_cr.plugins.providers import Diagnoses
from gh_address_cr.session.app import App
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import Failure
from gh_address_cr.support.state_files import make_folder, unwritable


def diagnose(app: App, repository: Repository | None, target: Target | None) -> Iterator[tuple[str, str | Failure]]:
    """Each check's name, and what it found or why it failed."""
    for provider in [app.provider(repository.provider)] if repository else app.providers.values():
        if isinstance(provider, Diagnoses):
            yield from provider.diagnose(repository)
    root = app.context.store.root
    yield "state_dir", _writable(root, root)
    if target:
        try:
            yield "workspace_dir", _writable(root, Session(app, target).workspace)
        except Failure as failure:
            yield "workspace_dir", failure
    for name, why in app.plugins.problems.items():
        yield f"plugin_{name}", Failure("PLUGIN_UNAVAILABLE", f"It is skipped: {why}.", "Upgrade or uninstall it.")


def _writable(root: Path, folder: Path) -> str | Failure:
    try:
        with tempfile.TemporaryFile(dir=make_folder(root, folder)):
            return str(folder)
    except OSError as error:
        return unwritable(folder, error)
    except Failure as failure:
        return failure
