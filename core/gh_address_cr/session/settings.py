"""Gives a snapshot its repository's settings. They come from the base, so a pull request cannot loosen its own gate."""

import attrs

from gh_address_cr.model.forge import Snapshot
from gh_address_cr.model.settings import SETTINGS_FILE
from gh_address_cr.plugins.providers import Provider
from gh_address_cr.plugins.source import Source
from gh_address_cr.support.git import Checkout
lazy from gh_address_cr.policy.settings import parse_settings


def with_settings(snapshot: Snapshot, provider: Provider, checkout: Checkout | None) -> Snapshot:
    """*snapshot* with `settings` in place of `settings_file`."""
    if snapshot.settings_file is None:
        return snapshot
    parsed = parse_settings(snapshot.settings_file)
    snapshot = attrs.evolve(snapshot, settings_file=None, settings=parsed.settings)
    if not parsed.problems:
        return snapshot
    branch = (snapshot.stack and snapshot.stack.trunk) or snapshot.change.base_ref
    if not _repairs(snapshot, provider, checkout):
        raise parsed.failure(f"on {branch}", "Correct it there, or in this pull request, and push.")
    note = f"This repairs {SETTINGS_FILE}, which is invalid on {branch}, so it is judged on the strictest settings."
    return attrs.evolve(snapshot, settings=parsed.strictest, notes=(*snapshot.notes, note))


def _repairs(snapshot: Snapshot, provider: Provider, checkout: Checkout | None) -> bool:
    """Whether the pull request corrects or removes the file. A branch that is older than the fault does neither."""
    change = snapshot.change
    files = snapshot.files or provider.read(change.target, files=True).files or ()
    if not any(SETTINGS_FILE in (file.path, file.old_path) for file in files):
        return False
    at_head = Source(change.target, provider, checkout, lambda: snapshot).read(change.head, [SETTINGS_FILE])
    return not parse_settings(at_head.get(SETTINGS_FILE, b"")).problems
