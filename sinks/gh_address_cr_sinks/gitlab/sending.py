"""Carries out a plan. After a write with an unknown outcome it stops, and the core reads and plans again."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, Literal
from urllib.parse import quote

from gh_address_cr.api import (
    Change,
    Failure,
    FailureKind,
    Receipt,
    UnknownOutcome,
    Write,
    code_span,
    find_markers,
    place_text,
    side_by_side,
)
from gh_address_cr_gitlab.client import AT_ONCE, Client, lasting_path
from gh_address_cr_gitlab.failures import CAUSES

type Payload = Mapping[str, Any]

_OF_ONE_NOTE = (FailureKind.REFUSED, FailureKind.NOT_FOUND, FailureKind.TOO_LARGE)  # Other notes may still get through.
_ANY_REFUSAL = (*_OF_ONE_NOTE, FailureKind.NO_PERMISSION)
_TO_RESOLVE = (
    "The replies are public. To resolve a thread, be the merge request's author or have the Developer role,"
    " and use a token with the `api` scope. Then run the command again."
)


class Sending:
    def __init__(self, client: Client, change: Change) -> None:
        self._client = client
        self._path = lasting_path(change)
        self._url = change.target.url
        self._left_open: set[str] = set()

    def run(self, writes: Sequence[Write]) -> Iterator[Receipt]:
        senders = {
            "thread": self._thread,
            "comment": self._comment,
            "reply": self._reply,
            "resolve": self._resolve,
            "issue": self._issue,
            "retry": self._retry,
            "request_review": self._request_review,
        }
        for kind, group in groupby(writes, lambda write: write.kind):
            payloads = [write.payload for write in group]
            # New discussions are shown in the order of their making, and so are two replies in one thread.
            is_unordered = len({payload.get("thread_id") for payload in payloads}) == len(payloads)
            for receipts in side_by_side(senders[kind], payloads, at_once=AT_ONCE if is_unordered else 1):
                yield from receipts

    def _thread(self, payload: Payload) -> list[Receipt]:
        """If GitLab reads the diff otherwise than we did, the finding goes on its file, or else in a comment."""
        position = payload["position"]
        placed = f"{code_span(place_text(position['new_path'], position['new_line']))}\n\n{payload['body']}"
        on_file = {name: value for name, value in position.items() if not name.endswith("_line")}
        for attempt in (payload, {"body": placed, "position": on_file | {"position_type": "file"}}):
            receipts = self._post("discussions", attempt)
            if all(receipt.kind == "posted" for receipt in receipts):
                return receipts
        return self._comment({"body": placed})

    def _comment(self, payload: Payload) -> list[Receipt]:
        return self._post("notes", payload)

    def _reply(self, payload: Payload) -> list[Receipt]:
        receipts = self._post(f"{_discussion(payload)}/notes", {"body": payload["body"]})
        if any(receipt.kind == "refused" for receipt in receipts):
            self._left_open.add(payload["thread_id"])
        return receipts

    def _post(self, route: str, fields: Payload) -> list[Receipt]:
        def post() -> str:
            made = self._client.write("POST", f"{self._path}/{route}", fields)
            note = made["notes"][0] if route == "discussions" else made
            return f"{self._url}#note_{note['id']:d}"

        return _attempt(post, _keys(fields["body"]), _OF_ONE_NOTE)

    def _resolve(self, payload: Payload) -> list[Receipt]:
        if (thread := payload["thread_id"]) in self._left_open:
            return []
        try:
            found = self._client.write("PUT", f"{self._path}/{_discussion(payload)}", {"resolved": True})
        except Failure as failure:
            if failure.kind is FailureKind.NO_PERMISSION:
                raise failure.but(remedy=_TO_RESOLVE) from failure
            if failure.kind is not FailureKind.NOT_FOUND:
                raise
            return [Receipt("refused", thread, failure.message)]
        if not all(note["resolved"] for note in found["notes"] if note["resolvable"]):
            raise CAUSES.incomplete.failure("GitLab left a thread unresolved.", is_write=True)
        return [Receipt("resolved", thread)]

    def _issue(self, payload: Payload) -> list[Receipt]:
        path = f"{self._path.partition('/merge_requests/')[0]}/issues"
        return _attempt(lambda: self._client.write("POST", path, payload)["web_url"], _keys(payload["description"]))

    def _retry(self, payload: Payload) -> list[Receipt]:
        return _attempt(lambda: self._client.write("POST", f"{payload['job']}/retry", {})["web_url"], [payload["key"]])

    def _request_review(self, payload: Payload) -> list[Receipt]:
        """REST has no route for it, so this is the one quick action that we run."""
        name = payload["login"].removesuffix("[bot]")

        def state() -> str | None:
            rows = self._client.rows(f"{self._path}/reviewers")
            return next((row["state"] for row in rows if row["user"]["username"] == name), None)

        def ask() -> str:
            if not state():  # Where a merge request has only one reviewer, another would be replaced.
                raise CAUSES.refused.failure(f"{name} is no longer a reviewer.")
            self._client.write("POST", f"{self._path}/notes", {"body": f"/request_review @{name}"}, is_command=True)
            if state() != "unreviewed":
                raise CAUSES.refused.failure("GitLab did not take the request.")
            return ""

        return _attempt(ask, [payload["login"]], done="requested")


def _attempt(
    write: Callable[[], str],
    keys: Sequence[str],
    refusals: Sequence[FailureKind] = _ANY_REFUSAL,
    done: Literal["posted", "requested"] = "posted",
) -> list[Receipt]:
    try:
        url = write()
    except Failure as failure:
        if failure.kind not in refusals or isinstance(failure, UnknownOutcome):
            raise
        return [Receipt("refused", key, failure.message) for key in keys]
    return [Receipt(done, key, url) for key in keys]


def _keys(text: str) -> list[str]:
    return [marker.key for marker in find_markers(text) if marker.key]


def _discussion(payload: Payload) -> str:
    return f"discussions/{quote(payload['thread_id'], safe='')}"
