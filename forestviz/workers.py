"""Spread work over threads, and stop it."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")


class Cancelled(Exception):
    """The work was asked to stop."""


class Cancel:
    """A request to stop, which kernels can see too."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, np.bool_)

    def set(self) -> None:
        self.flag[0] = True

    def check(self) -> None:
        if self.flag[0]:
            raise Cancelled


def count_threads(n_jobs: int | None) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores if n_jobs is None else n_jobs if n_jobs > 0 else max(1, cores + 1 + n_jobs)


def in_order(
    work: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None = None
) -> Generator[Result, None, None]:
    """Like `map`, on a pool of threads. Closing the generator drops the work not yet begun."""
    n_threads = min(count_threads(n_jobs), len(items))
    if n_threads <= 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(n_threads)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def one_ahead(items: Iterator[Item]) -> Generator[Item, None, None]:
    """Another thread makes the next item while the caller works on this one. No item may be None."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(lambda: next(items, None))
        while (item := coming.result()) is not None:
            coming = pool.submit(lambda: next(items, None))
            yield item
