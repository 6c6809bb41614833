"""Lists open pull requests by conditional requests. GitHub charges nothing for saying that a page is unchanged."""

import json
import time
from datetime import datetime
from email.utils import parsedate_to_datetime
from itertools import count

from gh_address_cr.api import Cursors, OpenChange, Repository, digest
from gh_address_cr_github.client import Client
from gh_address_cr_github.hosts import Hosts

_PAGE = 100

type Page = tuple[str, list[OpenChange]]  # With its ETag.


def open_pulls(client: Client, hosts: Hosts, repository: Repository, cursor: str) -> tuple[list[OpenChange], str]:
    """The *cursor* holds the pages of the last poll."""
    known, pages = iter(json.loads(cursor or "[]")), []
    cursors = Cursors(client.site)
    for number in count(1):
        pages.append(page := _page(client, hosts, repository, number, next(known, ("", []))))
        if len(page[1]) < _PAGE:
            break
        cursors.advance(digest(page[1]))  # A server that ignores `page` would be asked for ever.
    return [OpenChange(*row) for _, rows in pages for row in rows], json.dumps(pages)


def _page(client: Client, hosts: Hosts, repository: Repository, number: int, known: Page) -> Page:
    query: dict[str, str | int] = {"state": "open", "per_page": _PAGE, "page": number}
    headers = {"If-None-Match": known[0]} if known[0] else {}
    response = client.rest("GET", f"/repos/{repository.name}/pulls", query, headers=headers)
    if response.status_code == 304:
        return known
    rows = []
    for pull in response.rows():
        target = hosts.target(repository, pull["number"])
        details = (pull["title"], pull["head"]["sha"], bool(pull.get("draft")), pull["updated_at"])
        rows.append(OpenChange(target.number, target.url, *details))
    # Stamps count whole seconds. Let the newest one's second end, or a later comment in it would never be read.
    now = parsedate_to_datetime(response.headers["Date"])
    if any(datetime.fromisoformat(row.stamp) >= now for row in rows):
        time.sleep(1)
    return response.headers.get("ETag", ""), rows
