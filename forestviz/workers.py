"""Spread work over threads, and stop it."""

import ctypes
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import ParamSpec, TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")
_AHEAD = 4  # Items for each thread. More results would only wait, and take memory.
_POOLS, _PRIORITY, _TURNS = threading.local(), threading.local(), threading.local()
_TURN_SECONDS, _PAUSE_SECONDS = 0.005, 0.00005
_NICENESS, _THREAD_PRIORITY_BELOW_NORMAL, _QOS_CLASS_UTILITY = 6, -1, 0x11  # Linux, Windows and macOS.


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


def give_way() -> None:
    """For a long loop of short numpy calls, which takes the GIL back too fast for the window to get it."""
    if time.perf_counter() - getattr(_TURNS, "began", 0.0) > _TURN_SECONDS:
        time.sleep(_PAUSE_SECONDS)
        _TURNS.began = time.perf_counter()


def lower_priority() -> None:
    """Let the window's thread go before this one, from now on."""
    if _has_low_priority():
        return
    _PRIORITY.is_low = True
    if sys.platform == "win32":
        this_thread = ctypes.c_void_p(-2)  # As GetCurrentThread gives it.
        ctypes.windll.kernel32.SetThreadPriority(this_thread, _THREAD_PRIORITY_BELOW_NORMAL)
    elif sys.platform == "darwin":
        ctypes.CDLL(None).pthread_set_qos_class_self_np(_QOS_CLASS_UTILITY, 0)
    elif sys.platform == "linux":
        with suppress(OSError):  # From the main thread's, since this thread may have inherited a low one.
            os.setpriority(os.PRIO_PROCESS, 0, os.getpriority(os.PRIO_PROCESS, os.getpid()) + _NICENESS)


def _has_low_priority() -> bool:
    return getattr(_PRIORITY, "is_low", False)


def at_this_priority(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For work that another thread will do. Only Linux hands a thread's priority to those that it starts."""

    def at_low_priority(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        lower_priority()
        return work(*arguments, **keywords)

    return at_low_priority if _has_low_priority() else work


class ThreadPool(ThreadPoolExecutor):
    """Its threads have the priority of the thread that makes it."""

    def __init__(self, n_threads: int | None) -> None:
        super().__init__(n_threads, initializer=at_this_priority(lambda: None))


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
    pool = ThreadPool(n_threads)
    try:
        begun: deque[Future[Result]] = deque()
        for item in items:
            begun.append(pool.submit(work, item))
            if len(begun) > _AHEAD * n_threads:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def one_ahead(items: Iterator[Item]) -> Generator[Item, None, None]:
    """Another thread makes the next item while the caller works on this one. No item may be None."""
    with ThreadPool(1) as pool:
        coming = pool.submit(lambda: next(items, None))
        while (item := coming.result()) is not None:
            coming = pool.submit(lambda: next(items, None))
            yield item


def _own_pool() -> ThreadPool:
    """Each thread has one, whose threads have its priority. They do not survive a fork."""
    if getattr(_POOLS, "process", None) != os.getpid():
        _POOLS.process, _POOLS.pool = os.getpid(), ThreadPool(os.cpu_count())
    return _POOLS.pool


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item], n_threads: int) -> list[Result]:
    """Like `map`, for work so short that starting a thread would count. This thread takes items too."""
    results: dict[int, Result] = {}
    places = iter(range(len(items)))

    def take_items() -> None:
        try:
            for place in places:
                results[place] = work(items[place])
        finally:
            deque(places, 0)  # After an error, no thread begins another.

    helping = [_own_pool().submit(take_items) for _ in range(min(n_threads, len(items)) - 1)]
    take_items()
    for each in helping:
        if not each.cancel():
            each.result()
    return [results[place] for place in range(len(items))]
