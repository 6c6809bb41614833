"""Builds the Codex plugin without the rest of the repository, for a release. It needs only the standard library."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NAME = "gh-address-cr"
MANIFESTS = ("plugin.json", ".codex-plugin/plugin.json")


def manifest():
    """The repository's own, with the paths that the payload has."""
    text = (ROOT / ".codex-plugin/plugin.json").read_text(encoding="utf-8")
    return text.replace('"./skill/"', '"./skills/"').replace('"./scripts/plugin_assets/', '"./assets/')


def build(folder):
    shutil.copytree(ROOT / "skill", folder / "skills" / NAME)
    shutil.copytree(ROOT / "scripts/plugin_assets", folder / "assets")
    for name in MANIFESTS:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(manifest(), encoding="utf-8")


def is_replaceable(folder):
    """Missing, empty, or an earlier payload and nothing else."""
    if not folder.is_dir():
        return not folder.exists()
    names = {path.name for path in folder.iterdir()}
    if names != {"plugin.json", ".codex-plugin", "skills", "assets"}:
        return not names
    return [path.name for path in (folder / "skills").iterdir()] == [NAME]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", default=f"dist/plugin/{NAME}", help="from the repository's root, if it is relative")
    parser.add_argument("--check", action="store_true", help="only prove that it builds")
    arguments = parser.parse_args()
    output = (ROOT / arguments.output).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        build(payload := Path(scratch) / NAME)
        if arguments.check:
            return print("The payload builds.")
        if not is_replaceable(output):
            parser.error(f"{output} holds other files. Name a new or empty folder.")
        if output.exists():
            shutil.rmtree(output)
        shutil.copytree(payload, output)
    return print(output)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"The payload was not built: {error}")
