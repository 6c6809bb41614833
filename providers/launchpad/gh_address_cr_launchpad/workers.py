"""Runs independent reads side by side."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import ParamSpec, Self, TypeVar

from gh_address_cr_launchpad.client import PARALLEL_READS

P = ParamSpec("P")
T = TypeVar("T")


class Workers:
    def __enter__(self) -> Self:
        self._pool = ThreadPoolExecutor(PARALLEL_READS)
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def start(self, read: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        context = copy_context()  # So that the request counts towards this command's activity.
        return self._pool.submit(lambda: context.run(read, *args, **kwargs))
