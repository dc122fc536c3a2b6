import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor

import forestviz as fv
from forestviz.analysis.weak_spots.conditions import Bins
from forestviz.analysis.weak_spots.evidence import Evidence
from forestviz.analysis.weak_spots.search import Search
from forestviz.analysis.weak_spots.spots import breakdown, weak_spots
from forestviz.storage import fitted_models
from forestviz.table.schema import Schema
from forestviz.text.messages.rules import rule_text
from forestviz.workers import Cancel
from tests.tables import run_on

WEAK = {
    "a cut": lambda table: table["b"] > 80,
    "a category": lambda table: table["shop"] == "east",
    "blanks": lambda table: table["c"].isna(),
    "a range": lambda table: (table["b"] > 40) & (table["b"] <= 55),
    "two conditions": lambda table: (table["shop"] == "west") & (table["b"] <= 40),
}


def columns(rng, n_rows):
    table = pd.DataFrame({"a": rng.normal(size=n_rows), "b": rng.uniform(0, 100, n_rows)})
    table["c"] = np.where(rng.random(n_rows) < 0.1, np.nan, rng.exponential(size=n_rows))
    table["shop"] = rng.choice(["north", "south", "east", "west"], n_rows)
    return table


def planted(kind, classify, n_rows=3000):
    """The target follows column a, with much more noise in the weak group."""
    rng = np.random.default_rng(1)
    table = columns(rng, n_rows)
    is_weak = WEAK[kind](table).to_numpy()
    y = np.sign(table["a"]) + rng.normal(size=n_rows) * np.where(is_weak, 4, 0.6)
    return table.assign(y=np.where(y > 0, "yes", "no") if classify else y), is_weak


def forest(classify):
    return (fv.RandomForestClassifier if classify else fv.RandomForestRegressor)(20, random_state=0)


@pytest.mark.parametrize("classify", [True, False])
@pytest.mark.parametrize("kind", WEAK)
def test_a_planted_group_ranks_first_and_is_measured_on_the_test_rows(kind, classify):
    table, is_weak = planted(kind, classify)
    run = run_on(table, forest(classify))
    found = weak_spots(run, Cancel())
    dataset, first = run.dataset, found.spots[0]
    test_rows = dataset.table_rows[dataset.n_training :]
    ours, planted_rows = set(dataset.table_rows[first.rows]), set(test_rows[is_weak[test_rows]])
    assert len(ours & planted_rows) / len(ours | planted_rows) > 0.8, rule_text(first.terms)
    assert found.found_on == "out of bag"

    outputs, truth = run.model.predict(dataset.values[first.rows]), dataset.targets[first.rows]
    losses = outputs.argmax(axis=1) != truth if classify else np.abs(outputs[:, 0] - truth)
    assert first.loss == pytest.approx(losses.mean()) and first.share == pytest.approx(
        len(ours) / dataset.n_test
    )


def test_the_test_rows_have_no_part_in_the_search():
    table, _ = planted("a cut", False, 800)
    test_rows = tuple(range(600, 800))
    other = table.assign(y=np.where((table.index >= 600) & (table["shop"] == "north"), 99, table["y"]))
    learner = fv.GradientBoostingRegressor(10, random_state=0)
    found = [weak_spots(run_on(each, learner, test_rows=test_rows), Cancel()) for each in (table, other)]
    assert found[0].found_on == "cross-validated" and found[0].spots
    assert [spot.terms for spot in found[0].spots] == [spot.terms for spot in found[1].spots]


@pytest.mark.parametrize("classify", [True, False])
def test_a_model_of_pure_noise_has_none_even_with_copies_of_rows(classify):
    for seed in range(4):
        rng = np.random.default_rng(seed)
        table = columns(rng, 500)
        table["y"] = rng.choice(["no", "no", "yes"], 500) if classify else rng.lognormal(size=500)
        table = pd.concat([table] * (1 + 3 * (seed % 2)))
        assert weak_spots(run_on(table, forest(classify)), Cancel()).spots == ()


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, n: rng.random(n) < 0.3,
        lambda rng, n: rng.random(n) < 0.02,
        lambda rng, n: rng.lognormal(size=n),
    ],
)
def test_losses_that_are_noise_hardly_ever_give_a_group(draw):
    rng = np.random.default_rng(0)
    table = columns(rng, 600)
    values = (schema := Schema.of(table)).encode(table).T
    bins = [Bins.of(column, own, 24) for column, own in zip(schema, values, strict=True)]
    codes = [each.codes(own) for each, own in zip(bins, values, strict=True)]
    finds = [Search(bins, codes, draw(rng, 600) * 1.0, np.ones(600)).groups(Cancel()) for _ in range(40)]
    assert sum(map(bool, finds)) <= 1


def test_the_evidence_for_mistakes_is_the_binomial_likelihood_ratio():
    def log_likelihood(hits, n):
        return hits * np.log(hits / n) + (n - hits) * np.log(1 - hits / n)

    evidence = Evidence((np.arange(1000) < 200) * 1.0, np.ones(1000))
    expected = log_likelihood(45, 100) + log_likelihood(155, 900) - log_likelihood(200, 1000)
    assert evidence.of(np.array([100.0, 100.0]), np.array([45.0, 5.0])) == pytest.approx(
        [expected, 0], rel=0.01
    )


@pytest.mark.parametrize("name", ["shop", "c", "unused", "y"])
def test_any_column_is_broken_down_into_groups_that_share_out_the_rows(name):
    table, _ = planted("a category", True, 600)
    table["unused"] = pd.date_range("2024-01-01", periods=600)
    run = run_on(table, forest(True), ignored=frozenset({"unused"}))
    found = breakdown(run, name, Cancel())
    assert sorted(np.concatenate([spot.rows for spot in found.spots])) == list(found.measured.rows)
    assert sum(spot.share * spot.loss for spot in found.spots) == pytest.approx(found.loss)
    for spot in found.spots:
        (term,), cells = spot.terms, table[name].iloc[run.dataset.table_rows[spot.rows]]
        read = pd.Timestamp if name == "unused" else float
        assert cells.isna().all() != term.takes_known
        assert not term.categories or cells.isin(term.categories).all()
        assert not term.above or (cells > read(term.above)).all()
        assert not term.up_to or (cells <= read(term.up_to)).all()
    assert name != "shop" or rule_text(found.spots[0].terms) == "shop is east"


def test_an_imported_model_that_cannot_be_refitted_is_searched_on_half_of_its_test_rows():
    table = planted("a cut", False)[0][["a", "b", "y"]]
    training, test = table[:1000], table[1000:]
    model = GradientBoostingRegressor(n_estimators=20).fit(training[["a", "b"]], training["y"])
    found = weak_spots(fitted_models.run_on(model, training, "y", test=test), Cancel())
    assert (found.found_on, len(found.measured.rows), found.spots[0].terms[0].column) == ("test", 1000, "b")
    with pytest.raises(fv.DataError, match="cannot be trained again"):
        weak_spots(fitted_models.run_on(model, training, "y"), Cancel())
