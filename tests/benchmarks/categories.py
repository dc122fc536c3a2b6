"""Accuracy on category columns with many values: real signal beside the peers, and the cost of noise.

Usage: python -m tests.benchmarks.categories [--signal FOLDER] [--noise FOLDER]
Each folder holds real tables whose last column is the target. Generated tables are always scored.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import ensemble
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import KFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder

import forestviz as fv

NOISE = ("numbers", 50, 500, 5000, "names")
N_SPLITS, SAMPLE_ROWS, MOST_COST = 5, 1000, 0.01


def task(classify):
    return "Classifier" if classify else "Regressor"


def ours(name, classify, **settings):
    return getattr(fv, name + task(classify))(random_state=0, **settings)


def scikit_learn(classify):
    folds = KFold(5, shuffle=True, random_state=0)
    encoder = TargetEncoder(target_type="auto" if classify else "continuous", cv=folds)
    columns = make_column_transformer(
        (encoder, make_column_selector(dtype_include="category")), remainder="passthrough"
    )
    forest = getattr(ensemble, "RandomForest" + task(classify))
    return make_pipeline(
        columns, forest(max_features="sqrt" if classify else 1 / 3, random_state=0, n_jobs=-1)
    )


def lightgbm(classify):
    import lightgbm

    return getattr(lightgbm, "LGBM" + task(classify))(random_state=0, verbose=-1)


class CatBoost:
    """It takes no missing categories, and must be told which columns are categories."""

    def __init__(self, classify, n_rounds=300):
        import catboost

        kind = getattr(catboost, "CatBoost" + task(classify))
        self.model = kind(n_rounds, verbose=0, allow_writing_files=False)

    def fit(self, X, y):
        self.names = list(X.select_dtypes("category"))
        self.model.fit(self.filled(X), y, cat_features=self.names)
        return self

    def filled(self, X):
        return X.assign(**{name: X[name].cat.codes for name in self.names})

    def predict(self, X):
        return self.model.predict(self.filled(X))

    def predict_proba(self, X):
        return self.model.predict_proba(self.filled(X))


LEARNERS = {
    "Our forest": partial(ours, "RandomForest"),
    "Our forest, textbook": partial(ours, "RandomForest", many_values="textbook"),
    "Our boosting": partial(ours, "GradientBoosting"),
    "Our boosting, textbook": partial(ours, "GradientBoosting", many_values="textbook"),
    "scikit-learn's forest, on target means": scikit_learn,
    "LightGBM": lightgbm,
    "CatBoost, 300 rounds": CatBoost,
}


def generated(n_rows, sizes, skew=0.0, classify=False, rare_effects=False):
    """A column of each size has a real effect, and a column of names has none. `skew` is Zipf's exponent."""
    random = np.random.default_rng([n_rows, *sizes])
    table = pd.DataFrame(random.uniform(-2, 2, (n_rows, 4)).round(2)).add_prefix("x")
    signal = table["x0"] ** 2 + np.sign(table["x1"]) * table["x2"] + random.standard_t(5, n_rows)
    for size in sizes:
        chances = 1 / np.arange(1, size + 1) ** skew
        codes = random.choice(size, n_rows, p=chances / chances.sum())
        effects = 4.0 * (random.random(size) < 0.08) if rare_effects else random.normal(size=size)
        signal += effects[codes] * (1 + (table["x3"] > 0) / 2)
        table[f"of {size}"] = random.permutation(size)[codes].astype(str)
    table["name"] = noise_column("names", n_rows, random)
    return table.assign(y=(signal > signal.quantile(0.8)).astype(str) if classify else signal)


GENERATED = {
    "postcodes": partial(generated, 8000, [1500], skew=0.7),
    "products": partial(generated, 6000, [25, 600], skew=1.2, classify=True),
    "users": partial(generated, 5000, [1200, 80]),
    "bad shops": partial(generated, 5000, [300], classify=True, rare_effects=True),
    "clinics": partial(generated, 400, [24]),
}


def noise_column(kind, n_rows, random):
    if kind == "numbers":
        return random.random(n_rows)
    return random.integers(n_rows * 3 // 2 if kind == "names" else kind, size=n_rows).astype(str)


def tables_in(folder):
    return {path.name.split(".")[0]: pd.read_csv(path) for path in sorted(folder.glob("*.csv*"))}


def parts_of(table):
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
    return X, (y.to_numpy(float) if y.dtype.kind in "if" else pd.factorize(y, sort=True)[0])


def predictions(make, X, y, learned, held):
    model = make(classify := y.dtype.kind == "i").fit(X.iloc[learned], y[learned])
    if not classify:
        return model.predict(X.iloc[held])
    chances = np.zeros((len(held), y.max() + 1))
    chances[:, np.unique(y[learned])] = model.predict_proba(X.iloc[held])
    return chances


def score(y, predicted):
    """R², or the AUC of each class against the rest, weighted by the classes' sizes."""
    if predicted.ndim == 1:
        return r2_score(y, predicted)
    labels, sizes = np.unique(y, return_counts=True)
    return np.average([roc_auc_score(y == label, predicted[:, label]) for label in labels], weights=sizes)


def pooled_score(make, table):
    X, y = parts_of(table)
    folds = list(KFold(3, shuffle=True, random_state=0).split(X))
    predicted = np.concatenate([predictions(make, X, y, *fold) for fold in folds])
    return score(y[np.concatenate([held for _, held in folds])], predicted)


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_signal(tables):
    print_row("Default settings", *tables, "Mean")
    print_row(*["---"] * (len(tables) + 2))
    for name, make in LEARNERS.items():
        scores = [pooled_score(make, table) for table in tables.values()]
        print_row(name, *(f"{each:.3f}" for each in [*scores, np.mean(scores)]))
    print()


def noise_costs(make, table, n_rows):
    """For each kind of noise, the mean fall in the test score."""
    costs = []
    for seed in range(N_SPLITS):
        random = np.random.default_rng(seed)
        X, y = parts_of(table.sample(n_rows, random_state=seed))
        learned, held = train_test_split(np.arange(n_rows), random_state=seed)
        noisy = [X.assign(noise=noise_column(kind, n_rows, random)) for kind in NOISE]
        without, *scores = (score(y[held], predictions(make, each, y, learned, held)) for each in [X, *noisy])
        costs.append(without - np.array(scores))
    return np.mean(costs, axis=0)


def print_noise(tables):
    """Returns whether a column of many values cost an ensemble too much."""
    print_row("Table", "Rows", "Learner", *map(str, NOISE))
    print_row(*["---"] * (len(NOISE) + 3))
    failed = False
    for name, table in tables.items():
        for n_rows in (min(SAMPLE_ROWS, len(table)), len(table)):
            for learner in ("RandomForest", "GradientBoosting", "DecisionTree"):
                costs = noise_costs(partial(ours, learner), table, n_rows)
                print_row(name, f"{n_rows:,}", learner, *(f"{cost:.3f}" for cost in costs))
                failed |= learner != "DecisionTree" and costs[1:].max() > MOST_COST
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--signal", type=Path)
    parser.add_argument("--noise", type=Path)
    options = parser.parse_args()
    if options.signal:
        print_signal(tables_in(options.signal))
    print_signal({name: make() for name, make in GENERATED.items()})
    return int(bool(options.noise) and print_noise(tables_in(options.noise)))


if __name__ == "__main__":
    raise SystemExit(main())
