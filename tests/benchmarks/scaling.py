"""How each feature's time grows with ten times the rows, columns, classes, trees or categories.

Usage: python -m tests.benchmarks.scaling
"""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from forestviz.analysis import ensemble, evaluation
from forestviz.analysis.audit import TreeReplay, audit_node
from forestviz.analysis.fit.curves import TEST
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.rows.scored_table import own_scored_table
from forestviz.analysis.rows.votes import votes_for_row
from forestviz.analysis.surface.grid_prediction import Axis, predict_grid
from forestviz.analysis.tree.layout import lay_out
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.view import View
from forestviz.learn.fit import fit
from forestviz.learn.settings import Settings
from forestviz.storage.project import Project, open_project, save_project
from forestviz.storage.spreadsheet import write_rows
from forestviz.workers import Cancel
from tests.benchmarks import sets
from tests.benchmarks.timing import best_times, print_row

BASE = {"rows": 10_000, "columns": 20, "classes": 4, "trees": 50, "categories": 20}


def time_features(folder, rows, columns, classes, trees, categories):
    table, cancel = sets.numbers(rows, columns, classes), Cancel()
    as_categories = sets.numbers(rows, columns, n_categories=categories).iloc[:, 2:-1:2]
    table[as_categories.columns] = as_categories
    dataset, saved = sets.dataset_of(table), folder / "work.forestviz"
    forest, adaboost, gradient = (
        replace(Settings.defaults(learner, True), n_estimators=trees)
        for learner in ("forest", "adaboost", "gradient")
    )
    *_, run = run_fit(dataset, forest, cancel)
    model, evaluated = run.model, evaluation.evaluate(run, TEST, cancel)
    axes = [
        Axis(feature, (table[f"x{feature}"].sort_values().to_numpy(float)[:: rows // 250]).copy())
        for feature in (0, 1)
    ]
    features = {
        "Prepare the table": partial(sets.dataset_of, table),
        "Forest, with curves": lambda: list(run_fit(dataset, forest, cancel)),
        "AdaBoost": partial(fit, dataset.training, adaboost),
        "Gradient boosting": partial(fit, dataset.training, gradient),
        "Predict": partial(model.predict, dataset.values),
        "Lay out a tree": lambda: lay_out(RoutedTree(run, 0, False, cancel), 1000, {}),
        "Audit a root": lambda: audit_node(TreeReplay(dataset.training, *run.fitted, 0, cancel), 0, cancel),
        "Surface": partial(predict_grid, model, dataset.values[:1], *axes, cancel),
        "A row's votes": partial(votes_for_row, run, 0, (), cancel),
        "Importance": lambda: list(ensemble.importance_of(run, cancel)),
        "Effect": partial(ensemble.dependence_on, run, 0, cancel),
        "Gallery": lambda: list(ensemble.gallery_of(run, cancel)),
        "Mistakes": lambda: (ensemble.mistakes_of(run, cancel), ensemble.diversity_of(run, cancel)),
        "Scores": lambda: (evaluation.scores_of(evaluated), evaluation.confusion_of(evaluated)),
        "Export predictions": lambda: write_rows(
            folder / "rows.csv", own_scored_table(dataset, run, cancel).for_export(None), cancel
        ),
        "Save": partial(save_project, saved, Project(run.recipe, run, View(), None)),
        "Open": partial(open_project, saved),
    }
    return dict(zip(features, best_times(*features.values(), repeats=2), strict=True))


def main():
    with tempfile.TemporaryDirectory() as folder:
        base = time_features(Path(folder), **BASE)
        larger = [time_features(Path(folder), **BASE | {name: 10 * size}) for name, size in BASE.items()]
    print_row("Feature", "Base, ms", *(f"10 x {size:,} {name}" for name, size in BASE.items()), heading=True)
    for name, seconds in base.items():
        print_row(name, f"{seconds * 1000:.1f}", *(f"{times[name] / seconds:.1f}x" for times in larger))


if __name__ == "__main__":
    main()
