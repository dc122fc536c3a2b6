import numpy as np
import pytest
from sklearn.base import clone

import forestviz as fv
from forestviz.analysis.fit.comparison import compare, first_parting
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.surface.scenes import Scene, SurfaceChoice
from forestviz.analysis.surface.sketch import Sketch
from forestviz.analysis.tree.layout import lay_out
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.timeline import after_rounds, after_splits
from forestviz.analysis.tree.tree_inputs import inputs_of
from forestviz.resources import DATA
from forestviz.table.generators import SHAPES, Generated
from forestviz.workers import Cancel
from tests.tables import LEARNERS, complete_every_curve, mixed_table, run_on

ENSEMBLES = [name for name in LEARNERS if not name.startswith("tree")]


def routed_of(run, index=0):
    return RoutedTree(run, index, False, Cancel())


@pytest.mark.parametrize("name", ENSEMBLES)
def test_step_k_is_the_model_trained_with_k_trees(name):
    table = mixed_table(0, "number" not in name)
    whole = run_on(table, LEARNERS[name])
    complete_every_curve(whole)
    for k in range(1, whole.n_rounds + 1):
        step, trained = (
            after_rounds(whole, k),
            run_on(table, clone(LEARNERS[name]).set_params(n_estimators=k)),
        )
        np.testing.assert_allclose(step.predictions(Cancel()), trained.predictions(Cancel()), rtol=1e-14)
        complete_every_curve(trained)
        np.testing.assert_equal(vars(step.curves), vars(trained.curves))
        assert step.as_made.settings == trained.settings


@pytest.mark.parametrize(
    "name", ["tree-cart", "tree-id3", "forest-c45", "forest-number", "gradient-classes", "gradient-number"]
)
def test_a_tree_grown_to_a_level_is_the_tree_trained_to_that_depth(name):
    table = mixed_table(0, "number" not in name)
    routed = routed_of(run_on(table, LEARNERS[name]))
    whole_layout = lay_out(routed, 99, {})
    for depth in (1, 2):
        part = after_splits(routed, int(((routed.sizes > 1) & (routed.depths < depth)).sum()))
        trained = run_on(table, clone(LEARNERS[name]).set_params(max_depth=depth)).model.trees[0]
        np.testing.assert_allclose(
            part.kept.predict(routed.dataset.values), trained.predict(routed.dataset.values)
        )
        layout = lay_out(part, 99, {})
        assert layout.xs.tolist() == whole_layout.xs[whole_layout.positions[layout.nodes]].tolist()
        assert len(layout.nodes) == trained.n_nodes


def test_rows_are_seen_with_adaboosts_textbook_weights():
    run = run_on(mixed_table(0, True).query("y != 'c'"), fv.AdaBoostClassifier(3))
    first, second = (inputs_of(routed_of(run, index)) for index in (0, 1))
    assert first.is_mistake.mean() == pytest.approx(run.round_errors[0])
    assert second.amounts[first.is_mistake].sum() == pytest.approx(second.amounts.sum() / 2)


def test_rows_are_seen_with_what_the_earlier_rounds_miss():
    run = run_on(mixed_table(0, False), fv.GradientBoostingRegressor(5))
    training = run.dataset.training
    misses = training.targets - run.model.first(3).predict(training.values)[:, 0]
    np.testing.assert_allclose(inputs_of(routed_of(run, 3)).residuals, misses)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_generator_is_seeded_and_learnable_unless_it_is_noise(shape):
    table = Generated(shape, 1000).frame()
    assert table.equals(Generated(shape, 1000).frame())
    assert not table.equals(Generated(shape, 1000, seed=1).frame())
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    forest = fv.RandomForestClassifier if y.name == "class" else fv.RandomForestRegressor
    score = forest(oob_score=True, random_state=0).fit(X, y).oob_score_
    assert 0.44 < score < 0.56 if shape == "noise" else score > 0.7


def test_the_stated_share_of_labels_is_flipped():
    clean, flipped = (Generated("blobs", 500, flipped=share).frame() for share in (0, 0.2))
    assert (clean["class"] != flipped["class"]).sum() == 100
    assert clean[["x", "y"]].equals(flipped[["x", "y"]])


def test_painting_keeps_every_other_row_and_its_role():
    run = run_on(mixed_table(0, True).assign(id=np.arange(240)), fv.DecisionTreeClassifier())
    before = run.dataset
    sketch = Sketch.over(
        Scene.of(run, SurfaceChoice(axes=("length", "colour")), None, is_painted=True),
        before.source,
        before.task,
    )
    sketch = (
        sketch.add(np.array([[0.25, 1.2], [0.5, 9]]), "new")
        .erase(np.arange(242) < 40)
        .move(0, np.array([7.0, 0]))
    )
    after = prepare(sketch.source, sketch.task)
    frame = after.source.frame
    assert frame[["length", "colour", "y"]].iloc[[0, -2, -1]].values.tolist() == [
        [7, "blue", before.source.frame["y"][40]],
        [0.25, "green", "new"],
        [0.5, "red", "new"],
    ]
    assert frame["count"].iloc[-1] == before.typical[0, 1]
    tested = [set(each.source.frame["id"][each.table_rows[each.n_training :]]) for each in (before, after)]
    assert tested[1] == tested[0] - set(range(40))
    assert sketch.erase(np.ones(202, bool)) is sketch


def test_two_trees_part_where_they_first_divide_the_rows_differently():
    table = fv.read_table(DATA / "weather_numeric.csv").rename(columns={"play": "y"})
    id3, c45, cart, stump = (
        run_on(table, fv.DecisionTreeClassifier(**each))
        for each in ({"algorithm": "id3"}, {"algorithm": "c45"}, {}, {"algorithm": "id3", "max_depth": 1})
    )
    assert (
        id3.model.trees[0].to_text() != c45.model.trees[0].to_text()
    )  # Their cuts differ, but not their rows.
    assert first_parting(id3, c45, 0, Cancel()) is None
    assert first_parting(id3, cart, 0, Cancel()).path == ()
    assert vars(first_parting(id3, stump, 0, Cancel())) == {
        "path": (1,),
        "before": "windy, a branch per value",
        "after": "a leaf",
    }
    change = compare(stump, id3, Cancel())
    assert (len(change.flipped.rows), change.n_better) == (4, 4)


@pytest.mark.parametrize(("held_by", "share"), [("town", 0.3), ("day", 0.25)])
def test_rows_are_held_out_by_whole_groups_or_as_the_latest(held_by, share):
    days = np.datetime64("2024-01-01") + np.random.default_rng(0).integers(0, 60, 240)
    table = mixed_table(0, True).assign(day=days)
    training, test = fv.split_table(table, "y", classify=True, held_out=share, held_by=held_by)
    assert not set(training[held_by].dropna()) & set(test[held_by])
    assert len(test) / 240 == pytest.approx(share, abs=0.05)
    assert held_by == "town" or training["day"].max() < test["day"].min()
    run = run_on(table, LEARNERS["tree-cart"], held_out=share, held_by=held_by)
    assert run.dataset.table_rows[run.dataset.n_training :].tolist() == test.index.tolist()
