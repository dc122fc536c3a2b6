"""`tune` beside CatBoost, LightGBM and XGBoost with their default settings, on rows that none has seen.

Usage: python -m tests.benchmarks.tuning FOLDER ... [--seconds 30] [--peers FILE] [--timing-only TABLE ...]
Each folder holds tables whose last column is the target. A quarter of the rows are test rows. A table of
under 1,000 rows is scored on three pooled folds instead. The score is R² for numbers, and for classes the AUC
of each class against the rest. FILE keeps the peers' scores for the next run.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, train_test_split

import forestviz as fv
from forestviz.analysis.warmup import use_every_kernel
from tests.benchmarks.categories import (
    CatBoost,
    lightgbm,
    parts_of,
    predictions,
    print_row,
    score,
    tables_in,
    task,
)

FEW_ROWS, MOST_OVERRUN = 1000, 1.2


def xgboost(classify):
    import xgboost

    return getattr(xgboost, "XGB" + task(classify))(enable_categorical=True)


PEERS = {"CatBoost": lambda classify: CatBoost(classify, None), "LightGBM": lightgbm, "XGBoost": xgboost}


class Tuned:
    """It remembers its longest search, and the last model that it found."""

    def __init__(self, seconds):
        self.seconds = seconds
        self.longest = 0.0

    def __call__(self, classify):
        self.classify = classify
        return self

    def fit(self, X, y):
        started = time.perf_counter()
        self.best = fv.tune(X, y, self.seconds, self.classify)
        self.longest = max(self.longest, time.perf_counter() - started)
        return self.best


def scores_on(make, table):
    """The score, and the log loss or None."""
    X, y = parts_of(table)
    X = X.set_axis([f"x{place}" for place in range(X.shape[1])], axis=1)  # The peers refuse some names.
    rows = np.arange(len(X))
    folds = [train_test_split(rows, random_state=0)]
    if len(rows) < FEW_ROWS:
        folds = list(KFold(3, shuffle=True, random_state=0).split(rows))
    predicted = np.concatenate([predictions(make, X, y, *fold) for fold in folds])
    truth = y[np.concatenate([held for _, held in folds])]
    if predicted.ndim == 1:
        return score(truth, predicted), None
    shares = predicted / predicted.sum(axis=1, keepdims=True)
    return score(truth, predicted), log_loss(truth, shares, labels=range(shares.shape[1]))


def peers_scores(tables, path):
    known = json.loads(path.read_text()) if path and path.exists() else {}
    for name, table in tables.items():
        if name not in known:
            known[name] = [scores_on(make, table) for make in PEERS.values()]
            if path:
                path.write_text(json.dumps(known))
    return known


def cell(value, loss):
    return f"{value:.4f}" if loss is None else f"{value:.4f} ({loss:.3f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--peers", type=Path)
    parser.add_argument("--timing-only", nargs="+", default=[], help="tables that give their target away")
    options = parser.parse_args()
    tables = {name: table for folder in options.folders for name, table in tables_in(folder).items()}
    scored = {name: table for name, table in tables.items() if name not in options.timing_only}
    peers = peers_scores(scored, options.peers)
    use_every_kernel()
    print_row("Table", "Rows", "`tune`", *PEERS, "Seconds", "Model")
    print_row(*["---"] * (len(PEERS) + 5))
    results, longest = [], 0.0
    for name, table in tables.items():
        tuned = Tuned(options.seconds)
        ours = scores_on(tuned, table)
        cells = [""] * (len(PEERS) + 1)
        if name in scored:
            results.append([value for value, _ in (ours, *peers[name])])
            cells = [cell(*each) for each in (ours, *peers[name])]
        model = f"{tuned.best.history_.settings.traits.title}, {len(tuned.best.trees_):,} trees"
        print_row(name, f"{len(table):,}", *cells, f"{tuned.longest:.1f}", model)
        longest = max(longest, tuned.longest)
    means = np.mean(results, axis=0)
    print_row("Mean", "", *(f"{mean:.4f}" for mean in means), "", "")
    return int(means[0] <= means[1:].max() or longest > MOST_OVERRUN * options.seconds)


if __name__ == "__main__":
    raise SystemExit(main())
