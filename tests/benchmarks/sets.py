"""The tables that learners are timed on, each as a DataFrame and ready-encoded for the peers."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

import forestviz as fv
from forestviz.analysis.fit.dataset import prepare
from forestviz.table.source import Source


class Part(NamedTuple):
    frame: pd.DataFrame
    target: pd.Series
    codes: np.ndarray
    labels: np.ndarray

    @property
    def classify(self):
        return self.target.dtype == "category"


def split(table, seed):
    """Training and test rows. The last column is the target."""
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    codes = X.apply(lambda column: column.cat.codes if column.dtype == "category" else column)
    labels = y.cat.codes if y.dtype == "category" else y
    parts = train_test_split(X, y, codes.to_numpy(np.float32), labels.to_numpy(), random_state=seed)
    return Part(*parts[::2]), Part(*parts[1::2])


def dataset_of(table):
    """As the window has it."""
    source = Source.of("table", table)
    return prepare(source, source.usual_task(table.columns[-1]))


def numbers(n_rows, n_columns, n_classes=2, blanks=0.0, n_categories=0):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(n_rows, n_columns)).astype(np.float32)).add_prefix("x")
    signal = table["x0"] * table["x1"] + table["x2"] + table["x3"].abs() + random.normal(0, 0.3, n_rows)
    if n_categories:  # In an order that means nothing.
        names = [f"c{code}" for code in random.permutation(n_categories)]
        table = table.apply(pd.qcut, q=n_categories, labels=names).astype(str).astype("category")
    if blanks:
        table = table.mask(random.random(table.shape) < blanks)
    return table.assign(y=pd.qcut(signal, n_classes, labels=[f"k{label}" for label in range(n_classes)]))


GENERATED = {
    "tall": partial(numbers, 1_000_000, 20),
    "wide": partial(numbers, 2_000, 5_000),
    "classes": partial(numbers, 20_000, 20, n_classes=100),
    "categories": partial(numbers, 50_000, 20, n_categories=30),
    "blanks": partial(numbers, 50_000, 20, blanks=0.2),
}


def named(sources):
    """Each source is a file, a folder of them, or the name of a generated table."""
    for source in sources:
        if source.name in GENERATED:
            yield source.name, GENERATED[source.name]()
        else:
            for path in sorted(source.glob("*.csv*")) if source.is_dir() else [source]:
                yield path.name.split(".")[0], fv.read_table(path)
