"""The hooks. Every command loads every plugin's entry point, so import anything heavy inside the hook."""

from collections.abc import Iterable, Mapping

import pluggy
lazy import click

lazy from gh_address_cr.plugins.context import Context
lazy from gh_address_cr.plugins.producers import Format, Producer, Reader
lazy from gh_address_cr.plugins.providers import Provider
lazy from gh_address_cr.plugins.sinks import Sink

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
def gh_address_cr_formats() -> Iterable[Format]:
    """Return formats of tools' output, for `--input` and `adapter`. They are asked before the built-in ones."""
    raise NotImplementedError


@hookspec
def gh_address_cr_readers() -> Iterable[Reader]:
    """Return readers of bots' comments. The first that understands a posting wins, and built-in ones come last."""
    raise NotImplementedError


@hookspec
def gh_address_cr_commands() -> Mapping[str, click.Command | str | tuple[str, str, str]]:
    """Return top-level commands by name. A string, `module:attribute`, is imported only when it is wanted.

    With a `cli.kit.CommandEntry` in its place, not even `--help` imports it.
    """
    raise NotImplementedError
