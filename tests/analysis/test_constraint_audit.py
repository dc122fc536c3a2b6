"""The audit of a tree that has monotonic constraints."""

import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.audit import gain_curve, try_split
from tests.analysis.replays import audit_at, replay_of
from tests.learn.tables import for_each
from tests.learn.test_constraints import DIRECTIONS, OPTIONS, SUPPORTED, rows_for, with_options


@for_each(SUPPORTED)
@pytest.mark.parametrize("seed", [0, 2, 3])
def test_the_audit_agrees_with_the_builder_at_every_node(make, seed):
    model = with_options(make(max_depth=5, random_state=seed, monotonic_cst=DIRECTIONS), OPTIONS[seed])
    replay = replay_of(model, *rows_for(model, seed, n_rows=70, categories=(4, 12)))
    tree = replay.grown
    for node in tree.structure().order.tolist():
        audit = audit_at(replay, node)
        assert audit.sentence
        assert not audit.is_outdated
        if tree.is_leaf(node):
            continue
        assert (audit.used.verdict, audit.used.split) == ("chosen", tree.split(node))
        trial = try_split(audit.rows, audit.used.feature)
        assert (trial.flaw, trial.gain) == (None, pytest.approx(audit.used.gain))
        for name in DIRECTIONS:
            feature = tree.schema.position(name)
            curve, found = gain_curve(audit.rows, feature), audit.rows.context.candidates_of(feature)
            best = curve.gains[curve.is_allowed & ~curve.is_wrong_way].max(initial=0)
            if not found.is_allowed[feature]:
                assert best == pytest.approx(0)
            elif curve.best.cut in curve.cuts:
                assert best == pytest.approx(found.gains[feature])


def test_the_audit_names_the_refused_split_and_the_curve_marks_it():
    X, y = pd.DataFrame({"income": range(6), "age": [0, 0, 1, 0, 1, 1]}), [9, 9, 9, 1, 1, 1]
    replay = replay_of(fv.DecisionTreeRegressor(monotonic_cst={"income": 1}), X, y)
    root = audit_at(replay, 0)
    assert [(each.column, each.verdict) for each in root.candidates] == [
        ("income", "wrong way"),
        ("age", "chosen"),
    ]
    assert (root.rival.split.cut, root.rival.gain) == (2.5, pytest.approx(16))
    assert (
        "income gains more, but its split would make the prediction fall as the column rises."
        in root.sentence
    )
    assert gain_curve(root.rows, 0).is_wrong_way.all()
    assert "against the constraint" in str(try_split(root.rows, 0, 2.5).flaw)
    assert audit_at(replay, 1).sentence.startswith("Growth stopped: a cut of income would gain")


@pytest.mark.parametrize(
    "model",
    [fv.DecisionTreeRegressor(), fv.GradientBoostingRegressor(1, learning_rate=1.0)],
    ids=["tree", "boosting"],
)
def test_a_leaf_says_that_its_value_was_clipped_and_that_growth_had_no_room(model):
    """The root parts means of -6 and 6, so nothing on the left may predict over 0."""
    X = pd.DataFrame({"size": [0] * 8 + [1] * 8, "view": [0] * 6 + [1, 2] + [1] * 8})
    y = [-9] * 6 + [2, 4] + [6] * 8
    X.loc[8:, "view"] = [0, 1, 2, 0, 1, 2, 0, 0]
    replay = replay_of(model.set_params(monotonic_cst={"size": 1}), X, y)
    split, leaf = replay.tree.lineage((0, 1))[1:]
    assert audit_at(replay, leaf).sentence == (
        "Growth stopped: because of a constraint on a split above, no split here has a gain. "
        "Its rows alone would give 3. To obey a constraint, it gives 0."
    )
    trial = try_split(audit_at(replay, split).rows, 1)
    assert trial.arithmetic.splitlines()[-1] == "27.0 − 2.2 = 24.8"
