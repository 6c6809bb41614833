"""Issues and pull requests that a task's text links to."""

import re

from gh_address_cr.api import Comment, Issue, Link, Repository
from gh_address_cr_github.answers import Node
from gh_address_cr_github.client import Client
from gh_address_cr_github.hosts import PROVIDER, Hosts

_URL = re.compile(
    r"(?:https?://|(?=(?:www\.)?github\.com/))(?:www\.(?=github\.com/))?"
    r"(?P<host>[a-z0-9][a-z0-9.-]{0,252}(?::[0-9]{1,5})?)/(?P<name>\w[\w-]{0,99}/(?!\.\.?/)[\w.-]{1,100})"
    r"/(?P<kind>issues|pull)/0{0,9}(?P<number>[1-9][0-9]{0,8})(?![a-z0-9])",
    re.I | re.A,
)


def link_at(hosts: Hosts, text: str) -> Link | None:
    """On any host. Whether that is to be trusted is asked when a token is needed."""
    if not (found := _URL.match(text)):
        return None
    repository = Repository(provider=PROVIDER, host=found["host"].lower().removesuffix(":443"), name=found["name"])
    target = hosts.target(repository, found["number"])
    if found["kind"].lower() == "pull":
        return Link(target=target, url=target.url)
    return Link(target=target, url=f"https://{repository.host}/{repository.name}/issues/{target.number}", kind="issues")


def issue_at(client: Client, link: Link) -> Issue | None:
    path = f"/repos/{link.repository.name}"
    issue = client.get(f"{path}/issues/{link.number}")
    if "pull_request" in issue:  # GitHub serves a pull request at an issue's URL too.
        return None
    rows = [issue, *client.pages(f"{path}/issues/{link.number}/comments")]
    revision = f"refs/heads/{client.get(path)['default_branch']}"
    return Issue(title=issue["title"], posts=tuple(map(_post, rows)), revision=revision)


def _post(row: Node) -> Comment:
    return Comment(id=str(row.get("id")), author=(row["user"] or {}).get("login"), body=row["body"] or "")
