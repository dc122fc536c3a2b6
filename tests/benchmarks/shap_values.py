"""SHAP values beside XGBoost, shapiq, Woodelf and shap, on the very same trees and on one thread.

Usage: python -m tests.benchmarks.shap_values TABLE_OR_FOLDER ... [--rows 1000 20000]
The peers train the trees, which are then copied. They come with `pip install ".[shap-peers]"`, on Python 3.12
or later. A peer that needs over ten seconds is timed on fewer rows, and its time is scaled up (marked ~).
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import pandas as pd
import shap
import shapiq
import xgboost
from sklearn.ensemble import RandomForestRegressor
from threadpoolctl import threadpool_limits
from woodelf import WoodelfExplainer

from forestviz.kernels.structs import CUT, NODE
from forestviz.model.combiners import Sum
from forestviz.model.ensemble import Ensemble
from forestviz.model.node_table import NodeTable
from forestviz.model.shap import shap_of
from forestviz.model.tree import Tree
from forestviz.table.schema import Schema
from forestviz.workers import Cancel
from tests.benchmarks import sets
from tests.benchmarks.timing import best_times, geometric_mean, print_row

PATIENCE = 10  # Seconds.


def copied_tree(schema, lefts, rights, features, thresholds, weights, values):
    order = [0]
    for node in order:
        order += [lefts[node], rights[node]] if lefts[node] >= 0 else []
    is_split = np.take(lefts, order) >= 0
    nodes = np.zeros(len(order), NODE)
    nodes["kind"], nodes["n_children"] = CUT * is_split, 2 * is_split
    nodes["first_child"] = (2 * np.cumsum(is_split) - 1) * is_split
    nodes["feature"] = np.take(features, order) * is_split
    nodes["threshold"], nodes["weight"] = np.take(thresholds, order), np.take(weights, order)
    nodes["value_start"], nodes["value_count"] = np.arange(len(order)), ~is_split
    indices, outputs = np.zeros(len(order), np.uint16), np.take(values, order).astype(np.float64)
    return Tree.of(schema, (), NodeTable(nodes, indices, outputs, np.empty(0, np.int32)), keeps_inner=False)


def boosted(X, y, schema):
    model, trees = (
        xgboost.XGBRegressor(n_estimators=100, max_depth=6, learning_rate=0.1, n_jobs=1).fit(X, y),
        [],
    )
    for tree in json.loads(model.get_booster().save_raw("json"))["learner"]["gradient_booster"]["model"][
        "trees"
    ]:
        numbers = np.float32(tree["split_conditions"]).astype(np.float64)  # A cut, or a leaf's value.
        children = tree["left_children"], tree["right_children"]
        cuts = np.nextafter(numbers, -np.inf)  # XGBoost cuts with <.
        trees.append(
            copied_tree(schema, *children, tree["split_indices"], cuts, tree["sum_hessian"], numbers)
        )
    return model, Ensemble(schema, (), Sum((0.0,))).adding(*trees)


def forest(X, y, schema):
    model = RandomForestRegressor(10, max_features=1 / 3, random_state=0).fit(X, y)
    trees = [
        copied_tree(
            schema,
            t.children_left,
            t.children_right,
            t.feature,
            t.threshold,
            t.weighted_n_node_samples,
            t.value.ravel(),
        )
        for t in (each.tree_ for each in model.estimators_)
    ]
    return model, Ensemble(schema, (), Sum((0.0,))).adding(*trees, tree_weight=1 / len(trees))


def peers_for(model):
    """Each starts from the fitted model, as ours does."""
    if isinstance(model, RandomForestRegressor):
        return {"shap": lambda X: shap.TreeExplainer(model).shap_values(X, check_additivity=False)}
    return {
        "XGBoost": lambda X: model.get_booster().predict(xgboost.DMatrix(X, nthread=1), pred_contribs=True)[
            :, :-1
        ],
        "shapiq": lambda X: shapiq.TreeExplainer(model).explain_X(X.to_numpy()),
        "Woodelf": lambda X: WoodelfExplainer(model).shap_values(X, verbose=False),
    }


def peer_seconds(explain, rows):
    """The seconds, whether they were scaled up from fewer rows, and the values of the first rows."""
    count, before = min(50, len(rows)), None
    explain(rows[:2])
    while True:
        started = time.perf_counter()
        values = explain(rows[:count])
        seconds = time.perf_counter() - started
        if count == len(rows):
            return min(seconds, *best_times(lambda: explain(rows), repeats=1 + (seconds < 2))), False, values
        if before and seconds > PATIENCE / 4:  # The slope leaves out the time to set up.
            estimate = seconds + (seconds - before[1]) / (count - before[0]) * (len(rows) - count)
            if estimate > PATIENCE:
                return estimate, True, values
        before, count = (count, seconds), min(4 * count, len(rows))


def compare(name, train, X, y, n_rows):
    model, ours = train(X, y, Schema.of(X))
    ratios = []
    for count in n_rows:
        rows = X.sample(count, replace=count > len(X), random_state=0)
        values = np.ascontiguousarray(rows, np.float64)
        found = shap_of(ours, values, Cancel(), n_jobs=1).values[..., 0]
        (seconds,) = best_times(lambda values=values: shap_of(ours, values, Cancel(), n_jobs=1))
        timed = {peer: peer_seconds(explain, rows) for peer, explain in peers_for(model).items()}
        theirs = next(iter(timed.values()))[2]
        gap = np.abs(found[: len(theirs)] - theirs).max() / np.abs(theirs).max()
        cells = ", ".join(
            f"{peer} {'~' if scaled else ''}{taken:.2f}" for peer, (taken, scaled, _) in timed.items()
        )
        ratios.append(min(each[0] for each in timed.values()) / seconds)
        print_row(
            name, train.__name__, f"{count:,}", f"{seconds:.3f}", cells, f"{ratios[-1]:.1f}x", f"{gap:.0e}"
        )
    return ratios


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--rows", nargs="+", type=int, default=[1000, 20_000])
    options, ratios = parser.parse_args(), {boosted: [], forest: []}
    print_row("Table", "Trees", "Rows", "Ours, s", "Peers, s", "Ratio", "Largest gap", heading=True)
    with threadpool_limits(1):
        for name, table in sets.named(options.sources):
            training, _ = sets.split(table, 0)
            X = pd.DataFrame(np.nan_to_num(training.codes)).add_prefix("x")
            ratios[boosted].append(compare(name, boosted, X, training.labels, options.rows))
            ratios[forest].append(compare(name, forest, X, training.labels, options.rows[:1]))
    for train, found in ratios.items():
        print(f"\n{train.__name__}: geometric means {np.round(geometric_mean(found), 1).tolist()}")


if __name__ == "__main__":
    main()
