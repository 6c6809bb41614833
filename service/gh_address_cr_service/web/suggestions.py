"""The repositories that the service's credential can see."""

import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache, partial
from itertools import islice

from gh_address_cr.api import Failure, Repository, keep_secret
from gh_address_cr_github.client import Client
from gh_address_cr_github.provider import GitHubProvider
from gh_address_cr_service.service import Setup

_MOST = 1000
_FRESH_SECONDS = 60
_PATIENCE_SECONDS = 3
_pool = ThreadPoolExecutor(1, "suggestions")


def suggested_repositories(setup: Setup) -> list[str]:
    """Nothing, if the forge refuses or is slow: a name can always be typed."""
    try:
        return _asked(setup, int(time.time() // _FRESH_SECONDS)).result(_PATIENCE_SECONDS)
    except Failure, TimeoutError:
        return []


@lru_cache(maxsize=1)
def _asked(setup: Setup, period: int) -> Future[list[str]]:
    return _pool.submit(lambda: sorted(islice(_visible(setup), _MOST), key=str.casefold))


def _visible(setup: Setup) -> Iterator[str]:
    if not setup.config.github.private_key_file:
        provider = setup.app.provider("github")
        assert isinstance(provider, GitHubProvider)
        client = provider.client(Repository(provider="github", host=setup.credentials.host, name=""))
        yield from (row["full_name"] for row in client.pages("/user/repos", {"sort": "pushed"}))
        return
    app = setup.credentials.app_client()
    for installation in app.pages("/app/installations"):
        path, wanted = f"/app/installations/{installation['id']}/access_tokens", {"permissions": {"metadata": "read"}}
        keep_secret(token := app.rest("POST", path, body=wanted).json()["token"])
        client = Client(app.server, partial(str, token))
        yield from (row["full_name"] for row in client.pages("/installation/repositories", key="repositories"))
