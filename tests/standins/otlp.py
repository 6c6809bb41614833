"""A loopback OTLP/HTTP collector that decodes the protobuf."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


def attributes(holder):
    return {pair.key: _plain(pair.value) for pair in holder.attributes}


def _plain(value):
    kind = value.WhichOneof("value")
    return [_plain(each) for each in value.array_value.values] if kind == "array_value" else getattr(value, kind)


class Collector(ThreadingHTTPServer):
    """It answers with `status`, or never if that is None."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.status = 200
        self.requests = []  # The path, headers and body of each.
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def batches(self):
        return [
            each for *_, body in self.requests for each in ExportTraceServiceRequest.FromString(body).resource_spans
        ]

    @property
    def spans(self):
        return [span for batch in self.batches for scope in batch.scope_spans for span in scope.spans]

    @property
    def root(self):
        (span,) = (span for span in self.spans if span.name == "gh-address-cr.cli")
        return span


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        if self.server.status is None:
            self.server.closing.wait()
            return
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass
