"""Clocks for Python and for the window."""

import time

import numpy as np


def best_times(*works, repeats=3):
    """The least seconds of each. They take turns, so that a slow spell of the machine hits all alike."""
    times = np.empty((repeats, len(works)))
    for repeat, place in np.ndindex(times.shape):
        started = time.perf_counter()
        works[place]()
        times[repeat, place] = time.perf_counter() - started
    return times.min(axis=0)


def geometric_mean(ratios):
    return np.exp(np.log(ratios).mean(axis=0))


def gaps_until(is_done):
    """Milliseconds between the turns of the event loop."""
    from PySide6.QtCore import QEventLoop, QTimer

    loop, timer, times = QEventLoop(), QTimer(interval=1), [time.perf_counter()]
    timer.timeout.connect(lambda: (times.append(time.perf_counter()), is_done() and loop.quit()))
    timer.start()
    loop.exec()
    return np.diff(times) * 1000


def print_row(*cells, heading=False):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if heading:
        print("|---" * len(cells) + "|")
