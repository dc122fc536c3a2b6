"""Reading a model file of 1,000 trees, beside its own library's loader.

Usage: python -m tests.benchmarks.read_model [--trees 1000]
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import lightgbm as lgb
import numpy as np
import xgboost as xgb

from forestviz.importers.reading import read_model
from tests.benchmarks.timing import best_times, print_row


def files(folder, n_trees):
    """Each with its library and its description."""
    random = np.random.default_rng(0)
    X = random.normal(size=(20_000, 20))
    y = np.sin(X[:, :5]).sum(axis=1) + random.normal(size=len(X))
    for depth in (3, 6, 10):
        booster = xgb.train({"max_depth": depth, "eta": 0.02}, xgb.DMatrix(X, y), n_trees)
        for suffix in ("json", "ubj"):
            booster.save_model(path := folder / f"model.{suffix}")
            yield path, xgb, f"XGBoost {suffix.upper()}, depth {depth}"
    X[:, :5] = np.digitize(X[:, :5], np.linspace(-2, 2, 70))
    rows = xgb.DMatrix(X, y, feature_types=["c"] * 5 + ["q"] * 15, enable_categorical=True)
    xgb.train({"eta": 0.02}, rows, n_trees).save_model(path := folder / "model.ubj")
    yield path, xgb, "XGBoost UBJ, depth 6, with categories"
    lgb.train({"verbose": -1}, lgb.Dataset(X, y), n_trees).save_model(path := folder / "model.txt")
    yield path, lgb, "LightGBM text, 31 leaves"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trees", type=int, default=1000)
    print_row("File", "MB", "forestviz, s", "Its library, s", "Twice that plus 1 s", heading=True)
    with tempfile.TemporaryDirectory() as folder:
        for path, library, name in files(Path(folder), parser.parse_args().trees):
            ours, theirs = best_times(partial(read_model, path), partial(library.Booster, model_file=path))
            size = path.stat().st_size / 1e6
            print_row(name, f"{size:.1f}", f"{ours:.2f}", f"{theirs:.2f}", f"{2 * theirs + 1:.2f}")


if __name__ == "__main__":
    main()
