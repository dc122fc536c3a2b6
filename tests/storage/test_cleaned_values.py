"""Orders, codes for missing values and merged classes reach projects, scripts and other tables."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.rows.applying import apply_to, read_rows
from forestviz.analysis.rows.listing import list_rows, matching
from forestviz.analysis.rows.scored_table import own_scored_table
from forestviz.analysis.view import Listing
from forestviz.learn.settings import Settings
from forestviz.storage.project import Project, save_project
from forestviz.table.schema import Kind
from forestviz.table.source import Origin, Source
from forestviz.workers import Cancel
from tests.storage.test_exports import check_script, from_file, run_for
from tests.tables import LEARNERS

METALS = ["tin", "silver", "gold"]
CLASSIFIERS = [name for name in LEARNERS if "number" not in name]


@pytest.fixture
def path(tmp_path):
    random = np.random.default_rng(0)
    columns = {
        "month": ["Jan", "Feb", "Mar", "Apr"],
        "metal": METALS,
        "ozone": [-200, -200, *range(20)],
        "y": ["low", "low", "Low", "medium", "high", "high", "HIGH."],
    }
    table = pd.DataFrame({name: random.choice(cells, 150) for name, cells in columns.items()})
    table.to_csv(tmp_path / "air.csv", index=False)
    return tmp_path / "air.csv"


def cleaned(path):
    source = from_file(path).with_classes_merged("y").with_missing(-200, ["ozone"])
    return source.with_kind("metal", Kind.ORDERED, METALS)


def reopened(run, folder):
    save_project(folder / "air.forestviz", Project(run.recipe, run))
    return fv.open_project(folder / "air.forestviz")


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_the_script_makes_the_same_model(path, name):
    run = run_for(cleaned(path), LEARNERS[name].to_settings())
    assert run.model.classes == ("low", "medium", "high")
    check_script(run)


@pytest.mark.parametrize("in_file", [True, False])
def test_the_script_repeats_an_ordered_target(path, in_file):
    source = cleaned(path).with_kind("y", Kind.ORDERED, ["medium", "unused", "low", "high"])
    run = run_for(source if in_file else replace(source, origin=None), Settings("forest", n_estimators=4))
    assert run.model.classes == ("medium", "low", "high")
    check_script(run)


def test_a_project_keeps_the_changes_and_the_way_back(path, tmp_path):
    run = run_for(cleaned(path), Settings("forest", n_estimators=4))
    project = reopened(run, tmp_path)
    pd.testing.assert_frame_equal(project.table, run.dataset.source.frame)
    np.testing.assert_equal(project.run.predictions(Cancel()), run.predictions(Cancel()))
    check_script(project.run)
    restored = project.recipe.source.with_replacements({"ozone": {}, "y": {}})
    pd.testing.assert_frame_equal(restored.frame[["ozone", "y"]], fv.read_table(path)[["ozone", "y"]])


@pytest.mark.parametrize("in_file", [True, False])
def test_a_table_that_was_saved_from_a_to_z_keeps_that_order(path, tmp_path, in_file):
    table = pd.read_csv(path).astype(dict.fromkeys(["month", "metal", "y"], "category"))
    source = Source.of("air", table, origin=Origin(path, {}).stamped() if in_file else None, keep_order=True)
    run = reopened(run_for(source, Settings("forest", n_estimators=4)), tmp_path).run
    assert run.model.schema[0].categories == ("Apr", "Feb", "Jan", "Mar")
    assert run.model.classes == ("HIGH.", "Low", "high", "low", "medium")
    check_script(run)


def test_another_table_gets_the_same_changes(path, tmp_path):
    run = reopened(run_for(cleaned(path), Settings("tree")), tmp_path).run
    (other := tmp_path / "other.csv").write_text("month,metal,ozone,y\nJan,gold,-200,LOW\nFeb,lead,3,HIGH.\n")
    applied = apply_to(run, read_rows(run, Origin(other, {})), Cancel())
    assert applied.scored_table.frame["y"].tolist() == ["low", "high"]
    assert tuple(map(str, applied.notices)) == (
        "“metal” has new categories in 1 row. They are treated as missing values.",
    )
    np.testing.assert_equal(
        applied.scored_table.chances, run.model.predict(np.array([[0, 2, np.nan], [1, np.nan, 3]]))
    )


def test_a_code_is_cleared_in_a_column_that_was_read_as_text(path):
    source = from_file(path, kinds={"ozone": "category"}).with_kind("ozone", Kind.NUMBER)
    source = source.with_missing(-200, ["ozone"])
    assert source.frame["ozone"].min() == 0
    check_script(run_for(source, Settings("tree")))


def test_filters_and_sorting_follow_the_order(path):
    run = run_for(cleaned(path), Settings("tree"))
    scored_table = own_scored_table(run.dataset, run, Cancel())
    frame = scored_table.frame
    assert set(frame["metal"][matching(frame, "metal <= Silver")]) == {"tin", "silver"}
    assert set(frame["month"][matching(frame, "month > Feb")]) == {"Mar", "Apr"}
    with pytest.raises(fv.DataError, match="no level “lead”"):
        matching(frame, "metal < lead")
    rows = list_rows(scored_table, Listing(sort_by="metal"), None, Cancel())
    assert frame["metal"][rows].unique().tolist() == METALS


def test_another_table_may_spell_the_classes_in_its_own_way():
    table = pd.DataFrame({"x": [1, 2] * 5, "y": ["<=50K", ">50K"] * 5})
    run = run_for(Source.of("", table), Settings("tree"))
    scored = Project(run.recipe, run).predict(table.assign(y=table["y"] + "."))
    assert set(scored["error"]) == {"right"}
