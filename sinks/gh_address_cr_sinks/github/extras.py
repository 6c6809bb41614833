"""The writes that need no review. Each is one request, and GitHub's refusal of it stops no other."""

from collections.abc import Mapping
from typing import Any

from gh_address_cr.api import Failure, FailureKind, Receipt, Target
from gh_address_cr_github.client import Client

_REFUSALS = (FailureKind.REFUSED, FailureKind.NO_PERMISSION, FailureKind.NOT_FOUND)
_TO_RERUN = "A rerun needs write access (`actions: write`), and a finished run that is under 30 days old."


def file_issue(client: Client, target: Target, payload: Mapping[str, Any]) -> Receipt:
    issue = {"title": payload["title"], "body": payload["body"]}
    try:
        filed = client.rest("POST", f"/repos/{target.repository.name}/issues", body=issue, comments=1).json()
    except Failure as failure:
        return _refused(payload["key"], failure)
    return Receipt("posted", payload["key"], filed["html_url"])


def request_review(client: Client, target: Target, payload: Mapping[str, Any]) -> Receipt:
    """This call adds to the requests that are there."""
    path = f"/repos/{target.repository.name}/pulls/{target.number}/requested_reviewers"
    try:
        client.rest("POST", path, body={"reviewers": [payload["login"]]})
    except Failure as failure:
        return _refused(payload["login"], failure)
    return Receipt("requested", payload["login"])


def rerun(client: Client, target: Target, payload: Mapping[str, Any]) -> Receipt:
    """GitHub refuses while the run is going, so a write that is repeated starts nothing."""
    try:
        client.rest("POST", f"/repos/{target.repository.name}/actions/runs/{payload['run_id']}/rerun-failed-jobs")
    except Failure as failure:
        return _refused(payload["key"], failure, _TO_RERUN)
    return Receipt("posted", payload["key"])


def _refused(key: str, failure: Failure, remedy: str = "") -> Receipt:
    if failure.kind not in _REFUSALS:
        raise failure
    return Receipt("refused", key, f"{failure.message} {remedy}".strip())
