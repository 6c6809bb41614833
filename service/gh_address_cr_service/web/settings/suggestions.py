"""The repositories that the service's credential can see."""

import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from gh_address_cr.api import Failure, ListsRepositories, repositories_of
from gh_address_cr_service.setup import Setup
from gh_address_cr_service.web.patience import seconds_left

_MOST = 1000
_FRESH_SECONDS = 60
_PATIENCE_SECONDS = 3
_pool = ThreadPoolExecutor(1, "suggestions")


def suggested_repositories(setup: Setup) -> list[str]:
    """Nothing, from a forge that refuses or is slow: a name can always be typed."""
    try:
        return _asked(setup, int(time.time() // _FRESH_SECONDS)).result(min(_PATIENCE_SECONDS, seconds_left()))
    except TimeoutError:
        return []


@lru_cache(maxsize=1)
def _asked(setup: Setup, period: int) -> Future[list[str]]:
    return _pool.submit(lambda: sorted(islice(_visible(setup), _MOST), key=str.casefold))


def _visible(setup: Setup) -> Iterator[str]:
    for provider in setup.app.providers.values():
        if isinstance(provider, ListsRepositories):
            with suppress(Failure):
                yield from (_unmistakable(setup, provider.name, name) for name in provider.repository_names())


def _unmistakable(setup: Setup, provider: str, name: str) -> str:
    """The form names no forge, so a name that another forge would take first gets its host."""
    meant = repositories_of(setup.app, name, provider)[:1]
    return name if not meant or repositories_of(setup.app, name)[:1] == meant else f"{meant[0].host}/{name}"
