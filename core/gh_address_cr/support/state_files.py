"""The state directory, and the files in it that are handed to users."""

import os
import re
import threading
from collections.abc import Mapping
from pathlib import Path

lazy import platformdirs

from gh_address_cr import PROGRAM
from gh_address_cr.support.errors import Failure, FailureKind
from gh_address_cr.support.text import digest, redact

STATE_VARIABLE = "GH_ADDRESS_CR_STATE_DIR"


def state_root(env: Mapping[str, str]) -> Path:
    """The state directory: the one that *env* names, or else the user's own."""
    if named := env.get(STATE_VARIABLE):
        return Path(named).expanduser().absolute()
    return platformdirs.user_state_path(PROGRAM, appauthor=False)


def safe_name(text: str) -> str:
    """One path component for *text*, which stays distinct and can never climb out of its folder."""
    if re.fullmatch(r"[a-z0-9_][a-z0-9_.-]{0,150}", text) and not text.endswith("."):
        return text
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', text)[:60]}-{digest(text, length=8)}"


def make_folder(root: Path, folder: Path) -> Path:
    """Create *folder*, private to the user from *root* down."""
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        for part in folder.relative_to(root).parts:
            (root := root / part).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from error
    return folder


def write_file(path: Path, text: str) -> Path:
    """Replace *path* in one step, so that no reader sees half of it. Our credentials stay out."""
    partial = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}")
    try:
        partial.write_bytes(redact(text, shaped=False).encode(errors="replace"))
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise unwritable(path, error) from error
    return path


def unwritable(path: Path, error: Exception) -> Failure:
    return Failure(
        "STATE_DIR_NOT_WRITABLE",
        f"Cannot write {path}: {getattr(error, 'strerror', None) or error}.",
        f"Free some space, fix its permissions or set {STATE_VARIABLE} to another folder, and run the command again.",
        kind=FailureKind.SET_UP,
        waiting_on="state_directory",
        status="FAILED",
    )
