"""A painted surface beside scikit-learn predicting its grid, and the error curves beside the fit.

Usage: python -m tests.benchmarks.pictures TABLE...
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from sklearn import ensemble

import forestviz as fv
from forestviz.analysis.fit.run import run_fit
from forestviz.learn.fit import fit
from forestviz.learn.settings import Settings
from forestviz.workers import Cancel
from tests.benchmarks import sets
from tests.benchmarks.timing import best_times, geometric_mean, print_row

SIZE = 512


def time_surface(rows):
    """Over the two number columns that matter most, for ours from the DataFrame."""
    name = "RandomForestClassifier" if rows.classify else "RandomForestRegressor"
    ours = getattr(fv, name)(random_state=0).fit(rows.frame, rows.target)
    theirs = getattr(ensemble, name)(max_features=ours.max_features, n_jobs=-1).fit(rows.codes, rows.labels)
    x, y = np.argsort(-np.where(rows.frame.dtypes == "category", -1, ours.feature_importances_))[:2]
    grid = np.tile(np.nanmedian(rows.codes, axis=0), (SIZE * SIZE, 1))
    spans = (np.linspace(np.nanmin(rows.codes[:, at]), np.nanmax(rows.codes[:, at]), SIZE) for at in (x, y))
    grid[:, [x, y]] = np.reshape(np.meshgrid(*spans), (2, -1)).T
    predict = theirs.predict_proba if rows.classify else theirs.predict
    return best_times(
        lambda: fv.surface(ours, rows.frame, *rows.frame.columns[[x, y]], SIZE), partial(predict, grid)
    )


def time_curves(dataset):
    """The window's fit, with each tree's and the forest's losses on every row, and the fit alone."""
    settings = Settings.defaults("forest", bool(dataset.classes))
    return best_times(
        lambda: list(run_fit(dataset, settings, Cancel())), lambda: fit(dataset.training, settings), repeats=5
    )


def main():
    print_row("Table", "Surface, ms", "scikit-learn, ms", "Ratio", "Curves over fit", heading=True)
    ratios = []
    for name, table in sets.named(map(Path, sys.argv[1:])):
        if table.iloc[:, :-1].select_dtypes("number").shape[1] >= 2:
            ours, theirs = 1000 * time_surface(sets.split(table, 0)[0])
            scored, bare = time_curves(sets.dataset_of(table))
            ratios.append([theirs / ours, max(scored / bare - 1, 0.01)])
            print_row(name, f"{ours:.1f}", f"{theirs:.0f}", f"{theirs / ours:.0f}x", f"{ratios[-1][1]:.2f}")
    surface, curves = geometric_mean(ratios)
    print_row("Mean", "", "", f"{surface:.0f}x", f"{curves:.2f}")


if __name__ == "__main__":
    main()
