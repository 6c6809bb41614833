"""What `submit-action` has done."""

import shlex
from pathlib import Path

from gh_address_cr.model.names import Target
from gh_address_cr.output.publication import render_progress
from gh_address_cr.output.shapes import named
from gh_address_cr.output.shown import Shown
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.view import View


def render_written(target: Target, path: Path) -> Shown:
    submit = command(target, "agent submit", "--input", shlex.quote(str(path)))
    document = {**named("RESPONSE_WRITTEN", target), "response_path": str(path), "command": submit}
    return Shown(document, f"Wrote {path}\nSubmit it with:\n{submit}", prose=True)


def render_decided(view: View, item: str, word: str) -> Shown:
    shown = render_progress(view, "ACTION_ACCEPTED", f"accepted `{word}` for {item}", {"item_id": item})
    return shown._replace(prose=True)
