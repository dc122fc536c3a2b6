"""Predictions of boosted trees that another library trained, beside that library and oneDAL's converter.

Usage: python -m tests.benchmarks.boosted_predict TABLE...
"""

import sys
import warnings
from functools import partial
from pathlib import Path

import daal4py
import numpy as np
from lightgbm import LGBMClassifier, LGBMRegressor
from xgboost import XGBClassifier, XGBRegressor

import forestviz as fv
from tests.benchmarks import sets
from tests.benchmarks.peers import DEPTH, TREES
from tests.benchmarks.timing import best_times, geometric_mean, print_row

LIBRARIES = {
    "XGBoost": (XGBRegressor, XGBClassifier, {}),
    "LightGBM": (LGBMRegressor, LGBMClassifier, {"num_leaves": 2**DEPTH, "verbose": -1}),
}


def ratios(training, test, regressor, classifier, settings):
    """The library's time over ours, and oneDAL's. All three get the same array."""
    kind = classifier if training.classify else regressor
    theirs = kind(n_estimators=TREES, max_depth=DEPTH, learning_rate=0.1, **settings)
    theirs.fit(training.codes, training.labels)
    models = fv.load_model(theirs), theirs, daal4py.mb.convert_model(theirs)
    np.testing.assert_allclose(*(each.predict(test.codes) for each in models[:2]), rtol=1e-4, atol=1e-3)
    ours, *others = best_times(*(partial(each.predict, test.codes) for each in models), repeats=7)
    return np.array(others) / ours


def main():
    warnings.simplefilter("ignore")
    headings = [f"{name}'s trees: {peer}" for name in LIBRARIES for peer in (name, "oneDAL")]
    print_row("Table", *headings, heading=True)
    found = []
    for name, table in sets.named(map(Path, sys.argv[1:])):
        found.append(np.concatenate([ratios(*sets.split(table, 0), *each) for each in LIBRARIES.values()]))
        print_row(name, *(f"{each:.2f}x" for each in found[-1]))
    print_row("Mean", *(f"{each:.2f}x" for each in geometric_mean(found)))


if __name__ == "__main__":
    main()
