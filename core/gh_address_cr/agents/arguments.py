"""Checks and tidies what the flags of the agent protocol say."""

import posixpath
from collections.abc import Iterable

from gh_address_cr.support.errors import bad_input


def paths(lists: Iterable[str], single: Iterable[str] = ()) -> tuple[str, ...]:
    """The paths in comma-separated *lists* and in *single*, as the forge spells them."""
    named = [*(path.strip() for each in lists for path in each.split(",")), *single]
    return tuple(dict.fromkeys(posixpath.normpath(path.replace("\\", "/")) for path in named if path))


def require(code: str, **flags: object) -> None:
    """Refuse with *code* if any of these flags is absent or blank."""
    gaps = [name for name, value in flags.items() if not (value.strip() if isinstance(value, str) else value)]
    if gaps:
        names = ", ".join(f"--{name.replace('_', '-')}" for name in gaps)
        raise bad_input(code, f"This needs {names}.", "Add it, and run the command again.")
