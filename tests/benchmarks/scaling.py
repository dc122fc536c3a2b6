"""How each feature's time grows with ten times the rows, columns, classes or trees.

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
from forestviz.analysis.rows.ballot import take_ballot
from forestviz.analysis.rows.sheet import own_sheet
from forestviz.analysis.surface.painting import Axis, paint_grid
from forestviz.analysis.tree.flow import Flow
from forestviz.analysis.tree.layout import lay_out
from forestviz.analysis.view import View
from forestviz.learn.fit import fit
from forestviz.learn.settings import Settings
from forestviz.learn.workers import Cancel
from forestviz.storage.project import Project, open_project, save_project
from forestviz.storage.spreadsheet import write_rows
from tests.benchmarks import sets
from tests.benchmarks.timing import best_times, print_row

BASE = {"rows": 10_000, "columns": 20, "classes": 4, "trees": 50}


def time_features(folder, rows, columns, classes, trees):
    table, cancel = sets.numbers(rows, columns, classes), Cancel()
    problem, saved = sets.problem_of(table), folder / "work.forestviz"
    forest, adaboost, gradient = (
        replace(Settings.defaults(learner, True), n_estimators=trees)
        for learner in ("forest", "adaboost", "gradient")
    )
    *_, run = run_fit(problem, forest, cancel)
    model, judged = run.model, evaluation.judge(run, TEST, cancel)
    axes = [
        Axis(feature, (table[f"x{feature}"].sort_values().to_numpy(float)[:: rows // 250]).copy())
        for feature in (0, 1)
    ]
    features = {
        "Prepare the table": partial(sets.problem_of, table),
        "Forest, with curves": lambda: list(run_fit(problem, forest, cancel)),
        "AdaBoost": partial(fit, problem.training, adaboost),
        "Gradient boosting": partial(fit, problem.training, gradient),
        "Predict": partial(model.predict, problem.values),
        "Lay out a tree": lambda: lay_out(Flow(problem, model, 0, False, cancel), 1000, {}),
        "Audit a root": lambda: audit_node(TreeReplay(problem.training, model, 0, cancel), 0, cancel),
        "Surface": partial(paint_grid, model, problem.values[:1], *axes, cancel),
        "A row's votes": partial(take_ballot, run, 0, (), cancel),
        "Importance": lambda: list(ensemble.importance_of(run, cancel)),
        "Effect": partial(ensemble.dependence_on, run, 0, cancel),
        "Gallery": lambda: list(ensemble.gallery_of(run, cancel)),
        "Mistakes": lambda: (ensemble.mistakes_of(run, cancel), ensemble.teamwork_of(run, cancel)),
        "Scores": lambda: (evaluation.scores_of(judged), evaluation.confusion_of(judged)),
        "Export predictions": lambda: write_rows(
            folder / "rows.csv", own_sheet(problem, run, cancel).for_export(None), cancel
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
