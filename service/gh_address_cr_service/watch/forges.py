"""What `watch` asks of each forge beyond its provider: a cheap list of open pull requests, and who may command."""

import json
import time
from datetime import datetime
from email.utils import parsedate_to_datetime
from itertools import count
from typing import NamedTuple
from urllib.parse import quote

from gh_address_cr.api import Failure, Provider, Repository
from gh_address_cr_github.client import Client
from gh_address_cr_github.provider import GitHubProvider
from gh_address_cr_launchpad.entries import Message
from gh_address_cr_launchpad.listing import look_up
from gh_address_cr_launchpad.provider import LaunchpadProvider

_PAGE = 100


class Listed(NamedTuple):
    number: str
    url: str
    title: str
    head: str
    is_draft: bool
    stamp: str  # It changes when there is a new comment.


class GitHub:
    def __init__(self, provider: GitHubProvider, repository: Repository) -> None:
        self._hosts = provider.hosts
        self._repository = repository
        self._client: Client = provider.client(repository)

    def open_pulls(self, cursor: str) -> tuple[list[Listed], str]:
        """The *cursor* holds each page with its ETag. GitHub charges nothing for saying that a page is unchanged."""
        known, pages = json.loads(cursor or "[]"), []
        for index in count():
            pages.append(page := self._page(index + 1, *(known[index] if index < len(known) else ("", []))))
            if len(page[1]) < _PAGE:
                break
        return [Listed(*row) for _, rows in pages for row in rows], json.dumps(pages)

    def may_command(self, login: str) -> bool:
        try:
            found = self._client.get(f"/repos/{self._repository.name}/collaborators/{quote(login, safe='')}/permission")
        except Failure as failure:
            if failure.code == "GITHUB_NOT_FOUND":
                return False
            raise
        return found["permission"] in ("admin", "write")  # The role `maintain` is given as `write`.

    def _page(self, number: int, etag: str, rows: list[Listed]) -> tuple[str, list[Listed]]:
        query: dict[str, str | int] = {"state": "open", "per_page": _PAGE, "page": number}
        headers = {"If-None-Match": etag} if etag else {}
        response = self._client.rest("GET", f"/repos/{self._repository.name}/pulls", query, headers=headers)
        if response.status_code == 304:
            return etag, rows
        rows = []
        for pull in response.json():
            target = self._hosts.target(self._repository, pull["number"])
            details = (pull["title"], pull["head"]["sha"], bool(pull.get("draft")), pull["updated_at"])
            rows.append(Listed(target.number, target.url, *details))
        # Stamps count whole seconds. Let the newest one's second end, or a later comment in it would never be read.
        now = parsedate_to_datetime(response.headers["Date"])
        if any(datetime.fromisoformat(row.stamp) >= now for row in rows):
            time.sleep(1)
        return response.headers.get("ETag", ""), rows


class Launchpad:
    def __init__(self, provider: LaunchpadProvider, repository: Repository) -> None:
        self._provider = provider
        self._repository = repository
        self._client = provider.client

    def open_pulls(self, cursor: str) -> tuple[list[Listed], str]:
        listed = []
        for change in self._provider.open_changes(self._repository):
            target = change.target
            messages = self._client.collection(f"{self._client.instance.api_url(target)}/all_comments", Message)
            stamp = str(max((message.id for message in messages), default=0))
            listed.append(Listed(target.number, target.url, change.title, change.head, change.is_draft, stamp))
        return listed, ""

    def may_command(self, login: str) -> bool:
        """The owner, or a member of the team that owns the repository or reviews for it."""
        found = look_up(self._client, self._repository)
        if found.unique_name.startswith(f"~{login}/"):
            return True
        person = f"{self._client.instance.api}/~{login}"
        try:
            return self._client.get_json(found.self_link, "isPersonTrustedReviewer", reviewer=person) is True
        except Failure as failure:
            if failure.code == "LAUNCHPAD_API_FAILED":  # It rejects the question if the account is gone.
                return False
            raise


def forge_of(provider: Provider, repository: Repository) -> GitHub | Launchpad:
    if isinstance(provider, GitHubProvider):
        return GitHub(provider, repository)
    if isinstance(provider, LaunchpadProvider):
        return Launchpad(provider, repository)
    raise Failure("UNSUITABLE_PROVIDER", f"`watch` cannot poll {provider.name}.", "Use GitHub or Launchpad.")
