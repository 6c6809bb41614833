"""Reads a project's issues."""

from gh_address_cr.api import Change, Comment, Issue, Link, Repository
from gh_address_cr_gitlab.client import Client, Json, hidden_as_nothing, lasting_path, project_path
from gh_address_cr_gitlab.code import tip_of
from gh_address_cr_gitlab.discussions import login


def read(client: Client, link: Link) -> Issue:
    project = project_path(link.repository)
    issue = client.get(path := f"{project}/issues/{link.number}")
    notes = (note for note in client.rows(f"{path}/notes", sort="asc") if not (note["system"] or note.get("internal")))
    posts = (Comment(id=str(note["id"]), author=login(note["author"]), body=note["body"]) for note in notes)
    branch = client.get(project)["default_branch"]
    return Issue(title=issue["title"], posts=(_description(client, issue), *posts), revision=tip_of(branch))


def holding(client: Client, repository: Repository, text: str) -> list[tuple[str, str, str | None]]:
    rows = client.rows(f"{project_path(repository)}/issues", search=text, **{"in": "description"})
    return [(str(row["iid"]), row["web_url"], row["closed_at"]) for row in rows if text in (row["description"] or "")]


def ours_since(client: Client, change: Change) -> list[Comment]:
    filters = {"author_id": client.user()["id"], "created_after": client.get(lasting_path(change))["created_at"]}
    with hidden_as_nothing():  # The project has turned its issues off.
        return [
            _description(client, row)
            for row in client.rows(f"{project_path(change.target.repository)}/issues", **filters)
        ]
    return []


def _description(client: Client, issue: Json) -> Comment:
    is_mine = issue["author"]["id"] == client.user()["id"]
    body, url = issue["description"] or "", issue["web_url"]
    return Comment(id=f"issue-{issue['id']}", author=login(issue["author"]), body=body, mine=is_mine, url=url)
