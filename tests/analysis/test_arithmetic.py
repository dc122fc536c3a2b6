"""Worked formulas, against textbooks, hand arithmetic, scikit-learn and their own printed digits."""

import math
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble

import forestviz as fv
from forestviz.analysis.arithmetic.catalogue import formulas_for, usual_formula, work_out
from forestviz.analysis.arithmetic.digits import shown
from forestviz.analysis.arithmetic.focus import Focus
from forestviz.analysis.arithmetic.impurity_curve import SHARES, impurity_curve
from forestviz.analysis.selection import Selection
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.timeline import after_splits
from forestviz.analysis.view import FormulaName
from forestviz.api.plot_arguments import run_with
from forestviz.resources import DATA
from forestviz.workers import Cancel
from tests.analysis.calculator import calculate, last_digit
from tests.importers.replayed import exact
from tests.tables import LEARNERS, mixed_table, run_on

NAMES = get_args(FormulaName)
ID3 = fv.DecisionTreeClassifier(algorithm="id3")
SIGNS = pd.DataFrame({"x": range(10), "y": list("+++---+++-")})
STEPS = pd.DataFrame({"x": [1, 2, 3, 4], "y": [1.0, 3.0, 8.0, 12.0]})


def weather(kind="nominal"):
    return pd.read_csv(DATA / f"weather_{kind}.csv").rename(columns={"play": "y"})


def fit(table, learner, **task):
    return run_on(table, learner, **{"held_out": 0.0, "ignored": frozenset(), **task})


def focus_on(run, tree=0, path=(), row=None, **others):
    return Focus(run, RoutedTree(run, tree, False, Cancel()), Selection(tree, path, row), **others)


def printed(name, focus):
    """Each equation's stages and result, in short."""
    lines = []
    for each in work_out(name, focus).equations:
        line = " ".join(piece.latex for piece in each.filled + each.answer).removeprefix("= ")
        for latex, short in ((r"\frac{", ""), ("}{", "/"), (r"\times", "×"), (r"\Bigl", ""), (r"\Bigr", "")):
            line = line.replace(latex, short)
        lines.append(line.replace("}", "").replace("{", ""))
    return lines


def results(name, focus):
    return [each.result for each in work_out(name, focus).equations]


# Trees


def test_the_weather_is_worked_out_as_in_quinlans_paper():
    root = focus_on(fit(weather(), ID3))
    assert printed("entropy", root) == [r"-9/14 \log_2 9/14 - 5/14 \log_2 5/14 = 0.940"]
    assert printed("gain", root) == ["0.940 - ( 4/14 × 0 + 5/14 × 0.971 + 5/14 × 0.971 ) = 0.247"]
    assert printed("gain_ratio", root)[1] == "0.247/1.577 = 0.156"
    labels = [piece.label for piece in work_out("gain", root).equations[0].filled if piece.label]
    assert labels == ["overcast", "rainy", "sunny"]


@pytest.mark.parametrize(
    ("path", "column", "gain"),
    [((), "humidity", 0.152), ((), "windy", 0.048), ((2,), None, 0.971), ((2,), "temperature", 0.571)],
)
def test_any_column_can_be_worked_out_at_any_node(path, column, gain):
    focus = focus_on(fit(weather(), ID3), path=path, candidate=column)
    assert results("gain", focus) == pytest.approx([gain], abs=5e-4)


def test_gini_by_hand():
    root = focus_on(fit(weather(), fv.DecisionTreeClassifier()))
    assert results("gini", root) == pytest.approx([90 / 196])
    assert printed("gini_gain", root) == ["0.459 - ( 4/14 × 0 + 10/14 × 0.5 ) = 0.102"]


def test_variance_by_hand():
    root = focus_on(fit(STEPS, fv.DecisionTreeRegressor(max_depth=1)))
    assert printed("variance", root)[0].endswith("= 74/4 = 18.5")
    assert printed("variance_gain", root) == ["18.5 - ( 2/4 × 1 + 2/4 × 4 ) = 16"]


def test_only_release_8_of_c45_pays_for_its_cuts():
    def humidity(version):
        learner = fv.DecisionTreeClassifier(algorithm="c45", c45_version=version)
        return work_out("gain", focus_on(fit(weather("numeric"), learner), candidate="humidity"))

    textbook, release = humidity("textbook"), humidity("release8")
    assert "humidity ≤ 82.5" in textbook.about and "humidity ≤ 80" in release.about
    assert textbook.result == pytest.approx(0.151836, abs=1e-6) and not textbook.notes
    assert release.result == pytest.approx(0.151836 - math.log2(7) / 14, abs=1e-6)
    assert r"\frac{\log_2 7}{14}" in release.equations[0].latex and "penalty" in release.notes[0]


def test_a_blank_is_counted_as_in_quinlans_book():
    table = weather()
    table.loc[11, "outlook"] = None
    root = focus_on(fit(table, fv.DecisionTreeClassifier(algorithm="c45")), candidate="outlook")
    assert printed("gain", root) == ["13/14 × [ 0.961 - ( 3/13 × 0 + 5/13 × 0.971 + 5/13 × 0.971 ) ] = 0.199"]
    assert results("gain_ratio", root) == pytest.approx([1.809, 0.110], abs=5e-4)


def test_building_by_hand_keeps_the_algorithms_split_secret():
    run = fit(weather(), ID3)
    untried = focus_on(run, is_by_hand=True)
    assert printed("gain", untried) == [""] and "outlook" not in work_out("gain", untried).about
    assert not impurity_curve("gain", untried).branches
    tried = focus_on(run, candidate="outlook", is_by_hand=True)
    assert results("gain", tried) == pytest.approx([0.247], abs=5e-4)


# Forests


def test_the_bootstrap_by_hand():
    run = fit(weather(), fv.RandomForestClassifier(3, random_state=0))
    n_drawn = np.count_nonzero(RoutedTree(run, 2, False, Cancel()).sample.draws)
    expected = [1 - (13 / 14) ** 14, 1 - 1 / math.e, n_drawn / 14]
    assert results("bootstrap", focus_on(run, 2)) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["forest-cart", "forest-c45", "forest-cart-majority", "forest-number"])
def test_the_vote_and_the_mean_are_the_models_prediction(name):
    classify = name != "forest-number"
    run = fit(mixed_table(0, classify, 60), LEARNERS[name])
    for row, outputs in enumerate(run.model.predict(run.dataset.values[:6])):
        worked = work_out("vote" if classify else "mean", focus_on(run, row=run.dataset.table_rows[row]))
        assert worked.result == pytest.approx(outputs.max())


# Boosting


def test_a_round_of_adaboost_by_hand():
    run = fit(SIGNS, fv.AdaBoostClassifier(3, max_depth=1))
    assert printed("weighted_error", focus_on(run)) == ["0.1 + 0.1 + 0.1 = 0.3"]
    assert results("tree_weight", focus_on(run)) == pytest.approx([math.log(7 / 3)])
    assert results("reweighting", focus_on(run, row=0)) == pytest.approx([1.4, 1 / 14])
    assert results("reweighting", focus_on(run, row=6)) == pytest.approx([1.4, 1 / 6])
    assert results("weighted_error", focus_on(run, 1)) == pytest.approx([3 / 14])


def test_adaboost_on_three_classes_with_a_rate_agrees_with_scikit_learn():
    table = pd.read_csv(DATA / "wine.csv")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    theirs = ensemble.AdaBoostClassifier(n_estimators=3, learning_rate=0.5, random_state=0).fit(X, y)
    focus = focus_on(fit(X.assign(y=y), fv.AdaBoostClassifier(3, learning_rate=0.5, max_depth=1)), 2)
    assert results("weighted_error", focus) == pytest.approx([theirs.estimator_errors_[2]])
    assert results("tree_weight", focus) == pytest.approx([theirs.estimator_weights_[2]])


def boosted(make, **settings):
    return make(2, learning_rate=0.5, max_depth=1, min_samples_leaf=1, subsample=1.0, **settings)


def test_a_gradient_step_for_numbers_by_hand():
    run = fit(STEPS, boosted(fv.GradientBoostingRegressor))
    assert printed("residual", focus_on(run, row=3)) == ["12 - 6 = 6"]
    assert printed("gradient_step", focus_on(run, row=3)) == ["2 + 6/2 = 8/2 = 4", "6 + 0.5 × 4 = 8"]
    assert printed("residual", focus_on(run, 1, row=3)) == ["12 - 8 = 4"]
    penalised = fit(STEPS, boosted(fv.GradientBoostingRegressor, l2_regularization=2.0))
    assert results("gradient_step", focus_on(penalised, row=3)) == pytest.approx([2, 7])


def test_a_gradient_step_for_classes_by_hand():
    run = fit(STEPS.assign(y=list("aabb")), boosted(fv.GradientBoostingClassifier))
    assert results("residual", focus_on(run, row=0)) == pytest.approx([0.5, -0.5])
    assert results("gradient_step", focus_on(run, row=3)) == pytest.approx([2, 1, 1 / (1 + 1 / math.e)])


def test_the_last_step_of_three_classes_arrives_at_the_models_probability():
    run = fit(mixed_table(1, True, 60), boosted(fv.GradientBoostingClassifier))
    found = [results("gradient_step", focus_on(run, 3 + label, row=0))[-1] for label in range(3)]
    assert found == pytest.approx(run.model.predict(run.dataset.values[:1])[0])


# Every formula of every model

ODD = {
    **LEARNERS,
    "textbook": fv.DecisionTreeClassifier(algorithm="c45", c45_version="textbook"),
    "balanced": fv.RandomForestClassifier(4, class_weight="balanced", criterion="entropy", max_samples=0.5),
    "slow adaboost": fv.AdaBoostClassifier(4, learning_rate=0.3),
    "fast adaboost": fv.AdaBoostClassifier(6, learning_rate=10.0),
    "penalised": fv.GradientBoostingClassifier(3, l2_regularization=2.5, class_weight="balanced"),
    "squared": fv.GradientBoostingRegressor(4, subsample=0.6, min_samples_leaf=1),
    "absolute": fv.GradientBoostingRegressor(4, loss="absolute_error"),
    "constrained": fv.GradientBoostingRegressor(4, monotonic_cst={"length": -1}),
    "logarithm": fv.RandomForestRegressor(3, log_target=True),
    "boosted logarithm": fv.GradientBoostingRegressor(3, log_target=True),
}


def check_arithmetic(worked):
    """Returns the number of stages that could be redone from the print."""
    assert worked.notes or not math.isnan(worked.result)
    n_redone = 0
    for equation in worked.equations:
        for stage in equation.stages:
            answer = shown(equation.result)[0]
            is_whole = r"\cdots" not in stage.latex
            found = calculate(stage.latex) if is_whole else stage.value
            assert abs(found - calculate(answer)) <= last_digit(answer), equation.latex
            n_redone += is_whole
    return n_redone


def random_focus(run, rng):
    index = int(rng.integers(len(run.model.trees)))
    routed = RoutedTree(run, index, rng.random() < 0.3, Cancel())
    if routed.tree is routed.kept and rng.random() < 0.3:
        routed = after_splits(routed, int(rng.integers(3)))
    in_use = routed.tree.structure().order
    path = routed.path_to(int(rng.choice(in_use[: rng.choice([1, 4, 100])])))
    selection = Selection(index, path, int(rng.choice(run.dataset.table_rows)))
    return Focus(run, routed, selection, rng.choice([None, None, *run.model.schema.names]))


@pytest.mark.parametrize("name", ODD)
@pytest.mark.parametrize("seed", range(2))
def test_the_printed_arithmetic_comes_to_the_printed_result(name, seed):
    rng, classify = np.random.default_rng([seed, len(name)]), ODD[name].to_settings().classify
    table = mixed_table(seed, classify, int(rng.choice([14, 40, 150])))
    if classify and seed % 2:
        table["y"] = table["y"] == "a"
    elif not classify:
        table["y"] = (table["y"].abs() if "logarithm" in name else table["y"]) * 10.0 ** rng.integers(-9, 12)
    task = {"held_out": 0.2}
    if rng.random() < 0.5:
        table, task["weight"] = table.assign(w=rng.choice([0, 0.5, 1, 3.3], len(table))), "w"
    run, n_redone = fit(table, ODD[name], **task), 0
    for focus in (random_focus(run, rng) for _ in range(5)):
        n_redone += sum(check_arithmetic(work_out(each, focus)) for each in NAMES)
        assert impurity_curve(usual_formula(run), focus)
    assert n_redone


@pytest.mark.parametrize("name", ["forest", "forest balanced", "adaboost", "gradient classes", "xgboost"])
def test_imported_models_are_worked_out_or_say_why_not(name):
    fitted, rng = exact(name), np.random.default_rng(0)
    for n_rows in (None, 300):  # Without all its rows, what a tree saw is not known.
        run = run_with(fitted.estimator, fitted.X[:n_rows], fitted.y[:n_rows], None, None)
        focus = random_focus(run, rng)
        for each in NAMES:
            check_arithmetic(worked := work_out(each, focus))
            assert bool(worked.equations) == (each in formulas_for(run))


def test_where_there_are_no_numbers_a_sentence_says_why():
    def reason(name, run, **choices):
        worked = work_out(name, focus_on(run, **choices))
        assert math.isnan(worked.result)
        return worked.notes[0]

    tree, stump = fit(weather(), ID3), fit(weather(), fv.DecisionTreeClassifier(max_depth=1))
    assert "AdaBoost" in reason("tree_weight", tree)
    assert "do not differ" in reason("gain", tree, path=(0,))
    assert "only one value" in reason("gain", tree, path=(1,), candidate="outlook")
    assert "is a leaf" in reason("gini_gain", stump, path=(1,))
    tested = fit(SIGNS, fv.AdaBoostClassifier(2), test_rows=(4,))
    assert "test row" in reason("reweighting", tested, row=4)
    perfect = fit(STEPS.assign(y=list("aabb")), fv.AdaBoostClassifier(2))
    assert "no mistake" in reason("reweighting", perfect)


# The curve


def test_the_gain_is_the_drop_from_the_node_to_its_branches_mean():
    curve = impurity_curve("gain", focus_on(fit(weather(), ID3)))
    assert curve.label == "yes"
    assert [each.share for each in curve.points] == pytest.approx([9 / 14, 1, 3 / 5, 2 / 5])
    assert [each.impurity for each in curve.points] == pytest.approx([0.940, 0, 0.971, 0.971], abs=5e-4)
    assert curve.after == pytest.approx(0.694, abs=5e-4)


@pytest.mark.parametrize(("name", "top"), [("gain", math.log2(3)), ("gini", 2 / 3)])
def test_with_three_classes_every_point_lies_in_the_band(name, top):
    curve = impurity_curve(name, focus_on(fit(mixed_table(0, True), ID3)))
    assert curve.highest.max() == pytest.approx(top, abs=1e-3)
    for point in curve.points:
        lowest, highest = (np.interp(point.share, SHARES, each) for each in (curve.lowest, curve.highest))
        assert lowest - 1e-3 <= point.impurity <= highest + 1e-3
