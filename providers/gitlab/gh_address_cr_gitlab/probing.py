"""Tells `wait` whether a merge request has changed, for a few requests in place of a whole read."""

from collections.abc import Iterator

from gh_address_cr.api import Snapshot, Workers, digest
from gh_address_cr_gitlab.client import Client, Json, hidden_as_nothing, lasting_path
from gh_address_cr_gitlab.pipelines import ENDINGS, is_triggered, statuses_of


def probe(client: Client, snapshot: Snapshot) -> str:
    """A verdict, an edit or a reopened thread may leave the merge request as it was, but each touches a note."""
    path = lasting_path(snapshot.change)
    with Workers() as workers:
        last_touched = workers.start(client.get, f"{path}/notes", order_by="updated_at", sort="desc", per_page=1)
        request = client.get(path)
        jobs = [(row["id"], row["status"]) for row in _jobs(client, request.get("head_pipeline"), snapshot)]
        return digest(request, last_touched.result(), jobs)


def _jobs(client: Client, pipeline: Json | None, snapshot: Snapshot) -> Iterator[Json]:
    """A pipeline goes on running after one of its jobs has failed, and may end before its children do."""
    children = {run.handle for run in snapshot.checks.runs if run.state == "pending" and is_triggered(run)}
    with hidden_as_nothing():
        if pipeline and pipeline["status"] not in ENDINGS:
            yield from statuses_of(client, pipeline)
        for child in sorted(children):
            yield from client.rows(f"{child}/jobs")
