"""What the service's commands share. `--help` imports them all, so they import the service only when they run."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
lazy import platformdirs

from gh_address_cr import PROGRAM
from gh_address_cr.cli.kit import Invocation, output_flags
lazy from gh_address_cr.api import missing_extra
lazy from gh_address_cr_service.service import Service

_CONFIG = "gh_address_cr_service.config"
_VARIABLE = "GH_ADDRESS_CR_SERVICE_CONFIG"
_NEEDS = ("dbos", "flask", "jwt", "mcp", "pydantic_ai", "sqlalchemy", "tomlkit", "waitress", "wcmatch")


def service_options[F: Callable[..., Any]](command: F) -> F:
    """--config and the output flags, which may come before or after a subcommand."""

    def keep_config(ctx: click.Context, option: click.Parameter, path: Path | None) -> None:
        if path:
            ctx.meta[_CONFIG] = path

    def choose_json(ctx: click.Context, option: click.Parameter, given: bool) -> None:
        if given:
            ctx.ensure_object(Invocation).mode = "machine"

    where = f"The service's TOML file. [default: ${_VARIABLE}, else service.toml in the user's config folder]"
    config = click.option("--config", type=Path, metavar="FILE", expose_value=False, callback=keep_config, help=where)
    json = click.option("--json", is_flag=True, expose_value=False, callback=choose_json, help="Print JSON.")
    return config(json(output_flags(command)))


def check_extra() -> None:
    if not all(map(find_spec, _NEEDS)):
        raise missing_extra("service")


def open_service(invocation: Invocation, *, dry_folder: Path | None = None) -> Service:
    """Call it before importing anything else of the service: it says in one line if the extra is missing."""
    check_extra()
    invocation.mode = invocation.mode or "human"
    # Never a file of the working directory, which may be a pull request's checkout.
    default = invocation.env.get(_VARIABLE) or platformdirs.user_config_path(PROGRAM, appauthor=False) / "service.toml"
    path = click.get_current_context().meta.get(_CONFIG) or Path(default)
    return Service(path, invocation.env, dry_folder=dry_folder)


def columns(rows: Sequence[Sequence[object]]) -> str:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in cells)
