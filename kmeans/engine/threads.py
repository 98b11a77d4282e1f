"""Share work among the cores. NumPy lets go of the interpreter while it computes."""

from __future__ import annotations

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from kmeans.provided.arrays import row_blocks

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")
MIN_CELLS_FOR_THREADS = 1_500_000
MIN_CELLS_TO_SHARE = 200_000  # with threads that are already waiting
MAX_THREADS = 8  # beyond this, memory bandwidth and the interpreter are the limit
_BLAS_LOCK = threading.Lock()


def cores() -> int:
    """How many threads to use; OMP_NUM_THREADS lowers it, as it does for NumPy."""
    allowed = getattr(os, "sched_getaffinity", None)
    available = len(allowed(0)) if allowed else os.cpu_count() or 1
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(available, MAX_THREADS, int(wanted) if wanted.isdecimal() else available))


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], worthwhile: bool = True
) -> Iterator[Result]:
    """Each item's result, in order. Only a few are ever worked out ahead of their use."""
    threads = min(cores(), len(items))
    if threads < 2 or not worthwhile:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def with_products_in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], worthwhile: bool = True
) -> Generator[Result, None, None]:
    """`in_threads` for work with matrix products, of which BLAS's own threads share only a part."""
    with _without_blas_threads(worthwhile and len(items) > 1) as are_off:
        yield from in_threads(work, items, are_off)


class Workers:
    """Threads that stay, for work with matrix products that comes in many short steps."""

    def __init__(self, pool: Executor | None = None) -> None:
        self._pool = pool
        self.count = cores() if pool else 1

    def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Each item's result, in order. The calling thread takes a share too."""
        if self._pool is None or len(items) < 2:
            return list(map(work, items))
        own = len(items) // self.count or 1
        others = self._pool.map(work, items[own:])
        return [*map(work, items[:own]), *others]

    def blocks(self, rows: int, width: int, cells: int) -> list[slice]:
        """Equal blocks of up to `cells` cells; if they are large, as many for each thread."""
        threads = self.count if rows * width >= MIN_CELLS_TO_SHARE else 1
        count = threads * math.ceil(rows * width / cells / threads)
        return list(row_blocks(rows, 1, math.ceil(rows / max(count, 1))))


ONE_THREAD = Workers()


@contextmanager
def workers_for(worthwhile: bool) -> Iterator[Workers]:
    with _without_blas_threads(worthwhile and cores() > 1) as are_off:
        if are_off:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(cores() - 1) as pool:
                yield Workers(pool)
        else:
            yield ONE_THREAD


@contextmanager
def _without_blas_threads(wanted: bool) -> Iterator[bool]:
    """Whether they are off. That takes threadpoolctl, and one caller at a time."""
    if wanted and _thread_pools() and _BLAS_LOCK.acquire(blocking=False):
        try:
            with _thread_pools().limit(limits=1, user_api="blas"):
                yield True
        finally:
            _BLAS_LOCK.release()
    else:
        yield False


@cache
def _thread_pools() -> Any:
    try:
        from threadpoolctl import ThreadpoolController
    except ImportError:
        return None
    return ThreadpoolController()


def on_row_blocks(work: Callable[[slice], Result], rows: int, width: int) -> list[Result]:
    """The result for each cache-sized block of rows. Each core takes a run of a large table's."""
    blocks = list(row_blocks(rows, width))
    if rows * width < MIN_CELLS_FOR_THREADS:
        return list(map(work, blocks))
    runs = [blocks[run] for run in row_blocks(len(blocks), 1, -(-len(blocks) // cores()))]
    return [each for run in in_threads(lambda run: list(map(work, run)), runs) for each in run]
