"""Time to fit and to predict, and test score, beside the fastest peer on each table.

Usage: python tests/benchmarks/learners.py TABLE... [--work forest] [--splits 5] [--without ydf]
A TABLE is a file or a folder of them, with the target last, or tall, wide, classes, categories or blanks.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import peers
import sets
from sklearn.metrics import r2_score

FIT, PREDICT, SCORE = range(3)


def measure(contender, training, test, seed):
    started = time.perf_counter()
    predict = contender(training, seed)
    fitted = time.perf_counter()
    said = predict(test)
    ended = time.perf_counter()
    truth = test.labels if said.dtype.kind in "iuf" else test.target.to_numpy()
    return (
        fitted - started,
        ended - fitted,
        np.mean(said == truth) if test.classify else r2_score(truth, said),
    )


def compare(work, table, n_splits, without):
    """By contender, the means of its measures over the splits."""
    results = {}
    for seed in range(n_splits):
        training, test = sets.split(table, seed)
        for name, contender in peers.contenders(work, training, without).items():
            results.setdefault(name, []).append(measure(contender, training, test, seed))
    return {name: np.mean(measures, axis=0) for name, measures in results.items()}


def report(work, tables, n_splits, without):
    print(f"\n| {work} | Fit, s | Fastest peer, s | Fit ratio | Predict ratio | Score | That peer's |")
    print("|---|---|---|---|---|---|---|")
    compare(work, sets.GENERATED["classes"](n_classes=3)[:200], 1, without)  # Loads every library.
    ratios = []
    for name, table in sets.named(tables):
        if len(results := compare(work, table, n_splits, without)) < 2:
            continue
        ours = results.pop("forestviz")
        fitter, predictor = (min(results, key=lambda each: results[each][at]) for at in (FIT, PREDICT))
        ratios.append([results[fitter][FIT] / ours[FIT], results[predictor][PREDICT] / ours[PREDICT]])
        times = f"{ours[FIT]:.3g} | {results[fitter][FIT]:.3g} ({fitter})"
        gains = f"{ratios[-1][0]:.2f}x | {ratios[-1][1]:.2f}x ({predictor})"
        print(
            f"| {name} | {times} | {gains} | {ours[SCORE]:.4f} | {results[fitter][SCORE]:.4f} |", flush=True
        )
    if ratios:
        fit, predict = np.exp(np.log(ratios).mean(axis=0))
        print(f"| Geometric mean | | | {fit:.2f}x | {predict:.2f}x | | |")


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
