"""Traces, sent only to an OTLP endpoint that the user names. Without one, none of OpenTelemetry is imported."""

import os
import threading
from collections.abc import Sequence
lazy import logging

lazy import click
lazy from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
lazy from opentelemetry.sdk.resources import OTELResourceDetector, Resource
lazy from opentelemetry.sdk.trace import TracerProvider
lazy from opentelemetry.sdk.trace.export import BatchSpanProcessor
lazy from opentelemetry.trace import Tracer

from gh_address_cr import PROGRAM, __version__
lazy from gh_address_cr.cli.kit import Invocation
lazy from gh_address_cr.cli.root import root

__all__ = ["initialize_telemetry", "is_tracing", "sanitize_cli_argv", "shutdown_telemetry"]

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT")
_OPT_OUTS = ("DISABLE_TELEMETRY", "DO_NOT_TRACK")
_EXPORT_SECONDS = 1.5
_provider: TracerProvider | None = None


def is_tracing() -> bool:
    opted_out = any(os.environ.get(name, "").strip().lower() not in ("", "0", "false") for name in _OPT_OUTS)
    return not opted_out and any(os.environ.get(name, "").strip() for name in _ENDPOINTS)


def initialize_telemetry() -> Tracer | None:
    """A tracer that exports to the user's endpoint, or None if tracing is off. The global provider is left alone."""
    global _provider
    if not is_tracing():
        return None
    _provider = _provider or _new_provider()
    return _provider.get_tracer(PROGRAM, __version__)


def shutdown_telemetry() -> None:
    """Send the spans that have ended, and give up on a collector that does not answer."""
    global _provider
    if _provider:
        # The exporter's own timeout covers neither a name lookup nor an answer that trickles in.
        sending = threading.Thread(target=_provider.shutdown, daemon=True)
        _provider = None
        sending.start()
        sending.join(_EXPORT_SECONDS)


def sanitize_cli_argv(argv: Sequence[str], invocation: Invocation | None = None) -> list[str]:
    """*argv* with all but the program's and the command's names replaced. *invocation* has the plugins loaded."""
    ctx = click.Context(root, obj=invocation)
    command: click.Command | None = root
    kept = []
    for position, word in enumerate(argv):
        if position == 0 and os.path.basename(word).removesuffix(".exe") == PROGRAM:  # noqa: PTH119
            kept.append(PROGRAM)
        elif word.startswith("-"):
            kept.append("[redacted]")
        else:
            command = command.get_command(ctx, word) if isinstance(command, click.Group) else None
            kept.append(word if command else "[redacted]")
    return kept


def _new_provider() -> TracerProvider:
    logging.getLogger("opentelemetry").addHandler(logging.NullHandler())  # Else its warnings go to stderr.

    # Not `Resource.create`: a detector that the environment names could add the real command line.
    resource = (
        OTELResourceDetector().detect().merge(Resource({"service.name": PROGRAM, "service.version": __version__}))
    )
    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(timeout=_EXPORT_SECONDS)))
    return provider
