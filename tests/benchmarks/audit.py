"""What the audit costs beside a stump, and how well the held-out gain tells signal from noise.

Usage: python -m tests.benchmarks.audit [--separation]
Exits with 1 if auditing a root of 100,000 rows and 20 columns costs more than two stumps.
"""

import argparse
import sys
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score

import forestviz as fv
from forestviz.analysis.audit import TreeReplay, audit_node, gain_curve, held_out_gains, resample, try_split
from forestviz.learn.fit import fit
from forestviz.workers import Cancel
from tests.benchmarks.timing import best_times

MOST_STUMPS = 2
N_SIGNAL, N_NOISE = 3, 5
LEARNERS = {
    "forest of classes": partial(fv.RandomForestClassifier, 1),
    "forest of numbers": partial(fv.RandomForestRegressor, 1),
    "tree of classes": fv.DecisionTreeClassifier,
    "tree of numbers": fv.DecisionTreeRegressor,
    "boosting of classes": partial(fv.GradientBoostingClassifier, 5, max_depth=5),
    "boosting of numbers": partial(fv.GradientBoostingRegressor, 5, max_depth=5),
}


def planted(seed, classify, smooth, n_rows=500):
    """A sum of flags, each real until it is split on, or of numbers, whose effect fades as nodes narrow."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, N_SIGNAL + N_NOISE))
    if not smooth:
        X[:, :N_SIGNAL] = np.sign(X[:, :N_SIGNAL])
    y = X[:, :N_SIGNAL].sum(axis=1) + random.normal(0, 1.3, n_rows)
    return X, y > 0 if classify else y


def splits_judged(name, smooth=False):
    """For each split of 50 rows or more in the last tree: whether it is on signal, and its held-out gain."""
    on_signal, gains = [], []
    for seed in range(20):
        X, y = planted(seed, name.endswith("classes"), smooth)
        model = LEARNERS[name](random_state=seed).fit(X, y)
        replay = TreeReplay(
            model.training_rows(X, y), model.model_, model.history_, len(model.trees_) - 1, Cancel()
        )
        for rows in replay.splits(50):
            audit = audit_node(replay, rows.node, Cancel())
            on_signal.append(audit.used.feature < N_SIGNAL)
            gains.append(held_out_gains(rows, replace(audit, candidates=(audit.used,)), Cancel())[0])
    return np.array(on_signal), np.array(gains)


def print_separation():
    print("| Last tree of a | AUC, flags | AUC, smooth |\n|---|---|---|")
    for name in LEARNERS:
        flags, smooth = (roc_auc_score(*splits_judged(name, smooth)) for smooth in (False, True))
        print(f"| {name} | {flags:.2f} | {smooth:.2f} |", flush=True)


def time_audit(stump, X, y):
    """Seconds by task. For the window's fit and audit alike, the rows are already encoded and ranked."""
    stump.fit(X, y)
    training, model, cancel = stump.training_rows(X, y), stump.model_, Cancel()
    replay = TreeReplay(training, model, stump.history_, 0, cancel)
    audit = audit_node(replay, 0, cancel)
    tasks = {
        "stump": lambda: stump.fit(X, y),
        "forestviz.audit": lambda: fv.audit(stump, X, y),
        "window's stump": lambda: fit(training, stump.history_.settings),
        "window's audit": lambda: audit_node(
            TreeReplay(training, model, stump.history_, 0, cancel), 0, cancel
        ),
        "dragging a cut": lambda: try_split(audit.rows, 0, 0.3),
        "gain curve": lambda: gain_curve(audit.rows, 0),
        "held-out gains": lambda: held_out_gains(audit.rows, audit, cancel),
        "first resamples": lambda: next(resample(replay, audit.rows, cancel)),
    }
    return dict(zip(tasks, best_times(*tasks.values(), repeats=6), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--separation", action="store_true", help="print the AUCs instead of the times")
    if parser.parse_args().separation:
        return print_separation()
    random = np.random.default_rng(0)
    X = random.normal(size=(100_000, 20))
    y = X[:, :5].sum(axis=1) + random.normal(size=len(X))
    both = [
        time_audit(fv.DecisionTreeClassifier(max_depth=1), X, y > 0),
        time_audit(fv.DecisionTreeRegressor(max_depth=1), X, y),
    ]
    print("| Task | Classes, ms | Numbers, ms |\n|---|---|---|")
    for name in both[0]:
        print(f"| {name} | {both[0][name] * 1000:.1f} | {both[1][name] * 1000:.1f} |")
    worst = 0
    for audit, stump in (("forestviz.audit", "stump"), ("window's audit", "window's stump")):
        ratios = [times[audit] / times[stump] for times in both]
        print(f"| {audit} over {stump} | {ratios[0]:.2f}x | {ratios[1]:.2f}x |")
        worst = max(worst, *ratios)
    return int(worst > MOST_STUMPS)


if __name__ == "__main__":
    sys.exit(main())
