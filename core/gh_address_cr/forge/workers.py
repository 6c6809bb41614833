"""Runs independent requests side by side."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from itertools import islice
from typing import Self

from gh_address_cr.forge.messages import PARALLEL_READS


class Workers:
    """A `with` block in which reads run side by side."""

    def __enter__(self) -> Self:
        self._pool = ThreadPoolExecutor(PARALLEL_READS)
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def start[**P, T](self, read: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """Begin a read in another thread, under the caller's deadline."""
        context = copy_context()  # So that the request has this command's deadline, and counts towards its activity.
        return self._pool.submit(lambda: context.run(read, *args, **kwargs))


def side_by_side[A, T](write: Callable[[A], T], each: Iterable[A], *, at_once: int) -> Iterator[T]:
    """The results of writes, as they end. After a failure none is begun, and those under way are seen out first."""
    waiting, failure = iter(each), None
    with Workers() as workers:
        running = {workers.start(write, one) for one in islice(waiting, at_once)}
        while running:
            ended, running = wait(running, return_when=FIRST_COMPLETED)
            failure = failure or next(filter(None, (future.exception() for future in ended)), None)
            yield from (future.result() for future in ended if not future.exception())
            running |= {workers.start(write, one) for one in islice(waiting, 0 if failure else len(ended))}
    if failure:
        raise failure
