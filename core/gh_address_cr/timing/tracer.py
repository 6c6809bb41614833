"""Traces, sent only to an OTLP endpoint that the user names. Without one, none of OpenTelemetry is imported."""

import os
import threading
lazy import logging

lazy from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
lazy from opentelemetry.sdk.resources import OTELResourceDetector, Resource
lazy from opentelemetry.sdk.trace import TracerProvider
lazy from opentelemetry.sdk.trace.export import BatchSpanProcessor
lazy from opentelemetry.trace import Tracer

from gh_address_cr import PROGRAM, __version__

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


def _new_provider() -> TracerProvider:
    logging.getLogger("opentelemetry").addHandler(logging.NullHandler())  # Else its warnings go to stderr.

    # Not `Resource.create`: a detector that the environment names could add the real command line.
    resource = (
        OTELResourceDetector().detect().merge(Resource({"service.name": PROGRAM, "service.version": __version__}))
    )
    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(timeout=_EXPORT_SECONDS)))
    return provider
