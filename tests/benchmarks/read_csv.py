"""Reading a large CSV beside pandas.read_csv, and how long the window stalls while it opens one.

Usage: python -m tests.benchmarks.read_csv [--rows 1000000]
"""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import forestviz as fv
from tests.benchmarks.timing import best_times, gaps_until


def tables(n_rows):
    random = np.random.default_rng(0)
    numbers = pd.DataFrame(random.normal(size=(n_rows, 20))).add_prefix("x")
    yield "17 digits", numbers
    yield "3 decimals", numbers.round(3)
    yield "whole numbers", (numbers * 30).astype(int)
    mixed = numbers.round(3).mask(random.random(numbers.shape) < 0.05)
    for place in range(6):
        mixed[f"x{place}"] = random.choice([f"level {level}" for level in range(3 + 20 * place)], n_rows)
    mixed["x6"] = np.datetime64("2020-01-01") + random.integers(0, 2000, n_rows)
    yield "text, dates, blanks", mixed


def read_typed(like, path):
    """By default pandas leaves dates and categories as plain text."""
    dates, texts = (list(like.select_dtypes(kind)) for kind in ("datetime", "str"))
    table = pd.read_csv(path).astype(dict.fromkeys(texts, "category"))
    return table.assign(**{name: pd.to_datetime(table[name]) for name in dates})


def stall_while_opening(path):
    window = fv.explore()
    gaps_until(lambda: window.idle)
    window.controller.opening.open(path)
    gaps = gaps_until(lambda: window.store.state.results.dataset.source.name == path.name)
    window.close()
    return gaps.max()


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, table in tables(parser.parse_args().rows):
            table.to_csv(path, index=False)
            readers = (fv.read_table, pd.read_csv, partial(read_typed, table))
            ours, theirs, typed = best_times(*(partial(read, path) for read in readers), repeats=7)
            print(
                f"{name}, {path.stat().st_size / 1e6:.0f} MB: {ours:.2f} s, pandas {theirs:.2f} s, "
                f"{theirs / ours:.2f}x; pandas with kinds {typed:.2f} s; "
                f"longest stall {stall_while_opening(path):.0f} ms"
            )


if __name__ == "__main__":
    main()
