"""Threads from a file, for a gate that only rehearses."""

import json
from typing import Any

from gh_address_cr.model.forge import Comment, Thread
from gh_address_cr.support.errors import bad_input
from gh_address_cr.support.inputs import read_text


def read_threads(file: str) -> tuple[Thread, ...]:
    code = "FINAL_GATE_INPUT_INVALID"
    text = read_text(file, code, missing="FINAL_GATE_INPUT_MISSING")
    try:
        try:
            rows = json.loads(text)
        except ValueError:
            rows = [json.loads(line) for line in text.splitlines() if line.strip()]
        return tuple(map(_thread, rows.get("threads", [rows]) if isinstance(rows, dict) else rows))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        remedy = "Give the `threads` rows of `address`, as JSON or one to a line."
        raise bad_input(code, f"{file} holds no thread rows: {error!r}.", remedy) from error


def _thread(row: dict[str, Any]) -> Thread:
    name = str(row.get("thread_id") or row["id"])
    comments = [Comment(id=name, author=None, body=str(row.get("body") or ""))]
    if row.get("reply_evidence") or row.get("reply_evidence_present") or row.get("viewer_replied"):
        comments.append(Comment(id=f"{name}:reply", author=None, body="", mine=True))
    resolved = row.get("is_resolved", row.get("isResolved")) is True
    return Thread(id=name, path=str(row.get("path") or ""), comments=tuple(comments), resolved=resolved)
