"""The repository's settings file, which comes with a branch's rules."""

from gh_address_cr.api import SETTINGS_FILE
from gh_address_cr_github import code, queries
from gh_address_cr_github.client import Client
from gh_address_cr_github.reading import Pull, dig
from gh_address_cr_github.rules import ref_in


def settings_file(client: Client, repository: str, pull: Pull, branch: str) -> bytes | None:
    """The file on *branch*. It costs a request only if it did not come whole with the pull request."""
    if queries.RULES not in pull.missing:
        if ref := ref_in(pull, branch):
            if not (blob := dig(ref, "target", "settings", "object")):
                return None
            if len(data := (blob.get("text") or "").encode()) == blob.get("byteSize", 0):
                return data
        elif branch == pull.node["baseRefName"]:
            return None  # The branch is gone, as it may be after a merge.
    return read_settings_file(client, repository, branch)


def read_settings_file(client: Client, repository: str, revision: str) -> bytes | None:
    return code.read_files(client, repository, revision, [SETTINGS_FILE]).get(SETTINGS_FILE)
