"""`skill install`."""

import shutil
from pathlib import Path
from tempfile import mkdtemp

import click

from gh_address_cr import PROGRAM
from gh_address_cr.cli.kit import Invocation, LazyGroup, output_flags, pass_invocation
from gh_address_cr.support.errors import Failure, bad_input
from gh_address_cr.support.state_files import make_folder, state_root

_PACKAGE = Path(__file__).resolve().parents[2]


@click.command()
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="A folder of skills, such as a project's .claude/skills.",
)
@output_flags
@pass_invocation
def install(invocation: Invocation, folder: Path | None) -> None:
    """Copy the skill to where Codex and Claude Code look: ~/.agents/skills and ~/.claude/skills.

    A different copy that is already there is moved to the state directory.

    \b
    Example:
      gh-address-cr skill install --dir .claude/skills
    """
    claude = Path(invocation.env.get("CLAUDE_CONFIG_DIR") or "~/.claude")
    folders = [folder] if folder else [Path("~/.agents/skills"), claude / "skills"]
    places = [each.expanduser().absolute() / PROGRAM for each in folders]
    try:
        kept = [old for place in places if (old := _install(place, state_root(invocation.env)))]
    except OSError as error:
        raise Failure("SKILL_NOT_INSTALLED", f"Cannot install the skill: {error}.", "Choose another --dir.") from error
    lines = [*(f"Installed {place}" for place in places), *(f"The earlier copy is now {old}" for old in kept)]
    document = {"status": "SKILL_INSTALLED", "paths": list(map(str, places)), "replaced": list(map(str, kept))}
    invocation.emit(document, "\n".join(lines))


@click.group(cls=LazyGroup, places={"install": install})
@output_flags
def skill() -> None:
    """The skill that teaches a coding agent to use this tool.

    \b
    Example:
      gh-address-cr skill install
    """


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
