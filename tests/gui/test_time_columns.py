"""Times of day and months in the window, projects, scripts and exports."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.bands import Bands
from forestviz.analysis.rows.listing import matching
from forestviz.analysis.surface.sketch import Sketch
from forestviz.analysis.view import PageName
from forestviz.gui.widgets.axis import Axis
from forestviz.learn.settings import Settings
from forestviz.storage.project import Project, save_project
from forestviz.storage.spreadsheet import write_rows
from forestviz.table.schema import Column, Kind
from forestviz.workers import Cancel
from tests.storage.test_exports import check_script, from_file, run_for

pytestmark = pytest.mark.usefixtures("few_trees")


@pytest.fixture
def path(tmp_path):
    random = np.random.default_rng(0)
    minutes, months = random.integers(0, 1440, 200), random.integers(0, 36, 200)
    rows = [
        f"{minute // 60}:{minute % 60:02},{2021 + month // 12}-{month % 12 + 1:02},"
        f"{minute > 540 and month > 9}\n"
        for minute, month in zip(minutes, months, strict=True)
    ]
    (tmp_path / "shop.csv").write_text("at,month,y\n" + "".join(rows) + ",,False\n")
    return tmp_path / "shop.csv"


def test_a_project_and_its_script_keep_both_kinds(path, tmp_path):
    run = run_for(from_file(path), Settings("forest", n_estimators=3))
    save_project(tmp_path / "shop.forestviz", Project(run.recipe, run))
    project = fv.open_project(tmp_path / "shop.forestviz")
    pd.testing.assert_frame_equal(project.table, fv.read_table(path))
    assert [column.kind for column in project.run.model.schema] == [Kind.TIME, Kind.MONTH]
    check_script(project.run)
    check_script(run_for(replace(from_file(path), origin=None), Settings("tree")))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_exported_rows_read_back_the_same(path, suffix):
    table = fv.read_table(path)
    write_rows(copy := path.with_name(f"copy{suffix}"), table, Cancel())
    pd.testing.assert_frame_equal(fv.read_table(copy), table)


def test_a_filter_compares_by_order(path):
    table = fv.read_table(path)
    assert matching(table, "at > 9:00 and month >= Nov 2021").tolist() == (table["y"] == "True").tolist()


@pytest.mark.parametrize(
    ("kind", "span", "labels"),
    [
        (Kind.TIME, (-900, 90_000), ["00:00", "06:00", "12:00", "18:00"]),
        (Kind.MONTH, (610, 650), ["2021-01", "2022-01", "2023-01", "2024-01"]),
    ],
)
def test_an_axis_has_round_times_and_months(qtbot, kind, span, labels):
    axis = Axis("bottom")
    axis.show_as(Column("x", kind))
    [(step, ticks)] = axis.tickValues(*span, 300)
    assert axis.tickStrings(ticks, 1, step) == labels


def test_every_page_shows_them_and_rows_can_be_added(open_window, path):
    app = open_window(path)
    for page in get_args(PageName):
        app.turn_to(page)
        assert not app.state.status.error
    dataset = app.state.shown.run.dataset
    axes = tuple(map(Bands.of, dataset.schema, dataset.training.values.T))
    sketch = Sketch(dataset.source, replace(dataset.task, test_rows=()), axes, {})
    added = sketch.add(np.array([[34_200.2, 650.2]]), "True").source.frame.iloc[-1]
    assert list(map(str, added)) == ["09:30:00", "2024-03", "True"]
