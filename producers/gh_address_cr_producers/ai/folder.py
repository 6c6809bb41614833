"""Reads a folder of untrusted files, and nothing outside it."""

import os
from collections.abc import Iterator
from pathlib import Path

from gh_address_cr_producers.ai.cleaner import exact

LARGEST_FILE = 20_000_000


class Unreadable(Exception):
    """Says why, in words for the model."""


class Folder:
    def __init__(self, root: Path, *, default: str = "") -> None:
        """A path that is not in *root* itself is also looked for under its subfolder *default*."""
        self.root = root.resolve()
        self._default = default

    def locate(self, path: str) -> Path:
        for start in (self.root, self.root / self._default):
            try:
                place = (start / path.replace("\\", "/")).resolve(strict=True)
            except OSError, ValueError, RuntimeError:  # The last is a loop of links.
                continue
            if place.is_relative_to(self.root) and ".git" not in self.name(place).lower().split("/"):
                return place
        # The same words whether or not something exists outside.
        raise Unreadable("There is no such path in the workspace. Paths are relative to its root.")

    def name(self, place: Path) -> str:
        return place.relative_to(self.root).as_posix()

    def lines(self, file: Path) -> list[str]:
        """The lines of a located file, numbered as git does and shown as `exact` does."""
        return exact(self.text(file)).removesuffix("\n").split("\n")

    def text(self, file: Path) -> str:
        try:
            if not file.is_file() or file.stat().st_size > LARGEST_FILE:
                raise Unreadable("That is not a regular file, or it is too large to read.")
            data = file.read_bytes()
        except OSError as error:
            raise Unreadable(f"The file cannot be read: {error.strerror}.") from error
        if b"\0" in data[:8000]:
            raise Unreadable("That is a binary file.")
        return data.decode(errors="replace")

    def files(self, place: Path) -> Iterator[Path]:
        """The files at or under a located place, in a fixed order. Links are left out."""
        if place.is_file():
            yield place
        for parent, folders, names in os.walk(place):
            folders[:] = sorted(name for name in folders if name.lower() != ".git")
            yield from (file for name in sorted(names) if not (file := Path(parent, name)).is_symlink())
