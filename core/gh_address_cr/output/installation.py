"""What this installation is and offers."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypedDict

from gh_address_cr import API_VERSION, PROGRAM, __version__
from gh_address_cr.agents import PROTOCOL, ROLES
from gh_address_cr.output.shown import Shown
from gh_address_cr.support.errors import BLOCKED, bad_input
lazy from gh_address_cr.agents.runtime import ENTRYPOINTS, RuntimeCheck
lazy from gh_address_cr.plugins.loading import Plugins

_SCHEMAS = Path(__file__).with_name("schemas")  # Written by scripts/build_references.py.
_ACTIONS = "review produce_findings triage classify resolve evidence clarify defer reject verify publish gate"
_INPUT_FORMATS = ("action_request", "finding", "github_thread", "evidence_profile", "workflow_decision")
_OUTPUT_FORMATS = (
    "action_response.v1",
    "batch_action_response.v1",
    "batch_action_response_skeleton.v1",
    "evidence_record.v1",
    "evidence_profile.v1",
    "gate_report.v1",
    "dispatch_receipt.v2",
    "worker_packet.v2",
    "work_item_boundary.v1",
    "workflow_decision.v1",
)
# The number that an agent may count on. It is refused no lease for holding more.
_PARALLEL_CLAIMS = 2


class Runtime(TypedDict):
    runtime_package: str
    runtime_version: str
    supported_protocol_versions: list[str]
    supported_skill_contract_versions: list[str]


class RuntimeDocument(Runtime):
    """The output of `adapter check-runtime`."""

    status: str
    reason_code: str
    minimum_runtime_version: str
    entrypoints: list[str]
    checked: list[str]
    remediation: str | None
    exit_code: int


class Manifest(Runtime):
    """The output of `agent manifest`."""

    status: str
    schema_version: str
    agent_id: str
    protocol_versions: list[str]
    constraints: dict[str, int]
    public_commands: list[str]
    roles: list[str]
    actions: list[str]
    input_formats: list[str]
    output_formats: list[str]


_RUNTIME: Runtime = {
    "runtime_package": PROGRAM,
    "runtime_version": __version__,
    "supported_protocol_versions": [PROTOCOL],
    "supported_skill_contract_versions": [PROTOCOL],
}


def render_manifest(commands: Iterable[str]) -> Shown:
    document: Manifest = {
        "status": "MANIFEST_READY",
        "schema_version": PROTOCOL,
        **_RUNTIME,
        "agent_id": f"{PROGRAM}-runtime",
        "protocol_versions": [PROTOCOL],
        "constraints": {"max_parallel_claims": _PARALLEL_CLAIMS},
        "public_commands": sorted(commands),
        "roles": list(ROLES),
        "actions": _ACTIONS.split(),
        "input_formats": [f"{name}.v1" for name in _INPUT_FORMATS],
        "output_formats": list(_OUTPUT_FORMATS),
    }
    return Shown(document)


def render_runtime(check: RuntimeCheck) -> Shown:
    skills, faults, paths = check.skills, check.faults, list(map(str, check.skills))
    judged = skills[faults[0][0]] if faults else next(iter(skills.values()), None)
    needs = " ".join(f"{path} needs {what}." for path, _, what in faults)
    remedy = f"{needs} Upgrade {PROGRAM}, or install its own skill with `{PROGRAM} skill install`." if faults else None
    document: RuntimeDocument = {
        "status": "incompatible" if faults else "compatible",
        "reason_code": faults[0][1] if faults else "RUNTIME_COMPATIBLE",
        **_RUNTIME,
        "minimum_runtime_version": judged.minimum_runtime_version if judged else __version__,
        "entrypoints": list(ENTRYPOINTS),
        "checked": paths,
        "remediation": remedy,
        "exit_code": BLOCKED if faults else 0,
    }
    fine = f"It suits {', '.join(paths)}." if paths else "No installed skill was found."
    return Shown(document, f"{PROGRAM} {__version__}: {remedy or fine}", BLOCKED if faults else 0)


def render_plugins(loaded: Plugins, offers: Mapping[str, Mapping[str, Sequence[str]]]) -> Shown:
    rows, lines = [], []
    for name, package in loaded.found:
        origin = {"package": package and package.name, "version": package and package.version}
        problem = loaded.problems.get(name)
        rows.append({"name": name, **origin, "loaded": not problem, "problem": problem, **offers[name]})
        what = "; ".join(f"{hook}: {', '.join(names)}" for hook, names in offers[name].items())
        lines.append(f"{name} ({origin['package']} {origin['version']}): {f'skipped, {problem}' if problem else what}")
    return Shown({"status": "PLUGINS_READY", "api_version": API_VERSION, "plugins": rows}, "\n".join(lines))


def render_skill(places: Sequence[Path], kept: Sequence[Path]) -> Shown:
    lines = [*(f"Installed {place}" for place in places), *(f"The earlier copy is now {old}" for old in kept)]
    document = {"status": "SKILL_INSTALLED", "paths": list(map(str, places)), "replaced": list(map(str, kept))}
    return Shown(document, "\n".join(lines))


def render_schema(name: str | None) -> Shown:
    """One format's schema, or with no *name* the list of them."""
    known = {file.stem: json.loads(file.read_bytes()) for file in sorted(_SCHEMAS.glob("*.json"))}
    if name is None:
        listed = {each: document["description"] for each, document in known.items()}
        lines = (f"{each}: {description}" for each, description in listed.items())
        return Shown({"status": "SCHEMAS_READY", "schemas": listed}, "\n".join(lines))
    if document := known.get(re.sub(r"\.v\d+$", "", name.lower().replace("-", "_"))):  # As the manifest names it.
        return Shown(document, json.dumps(document, indent=2))
    raise bad_input("UNKNOWN_SCHEMA", f"There is no format named {name!r}.", f"Choose from: {', '.join(known)}.")
