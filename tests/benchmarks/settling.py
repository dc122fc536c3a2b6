"""From a changed setting to the settled window, beside the bare fit of the same forest in Python.

Usage: python -m tests.benchmarks.settling TABLE...
"""

import os
import sys
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from sklearn.base import clone

import forestviz as fv
from tests.benchmarks import sets
from tests.benchmarks.teaching import until_drawn
from tests.benchmarks.timing import gaps_until, print_row


def measure(window, X, y, seed):
    """Milliseconds until the new model is drawn, until its audit is too, and for the bare fit."""
    started = time.perf_counter()
    drawn = until_drawn(window, lambda: window.controller.settings.change("random_state", seed, at_once=True))
    settled = time.perf_counter()
    model = clone(window.estimator)
    fitting = time.perf_counter()
    model.fit(X, y)
    return drawn, 1000 * (settled - started), 1000 * (time.perf_counter() - fitting)


def main():
    print_row(
        "Table",
        "Drawn, ms",
        "Settled, ms",
        "Bare fit, ms",
        "Drawn over fit",
        "Settled over fit",
        heading=True,
    )
    for name, table in sets.named(map(Path, sys.argv[1:])):
        window = fv.explore(table, table.columns[-1])
        gaps_until(lambda window=window: window.idle)
        dataset = window.store.state.results.dataset
        rows = table.iloc[dataset.table_rows[: dataset.n_training]]
        X, y = rows[dataset.schema.names], rows.iloc[:, -1]
        times = np.array([measure(window, X, y, seed) for seed in range(1, 8)])
        ratios = np.median(times[:, :2] / times[:, 2:], axis=0)
        print_row(name, *np.median(times, axis=0).round().astype(int), *ratios.round(2))
        window.close()


if __name__ == "__main__":
    main()
