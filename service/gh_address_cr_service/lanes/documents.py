"""Submissions and assignments as `lanes --json` prints them."""

from typing import Any

from gh_address_cr_service.json_values import json_number, moment
from gh_address_cr_service.lanes.records import Assignment, Submission
from gh_address_cr_service.lanes.tool import LABELS


def assignment_document(assignment: Assignment) -> dict[str, Any]:
    return {
        "thread": assignment.id,
        **{name: getattr(assignment, name) for name in ("lane", "reviewer", "kind", "instructions", "status")},
        "status_label": LABELS[assignment.status],
        **{name: getattr(assignment, name) or None for name in ("reason", "delivery", "error")},
    }


def submission_document(submission: Submission) -> dict[str, Any]:
    same = ("url", "title", "author", "submitter", "forge_status", "round", "delivery", "status")
    return {
        "id": submission.id,
        "repository": submission.name,
        "number": json_number(submission.number),
        **{name: getattr(submission, name) for name in same},
        "status_label": LABELS[submission.status],
        "deleted": submission.is_deleted,
        "created_at": moment(submission.created_at),
        "updated_at": moment(submission.updated_at),
        "assignments": list(map(assignment_document, submission.assignments)),
    }
