"""Installs the skill that teaches a coding agent to use this tool."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import mkdtemp

from gh_address_cr import PROGRAM
from gh_address_cr.support.errors import Failure, bad_input
from gh_address_cr.support.state_files import make_folder, state_root

_PACKAGE = Path(__file__).resolve().parents[1]


def install(env: Mapping[str, str], folder: Path | None = None) -> tuple[list[Path], list[Path]]:
    """Return the new copies, and where earlier ones went. The default is where Codex and Claude Code look."""
    claude = Path(env.get("CLAUDE_CONFIG_DIR") or "~/.claude")
    folders = [folder] if folder else [Path("~/.agents/skills"), claude / "skills"]
    places = [each.expanduser().absolute() / PROGRAM for each in folders]
    try:
        kept = [old for place in places if (old := _install(place, state_root(env)))]
    except OSError as error:
        raise Failure("SKILL_NOT_INSTALLED", f"Cannot install the skill: {error}.", "Choose another --dir.") from error
    return places, kept


def _install(place: Path, state: Path) -> Path | None:
    """Return where an earlier copy went. Left beside the new one, it would be loaded as a second skill."""
    # A wheel has the skill inside the package, and an editable install has it at the top of the clone.
    source = _PACKAGE / "skill" if (_PACKAGE / "skill").is_dir() else _PACKAGE.parent.parent / "skill"
    kept = None
    if (place / "SKILL.md").is_file():
        if _content(place) == _content(source):
            return None
        kept = Path(shutil.move(place, Path(mkdtemp(dir=make_folder(state, state / "replaced-skills"))) / PROGRAM))
    elif place.exists() and any(place.iterdir()):
        raise bad_input("SKILL_NOT_INSTALLED", f"{place} holds something that is no skill.", "Choose another --dir.")
    for name, data in _content(source).items():  # Not `copytree`: an installed package's files may be read-only.
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (place / name).write_bytes(data)
    return kept


def _content(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}
