"""What every `render_` function returns."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gh_address_cr.support.errors import Failure
lazy from gh_address_cr.support.state_files import write_file


class Shown(NamedTuple):
    """A result in each form that a route may want. The command line and MCP choose among them."""

    document: Any  # The JSON.
    text: str | Callable[[], str] | None = None  # A function, if it costs something to make.
    exit_code: int = 0
    prose: bool = False  # The text is the default, not the JSON.
    verbatim: str | None = None  # A sink's own document, which is printed in place of both.
    warnings: Sequence[str] = ()  # For stderr.
    files: Mapping[Path, str | Callable[[], str]] = (
        frozendict()
    )  # Requests and copies for scripts, which the document may name.
    failure: Failure | None = None

    def as_text(self) -> str:
        """The text for a person, or an empty one if there is only JSON."""
        return self.text() if callable(self.text) else self.text or ""

    def write_files(self) -> Shown:
        """Returns what is then left to show."""
        for path, content in self.files.items():
            write_file(path, content() if callable(content) else content)
        return self._replace(files={})
