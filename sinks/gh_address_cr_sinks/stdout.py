"""The dry run: one JSON line with the exact writes that the forge's own sink would make."""

from collections.abc import Iterator, Sequence

from gh_address_cr.api import Provider, Receipt, Snapshot, Write, json_text


class StdoutSink:
    name = "stdout"
    provider: str | None = None
    is_dry_run = True

    def send(self, writes: Sequence[Write], snapshot: Snapshot, provider: Provider) -> Iterator[Receipt]:
        target = snapshot.change.target
        document = {
            "status": "DRY_RUN",
            "repo": target.repository.name,
            "pr_number": target.number,
            "sink": provider.name,
            "writes": [{"kind": write.kind, **write.payload} for write in writes],
        }
        yield Receipt("output", detail=json_text(document))
