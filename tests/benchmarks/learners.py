"""Time to fit and to predict, and test score, beside the fastest peer on each table.

Usage: python -m tests.benchmarks.learners TABLE... [--work forest] [--splits 5] [--without ydf]
A TABLE is a file or a folder of them, with the target last, or tall, wide, classes, categories or blanks.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
from sklearn.metrics import r2_score

from tests.benchmarks import peers, sets
from tests.benchmarks.timing import best_times, geometric_mean, print_row

FIT, PREDICT, SCORE = range(3)
OURS = "forestviz"
LONG_FIT = 2.5
PATIENCE = 8  # Seconds after which a table gets no more splits. Forests always get them all.
LARGE_CELLS = 5_000_000  # Such a table gets one split, and only the peers that win on a tenth of its rows.


def measure(contender, training, test, seed):
    fitting = np.inf
    for _ in range(2):  # A first fit pays for tidying the heap that the last contender left.
        started = time.perf_counter()
        predict = contender(training, seed)
        if (fitting := min(fitting, time.perf_counter() - started)) > LONG_FIT:
            break
    said = predict(test)
    truth = test.labels if said.dtype.kind in "iuf" else test.target.to_numpy()
    score = np.mean(said == truth) if test.classify else r2_score(truth, said)
    return fitting, *best_times(lambda: predict(test), repeats=2), score


def fastest(results, at):
    return min(results.keys() - {OURS}, key=lambda name: results[name][at])


def compare(work, table, n_splits, without):
    """By contender, its median times and mean score. Peers that are far behind drop out after one split."""
    results, dropped, started = {}, set(without), time.perf_counter()
    for seed in range(n_splits):
        if work != "forest" and time.perf_counter() > started + PATIENCE:
            break
        training, test = sets.split(table, seed)
        for name, contender in peers.contenders(work, training, dropped).items():
            results.setdefault(name, []).append(measure(contender, training, test, seed))
        if seed == 0 and len(results) > 1:
            times = {
                name: np.array(measures[0][:SCORE]) for name, measures in results.items() if name != OURS
            }
            least = np.min(list(times.values()), axis=0)
            dropped |= {name for name in times if (times[name] > 2 * least).all()}
    return {
        name: [*np.median(measures, axis=0)[:SCORE], np.mean(measures, axis=0)[SCORE]]
        for name, measures in results.items()
        if name not in dropped
    }


def compare_large(work, table, without):
    if work == "adaboost":  # scikit-learn would take a quarter of an hour.
        return {}
    if len(trial := compare(work, table[: len(table) // 10], 1, without)) < 2:
        return {}
    return compare(work, table, 1, peers.names(work) - {OURS, fastest(trial, FIT), fastest(trial, PREDICT)})


def report(work, sources, n_splits, without):
    print()
    columns = "Fit, s", "Fastest peer, s", "Fit ratio", "Predict ratio", "Score", "That peer's"
    print_row(work, *columns, heading=True)
    compare(work, sets.GENERATED["classes"](n_classes=3)[:200], 1, without)  # Loads every library.
    groups = {}
    for source in sources:
        for name, table in sets.named([source]):
            is_large = table.size > LARGE_CELLS
            results = (
                compare_large(work, table, without) if is_large else compare(work, table, n_splits, without)
            )
            if len(results) < 2:
                continue
            ours, fitter, predictor = results[OURS], fastest(results, FIT), fastest(results, PREDICT)
            ratios = results[fitter][FIT] / ours[FIT], results[predictor][PREDICT] / ours[PREDICT]
            groups.setdefault(source.name if source.is_dir() else "the others", []).append(ratios)
            times = f"{ours[FIT]:.3g}", f"{results[fitter][FIT]:.3g} ({fitter})"
            scores = f"{ours[SCORE]:.4f}", f"{results[fitter][SCORE]:.4f}"
            print_row(name, *times, f"{ratios[FIT]:.2f}x", f"{ratios[PREDICT]:.2f}x ({predictor})", *scores)
    for name, ratios in (groups | {"all": [each for group in groups.values() for each in group]}).items():
        if ratios:
            print_row(f"Mean of {name}", "", "", *(f"{each:.2f}x" for each in geometric_mean(ratios)), "", "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+")
    parser.add_argument("--work", choices=peers.WORKS, nargs="+", default=peers.WORKS)
    parser.add_argument("--splits", type=int, default=5)
    parser.add_argument("--without", nargs="+", default=(), help="peers to leave out")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for work in options.work:
        report(work, options.tables, options.splits, options.without)


if __name__ == "__main__":
    main()
