"""What a plugin may use of the world around it."""

from collections.abc import Callable, Mapping
from pathlib import Path

import attrs

from gh_address_cr.ledger.store import Store
from gh_address_cr.support.git import Checkout
lazy from gh_address_cr.plugins.producers import Format

type Formats = Mapping[str, Format]  # An alias is evaluated late, so making a context loads no producer.


@attrs.frozen(kw_only=True)
class Context:
    """What a hook is told about the place where the tool runs."""

    env: Mapping[str, str]
    cwd: Path
    store: Store  # Ledgers, locks and shared texts.
    notify: Callable[[str], None]  # One line of progress, for a person who is watching.
    checkout: Checkout | None  # The git work tree that holds `cwd`.
    formats: Callable[[], Formats] = dict  # Those that plugins add, by name.
