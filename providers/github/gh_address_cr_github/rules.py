"""The checks that a branch requires, by its protection and by rulesets."""

from typing import NamedTuple
from urllib.parse import quote

from gh_address_cr.api import Failure, FailureKind
from gh_address_cr_github import failures, queries
from gh_address_cr_github.answers import Node, nodes
from gh_address_cr_github.client import Client
from gh_address_cr_github.reading import Pull, dig


class Requirement(NamedTuple):
    name: str
    app_id: int | None = None  # The only App whose check counts.


class Rules(NamedTuple):
    branch: str
    protected: frozenset[str] = frozenset()  # Protection may pin a check to an App too, but does not tell us.
    ruled: frozenset[Requirement] = frozenset()
    unreadable: str | None = None


def ref_in(pull: Pull, branch: str) -> Node | None:
    """*branch*, if it came with the pull request: as its base, or as its stack's trunk."""
    bottom = dig(pull.node, "stack", "bottom", "nodes", 0, "pullRequest", "baseRef")
    return next((ref for ref in (pull.node.get("baseRef"), bottom) if ref and ref["name"] == branch), None)


def rules_in(pull: Pull, branch: str) -> Rules | None:
    """The rules of *branch*, if they came whole with the pull request."""
    ref = ref_in(pull, branch)
    if queries.RULES in pull.missing or not ref or not ref["rules"] or ref["rules"]["pageInfo"]["hasNextPage"]:
        return None
    lists = ((rule["parameters"] or {}).get("requiredStatusChecks") or () for rule in nodes(ref["rules"]))
    ruled = (Requirement(check["context"], check.get("integrationId")) for checks in lists for check in checks)
    return Rules(branch, _protected(ref), frozenset(ruled))


def read_rules(client: Client, repository: str, branch: str) -> Rules:
    """The longer way, for a server or a token that refuses the other."""
    rules = Rules(branch)
    try:
        rules = rules._replace(protected=_read_protected(client, repository, branch))
        return rules._replace(ruled=_read_ruled(client, repository, branch))
    except Failure as failure:
        if not failures.is_partial(failure):
            raise
        return rules._replace(unreadable=failure.message)


def _protected(ref: Node) -> frozenset[str]:
    rules = filter(None, (ref.get("refUpdateRule"), ref.get("branchProtectionRule")))
    return frozenset(name for rule in rules for name in rule["requiredStatusCheckContexts"] or () if name)


def _read_protected(client: Client, repository: str, branch: str) -> frozenset[str]:
    query = queries.in_repository(f"ref(qualifiedName: $ref) {{ {queries.PROTECTION} }}", ", $ref: String!")
    answer = client.ask(query, queries.names(repository) | {"ref": f"refs/heads/{branch}"})
    if problems := [problem for problem in answer.problems if "branchProtectionRule" not in problem.path]:
        raise client.refusal(problems[0])
    return _protected(answer.data["repository"]["ref"] or {})


def _read_ruled(client: Client, repository: str, branch: str) -> frozenset[Requirement]:
    try:
        rules = list(client.pages(f"/repos/{repository}/rules/branches/{quote(branch, safe='')}"))
    except Failure as failure:
        if failure.kind is FailureKind.NOT_FOUND or "Upgrade to GitHub" in failure.message:
            return frozenset()  # The server or the plan has no rulesets.
        raise
    lists = (rule["parameters"]["required_status_checks"] for rule in rules if rule["type"] == "required_status_checks")
    return frozenset(Requirement(check["context"], check.get("integration_id")) for checks in lists for check in checks)
