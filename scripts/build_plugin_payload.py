"""Builds the Codex plugin that .agents/plugins/marketplace.json points at. It needs only the standard library."""

import argparse
import json
import re
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NAME = "gh-address-cr"
MANIFESTS = ("plugin.json", ".codex-plugin/plugin.json")


def manifest():
    """Addresses and the licence come from pyproject.toml, and are blank while it has none."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    version = re.search(r'__version__ = "(.+)"', (ROOT / "core/gh_address_cr/__init__.py").read_text(encoding="utf-8"))
    urls = {label.lower(): url for label, url in project.get("urls", {}).items()}
    developer = f"The {NAME} project"
    return {
        "name": NAME,
        "version": version[1],
        "description": project["description"],
        "author": {"name": developer},
        "homepage": urls.get("homepage", ""),
        "repository": urls.get("repository", ""),
        "license": project.get("license", ""),
        "keywords": ["code-review", "pull-request", "github", "launchpad"],
        "skills": "./skills/",
        "interface": {
            "displayName": "Address review feedback",
            "shortDescription": project["description"],
            "longDescription": (
                "Lists a pull request's threads, reviews and bot findings, answers them as one review with test "
                f"evidence, and checks that none is left. It needs the {NAME} command, version 4 or later."
            ),
            "developerName": developer,
            "category": "Developer Tools",
            "capabilities": ["Read", "Write"],
            "websiteURL": urls.get("homepage", ""),
            "privacyPolicyURL": urls.get("privacy", ""),
            "termsOfServiceURL": urls.get("terms", ""),
            "defaultPrompt": ["Handle the review feedback on this branch's pull request."],
            "brandColor": "#1A7F5A",
            "composerIcon": "./assets/icon.png",
            "logo": "./assets/logo.png",
            "screenshots": ["./assets/screenshot-1.png"],
        },
    }


def build(folder):
    shutil.copytree(ROOT / "skill", folder / "skills" / NAME)
    shutil.copytree(ROOT / "scripts/plugin_assets", folder / "assets")
    for name in MANIFESTS:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(manifest(), indent=2) + "\n", encoding="utf-8")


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
