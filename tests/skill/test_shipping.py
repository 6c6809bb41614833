"""`skill install`, the wheel and the plugin payload."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from gh_address_cr import __version__
from harness import ROOT, Terminal


def content(folder):
    return {file.relative_to(folder): file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


SKILL = content(ROOT / "skill")


@pytest.fixture
def shell(tmp_path):
    return Terminal(tmp_path, tmp_path)


def test_it_installs_where_codex_and_claude_code_look(shell, tmp_path):
    for _ in range(2):
        assert shell.run("skill install").ok().json["replaced"] == []
    places = [tmp_path / host / "skills/gh-address-cr" for host in (".agents", ".claude")]
    assert [content(place) for place in places] == [SKILL, SKILL]
    assert len(shell.run("adapter check-runtime").ok().json["checked"]) == 2


def test_an_earlier_skill_is_kept_where_no_agent_loads_it(shell, tmp_path):
    (place := tmp_path / "skills/gh-address-cr").mkdir(parents=True)
    for name in ("SKILL.md", "notes.md"):
        (place / name).write_text("Mine", encoding="utf-8")
    earlier = content(place)
    (kept,) = shell.run("skill install", "--dir", "skills").ok().json["replaced"]
    assert (content(place), content(kept), list(place.parent.iterdir())) == (SKILL, earlier, [place])


def test_a_folder_that_is_no_skill_is_left_alone(shell, tmp_path):
    (clone := tmp_path / "gh-address-cr").mkdir()
    (clone / "README.md").write_text("Mine", encoding="utf-8")
    shell.run("skill install", "--dir", ".").fails(2, "SKILL_NOT_INSTALLED")
    shell.run("skill install", "--dir", clone / "README.md/skills").fails(5, "SKILL_NOT_INSTALLED")
    assert content(clone) == {Path("README.md"): b"Mine"}


def test_a_wheel_brings_the_skill_and_the_schemas(shell, tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")
    (site / "gh_address_cr/skill/from-the-wheel").touch()
    shell.env["PYTHONPATH"] = str(site)
    (place,) = shell.run("skill install", "--dir", "skills").ok().json["paths"]
    assert content(place) == SKILL | {Path("from-the-wheel"): b""}
    assert shell.run("schema", "finding").ok().json["title"] == "finding"


def build_payload(*flags):
    return subprocess.run([sys.executable, "-S", ROOT / "scripts/build_plugin_payload.py", *flags], capture_output=True)


def test_the_payload_holds_the_manifest_the_skill_and_its_pictures(tmp_path):
    payload = tmp_path / "payload"
    assert (build_payload("--check", "--output", payload).returncode, payload.exists()) == (0, False)
    assert [build_payload("--output", payload).returncode for _ in range(2)] == [0, 0]
    assert (payload / "plugin.json").read_bytes() == (payload / ".codex-plugin/plugin.json").read_bytes()
    manifest = json.loads((payload / "plugin.json").read_bytes())
    assert (manifest["version"], content(payload / manifest["skills"] / manifest["name"])) == (__version__, SKILL)
    interface = manifest["interface"]
    for picture in (interface["composerIcon"], interface["logo"], *interface["screenshots"]):
        assert (payload / picture).read_bytes().startswith(b"\x89PNG")


def test_the_marketplace_points_at_a_plugin_that_every_clone_has():
    (listed,) = json.loads((ROOT / ".agents/plugins/marketplace.json").read_bytes())["plugins"]
    plugin = ROOT / listed["source"]["path"]
    manifest = json.loads((plugin / ".codex-plugin/plugin.json").read_bytes())
    assert (plugin, manifest["name"], content(plugin / manifest["skills"])) == (ROOT, listed["name"], SKILL)
    assert (plugin / manifest["interface"]["logo"]).is_file()


def test_the_payload_replaces_no_other_files(tmp_path):
    (tmp_path / "mine.txt").touch()
    assert build_payload("--output", tmp_path).returncode == 2
    assert list(content(tmp_path)) == [Path("mine.txt")]
