"""What monotonic constraints cost in test R², beside scikit-learn's and LightGBM's constrained models.

Usage: python -m tests.benchmarks.constraints [FOLDER] [--splits 3]
FOLDER may hold california_housing and diamonds. Concrete is always measured.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from lightgbm import LGBMRegressor
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

import forestviz as fv
from forestviz.resources import DATA
from tests.benchmarks.sets import named, split

DIRECTIONS = {
    "concrete": {"cement": 1, "water": -1},
    "california_housing": {"median_income": 1, "total_rooms": 1, "population": -1},
    "diamonds": {"carat": 1, "x": 1, "y": 1, "z": 1},
}
TREE = {"min_samples_leaf": 10}
FOREST = {"n_estimators": 30, "max_features": 0.5, "n_jobs": 1}
BOOSTING = {"max_leaf_nodes": 31, "max_depth": None, "min_samples_leaf": 20}


def lightgbm(monotonic_cst, random_state):
    return LGBMRegressor(monotone_constraints=monotonic_cst, random_state=random_state, n_jobs=1, verbose=-1)


MODELS = {
    "Tree": partial(fv.DecisionTreeRegressor, **TREE),
    "scikit-learn's tree": partial(DecisionTreeRegressor, **TREE),
    "Forest": partial(fv.RandomForestRegressor, **FOREST),
    "scikit-learn's forest": partial(RandomForestRegressor, **FOREST),
    "Gradient boosting": partial(fv.GradientBoostingRegressor, n_jobs=1, **BOOSTING),
    "scikit-learn's boosting": partial(HistGradientBoostingRegressor, early_stopping=False, **BOOSTING),
    "LightGBM": lightgbm,
}


def score(make, table, directions, seed):
    """Every model gets categories as their codes."""
    training, test = split(table, seed)
    model = make(monotonic_cst=directions, random_state=seed).fit(training.codes, training.labels)
    return model.score(test.codes, test.labels)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DATA)
    parser.add_argument("--splits", type=int, default=3)
    options = parser.parse_args()
    paths = {
        path
        for folder in (DATA, options.folder)
        for name in DIRECTIONS
        for path in folder.glob(f"{name}.csv*")
    }
    print("| Table | Model | Free | Constrained |\n|---|---|---|---|")
    for name, table in named(sorted(paths)):
        directions = [DIRECTIONS[name].get(column, 0) for column in table.columns[:-1]]
        assert np.count_nonzero(directions) == len(DIRECTIONS[name])
        for title, make in MODELS.items():
            free, constrained = (
                np.mean([score(make, table, each, seed) for seed in range(options.splits)])
                for each in (None, directions)
            )
            print(f"| {name} | {title} | {free:.3f} | {constrained:.3f} |", flush=True)


if __name__ == "__main__":
    main()
