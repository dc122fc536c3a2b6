"""Tables for the other libraries to learn from, and rows on which a conversion could go wrong."""

import numpy as np
import pandas as pd

from forestviz.kernels.structs import CUT
from forestviz.storage.project.trees import _check

N_ROWS = 400
_random = np.random.default_rng(0)
NUMBERS = pd.DataFrame(
    {
        "smooth": _random.normal(size=N_ROWS),
        "count": _random.integers(-2, 4, N_ROWS).astype(float),
        "large": _random.lognormal(15, 2, N_ROWS),
        "sparse": _random.normal(size=N_ROWS) * (_random.random(N_ROWS) < 0.5),
    }
)
GAPPY = NUMBERS.mask(_random.random(NUMBERS.shape) < [0.2, 0, 0, 0.1])
_colour, _shop = _random.integers(0, 4, N_ROWS), _random.integers(0, 70, N_ROWS)
MIXED = GAPPY.copy()
MIXED.insert(1, "colour", pd.Categorical.from_codes(_colour - 1, ["red", "green", "blue"]))
MIXED.insert(3, "shop", pd.Categorical.from_codes(_shop, np.arange(70) * 10 + 5))
CODES = MIXED.assign(colour=np.where(_colour > 0, _colour - 1, np.nan), shop=_shop.astype(float))

_score = (
    NUMBERS["smooth"] + NUMBERS["count"] / 2 + np.log(NUMBERS["large"]) / 3 + np.sign(NUMBERS["sparse"])
    + 2 * GAPPY["smooth"].isna() + 1.5 * (_colour % 2) + 2 * (_shop % 3 == 0)
).to_numpy()  # fmt: skip
TARGETS = {
    "number": _score,
    "positive": np.exp(_score / 3),
    "share": 1 / (1 + np.exp(6 - _score)),
    "two": (_score > np.quantile(_score, 0.65)).astype(int),
    "three": np.digitize(_score, np.quantile(_score, [0.2, 0.7])),
}


def hard_rows(model, table, blanks=True):
    """Rows of the table, with values on and beside each of the model's cuts, zeros, and blanks."""
    random = np.random.default_rng(1)
    rows = table.sample(3000, replace=True, random_state=1, ignore_index=True)
    for position, name in enumerate(table):
        if table[name].dtype.kind == "f" and not model.schema[position].has_levels:
            cuts = [t.threshold((t.kind() == CUT) & (t.feature() == position)) for t in model.trees]
            cuts = np.concatenate([[0.0], *cuts])
            odd = np.concatenate([_with_neighbours(cuts[np.abs(cuts) < 1e38], t) for t in ("f8", "f4")])
            rows[name] = rows[name].mask(random.random(len(rows)) < 0.6, random.choice(odd, len(rows)))
            rows[name] = rows[name].mask(random.random(len(rows)) < 0.05, 0.0)
        if blanks:
            rows[name] = rows[name].mask(random.random(len(rows)) < 0.1)
    return rows


def _with_neighbours(numbers, dtype):
    numbers = numbers.astype(dtype)
    return np.concatenate([numbers, np.nextafter(numbers, np.inf), np.nextafter(numbers, -np.inf)])


def encoded(imported, rows):
    schema = imported.model.schema
    rows = rows.set_axis(schema.names, axis=1)
    for name, number in imported.missing_numbers.items():
        rows[name] = rows[name].mask(rows[name] == number)
    return schema.encode(rows)


def outputs_of(estimator, rows):
    return getattr(estimator, "predict_proba", estimator.predict)(rows)


def assert_predicts(imported, rows, expected, tolerance=1e-12):
    """Also that a project could hold the trees."""
    model = imported.model
    ours = model.predict(encoded(imported, rows))
    expected = np.reshape(expected, (len(rows), -1))
    assert len(np.unique(expected)) > 2
    np.testing.assert_allclose(ours[:, -expected.shape[1] :], expected, rtol=tolerance, atol=tolerance)
    assert_sound(model)


def assert_sound(model):
    n_levels = np.array([len(column.categories) if column.is_category else -1 for column in model.schema])
    for tree in model.trees:
        _check(tree.table(), n_levels, model.n_totals, bool(tree.classes))


def stored_gains(tree):
    """By split, in the order of our nodes."""
    splits = np.flatnonzero(tree.n_children())
    risks, first = tree.weight() * tree.impurity(), tree.first_child(splits)
    return risks[splits] - risks[first] - risks[first + 1]
