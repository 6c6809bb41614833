"""`schema`. The files are written by scripts/build_references.py."""

import json
import re
from pathlib import Path

import click

from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation
from gh_address_cr.support.errors import bad_input

_FOLDER = Path(__file__).parents[2] / "output" / "schemas"


@click.command()
@click.argument("name", required=False)
@output_flags
@pass_invocation
def schema(invocation: Invocation, name: str | None) -> None:
    """Print the JSON Schema of an input or output format, or list the formats.

    \b
    Example:
      gh-address-cr schema --human
      gh-address-cr schema action_response
    """
    known = {file.stem: json.loads(file.read_bytes()) for file in sorted(_FOLDER.glob("*.json"))}
    if name is None:
        listed = {each: document["description"] for each, document in known.items()}
        lines = (f"{each}: {description}" for each, description in listed.items())
        invocation.emit({"status": "SCHEMAS_READY", "schemas": listed}, "\n".join(lines))
    elif document := known.get(re.sub(r"\.v\d+$", "", name.lower().replace("-", "_"))):  # As the manifest names it.
        invocation.emit(document, json.dumps(document, indent=2))
    else:
        raise bad_input("UNKNOWN_SCHEMA", f"There is no format named {name!r}.", f"Choose from: {', '.join(known)}.")
