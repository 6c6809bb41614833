"""Runs independent reads side by side."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Self

from gh_address_cr.forge.messages import PARALLEL_READS


class Workers:
    def __enter__(self) -> Self:
        self._pool = ThreadPoolExecutor(PARALLEL_READS)
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def start[**P, T](self, read: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        context = copy_context()  # So that the request has this command's deadline, and counts towards its activity.
        return self._pool.submit(lambda: context.run(read, *args, **kwargs))
