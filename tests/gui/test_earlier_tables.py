"""A project keeps what was trained on an earlier version of its table."""

import zipfile
from dataclasses import replace

import pandas as pd
import pytest

import forestviz as fv
from forestviz.gui.files.unsaved import project_of
from forestviz.storage.project import save_project
from forestviz.table.schema import Kind
from tests.tables import mixed_table

pytestmark = pytest.mark.usefixtures("few_trees")


@pytest.fixture
def app(open_window):
    return open_window(mixed_table(0, True), model=fv.RandomForestClassifier(3))


def saved(app, tmp_path):
    app.window.document.save_to(path := tmp_path / "work.forestviz")
    app.settle()
    return path


def test_the_pin_and_the_runs_outlive_a_change_of_kind(app, open_window, tmp_path):
    first = app.state.shown.run
    app.click(app.window.model.pin)
    app.set("max_depth", "2")
    app.window.controller.table.change_kind("count", Kind.CATEGORY)
    with zipfile.ZipFile(path := saved(app.settle(), tmp_path)) as archive:
        place = list(first.dataset.source.frame).index("count")
        assert [name for name in archive.namelist() if "earlier" in name] == [f"earlier/1/table/{place}.npy"]

    other = open_window(path)
    assert not other.window.document.is_unsaved
    assert other.state.results.pinned.settings == first.settings
    kinds = [each.recipe.source.traits["count"].kind for each in other.state.results.past_runs]
    assert kinds == [Kind.NUMBER, Kind.NUMBER, Kind.CATEGORY]
    other.window.controller.training.adopt(other.state.results.past_runs[0].recipe)
    assert other.settle().state.shown.run.model.trees[2].to_text() == first.model.trees[2].to_text()


def test_a_model_that_awaits_training_outlives_a_change_of_kind(app, open_window, tmp_path):
    app.click(app.window.model.pin)
    app.click(app.window.score.on_change)
    app.window.controller.table.change_kind("count", Kind.CATEGORY)
    other = open_window(saved(app.settle(), tmp_path))
    assert other.state.is_stale
    assert other.state.results.dataset.source.traits["count"].kind is Kind.CATEGORY
    assert other.state.shown.run.model.trees[2].to_text() == app.state.shown.run.model.trees[2].to_text()
    assert not other.window.document.is_unsaved


def test_a_pin_that_is_yet_to_follow_the_table_is_saved_too(app, open_window, tmp_path):
    app.click(app.window.model.pin)
    project = project_of(app.state)
    recipe = project.recipe._replace(source=project.recipe.source.with_kind("count", Kind.CATEGORY))
    save_project(path := tmp_path / "work.forestviz", replace(project, recipe=recipe))
    assert fv.open_project(path).pinned.model.schema == project.pinned.model.schema
    other = open_window(path)
    assert other.state.results.pinned.dataset.source is other.state.results.dataset.source
    assert not other.window.document.is_unsaved


def test_runs_from_before_painting_keep_their_rows(app, tmp_path):
    before = app.state.results.dataset.source.frame
    app.click(app.surface.paint)
    app.click(app.surface.plot.viewport())
    project = fv.open_project(saved(app, tmp_path))
    assert len(project.table) == len(before) + 1
    pd.testing.assert_frame_equal(project.past_runs[0].recipe.source.frame, before)
