import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.rows.cohort import describe_cohort
from forestviz.analysis.rows.listing import list_rows, matching, narrowed
from forestviz.analysis.rows.scored_table import own_scored_table
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.view import Listing
from forestviz.learn.out_of_bag import predict_out_of_bag
from forestviz.table.samples import SAMPLES
from forestviz.table.schema import Kind
from forestviz.table.source import Source
from forestviz.workers import Cancel
from tests.tables import LEARNERS, mixed_table, run_on

TABLE = mixed_table(0, True).assign(
    **{"rise and fall": np.arange(240), "day": pd.date_range("2020", periods=240)}
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("length > 0.5 and Colour = RED", lambda t: (t["length"] > 0.5) & (t["colour"] == "red")),
        ("count<=3, colour is not grey", lambda t: (t["count"] <= 3) & (t["colour"] != "grey")),
        ("town contains n1; count is missing", lambda t: t["town"].str.contains("n1") & t["count"].isna()),
        (
            "rise and fall ≥ 200 and day < 2020-08-01",
            lambda t: (t["rise and fall"] >= 200) & (t["day"] < "2020-08"),
        ),
        ("GRE", lambda t: t["colour"].isin(["green", "grey"])),
        ("239", lambda t: t["rise and fall"] == 239),
        ("length >", lambda t: t["y"].notna()),
    ],
)
def test_a_filter_agrees_with_pandas(text, expected):
    assert matching(Source.of("", TABLE).frame, text).tolist() == expected(TABLE).tolist()


@pytest.mark.parametrize(
    ("text", "cause"), [("lenght > 3", "named “lenght”"), ("count > many", "needs a number")]
)
def test_a_wrong_filter_says_why(text, cause):
    with pytest.raises(fv.DataError, match=cause):
        matching(Source.of("", TABLE).frame, text)


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("name", ["count", "colour", "day"])
def test_sorting_agrees_with_pandas(name, descending):
    run = run_on(TABLE, LEARNERS["tree-cart"])
    rows = list_rows(
        own_scored_table(run.dataset, run, Cancel()),
        Listing(sort_by=name, descending=descending),
        None,
        Cancel(),
    )
    assert rows.tolist() == TABLE.sort_values(name, ascending=not descending, kind="stable").index.tolist()


@pytest.mark.parametrize("name", LEARNERS)
def test_the_sheet_holds_the_models_own_answers_even_for_rows_left_out(name):
    table = mixed_table(3, "number" not in name).rename(columns={"count": "error"})
    table.loc[:9, "y"] = None
    run = run_on(table, LEARNERS[name])
    scored_table, expected = (
        own_scored_table(run.dataset, run, Cancel()),
        run.model.predict(run.dataset.schema.encode(table)),
    )
    if (out_of_bag := run.out_of_bag(Cancel())) is not None:
        has_one = ~np.isnan(out_of_bag[:, 0])
        afresh = predict_out_of_bag(run.model, run.bags(), run.dataset.training.values, Cancel())
        expected[run.dataset.table_rows[: run.dataset.n_training][has_one]] = afresh[has_one]
    np.testing.assert_allclose(
        scored_table.chances if scored_table.classes else scored_table.frame[["prediction"]], expected, 1e-14
    )
    assert scored_table.frame["role"].value_counts().to_dict() == {
        "training": run.dataset.n_training,
        "test": run.dataset.n_test,
        "left out": 10,
    }
    errors = scored_table.frame["model error"][scored_table.frame["role"] == "test"]
    assert ((errors == "wrong") if scored_table.classes else errors**2).mean() == pytest.approx(
        run.curves.score["test"][0]
    )


@pytest.mark.parametrize("name", ["forest-cart", "tree-c45"])
def test_selected_rows_are_counted_at_each_node_as_they_go_one_by_one(name):
    run, chosen = run_on(mixed_table(0, True), LEARNERS[name]), RowSet(np.arange(0, 240, 3))
    routed = RoutedTree(run, 0, False, Cancel())
    expected = np.zeros(routed.tree.n_ids)
    for table_row in chosen.rows:
        for end, share in routed.ends_of(run.dataset.values[[run.dataset.row_of(table_row)]]):
            expected[routed.lineage(end)] += share
    np.testing.assert_allclose(routed.count(chosen)[routed.order], expected[routed.order], atol=1e-9)


def test_a_cohort_names_what_sets_it_apart():
    run = run_on(TABLE, LEARNERS["tree-cart"])
    cohort = describe_cohort(run, RowSet(np.flatnonzero(TABLE["colour"] == "blue")), Cancel())
    assert cohort.traits[0] == ("colour is blue", "100%", "0%")
    assert (
        cohort.class_counts.tolist()
        == TABLE["y"][TABLE["colour"] == "blue"].value_counts().sort_index().tolist()
    )


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("classify", [True, False])
def test_a_column_that_gives_away_the_target_is_flagged(seed, classify):
    table, random = mixed_table(seed, classify, 600).sort_values("y"), np.random.default_rng(seed)
    rank = table["y"].rank(method="dense")
    table["later"] = np.exp(rank / rank.max()) + random.normal(0, 1e-3, 600)
    table["label"] = "is " + table["y"] if classify else random.choice(["u", "v"], 600)
    table["constant but sorted"] = np.where(random.random(600) < 0.02, 1, 0)
    source = Source.of("", table)
    dataset = prepare(source, source.usual_task("y"))
    assert dataset.leaks == (("later", "label") if classify else ("later",))
    assert "“later”" in str(dataset.notices[-1])


def test_no_sample_is_accused():
    for sample in SAMPLES:
        source = Source.of("", fv.read_table(sample.path))
        assert not prepare(source, source.usual_task()).leaks, sample.name


def test_free_text_is_left_out_but_long_category_names_are_not():
    table = TABLE.assign(
        remark=[f"the visit on day {day % 150} went well" for day in range(240)],
        answer=["I do not agree at all", "I agree to some extent"] * 120,
    )
    source = Source.of("", table)
    assert (source.traits["remark"].flaw, source.traits["answer"].flaw) == ("free text", "")
    assert "remark" in source.usual_task("y").ignored


def test_a_kind_changes_without_losing_a_value():
    table = pd.DataFrame(
        {"code": ["007", "7", None], "day": ["25/03/2024", "02/03/2024", None], "y": ["1", "2", "x"]}
    )
    source = Source.of("", table).with_kind("code", Kind.NUMBER).with_kind("day", Kind.DATE)
    assert source.frame["code"].tolist()[:2] == [7, 7]
    assert source.frame["day"].dt.month.tolist()[:2] == [3, 3]
    assert source.with_kind("code", Kind.CATEGORY).frame["code"].tolist()[:2] == ["007", "7"]
    with pytest.raises(fv.DataError, match="Row 3, column “y”: “x” is not a number"):
        source.with_kind("y", Kind.NUMBER)


FRUIT = Source.of(
    "fruit",
    pd.DataFrame(
        {
            "kind": ["fig", "pear", "salt or pepper", "fig"],
            "probability": [0.9, 0.5, 0.84, 0.2],
            "ripe": [10, 90, 50, 85],
        }
    ),
).frame


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("probability > 83%", [0, 2]),
        ("ripe > 83%", [1, 3]),
        ("kind = fig or kind = pear", [0, 1, 3]),
        ("kind = pear OR kind = fig and ripe < 50", [0, 1]),
        ("ripe < 50 and kind = fig or ripe = 50", [0, 2]),
        ("kind = salt or pepper", [2]),
        ("kind = pear or kind =", [1]),
    ],
)
def test_alternatives_and_percentages(text, rows):
    assert np.flatnonzero(matching(FRUIT, text)).tolist() == rows


@pytest.mark.parametrize(
    "text", ["kind = fig or pear", "kind = fig and colour = red", "kind = fig & ripe > 5", "(kind = fig)"]
)
def test_a_filter_that_cannot_be_read_says_so(text):
    with pytest.raises(fv.DataError):
        matching(FRUIT, text)


def test_a_further_condition_narrows_every_alternative():
    text = narrowed(FRUIT, "kind = fig or kind is pear", "ripe ≥ 80")
    assert np.flatnonzero(matching(FRUIT, text)).tolist() == [1, 3]
    assert narrowed(FRUIT, "", "ripe ≥ 80") == "ripe ≥ 80"


def test_test_rows_are_compared_with_the_other_test_rows():
    table = mixed_table(0, True).assign(day=pd.date_range("2024", periods=240))
    run = run_on(table, LEARNERS["tree-cart"], held_by="day")
    tested = run.dataset.table_rows[run.dataset.n_training :]
    cohort = describe_cohort(run, RowSet(tested[table["colour"].iloc[tested] == "red"]), Cancel())
    assert (cohort.others_name, cohort.traits[0]) == ("other test rows", ("colour is red", "100%", "0%"))
