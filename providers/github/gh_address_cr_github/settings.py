"""The repository's settings file, which comes with a branch's rules."""

from gh_address_cr.api import SETTINGS_FILE
from gh_address_cr_github import code, queries
from gh_address_cr_github.answers import Node
from gh_address_cr_github.client import Client
from gh_address_cr_github.reading import Pull, dig, lacks_settings
from gh_address_cr_github.rules import ref_in

_DEFAULT_BRANCH = queries.in_repository(
    f"defaultBranchRef {{ name target {{ ... on Commit {{ {queries.SETTINGS} }} }} }}"
)


def settings_file(client: Client, repository: str, pull: Pull, branch: str) -> bytes | None:
    """The file on *branch*. It costs a request only if it did not come whole with the pull request."""
    if queries.RULES not in pull.missing:
        if ref := ref_in(pull, branch):
            return _file_in(client, repository, ref)
        if branch == pull.node["baseRefName"]:
            return None  # The branch is gone, as it may be after a merge.
    return _read(client, repository, branch)


def default_settings_file(client: Client, repository: str) -> bytes | None:
    answer = client.ask(_DEFAULT_BRANCH, queries.names(repository))
    if problems := [problem for problem in answer.problems if not lacks_settings(problem)]:
        raise client.refusal(problems[0])
    return _file_in(client, repository, answer.data["repository"]["defaultBranchRef"] or {})


def _file_in(client: Client, repository: str, ref: Node) -> bytes | None:
    if not (blob := dig(ref, "target", "settings", "object")):
        return None
    data = (blob["text"] or "").encode()
    return data if len(data) == blob["byteSize"] else _read(client, repository, ref["name"])


def _read(client: Client, repository: str, branch: str) -> bytes | None:
    return code.read_files(client, repository, branch, [SETTINGS_FILE]).get(SETTINGS_FILE)
