"""Permutation importance and partial dependence beside scikit-learn's functions on its own forest.

Usage: python -m tests.benchmarks.explain [FOLDER] [--threads 2]
FOLDER holds tables whose last column is the target; without it, tables are generated. Both sides get
100 trees and the same threads, rows, repeats and grid. Exits with 1 if a target is missed.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets, ensemble, inspection

import forestviz as fv
from forestviz.analysis.ensemble import dependence_on, importance_of
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.learn.settings import Settings
from forestviz.table.source import Source
from forestviz.workers import Cancel, count_threads
from tests.benchmarks.timing import best_times

LEAST_SPEEDUP, REPEATS = 5, 5


def generated():
    X, y = datasets.make_classification(20_000, 20, n_informative=8, random_state=0)
    yield "classes", pd.DataFrame(X).add_prefix("x").assign(y=pd.Categorical(y))
    X, y = datasets.make_friedman1(20_000, 10, noise=1, random_state=0)
    yield "numbers", pd.DataFrame(X).add_prefix("x").assign(y=y)


def timed(work):
    """The better of two times, so that loading kernels and starting workers do not count, and the result."""
    results = []
    return best_times(lambda: results.append(work()), repeats=2)[0], results[-1]


def compare(table, n_threads):
    """Seconds, of shape (permutation and dependence, ours and theirs)."""
    source, classify = Source.of("table", table), table.iloc[:, -1].dtype == "category"
    dataset = prepare(source, replace(source.usual_task(table.columns[-1]), classify=classify))
    settings = replace(Settings.defaults("forest", classify), n_jobs=n_threads)
    *_, run = run_fit(dataset, settings, Cancel())
    # scikit-learn gets its input ready-encoded, outside the timing.
    X, y = dataset.values.astype(np.float32), dataset.targets
    kind = ensemble.RandomForestClassifier if classify else ensemble.RandomForestRegressor
    forest = kind(max_features=settings.max_features, n_jobs=n_threads, random_state=0)
    forest.fit(X[: dataset.n_training], y[: dataset.n_training])

    shuffling, importance = timed(lambda: list(importance_of(run, Cancel(), REPEATS))[-1])
    rows, feature = importance.rows, int(importance.ranking[0])
    their_shuffling, _ = timed(
        lambda: inspection.permutation_importance(forest, X[rows], y[rows], n_repeats=REPEATS, random_state=0)
    )
    varying, dependence = timed(lambda: dependence_on(run, feature, Cancel()))
    options = {"custom_values": {feature: dependence.grid}, "method": "brute", "kind": "both"}
    their_varying, _ = timed(
        lambda: inspection.partial_dependence(forest, X[dependence.rows], [feature], **options)
    )
    return np.array([[shuffling, their_shuffling], [varying, their_varying]])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--threads", type=int, default=count_threads(None))
    options = parser.parse_args()
    tables = generated()
    if options.folder:
        paths = sorted(options.folder.glob("*.csv*"))
        tables = ((path.name.split(".")[0], fv.read_table(path)) for path in paths)
    print("| Table | Permutation, s | scikit-learn, s | Ratio | Dependence, s | scikit-learn, s | Ratio |")
    print("|---|---|---|---|---|---|---|")
    ratios = []
    for name, table in tables:
        seconds = compare(table, options.threads)
        ratios.append(seconds[:, 1] / seconds[:, 0])
        cells = [f"{ours:.3f} | {theirs:.2f} | {theirs / ours:.1f}x" for ours, theirs in seconds]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    means = np.exp(np.log(ratios).mean(axis=0))
    print(f"| Geometric mean | | | {means[0]:.1f}x | | | {means[1]:.1f}x |")
    return int(means.min() < LEAST_SPEEDUP)


if __name__ == "__main__":
    sys.exit(main())
