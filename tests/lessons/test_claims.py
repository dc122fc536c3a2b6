"""What each shipped step says, and its question's answer, against arithmetic on the step's own table."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import entropy as entropy_of_counts
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, GradientBoostingRegressor
from sklearn.tree import DecisionTreeClassifier

from forestviz.analysis.lessons.markup import plain
from forestviz.analysis.tree.tree_inputs import inputs_of
from forestviz.table.generators import Generated
from tests.lessons.opened_step import NAMES, opened

CLAIMS = {}


def step(name):
    return lambda claims: CLAIMS.setdefault(name, claims)


@pytest.mark.parametrize("name", NAMES)
def test_a_step_says_what_is_true(name):
    shown = opened(name)
    CLAIMS[name](shown)
    assert shown.is_answered == (shown.text.question is not None)
    assert "–" not in plain(shown.text.text), "A figure is absent."


def entropy(values):
    return entropy_of_counts(pd.Series(values).value_counts(), base=2)


def gini(values):
    return 1 - (pd.Series(values).value_counts(normalize=True) ** 2).sum()


def variance(values):
    return np.var(np.asarray(values, dtype=float))


def gain(targets, groups, impurity=entropy):
    parts = targets.groupby(np.asarray(groups))
    return impurity(targets) - sum(len(part) * impurity(part) for _, part in parts) / len(targets)


def best_cut(targets, values, impurity):
    """Its gain, and the cut."""
    ordered = np.unique(values)
    return max((gain(targets, values <= cut, impurity), cut) for cut in (ordered[1:] + ordered[:-1]) / 2)


def errors_by_step(shown, role):
    return shown.run.curves.whole[role][:, 0]


def plants(shown):
    return shown.table[["water", "sun"]].to_numpy(float), shown.table["plant"].to_numpy(str)


# What a tree is


@step("0.1")
def _(s):
    assert s.table.shape == (14, 5)
    s.has_answer(n_played := (s.table["play"] == "yes").sum())
    s.says(f"on {n_played} days, and on {14 - n_played} days")


@step("0.2")
def _(s):
    assert s["leaves"] == 1
    assert s["guess_error"] == approx(5 / 14)


@step("0.3")
def _(s):
    assert (s["leaves"], s["column"]) == (3, "outlook")
    n_classes = s.table.groupby("outlook")["play"].nunique()
    s.has_answer(*n_classes.index[n_classes == 1])


@step("0.4")
def _(s):
    assert s["training_error"] > s.changed(splits=2)["training_error"] > 0
    assert s.changed(splits=3)["training_error"] == 0


@step("0.5")
def _(s):
    assert (s["row"], s["value outlook"], s["prediction"]) == (1, *s.table.loc[0, ["outlook", "play"]])


@step("0.6")
def _(s):
    assert s.table.query("outlook == 'rainy' and temperature == 'hot'").empty
    assert s.changed(path=(1,))["column"] == "windy"
    s.has_answer(*set(s.table.query("outlook == 'rainy' and windy == 'yes'")["play"]))


# Entropy and information gain


@step("1.1")
def _(s):
    assert s["impurity"] == approx(entropy(s.table["play"]))
    s.says("These 14 days have 0.940 bits")


@step("1.2")
def _(s):
    sunny = s.table.query("outlook == 'sunny'")["play"]
    assert (s["rows"], s["impurity"]) == approx((len(sunny), entropy(sunny)))
    s.has_answer(entropy([0, 0, 0, 1, 1, 1]))


@step("1.3")
def _(s):
    assert s["gain humidity"] == approx(gain(s.table["play"], s.table["humidity"]))
    s.has_answer(gain(s.table["play"], s.table["play"]))


@step("1.4")
def _(s):
    assert s["leaves"] == 1
    published = {"outlook": 0.247, "temperature": 0.029, "humidity": 0.152, "windy": 0.048}  # Quinlan, 1986.
    assert {name: s[f"gain {name}"] for name in published} == approx(published, abs=5e-4)


@step("1.5")
def _(s):
    sunny, rainy = (s.table[s.table["outlook"] == each] for each in ("sunny", "rainy"))
    assert s["column"] == max(sunny.columns[:-1], key=lambda name: gain(sunny["play"], sunny[name]))
    s.says(f"On the {len(sunny)} sunny days, {s['column']} gains the most.")
    s.has_answer(gain(rainy["play"], rainy["windy"]))
    assert gain(rainy["play"], rainy["windy"]) == approx(entropy(rainy["play"]))


# ID3, C4.5 and CART


@step("2.1")
def _(s):
    month, revised = (gain(s.table["result"], s.table[name]) for name in ("birth_month", "revised"))
    assert (s["gain birth_month"], s["gain revised"]) == approx((month, revised))
    assert month > revised
    assert s["leaves"] == 12
    assert gain(s.table["result"], s.table.index) == approx(entropy(s.table["result"]))
    s.has_answer("The student's name")


@step("2.2")
def _(s):
    for name in ("birth_month", "revised"):
        assert s[f"ratio {name}"] == approx(gain(s.table["result"], s.table[name]) / entropy(s.table[name]))
    assert s["ratio birth_month"] < s["ratio revised"]
    assert s["column"] == "revised"


@step("2.3")
def _(s):
    best = max((*best_cut(s.table["plant"], s.table[name], entropy), name) for name in ("water", "sun"))
    assert (s["gain"], s["cut"], s["column"]) == approx(best)
    s.has_answer(s.table["water"].nunique() - 1)


@step("2.4")
def _(s):
    classes = s.table.query("water > 3.5")["plant"].to_numpy()
    assert s["impurity"] == approx(np.mean(classes[:, None] != classes))
    s.has_answer(gini(["grew", "died", "died", "died"]))


@step("2.5")
def _(s):
    outlooks = s.table["outlook"]
    gains = [gain(s.table["play"], outlooks.isin(two), gini) for two in combinations(outlooks.unique(), 2)]
    assert s["gain outlook"] == approx(max(gains))
    assert (s["column"], s["leaves"]) == ("outlook", 2)


@step("2.6")
def _(s):
    assert s["leaves"] == 1
    for name in ("water", "sun"):
        assert s[f"gain {name}"] == approx(best_cut(s.table["plant"], s.table[name], gini)[0])
    columns = s.changed(build=False).model.trees[0].feature()
    assert np.bincount(columns[columns >= 0]).max() > 1


# Overfitting and pruning


@step("3.1")
def _(s):
    assert (s["depth"], s["leaves"]) == (2, 4)


@step("3.2")
def _(s):
    deep = s.with_settings(max_depth=10)
    assert deep["test_error"] - deep["training_error"] > 3 * (s["test_error"] - s["training_error"]) > 0


@step("3.3")
def _(s):
    assert s["training_error"] == 0
    assert s["test_error"] > opened("3.2")["test_error"]
    fresh = Generated("moons", 5000, 0.35, seed=1).frame()
    guessed = np.array(s.model.classes)[s.model.predict(fresh[["x", "y"]].to_numpy()).argmax(axis=1)]
    assert np.mean(guessed != fresh["class"]) == approx(s["test_error"], abs=0.04)
    s.has_answer(f"About {s['test_error']:.1%}")


@step("3.4")
def _(s):
    training, test = errors_by_step(s, "training"), errors_by_step(s, "test")
    assert (np.diff(training) <= 0).all()
    assert 0 < test.argmin() < len(test) / 2
    assert test[-1] > test.min() + 0.02


@step("3.5")
def _(s):
    assert s["leaves"] < s["pinned.leaves"] / 3
    assert s["test_error"] < s["pinned.test_error"]


@step("3.6")
def _(s):
    assert s["training_error"] == 0
    assert s["test_error"] == approx(0.5, abs=0.04)
    s.has_answer("About 50%")


# From bootstrap to forest


@step("4.1")
def _(s):
    plane = np.random.default_rng(0).uniform((-1, -0.5), (2, 1), (1000, 2))
    one, other = (each.model.predict(plane).argmax(axis=1) for each in (s, s.generated(seed=8)))
    assert np.mean(one != other) > 0.1


@step("4.2")
def _(s):
    samples = [tuple(s.changed(tree=tree).subject.routed.sample.draws) for tree in range(1, 8)]
    assert len(set(samples)) == 7
    s.has_answer(*{sum(each) for each in samples})


@step("4.3")
def _(s):
    s.says(f"about {1 - math.exp(-1):.0%}")
    s.has_answer(list(s.subject.routed.sample.draws).count(0))


@step("4.4")
def _(s):
    votes = pd.Series([tree.answers(s.subject.values)[0] for tree in s.model.trees]).value_counts()
    assert len(votes) == 2
    assert s["prediction"] == s.model.classes[int(votes.idxmax())]


@step("4.5")
def _(s):
    assert s["test_error"] < 0.8 * s["mean_tree_error"]


@step("4.6")
def _(s):
    assert s["commonest_root"] > 0.5


@step("4.7")
def _(s):
    assert s["commonest_root"] < 0.7 * s["pinned.commonest_root"]
    assert s["test_error"] < s["pinned.test_error"]
    assert s.with_settings(max_features="none")["test_error"] == s["pinned.test_error"]


# A regression forest


@step("5.1")
def _(s):
    warm = s.table[s.table["temperature"] > s["cut"]]["sold"]
    assert s["cut"] < 30
    s.has_answer(warm.mean())
    s.says("mean of {}, {}, {}, {} and {}".format(*warm.astype(int)))


@step("5.2")
def _(s):
    assert s["impurity"] == approx(variance(s.table["sold"]))


@step("5.3")
def _(s):
    sold = s.table["sold"]
    best, _ = best_cut(sold, s.table["temperature"], variance)
    assert best > s["gain weekend"] == approx(gain(sold, s.table["weekend"], variance))
    s.has_answer(best)
    s.says(f"{variance(sold):.1f} − {variance(sold) - best:.1f} = {best:.0f}")


@step("5.4")
def _(s):
    assert s["leaves"] == len(np.unique(s.model.predict(np.linspace(0, 10, 500)[:, None]))) == 4
    test = s.table.iloc[s.run.dataset.table_rows[s.run.dataset.n_training :]]
    misses = s.model.predict(test[["x"]].to_numpy())[:, 0] - test["y"]
    assert s["test_error"] == approx(math.sqrt((misses**2).mean()))


@step("5.5")
def _(s):
    answers = [tree.answers(s.subject.values)[0] for tree in s.model.trees]
    assert len(set(answers)) > 2
    assert s["prediction"] == approx(np.mean(answers))


@step("5.6")
def _(s):
    assert len({tuple(tree.threshold()) for tree in s.model.trees}) == s["trees"]
    assert s["test_error"] < s["mean_tree_error"]


@step("5.7")
def _(s):
    assert np.ptp(s.model.predict(np.array([[s.table["x"].max()], [50.0]]))) == 0


# AdaBoost


def peer_adaboost(shown):
    return AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=2).fit(*plants(shown))


def wrong_rows(shown, tree):
    values, classes = plants(shown)
    return list(np.flatnonzero(peer_adaboost(shown).estimators_[tree].predict(values) != classes) + 1)


@step("6.1")
def _(s):
    s.has_answer(len(wrong := wrong_rows(s, 0)))
    s.says("plants {} and {} grew, but they died".format(*wrong))
    assert set(s.table["plant"][np.array(wrong) - 1]) == {"died"}


@step("6.2")
def _(s):
    assert s["weighted_error"] == approx(peer_adaboost(s).estimator_errors_[0])


@step("6.3")
def _(s):
    assert s["tree_weight"] == approx(peer_adaboost(s).estimator_weights_[0])
    s.has_answer(math.log((1 - 0.5) / 0.5))


@step("6.4")
def _(s):
    weights = np.where(np.isin(np.arange(1, 11), wrong := wrong_rows(s, 0)), math.exp(s["tree_weight"]), 1)
    weights /= weights.sum()
    assert (s["weight_before"], s["weight_after"]) == approx((0.1, weights[4]))
    s.has_answer(weights[np.array(wrong) - 1].sum())


@step("6.5")
def _(s):
    s.says(f"It splits on {s['column']},")
    assert s["mistakes"] == len(wrong_rows(s, 1))
    assert not set(wrong_rows(s, 0)) & set(wrong_rows(s, 1))


@step("6.6")
def _(s):
    assert s.changed(trees=100)["test_error"] < 0.03 < s["test_error"] < s.changed(trees=1)["test_error"] / 2


@step("6.7")
def _(s):
    clean = Generated("circles", 600, 0.1).frame()["class"]
    is_flipped = (s.table["class"].astype(str) != clean).to_numpy()[s.run.dataset.table_rows]
    assert is_flipped[np.argsort(-inputs_of(s.subject.routed).amounts)[:20]].mean() > 0.5
    assert s["heaviest"] > 3


@step("6.8")
def _(s):
    assert s["test_error"] > s["pinned.test_error"] + 0.03
    clean = s.generated(flipped=0.0)
    assert max(clean["test_error"], clean["pinned.test_error"]) < 0.03


# Gradient boosting


@step("7.1")
def _(s):
    assert s["base_prediction"] == approx(s.table["sold"].mean())
    s.has_answer(41 - s.table["sold"].mean())


@step("7.2")
def _(s):
    residuals = s.table["sold"] - s.table["sold"].mean()
    cool, warm = residuals.groupby(s.table["temperature"] > s["cut"]).mean()
    assert s["column"] == "temperature"
    assert s.changed(path=(0,))["node_prediction"] == approx(cool)
    assert cool < 0 < warm


@step("7.3")
def _(s):
    temperatures, sold = s.table[["temperature"]].to_numpy(float), s.table["sold"]
    peer = GradientBoostingRegressor(n_estimators=1, max_depth=1, learning_rate=0.5).fit(temperatures, sold)
    predicted = peer.predict(temperatures)[9]
    s.says(
        f"add {predicted - sold.mean():.0f} or take 12 away, instead of {sold[5:].mean() - sold.mean():.0f}"
    )
    s.says(f"Row 10 sold {sold[9]:.0f}")
    s.says(f"new prediction is {predicted:.0f}")
    s.says(f"from {sold[9] - sold.mean():.0f} to {sold[9] - predicted:.0f}")
    s.has_answer(sold[9] - predicted)
    assert s.changed(tree=2)["row_residual"] == approx(sold[9] - predicted)


@step("7.4")
def _(s):
    targets = s.run.dataset.training.targets
    assert s["residual"] == approx(np.abs(targets - targets.mean()).mean())
    assert s.changed(trees=40)["residual"] < s["residual"] / 4


@step("7.5")
def _(s):
    assert s["training_error"] < s["pinned.training_error"]
    assert s["test_error"] > s["pinned.test_error"]
    assert errors_by_step(s, "test").argmin() < 20


@step("7.6")
def _(s):
    assert s["base_prediction grew"] == approx((s.table["plant"] == "grew").mean()) == 0.5
    assert s["row_residual"] == approx((s["actual"] == "grew") - 0.5)
    s.has_answer(0 - 0.8)


@step("7.7")
def _(s):
    values, classes = plants(s)
    peer = GradientBoostingClassifier(n_estimators=1, max_depth=1, learning_rate=0.5).fit(values, classes)
    after = peer.predict_proba(values)[:, 1]
    assert s.changed(trees=1)["probability grew"] == approx(after[3])
    assert after[0] < 0.5 < after[3]


# Is this split real?


@step("8.1")
def _(s):
    assert s["gain"] > 0.01
    assert s.table.iloc[:, :-1].nunique().sum() > 200
    assert len({s.generated(seed=seed)["column"] for seed in range(5)}) > 2


@step("8.2")
def _(s):
    assert all(s[f"held_out_gain {name}"] < 0 for name in s.table.columns[:-1])
    assert np.median([s.generated(seed=seed)["held_out_gain"] for seed in range(9)]) < 0.005
    s.has_answer("The split makes predictions worse")


@step("8.3")
def _(s):
    assert s["column"] == "birth_month"
    assert s["held_out_gain birth_month"] < 0
    s.has_answer(max(s.table.columns[:-1], key=lambda name: s[f"held_out_gain {name}"]))


@step("8.4")
def _(s):
    routed, kept = s.subject.routed, {0: [], 1: [], 2: [], 3: []}
    for node in np.flatnonzero((routed.depths < 4) & (routed.tree.impurity() > 0)):
        there = s.changed(path=routed.path_to(int(node)))
        kept[routed.depths[node]].append(there["held_out_gain"] / there["gain"])
    assert min(kept[0] + kept[1]) > 0.5
    assert min(kept[2]) < 0 and min(kept[3]) < 0


@step("8.5")
def _(s):
    assert s["column"] == "petal_length"
    rivals = [name for name in s.table.columns[:-1] if s[f"gain {name}"] == approx(s["gain"])]
    s.has_answer(*set(rivals) - {"petal_length"})
    assert min(s[f"held_out_gain {name}"] for name in rivals) > 0.9 * s["gain"]
    short, narrow = (s.table[name] <= s[f"cut {name}"] for name in rivals)
    assert short.equals(narrow.rename(short.name))


# Why this prediction?


@step("9.1")
def _(s):
    assert (s["value class"], s["value sex"], s["value age"]) == ("2nd", "male", 8)
    asked = {s.changed(path=(branch,))["column"]: s.changed(path=(branch,))["rows"] for branch in (0, 1)}
    counts = s.table["sex"].value_counts()
    assert (s["column"], asked) == ("sex", {"class": counts["female"], "age": counts["male"]})
    s.has_answer("class")


@step("9.2")
def _(s):
    assert len({s.model.trees[tree].to_text() for tree in range(10)}) == 10


@step("9.3")
def _(s):
    moves = {name: s[f"contribution {name}"] for name in s.table.columns[:-1]}
    assert s["prediction"] == "survived"
    assert s["average_prediction"] + sum(moves.values()) == approx(s["probability survived"])
    assert moves["age"] > -moves["sex"] > 0
    s.has_answer(max(moves, key=moves.get))


@step("9.4")
def _(s):
    grown_up = s.subject.values.copy()
    grown_up[0, s.run.dataset.schema.position("age")] = 30
    assert (s["prediction"], s.model.classes[s.model.predict(grown_up).argmax()]) == ("survived", "died")


@step("9.5")
def _(s):
    s.has_answer("The model relies on them")
