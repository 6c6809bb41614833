"""The hooks. Every command loads every plugin's entry point, so import anything heavy inside the hook."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    import click

    from gh_address_cr.context import Context
    from gh_address_cr.protocols import Producer, Provider, Reader, Sink

hookspec = pluggy.HookspecMarker("gh_address_cr")


@hookspec
def gh_address_cr_providers(context: Context) -> Iterable[Provider]:
    """Return the forges that this plugin reads. Do no I/O here."""
    raise NotImplementedError


@hookspec
def gh_address_cr_sinks(context: Context) -> Iterable[Sink]:
    """Return the places that this plugin writes to. A forge's own sink has its provider's name."""
    raise NotImplementedError


@hookspec
def gh_address_cr_producers(context: Context) -> Iterable[Producer]:
    """Return producers for `review --producer NAME`."""
    raise NotImplementedError


@hookspec
def gh_address_cr_readers() -> Iterable[Reader]:
    """Return readers of review bots' comments. The first that understands a posting wins."""
    raise NotImplementedError


@hookspec
def gh_address_cr_commands() -> Mapping[str, click.Command | str]:
    """Return top-level commands by name. A string, `module:attribute`, is imported only when it is run."""
    raise NotImplementedError
