"""Builds the package, installs it in each documented way, and runs the main job in each new environment."""

import itertools
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = "Scripts" if os.name == "nt" else "bin"
SHIPPED = (
    "gh_address_cr/skill/SKILL.md",
    "gh_address_cr/output/schemas/*.json",
    "gh_address_cr_service/**/templates/*.html",
)


def run(*command: str | Path, cwd: Path, **env: str) -> str:
    done = subprocess.run(command, cwd=cwd, env=os.environ | env, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def install(installer: str, requirement: str, tools: Path, folder: Path) -> Path:
    """Returns the new environment."""
    if installer == "pip":
        venv.create(folder / "env", with_pip=True)
        run(folder / "env" / BIN / "pip", "install", requirement, cwd=folder)
        return folder / "env"
    if installer == "pipx":
        homes = {name: str(folder / name) for name in ("PIPX_HOME", "PIPX_BIN_DIR", "PIPX_MAN_DIR")}
        run(tools / "pipx", "install", requirement, cwd=folder, **homes)
        return folder / "PIPX_HOME" / "venvs" / "gh-address-cr"
    homes = {name: str(folder / name) for name in ("UV_TOOL_DIR", "UV_TOOL_BIN_DIR")}
    run(tools / "uv", "tool", "install", "--python", sys.executable, requirement, cwd=folder, **homes)
    return folder / "UV_TOOL_DIR" / "gh-address-cr"


def check(environment: Path, folder: Path) -> None:
    program = environment / BIN / "gh-address-cr"
    assert run(environment / BIN / "python", ROOT / "scripts/demo.py", cwd=folder).endswith("Final gate PASSED\n")
    assert '"loaded":false' not in run(program, "plugins", cwd=folder)
    assert "Unavailable" not in run(program, "--help", cwd=folder)
    run(program, "skill", "install", "--dir", folder / "skills", cwd=folder)
    [packages] = {path.resolve() for path in environment.glob("**/site-packages")}
    for pattern in SHIPPED:
        assert any(packages.glob(pattern)), f"{pattern} is not in the package"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        venv.create(scratch / "tools", with_pip=True)
        tools = scratch / "tools" / BIN
        run(tools / "pip", "install", "build", "pipx", "twine", "uv", cwd=scratch)
        run(tools / "python", "-m", "build", "--outdir", scratch / "dist", cwd=ROOT)
        built = sorted((scratch / "dist").iterdir())
        run(tools / "twine", "check", "--strict", *built, cwd=scratch)
        # After `NAME @`, older pips want a host in the URL.
        sources = [*(path.as_uri() for path in built), ROOT.as_uri().replace("file://", "git+file://localhost")]
        for source, installer, extras in itertools.product(sources, ("pip", "pipx", "uv"), ("", "[ai,service]")):
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                check(install(installer, f"gh-address-cr{extras} @ {source}", tools, Path(folder)), Path(folder))
            print(f"ok: {installer}, {source.rpartition('/')[2]}, {extras or 'no extras'}", flush=True)


if __name__ == "__main__":
    main()
