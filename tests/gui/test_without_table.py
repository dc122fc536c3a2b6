"""The window saves a model without its table, and shows one on the open table."""

import numpy as np
import pytest

import forestviz as fv
from forestviz.cli import main
from forestviz.resources import DATA
from forestviz.workers import Cancel

pytestmark = pytest.mark.usefixtures("few_trees")

TABLE = DATA / "penguins.csv"


def test_saving_the_model_alone_leaves_the_document_as_it_was(open_window, tmp_path):
    app = open_window(page="data")
    document = app.window.document
    document.save_to(work := tmp_path / "work.forestviz")
    app.settle().set("max_depth", "2")
    app.choose(app.window.menus.file, "Save the model &without its table…")
    app.name_file(tmp_path / "shared")
    assert (document.path, document.is_unsaved) == (work, True)
    assert fv.open_project(tmp_path / "shared.forestviz").estimator.trees_[0].depth == 2

    work.unlink()  # Or the dialog itself would ask whether to replace it.
    app.choose(app.window.menus.file, "Save the model &without its table…")
    app.name_file(work)
    assert "would lose its table" in app.state.status.error and not work.exists()


@pytest.mark.default_trees
def test_the_command_trains_as_the_window_does_and_its_model_opens_on_a_table(open_window, tmp_path):
    shared = tmp_path / "shared.forestviz"
    assert main(["train", str(TABLE), "--target", "sex", "-o", str(shared), "--without-table"]) == 0
    app = open_window(TABLE, "sex", page="data")
    own = app.state.shown.run
    expected = fv.open_project(shared).estimator.model_.predict(own.dataset.values)
    np.testing.assert_array_equal(own.predictions(Cancel()), expected)

    app.window.controller.opening.open(DATA / "iris.csv")
    app.settle().window.document.open(shared)
    assert "holds a model and no table" in app.settle().state.status.error
    app.window.controller.opening.open(TABLE, "island")
    app.settle().choose(app.window.menus.file, "&Open…")
    app.name_file(shared)
    run = app.state.shown.run
    assert (run.is_imported, run.dataset.task.target, app.window.document.path) == (True, "sex", None)
    np.testing.assert_array_equal(
        run.predictions(Cancel())[run.dataset.rows_of(own.dataset.table_rows)], expected
    )
