"""A project that is saved without its table predicts as before, and holds no row."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.learn.settings import Settings
from forestviz.storage.loading import read_source
from forestviz.storage.project import open_project, open_standalone, save_without_table
from forestviz.table.formulas.columns import Formula
from forestviz.table.schema import Kind
from forestviz.workers import Cancel
from tests.tables import flights

FIXTURES = Path(__file__).parent / "fixtures"
FORMULAS = [
    Formula("speed", "distance / `air time`"),
    Formula("band", "bins(speed, 6, 8)"),
    Formula("large", "size >= 'medium'"),
    Formula("late and full", "full and wind > 10"),
    Formula("crewed", "not is_missing(pilot) and pilot != 'secret pilot 3'"),
    Formula("weekday", "weekday(day)", Kind.CATEGORY),
    Formula("hours", "delay / 60"),
]


def private_flights():
    table, random = flights(120), np.random.default_rng(1)
    table["size"] = random.choice(["small", "medium", "large"], len(table))
    table["full"] = random.choice(["TRUE", "FALSE"], len(table))
    table["pilot"] = [f"secret pilot {row}" if row % 4 else None for row in table.index]
    table["secret note"] = [f"secret {row % 5} kg" for row in table.index]
    table.loc[::9, "wind"] = -999
    return table


def private_run(folder):
    private_flights().to_csv(path := folder / "secret file.csv", index=False)
    source = read_source(path, {"kinds": {"secret note": "category"}}).with_missing(-999, ["wind"])
    source = source.with_kind("size", Kind.ORDERED, ["small", "medium", "large"])
    source = source.with_replacements({"origin": {"LGA": "JFK"}, "secret note": {"secret 1 kg": None}})
    source = source.with_formulas(FORMULAS)
    task = source.usual_task("hours")
    task = replace(task, ignored=task.ignored | {"secret note", "size", "full"}, left_out=(5,))
    return list(run_fit(prepare(source, task), Settings(classify=False, n_estimators=4), Cancel()))[-1]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return private_run(tmp_path_factory.mktemp("private"))


@pytest.fixture
def path(run, tmp_path):
    save_without_table(path := tmp_path / "shared.forestviz", run)
    return path


def test_it_holds_no_row_no_name_and_no_path(path):
    with zipfile.ZipFile(path) as archive:
        document, *arrays = archive.namelist()
        text = archive.read(document).decode()
    assert all(name.startswith("trees/") for name in arrays)
    assert "secret" not in text.replace("secret pilot 3", "")  # The formula names this one.
    assert json.loads(text).keys() == {"format", "version", "table", "run", "standalone"}


def test_it_predicts_raw_rows_as_the_model_did(run, path):
    project, raw = fv.open_project(path), private_flights().iloc[run.dataset.table_rows]
    expected = run.predictions(Cancel())[:, 0]
    scored = project.predict(raw, reasons=1)
    np.testing.assert_array_equal(scored["prediction"], expected)
    np.testing.assert_allclose(scored["error"], expected - raw["delay"] / 60)
    np.testing.assert_array_equal(project.estimator.predict(raw), expected)
    np.testing.assert_array_equal(fv.load_model(path).predict(raw), expected)
    assert scored["reason 1"].str.startswith("wind = ").mean() > 0.5
    with pytest.warns(fv.DataWarning, match="“distance” has much larger numbers"):
        project.predict(raw.assign(distance=raw["distance"] * 1000))


def test_whatever_needs_the_table_says_that_there_is_none(path):
    for use in (lambda: fv.open_project(path).table, lambda: open_project(path)):
        with pytest.raises(fv.DataError, match="was saved without its table"):
            use()


@pytest.mark.parametrize("name", ["costs", "imported-poisson", "beside-imported", "formulas-logarithm"])
def test_it_gives_all_that_the_whole_project_gives(name, tmp_path):
    whole = fv.open_project(FIXTURES / f"format-5/{name}.forestviz")
    save_without_table(tmp_path / "shared.forestviz", whole.run)
    shared, rows = fv.open_project(tmp_path / "shared.forestviz"), whole.table.iloc[:40]
    pd.testing.assert_frame_equal(shared.predict(rows, reasons=2), whole.predict(rows, reasons=2))
    np.testing.assert_array_equal(shared.estimator.predict(rows), whole.estimator.predict(rows))


def test_format_6_without_a_table_predicts_as_it_did():
    whole = fv.open_project(path := FIXTURES / "format-6/standalone.forestviz")
    shared = fv.open_project(FIXTURES / "format-6/without-table/standalone.forestviz")
    raw = whole.table.drop(columns=[each.name for each in FORMULAS]).iloc[whole.run.dataset.table_rows]
    np.testing.assert_allclose(shared.predict(raw)[["prediction"]], np.load(path.with_suffix(".npy")))


@pytest.mark.parametrize(
    "damage",
    [
        lambda document: document.pop("standalone"),
        lambda document: document["standalone"]["features"]["statistics"]["lowest"].pop(),
        lambda document: document["standalone"]["kinds"].clear(),
        lambda document: document["standalone"]["operands"].clear(),
        lambda document: document["run"]["columns"].clear(),
    ],
)
def test_a_damaged_one_is_refused(damage, path, tmp_path):
    with zipfile.ZipFile(path) as sound, zipfile.ZipFile(tmp_path / "damaged.forestviz", "w") as damaged:
        damage(document := json.loads(sound.read("project.json")))
        for name in sound.namelist():
            damaged.writestr(name, json.dumps(document) if name == "project.json" else sound.read(name))
    with pytest.raises(fv.DataError, match="damaged or incomplete"):
        open_standalone(tmp_path / "damaged.forestviz")
