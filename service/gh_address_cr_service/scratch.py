"""A worker's temporary files: all in one folder, which the next worker removes if this one is killed."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gh_address_cr.api import digest
from gh_address_cr_service.database import file_lock
from gh_address_cr_service.service import Service

_LOCK = "lock"  # Held for as long as the folder's worker lives.


@contextmanager
def own_temporary_folder(service: Service) -> Iterator[Path]:
    """Whatever this process makes with `tempfile` in the block goes there, a provider's clones included."""
    before = tempfile.tempdir
    with ExitStack() as stack:
        with service.store.lock(f"scratch/{_prefix(service)}"):
            made = tempfile.TemporaryDirectory(prefix=_prefix(service), ignore_cleanup_errors=True)
            folder = Path(stack.enter_context(made))
            stack.enter_context(file_lock(folder / _LOCK))
        tempfile.tempdir = str(folder)
        try:
            yield folder
        finally:
            tempfile.tempdir = before


def clear_abandoned(service: Service, own: Path) -> None:
    with service.store.lock(f"scratch/{_prefix(service)}"):
        for folder in own.parent.glob(f"{_prefix(service)}*"):
            with suppress(OSError):
                if folder.lstat().st_uid == own.stat().st_uid and _is_abandoned(folder):
                    shutil.rmtree(folder, ignore_errors=True)


def _is_abandoned(folder: Path) -> bool:
    with file_lock(folder / _LOCK) as is_free:
        return is_free


def _prefix(service: Service) -> str:
    """Short, since an agent's socket is inside, whose whole path may have about 100 characters."""
    return f"watch-{digest(service.folder, length=6)}-"
