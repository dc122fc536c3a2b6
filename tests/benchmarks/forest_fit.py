"""Forests of 100 trees beside scikit-learn's: time to fit and predict, and test score.

Usage: python tests/benchmarks/forest_fit.py FOLDER [--splits 5]
FOLDER holds tables whose last column is the target. Exits with 1 if a target is missed.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
from sklearn import ensemble
from sklearn.model_selection import train_test_split

import forestviz as fv

LEAST_SPEEDUP, MOST_SHORTFALL = 4, 0.005


def measure(model, X_train, X_test, y_train, y_test):
    started = time.perf_counter()
    model.fit(X_train, y_train)
    fitted = time.perf_counter()
    model.predict(X_test)
    return fitted - started, time.perf_counter() - fitted, model.score(X_test, y_test)


def compare(path, n_splits):
    """Means over the splits, of shape (ours and theirs, the three measures)."""
    table = fv.read_table(path)
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    classify = y.dtype == "category"
    # scikit-learn gets its input ready-encoded, outside the timing.
    coded = X.apply(lambda column: column.cat.codes if column.dtype == "category" else column)
    coded, target = coded.to_numpy(np.float32), (y.cat.codes if classify else y).to_numpy()
    name = "RandomForestClassifier" if classify else "RandomForestRegressor"
    getattr(fv, name)(2).fit(X[:500], y[:500]).predict(X[:5])  # Loads the kernels.
    results = []
    for seed in range(n_splits):
        settings = {"max_features": "sqrt" if classify else 1 / 3, "n_jobs": -1, "random_state": seed}
        parts = train_test_split(X, y, coded, target, random_state=seed)
        ours, theirs = getattr(fv, name)(**settings), getattr(ensemble, name)(**settings)
        results.append([measure(ours, *parts[:4]), measure(theirs, *parts[4:])])
    return np.mean(results, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--splits", type=int, default=5)
    options = parser.parse_args()
    print("| Table | Fit, s | scikit-learn, s | Fit ratio | Predict ratio | Score | scikit-learn |")
    print("|---|---|---|---|---|---|---|")
    ratios, shortfalls = [], []
    for path in sorted(options.folder.glob("*.csv*")):
        ours, theirs = compare(path, options.splits)
        ratios.append(theirs[:2] / ours[:2])
        shortfalls.append(theirs[2] - ours[2])
        times = f"{ours[0]:.2f} | {theirs[0]:.2f} | {ratios[-1][0]:.1f}x | {ratios[-1][1]:.1f}x"
        print(f"| {path.name.split('.')[0]} | {times} | {ours[2]:.4f} | {theirs[2]:.4f} |", flush=True)
    fit, predict = np.exp(np.log(ratios).mean(axis=0))
    print(f"| Geometric mean | | | {fit:.1f}x | {predict:.1f}x | | |")
    return int(fit < LEAST_SPEEDUP or max(shortfalls) > MOST_SHORTFALL)


if __name__ == "__main__":
    sys.exit(main())
