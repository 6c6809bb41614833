"""What a command needs to see of this machine. The sandbox starts empty, and gets only this."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from gh_address_cr_service.config import SCRIPTS, OwnFile

_SYSTEM = ("usr", "bin", "sbin", "lib*", "nix/store")
# The rest of /etc may hold keys.
_SETTINGS = ("alternatives", "ld.so.*", "passwd", "group", "localtime", "ssl/certs", "python3*", "java*", "perl")
_MOST_LINKS = 20


def system() -> list[Path]:
    patterns = (*_SYSTEM, *(f"etc/{name}" for name in _SETTINGS))
    return [path for pattern in patterns for path in sorted(Path("/").glob(pattern))]


def named_files(argv: Sequence[str]) -> list[Path]:
    """A command's program, its script, and its files beside the config. Naming any other file does not show it."""
    own = (*argv[:2], *(word for word in argv if isinstance(word, OwnFile) or word.endswith(SCRIPTS)))
    words = (word.partition("=")[2] if word.startswith("-") else word for word in own)
    return [Path(word) for word in words if word.startswith("/") and os.path.isfile(word)]  # noqa: PTH113


def installations(program: Path, search_path: str) -> list[Path]:
    """Where *program* and its interpreter are installed, and the virtual environments on the search path."""
    pythons = (Path(folder, "python") for folder in search_path.split(os.pathsep))
    programs = (program, *_interpreter(program, search_path), *(p for p in pythons if _environment(p)))
    return list(dict.fromkeys(path for each in programs for link in _links(each) for path in _installation(link)))


def _interpreter(program: Path, search_path: str) -> Iterator[Path]:
    with program.open("rb") as file:
        # pip starts a script through sh if its interpreter's path is long, or has a space.
        found = re.match(rb"#!/bin/sh\n'''exec' ['\"]?(/.+?)['\"]? \"|#! *(?:\S*/env (?:-S )?)?(\S+)", file.read(2000))
    if found and (interpreter := shutil.which(os.fsdecode(found[1] or found[2]), path=search_path)):
        yield Path(interpreter)


def _links(path: Path) -> Iterator[Path]:
    for _ in range(_MOST_LINKS):
        yield (path := Path(os.path.normpath(path)))
        if not path.is_symlink():
            return
        path = path.parent / path.readlink()


def _installation(program: Path) -> Iterator[Path]:
    """Never a whole prefix: that of ~/bin/lint is the home directory."""
    prefix = program.parent.parent
    if packages := [parent for parent in program.parents if parent.name == "node_modules"]:
        yield packages[-1]
    elif program.parent.name == "bin" and (prefix / "lib").is_dir():
        yield from (path for name in ("bin", "lib", "lib64", "pyvenv.cfg") if (path := prefix / name).exists())
        if home := re.search(r"^home *= *(/.+)", _environment(program), re.M):
            yield from (path for name in ("bin", "lib") if (path := Path(home[1]).with_name(name)).exists())
    else:
        yield program


def _environment(program: Path) -> str:
    """The settings of the virtual environment that holds *program*, if one does."""
    file = program.parent.parent / "pyvenv.cfg"
    return file.read_text(encoding="utf-8", errors="replace") if os.access(file, os.R_OK) else ""
