"""Tells a person how a review is going."""

import json
import sys
from collections.abc import Callable

import attrs

from gh_address_cr.api import redact


@attrs.frozen
class Events:
    notify: Callable[[str], None]
    is_debugging: bool = False

    def debug(self, event: str, **fields: object) -> None:
        """One line of JSON, which escapes whatever could drive a terminal."""
        if self.is_debugging:
            safe = {name: redact(value) if isinstance(value, str) else value for name, value in fields.items()}
            sys.stderr.write(json.dumps({"event": event, **safe}) + "\n")
