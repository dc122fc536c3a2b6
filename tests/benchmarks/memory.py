"""The memory that a fit adds to its process, beside scikit-learn's: 100 trees on 1,000,000 x 20.

Usage: python -m tests.benchmarks.memory [--trees 100]
"""

import argparse
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from importlib import import_module

import psutil

from tests.benchmarks import sets


def added_bytes(n_trees, module):
    table, process = sets.GENERATED["tall"](), psutil.Process()
    X, y = table.iloc[:, :-1], table["y"]
    forest = import_module(module).RandomForestClassifier(n_trees, n_jobs=-1, random_state=0)
    forest.fit(X[:100], y[:100])  # Loads the code.
    before = peak = process.memory_info().rss
    with ThreadPoolExecutor(1) as thread:
        fitting = thread.submit(forest.fit, X, y)
        while not fitting.done():
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
        fitting.result()
    return peak - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trees", type=int, default=100)
    measure = partial(added_bytes, parser.parse_args().trees)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        ours, theirs = pool.map(measure, ["forestviz", "sklearn.ensemble"])
    print(f"Added memory: {ours / 1e6:.0f} MB; scikit-learn {theirs / 1e6:.0f} MB; {ours / theirs:.2f} of it")


if __name__ == "__main__":
    main()
