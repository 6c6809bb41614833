"""Holds this runtime against what an installed skill asks of it."""

import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import attrs

from gh_address_cr import PROGRAM, __version__
from gh_address_cr.agents import PROTOCOL
from gh_address_cr.support.errors import bad_input
from gh_address_cr.support.inputs import read_json
lazy from gh_address_cr.agents.formats import parse
lazy from gh_address_cr.plugins.context import Context

ENTRYPOINTS = (PROGRAM, "python3 -m gh_address_cr")
FILE = "runtime-requirements.json"
_INVALID = "INVALID_RUNTIME_REQUIREMENTS"
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "!=": operator.ne}


@attrs.frozen(kw_only=True)
class Requirements:
    runtime_package: str = PROGRAM
    minimum_runtime_version: str
    supported_protocol_versions: tuple[str, ...] = (PROTOCOL,)
    required_entrypoints: tuple[str, ...] = ()
    skill_contract_version: str = PROTOCOL


@attrs.frozen(kw_only=True)
class RuntimeCheck:
    skills: Mapping[Path, Requirements]
    faults: Sequence[tuple[Path, str, str]]  # A skill, a reason code, and what the skill asks for.


def check(context: Context, skill: Path | None = None) -> RuntimeCheck:
    """Against one *skill*, or every installed one."""
    project = context.checkout.root if context.checkout else context.cwd
    skills = {path: read_requirements(path) for path in ([skill] if skill else installed_skills(context.env, project))}
    return RuntimeCheck(skills=skills, faults=[(path, *fault) for path in skills for fault in unmet(skills[path])])


def installed_skills(env: Mapping[str, str], project: Path) -> list[Path]:
    """The requirements file of each skill that Codex or Claude Code would load here."""
    homes = [base / name for base in (project, Path.home()) for name in (".agents", ".codex", ".claude")]
    homes += [Path(env[name]) for name in ("CODEX_HOME", "CLAUDE_CONFIG_DIR") if env.get(name)]
    return [file for home in dict.fromkeys(homes) if (file := home / "skills" / PROGRAM / FILE).is_file()]


def read_requirements(path: Path) -> Requirements:
    name = str(path / FILE if path.is_dir() else path)
    return parse(Requirements, read_json(name, _INVALID), _INVALID, name)


def unmet(wanted: Requirements) -> Iterator[tuple[str, str]]:
    """The reason code of each requirement that we do not meet, and what it asks for."""
    if wanted.runtime_package != PROGRAM:
        yield "RUNTIME_PACKAGE_MISMATCH", f"the package {wanted.runtime_package}"
    if _version(__version__) < _version(wanted.minimum_runtime_version):
        yield "RUNTIME_TOO_OLD", f"version {wanted.minimum_runtime_version} or later"
    if not any(_allows(versions, PROTOCOL) for versions in wanted.supported_protocol_versions):
        yield "PROTOCOL_UNSUPPORTED", f"the protocol {' or '.join(wanted.supported_protocol_versions)}"
    # Later minor versions only add to a contract, so older skills keep working.
    if not _allows(f">=1.0,<={PROTOCOL}", wanted.skill_contract_version):
        yield "SKILL_CONTRACT_UNSUPPORTED", f"the skill contract {wanted.skill_contract_version}"
    if absent := [name for name in wanted.required_entrypoints if name not in ENTRYPOINTS]:
        yield "ENTRYPOINT_MISSING", f"the command {absent[0]}"


def _allows(versions: str, version: str) -> bool:
    clauses = ((clause.strip(), clause.strip().lstrip("<>=!")) for clause in versions.split(","))
    return all(
        _COMPARISONS.get(clause.removesuffix(bound), operator.eq)(_version(version), _version(bound))
        for clause, bound in clauses
    )


def _version(text: str) -> tuple[int, ...]:
    if not (found := re.match(r"v?(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?", text.strip())):
        raise bad_input(_INVALID, f"{text!r} is no version.", "Install the skill again.")
    return tuple(int(part or 0) for part in found.groups())
