"""Whether a pull request may merge, and the branch rules that say so."""

from .checks import newest
from .state import ACTIONS_ID, Check, Pull, Repo, Review


def required_names(repo: Repo) -> list[str]:
    return list(dict.fromkeys([*repo.required_checks, *repo.required_apps]))


def is_required(repo: Repo, check: Check) -> bool:
    if check.name not in repo.required_apps:
        return check.name in repo.required_checks
    by_a_person = check.commit_status and check.app_id == ACTIONS_ID  # a status that names no App
    return check.app_id == repo.required_apps[check.name] and not by_a_person


def rules(repo: Repo, branch: str) -> list[dict]:
    """The ruleset of `branch`, under REST's names. Only `main` is protected."""
    found = []
    if repo.required_approvals or repo.require_resolution:
        found.append({"type": "pull_request", "parameters": {
            "required_approving_review_count": repo.required_approvals,
            "required_review_thread_resolution": repo.require_resolution, "require_last_push_approval": False,
            "require_code_owner_review": False, "dismiss_stale_reviews_on_push": False,
        }})  # fmt: skip
    if required_names(repo) or repo.strict:
        found.append({"type": "required_status_checks", "parameters": {
            "strict_required_status_checks_policy": repo.strict, "do_not_enforce_on_create": False,
            "required_status_checks": [
                {"context": name} | ({"integration_id": repo.required_apps[name]} if name in repo.required_apps else {})
                for name in required_names(repo)
            ],
        }})  # fmt: skip
    if repo.ruleset_checks:  # a second ruleset, which classic protection knows nothing of
        found.append({"type": "required_status_checks", "parameters": {
            "strict_required_status_checks_policy": False, "do_not_enforce_on_create": False,
            "required_status_checks": [{"context": name} for name in repo.ruleset_checks],
        }})  # fmt: skip
    return found if branch == "main" else []


def opinions(pull: Pull, *, writers_only: bool = False) -> list[Review]:
    """Each reviewer's standing vote. A comment leaves it alone; a dismissal removes it."""
    last = {r.author: r for r in pull.reviews if r.state in ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")}
    return [r for r in last.values() if r.state != "DISMISSED" and not (writers_only and r.author in pull.repo.readers)]


def review_decision(pull: Pull) -> str | None:
    votes = [r.state for r in opinions(pull, writers_only=True)]
    if "CHANGES_REQUESTED" in votes:
        return "CHANGES_REQUESTED"
    return "REVIEW_REQUIRED" if len(votes) < pull.repo.required_approvals else "APPROVED" if votes else None


def read_state(pull: Pull) -> str:
    """`mergeStateStatus`. Each call is one of the reads that `mergeable_unknown` counts."""
    if pull.mergeable_unknown > 0:
        pull.mergeable_unknown -= 1
        return "UNKNOWN"
    if pull.state == "MERGED":
        return "UNKNOWN"
    if pull.conflicts():
        return "DIRTY"
    repo = pull.repo
    if repo.strict and pull.behind_by():
        return "BEHIND"
    checks = newest(pull.checks) if pull.checks_sha in (None, pull.head_sha) else []
    required = [c for c in checks if is_required(repo, c)]
    if (
        {c.name for c in required} != set(required_names(repo))
        or any(c.running or c.failed for c in required)
        or review_decision(pull) in ("CHANGES_REQUESTED", "REVIEW_REQUIRED")
        or (repo.require_resolution and any(t.seen_by("") and not t.resolved for t in pull.threads))
    ):
        return "BLOCKED"
    return "UNSTABLE" if any(c.running or c.failed for c in checks) else "CLEAN"
