"""Rules that imitate a model."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

import forestviz as fv
from forestviz.analysis.explain.rules import rules_of
from forestviz.analysis.fit.run import run_of
from forestviz.learn.fit import fit
from forestviz.learn.settings import Settings
from forestviz.text.messages.rules import rule_text
from forestviz.workers import Cancel
from tests.tables import LEARNERS, many_shops, mixed_table, run_on


def meets(table, rule):
    """Reads a rule as a person would."""
    is_met = pd.Series(True, table.index)
    for term in [] if rule == "All rows" else rule.split(" and "):
        term = term.strip("()")
        takes_missing = "missing" in term
        term = term.removesuffix(" or missing").replace("missing or not", "not")
        if found := re.fullmatch(r"(\w+) is (not )?(.*)", term):
            column = table[found[1]]
            is_known_met = (column.isin(found[3].split(", ")) | (found[3] == "known")) != bool(found[2])
        else:
            column = table[re.search("[a-z]{2,}", term)[0]]
            is_known_met = table.eval(term.replace("≤", "<="))
        is_met &= np.where(column.isna(), takes_missing, is_known_met)
    return is_met.to_numpy()


@pytest.mark.parametrize(
    "name",
    ["tree-c45", "forest-id3", "adaboost-cart", "gradient-classes", "forest-number", "adaboost-number"],
)
def test_the_words_the_rows_the_figures_and_the_forced_tree_all_agree(name):
    classify = not name.endswith("number")
    table = mixed_table(1, classify)
    run = run_on(table, LEARNERS[name])
    dataset, found = run.dataset, rules_of(run, 7, Cancel())
    predictions = run.model.predict(dataset.values)
    answers = predictions.argmax(axis=1) if classify else predictions[:, 0]
    is_training = np.arange(len(table)) < dataset.n_training
    settings = replace(Settings.defaults("tree", classify), edits=found.edits)
    forced, history = fit(dataset.training, settings)
    leaves = forced.trees[0].route(dataset.values).nodes
    assert not history.refused_edits
    assert forced.trees[0].n_leaves == len(found.rules) == 7

    imitations = np.full(len(table), np.nan)
    for rule in found.rules:
        is_met = meets(table.iloc[dataset.table_rows], rule_text(rule.terms))
        assert np.array_equal(np.flatnonzero(is_met), rule.rows)
        assert np.array_equal(leaves == leaves[rule.rows[0]], is_met)
        assert len({term.column for term in rule.terms}) == len(rule.terms)
        assert rule.share == pytest.approx(is_met[is_training].mean())
        own = answers[is_met & is_training]
        assert rule.answer == pytest.approx(np.bincount(own).argmax() if classify else own.mean())
        imitations[is_met] = rule.answer
    judged = answers[~is_training], imitations[~is_training]
    assert found.fidelity == pytest.approx(np.equal(*judged).mean() if classify else r2_score(*judged))


def test_one_more_rule_splits_one_rule_even_where_blanks_go_by_the_true_classes():
    run = run_on(mixed_table(0, True), fv.RandomForestClassifier(8, random_state=0))
    steps = [{tuple(rule.rows) for rule in rules_of(run, count, Cancel()).rules} for count in range(1, 10)]
    assert [len(rules) for rules in steps] == list(range(1, 10))
    assert all(len(fewer - more) == 1 for fewer, more in pairwise(steps))


def test_planted_rules_are_found_with_round_cuts_and_the_user_s_own_labels():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"age": random.integers(1, 90, 900), "town": random.choice(list("abcd"), 900)})
    y = np.where(X["age"].between(21, 60) & (X["town"] != "c"), 7, 3)
    found = fv.rules(fv.GradientBoostingClassifier(30).fit(X, y), X, y)
    assert list(found) == ["rule", "share", "prediction"]
    assert len(found) == 4
    assert found.attrs == {"fidelity": 1, "rows": 225}
    (chosen,) = found[found["prediction"] == 7].itertuples()
    assert set(chosen.rule.split(" and ")) == {"20 < age ≤ 60", "town is not c"}
    assert chosen.share == pytest.approx((y == 7).mean())


def test_fidelity_is_not_measured_on_the_rows_that_made_the_rules():
    random = np.random.default_rng(0)
    X, y = random.random((120, 4)), random.normal(size=120)
    model = fv.DecisionTreeRegressor().fit(X, y)
    assert fv.rules(model, X, y, max_rules=30).attrs["fidelity"] < 0
    assert fv.rules(model, X, y, max_rules=1)["rule"].tolist() == ["All rows"]
    with pytest.raises(fv.SettingError, match="max_rules"):
        fv.rules(model, X, y, max_rules=0)
    with pytest.raises(fv.DataError):
        fv.rules(model, X[1:], y[1:])


def test_dates_many_categories_tiny_tables_and_a_model_without_history_have_rules():
    days = pd.date_range("2024-01-01", periods=200)
    run = run_on(
        pd.DataFrame({"day": days, "y": (days > "2024-03-01") * 2.5}),
        LEARNERS["tree-number"],
        held_by=None,
        held_out=0,
        ignored=frozenset(),
    )
    found = rules_of(run_of(run.dataset, run.model, Cancel()), 2, Cancel())
    assert re.fullmatch(r"day > 2024-0[23]-\d\d", rule_text(found.rules[0].terms))
    assert not found.is_on_test_rows

    run = run_on(many_shops(600), fv.DecisionTreeClassifier(), ignored=frozenset())
    assert all(len(rule_text(rule.terms, 3)) < 120 for rule in rules_of(run, 4, Cancel()).rules)

    X, y = [[1.0]], [2.0]
    only = fv.rules(fv.DecisionTreeRegressor().fit(X, y), X, y)
    assert only.to_numpy().tolist() == [["All rows", 1, 2]]
    assert np.isnan(only.attrs["fidelity"])
