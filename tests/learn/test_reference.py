"""Figures from textbooks and from Weka 3.6.14's J48 (-C 0.25 -M 2)."""

import numpy as np
import pytest

import forestviz as fv
from tests.benchmarks import weka_j48
from tests.learn.oracle import information
from tests.learn.tables import sample_table


def root_gain_and_ratio(X, y):
    tree = fv.DecisionTreeClassifier(algorithm="id3", max_depth=1).fit(X, y).trees_[0]
    gain, sizes = tree.gains(tree.structure())[0], tree.weight()[1:]
    return gain, gain / information(sizes / len(y))


@pytest.mark.parametrize(
    ("column", "gain", "ratio"),
    [
        ("outlook", 0.246750, 0.156428),
        ("humidity", 0.151836, 0.151836),
        ("windy", 0.048127, 0.048849),
        ("temperature", 0.029223, 0.018773),
    ],
)
def test_the_weather_gains_are_the_textbook_ones(column, gain, ratio):
    X, y = sample_table("weather_nominal")
    assert root_gain_and_ratio(X[[column]], y) == pytest.approx((gain, ratio), abs=5e-7)


def test_id3_grows_quinlans_weather_tree():
    tree = fv.DecisionTreeClassifier(algorithm="id3").fit(*sample_table("weather_nominal")).trees_[0]
    assert tree.impurity(0) == pytest.approx(0.940286, abs=5e-7)
    assert tree.to_text().splitlines() == [
        "outlook is overcast: yes (4)",
        "outlook is rainy",
        "|   windy is no: yes (3)",
        "|   windy is yes: no (2)",
        "outlook is sunny",
        "|   humidity is high: no (3)",
        "|   humidity is normal: yes (2)",
    ]


def test_c45_passes_over_the_largest_raw_gain_ratio():
    X, y = sample_table("weather_numeric")
    hot = (X[["temperature"]] > 84).astype(float)
    assert root_gain_and_ratio(hot, y)[1] > root_gain_and_ratio(X[["outlook"]], y)[1]
    assert fv.DecisionTreeClassifier(algorithm="c45").fit(X, y).trees_[0].to_text().startswith("outlook")


@pytest.mark.parametrize(
    ("name", "n_leaves", "n_nodes", "n_right"),
    [
        ("weather_nominal", 5, 8, 14),
        ("weather_numeric", 5, 8, 14),
        ("iris", 5, 9, 147),
        ("wine", 5, 9, 176),
        ("breast_cancer", 13, 25, 564),
        ("penguins", 9, 15, 339),
    ],
)
def test_c45_matches_j48_on_the_samples(name, n_leaves, n_nodes, n_right):
    X, y = sample_table(name)
    model = fv.DecisionTreeClassifier(algorithm="c45").fit(X, y)
    tree = model.trees_[0]
    assert (tree.n_leaves, tree.n_nodes, (model.predict(X) == y).sum()) == (n_leaves, n_nodes, n_right)


def test_the_first_penguin_leaf_holds_j48s_fractional_rows():
    tree = fv.DecisionTreeClassifier(algorithm="c45").fit(*sample_table("penguins")).trees_[0]
    leaf = next(node for node in tree.structure().order if tree.is_leaf(node))
    weight = tree.weight(leaf)
    assert (weight, weight * (1 - tree.output(leaf).max())) == pytest.approx((139.81, 1.41), abs=0.005)


# The last figure is J48's mean probability for the first class, over the shuffled rows.
@pytest.mark.parametrize(
    ("seed", "raising", "n_nodes", "n_leaves", "chance"),
    [
        (0, True, 42, 23, 0.1689),
        (0, False, 54, 29, 0.1671),
        (2, True, 104, 79, 0.4275),
        (5, True, 83, 79, 0.3912),
        (5, False, 80, 77, 0.3890),
        (9, True, 3, 2, 0.1500),
        (9, False, 64, 54, 0.1350),
        (10, True, 77, 44, 0.2009),
        (10, False, 87, 49, 0.1993),
    ],
)
def test_c45_matches_j48_on_generated_tables(seed, raising, n_nodes, n_leaves, chance):
    result = weka_j48.ours(*weka_j48.generate(seed), raising)
    assert (result.n_nodes, result.n_leaves) == (n_nodes, n_leaves)
    assert result.probabilities[:, 0].mean() == pytest.approx(chance, abs=3e-4)


@pytest.mark.parametrize(
    ("model", "error"),
    [
        (fv.AdaBoostClassifier(400), 0.123),
        (fv.GradientBoostingClassifier(400, max_depth=1, learning_rate=1.0), 0.057),
    ],
    ids=["samme", "gradient"],
)
def test_boosted_stumps_learn_hasties_nested_spheres(model, error):
    errors = []
    for seed in range(3):
        X = np.random.default_rng(seed).normal(size=(12_000, 10))
        y = (X**2).sum(axis=1) > 9.34
        errors.append(1 - model.fit(X[:2000], y[:2000]).score(X[2000:], y[2000:]))
    assert np.mean(errors) == pytest.approx(error, rel=0.1)


@pytest.mark.parametrize(("version", "cut"), [("textbook", 77.5), ("release8", 75)])
def test_textbook_c45_cuts_at_the_midpoint_and_release_8_at_a_value_of_the_table(version, cut):
    X, y = sample_table("weather_numeric")
    tree = fv.DecisionTreeClassifier(algorithm="c45", c45_version=version).fit(X, y).trees_[0]
    assert f"humidity ≤ {cut}: yes (2)" in tree.to_text()


@pytest.mark.parametrize("seed", range(10))
def test_textbook_c45_takes_the_best_ratio_among_the_columns_of_at_least_average_gain(seed):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(17, 5)).round(1), random.integers(0, 2, 17)

    def entropy(labels):
        return information(np.unique(labels, return_counts=True)[1] / len(labels))

    def best_cut(values):
        def gain(cut):
            sides = y[values <= cut], y[values > cut]
            return round(entropy(y) - sum(len(side) * entropy(side) for side in sides) / len(y), 9)

        cut = max(np.convolve(np.unique(values), [0.5, 0.5], "valid"), key=gain)
        return cut, gain(cut), gain(cut) / entropy(values <= cut)

    cuts, gains, ratios = np.array([best_cut(values) for values in X.T]).T
    best = np.where(gains >= gains.mean() - 1e-3, ratios, 0).round(8).argmax()
    learner = fv.DecisionTreeClassifier(algorithm="c45", c45_version="textbook", confidence=None)
    split = learner.fit(X, y).trees_[0].split(0)
    assert (split.feature, split.cut) == (best, pytest.approx(cuts[best]))


def test_textbook_c45_cuts_the_density_of_the_watermelons_as_the_book_does():
    """Zhou Zhihua, Machine Learning (2016), table 4.3 and section 4.4.1."""
    good = [0.697, 0.774, 0.634, 0.608, 0.556, 0.403, 0.481, 0.437]
    bad = [0.666, 0.243, 0.245, 0.343, 0.639, 0.657, 0.360, 0.593, 0.719]
    X, y = np.array(good + bad)[:, None], [1] * len(good) + [0] * len(bad)
    learner = fv.DecisionTreeClassifier(algorithm="c45", c45_version="textbook", confidence=None)
    tree = learner.fit(X, y).trees_[0]
    assert tree.split(0).cut == pytest.approx(0.3815)
    assert tree.gains(tree.structure())[0] == pytest.approx(0.262, abs=5e-4)
