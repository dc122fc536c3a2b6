"""Formula columns in tasks, projects, new tables, scripts and what-ifs; and rows held out in order."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.evaluation.folds import folds_of
from forestviz.analysis.explain.reasons import reasons_for
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.rows.applying import apply_to, rows_of
from forestviz.analysis.rows.what_if import Case, what_if_values
from forestviz.estimators.from_run import estimator_of
from forestviz.storage import fitted_models
from forestviz.storage.loading import load_with_kind, read_source
from forestviz.storage.project import Project, save_project
from forestviz.storage.script import write_script
from forestviz.table.formulas.columns import Formula
from forestviz.table.schema import Kind
from forestviz.table.source import Source
from forestviz.table.task_changes import with_formula, with_target, without_formula
from forestviz.workers import Cancel
from tests.tables import flights

FORMULAS = [
    Formula("speed", "distance / `air time`"),
    Formula("band", "bins(speed, 6, 8)"),
    Formula("weekday", "weekday(day)", Kind.CATEGORY),
    Formula("hub", "origin in ('JFK', 'EWR')"),
    Formula("hours", "delay / 60"),
    Formula("late", "hours > 1"),
    Formula("lost", "delay / distance"),
]


def shaped(source):
    task = source.usual_task("delay")
    for formula in FORMULAS:
        source, task = with_formula(source, task, formula, None)
    task = with_target(source, task, "late")
    return source, replace(task, ignored=task.ignored | {"air time"})


def run_on(source, task):
    settings = fv.DecisionTreeClassifier(max_depth=6, random_state=0).to_settings()
    return list(run_fit(prepare(source, task), settings, Cancel()))[-1]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formulas")
    flights().to_csv(folder / "flights.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def run(folder):
    run = run_on(*shaped(read_source(folder / "flights.csv")))
    save_project(folder / "late.forestviz", Project(run.recipe, run))
    return run


def answers(run):
    return np.array(run.model.classes)[
        run.model.classify(run.model.schema.encode(run.dataset.source.frame))
    ].tolist()


def test_all_that_is_tied_to_the_target_is_unticked_until_the_target_changes(run):
    source, task = run.dataset.source, run.dataset.task
    assert task.ignored == {"delay", "hours", "lost", "air time"}
    assert "“delay”, “hours”, “lost” are not used" in " ".join(map(str, run.dataset.notices))
    assert with_target(source, task, "distance").ignored == {"speed", "band", "lost", "air time"}
    ticked = replace(task, ignored=task.ignored - {"delay"})
    assert "“delay” is used, though" in " ".join(map(str, prepare(source, ticked).notices))
    assert "delay" not in with_formula(source, ticked, Formula("late", "hours > 2"), "late")[1].ignored


def test_a_new_feature_moves_no_test_row(run):
    source, task = with_formula(run.dataset.source, run.dataset.task, Formula("x", "log(distance)"), None)
    assert (prepare(source, task).table_rows == run.dataset.table_rows).all()


def test_formulas_are_changed_renamed_and_removed(run):
    source, task = run.dataset.source, run.dataset.task
    changed, renamed = with_formula(source, task, Formula("half hours", "delay / 30"), "hours")
    assert changed.formulas["late"].formula.text == "`half hours` > 1"
    assert ((changed.frame["late"] == "yes") == (source.frame["delay"] > 30)).all()
    assert renamed.ignored == task.ignored - {"hours"} | {"half hours"}
    assert without_formula(source, task, "late")[1].target == "hours"
    with pytest.raises(fv.DataError, match="other formulas use it: “late”"):
        without_formula(source, task, "hours")
    with pytest.raises(fv.DataError, match="no column “late”"):
        with_formula(source, task, Formula("hours", "late + 1"), "hours")
    with pytest.raises(fv.DataError, match="already has a column “delay”"):
        with_formula(source, task, Formula("delay", "1"), None)


def test_formulas_follow_their_ingredients(run):
    source = run.dataset.source
    blanked = source.with_missing(float(source.frame["delay"][0]), ["delay"])
    assert blanked.frame["late"].isna().equals(blanked.frame["delay"].isna())
    assert pd.isna(blanked.frame["late"][0])
    merged = source.with_replacements({"origin": {"LGA": "JFK"}})
    assert set(merged.frame["hub"]) == {"yes"}
    with pytest.raises(fv.DataError, match=r"formula of “speed” would not work.*“distance” is text"):
        source.with_kind("distance", Kind.CATEGORY)


def test_new_tables_need_only_the_raw_ingredients(run, folder):
    project, raw = fv.open_project(folder / "late.forestviz"), flights()
    assert project.recipe.source.written_formulas == FORMULAS
    assert project.predict(folder / "flights.csv")["prediction"].tolist() == answers(run)
    without_target = raw.drop(columns="delay").astype({"day": str, "air time": str})
    assert project.predict(without_target)["prediction"].tolist() == answers(run)
    for table in (without_target, raw.assign(speed=0), project.table[run.model.schema.names]):
        assert project.estimator.predict(table).tolist() == answers(run)
    assert apply_to(run, rows_of(run, "", raw), Cancel()).n_scored == raw["delay"].count()
    for predict in (project.predict, project.estimator.predict):
        with pytest.raises(fv.DataError, match="air time"):
            predict(raw.drop(columns="air time"))


def test_a_new_table_is_scored_with_the_weights_of_a_formula(run):
    source, task = with_formula(run.dataset.source, run.dataset.task, Formula("size", "wind + 1"), None)
    weighted = run_on(source, replace(task, weight="size"))
    is_wrong = np.array(answers(weighted)) != source.frame["late"]
    expected = np.average(is_wrong, weights=source.frame["size"] * source.frame["late"].notna())
    assert apply_to(weighted, rows_of(weighted, "", flights()), Cancel()).score[0] == pytest.approx(expected)
    assert expected != pytest.approx(is_wrong[source.frame["late"].notna()].mean())


@pytest.mark.parametrize("is_from_file", [True, False])
def test_the_script_makes_the_columns(run, is_from_file):
    run = run if is_from_file else run_on(*shaped(Source.of("table", flights())))
    exec(script := write_script(run.recipe, None), names := {})
    assert "table['late'] = fv.formula(table, 'hours > 1')" in script
    assert names["predictions"].tolist() == answers(run)


def test_a_what_if_keeps_formulas_true_or_says_so(run):
    dataset, at = run.dataset, run.model.schema.position
    air_time = dataset.source.frame["air time"][dataset.table_rows[0]]
    applied = apply_to(run, rows_of(run, "", flights()), Cancel()).case(dataset, dataset.table_rows[0])
    for row in (0, applied):
        assert what_if_values(dataset, row, ()) == pytest.approx(dataset.values[:1])
        values = what_if_values(dataset, row, (("distance", "9000"), ("day", "2024-01-07")))[0]
        assert values[at("speed")] == pytest.approx(9000 / air_time)
        assert [
            run.model.schema[at(name)].categories[int(values[at(name)])] for name in ("band", "weekday")
        ] == ["≥ 8", "7"]
    case = Case.typical(dataset)
    values = what_if_values(dataset, case, ())[0]
    assert values[at("speed")] == pytest.approx(values[at("distance")] / float(dict(case.values)["air time"]))
    assert reasons_for(run, case, (("distance", "5"),), None, Cancel()).notes == ()
    (note,) = reasons_for(run, 0, (("speed", "99"),), None, Cancel()).notes
    assert str(note).startswith("“speed” has the value that you typed")


def test_damaged_formulas_in_a_project_are_refused_clearly(run, folder):
    with zipfile.ZipFile(folder / "late.forestviz") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    texts = ["", "late", "speed + 1", "open('x', 'w')", "(" * 3000, "9^" * 1500 + "9", "day + day", 7, None]
    changes = [("text", text) for text in texts] + [
        ("name", "delay"),
        ("kind", "time"),
        ("levels", ["a", "a"]),
    ]
    for field, value in changes:
        document = json.loads(members["project.json"])
        document["table"]["formulas"][0 if field == "text" else 2][field] = value
        with zipfile.ZipFile(folder / "damaged.forestviz", "w") as archive:
            for name, data in (members | {"project.json": json.dumps(document)}).items():
                archive.writestr(name, data)
        with pytest.raises(fv.DataError, match="is damaged"):
            fv.open_project(folder / "damaged.forestviz")


def test_the_highest_values_are_held_out_with_folds_to_match():
    source = Source.of("table", flights())
    task = source.holding_out(source.usual_task("delay"), "distance", highest=True)
    dataset, distances = prepare(source, task), source.frame["distance"].to_numpy()
    by_row = distances[dataset.table_rows]
    assert by_row[: dataset.n_training].max() < by_row[dataset.n_training :].min()
    assert dataset.n_test == pytest.approx(len(by_row) / 4, abs=2)
    assert "distance" not in dataset.schema.names
    folds = folds_of(dataset).folds
    assert len(folds) == 5 and all(by_row[learned].max() < by_row[held].min() for learned, held in folds)
    run = list(run_fit(dataset, fv.DecisionTreeRegressor(max_depth=1).to_settings(), Cancel()))[-1]
    exec(write_script(run.recipe, None), names := {})
    assert names["test"].index.tolist() == dataset.table_rows[dataset.n_training :].tolist()
    as_groups = load_with_kind(source, task, "distance", Kind.CATEGORY, None, Cancel())
    assert not as_groups.task.highest and "distance" in as_groups.schema.names


def test_split_table_holds_out_the_last_levels_and_refuses_categories():
    table = flights()
    table["size"] = pd.Categorical(["S", "M", "L", "XL"] * 75, ["S", "M", "L", "XL"], ordered=True)
    assert set(fv.split_table(table, "delay", classify=False, held_by="size", highest=True)[1]["size"]) == {
        "XL"
    }
    training, test = fv.split_table(table, "delay", classify=False, held_by="distance")
    assert test["distance"].min() < training["distance"].max()  # Whole numbers stay groups unless asked.
    with pytest.raises(fv.DataError, match="have no order"):
        fv.split_table(table, "delay", classify=False, held_by="origin", highest=True)


def test_the_windows_model_is_shown_on_a_raw_table_with_the_predictions_of_its_estimator():
    raw = flights()
    raw.loc[::4, "wind"] = -999
    raw.loc[::5, "origin"] = "Kennedy"
    source = Source.of("flights", raw).with_missing(-999, ["wind"])
    first = run_on(*shaped(source.with_replacements({"origin": {"Kennedy": "JFK"}})))
    estimator = estimator_of(first)
    other = raw.dropna(subset="delay").assign(origin=lambda rows: rows["origin"].replace("LGA", "lga "))

    shown = fitted_models.run_on(estimator, other, None)
    dataset = shown.dataset
    np.testing.assert_array_equal(dataset.values, estimator._form.conform(other).values)
    assert (dataset.targets == (other["delay"] > 60)).all()
    np.testing.assert_array_equal(estimator_of(shown).predict_proba(raw), estimator.predict_proba(raw))
