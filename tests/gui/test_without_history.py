"""An ensemble that is built by hand, with no settings and no seed."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication

from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.recipe import Recipe
from forestviz.analysis.fit.run import run_of
from forestviz.gui.widgets.pane import Pane
from forestviz.kernels.structs import CUT, NODE
from forestviz.learn.settings import Settings
from forestviz.model.combiners import Mean, OneTree, Sum, Vote, WeightedMedian
from forestviz.model.ensemble import Ensemble
from forestviz.model.node_table import NodeTable
from forestviz.model.tree import Tree
from forestviz.storage.project import Project, save_project
from forestviz.table.source import Source
from forestviz.workers import Cancel

CUTS = [(0, 0.5), (1, 0.5), (0, 0.3)]  # Each tree has one: its column and its threshold.
X = np.random.default_rng(0).random((200, 2)).round(3)
IS_ABOVE = np.array([X[:, feature] > cut for feature, cut in CUTS])
# The combiner, whether it predicts classes, the trees' weights, and the last output for each row.
CASES = {
    "one tree": (OneTree(), True, (1.0,), IS_ABOVE[0] * 1.0),
    "vote": (Vote(), True, (1.0, 1.0, 1.0), IS_ABOVE.mean(axis=0)),
    "weighted mean": (Mean(), False, (1.0, 2.0, 1.0), np.array([1, 2, 1]) @ IS_ABOVE / 4),
    "median": (WeightedMedian(), False, (1.0, 1.0, 1.0), np.median(IS_ABOVE * 1.0, axis=0)),
    "sum": (Sum((-1.5,), "logistic"), True, (1.0, 1.0, 1.0), 1 / (1 + np.exp(1.5 - IS_ABOVE.sum(axis=0)))),
}


def stump(schema, classes, feature, cut):
    """It gives the second class, or the number 1, above the cut. Only its leaves have outputs."""
    nodes = np.zeros(3, NODE)
    nodes[["kind", "feature", "threshold", "first_child", "n_children"]][0] = CUT, feature, cut, 1, 2
    nodes["weight"] = 10, 10 * cut, 10 - 10 * cut
    nodes["impurity"] = 0.25, 0, 0
    nodes["value_start"], nodes["value_count"] = (0, 0, 1), (0, 1, 1)
    nodes["label"][2] = bool(classes)
    indices, values = ([0, 1], [1.0, 1.0]) if classes else ([0, 0], [0.0, 1.0])
    table = NodeTable(nodes, np.array(indices, np.uint16), np.array(values), np.empty(0, np.int32))
    return Tree.of(schema, classes, table, keeps_inner=False)


def save_by_hand(path, case):
    combiner, classify, weights, _ = CASES[case]
    y = np.where(IS_ABOVE.sum(axis=0) > 1, "yes", "no") if classify else X.sum(axis=1) / 2
    source = Source.of("by hand", pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": y}))
    dataset = prepare(source, source.usual_task("y"))
    of_trees = () if isinstance(combiner, Sum) else dataset.classes
    trees = tuple(stump(dataset.schema, of_trees, *cut) for cut in CUTS[: len(weights)])
    run = run_of(dataset, Ensemble(dataset.schema, dataset.classes, combiner, trees, weights), Cancel())
    save_project(path, Project(Recipe(source, dataset.task, Settings.defaults("forest", classify)), run))
    return path


@pytest.mark.parametrize("case", CASES)
def test_every_page_shows_it(open_window, tmp_path, case):
    app = open_window(save_by_hand(tmp_path / "hand.forestviz", case))
    run = app.state.shown.run
    assert run.history is None and not app.state.is_stale
    np.testing.assert_allclose(run.predictions(Cancel())[:, -1], CASES[case][3][run.dataset.table_rows])
    assert set(run.curves.roles) == {"test", "training"}

    app.click(app.canvas, app.card((1,)).center())
    assert (
        app.state.shown.routed.summary(app.state.node).n_rows
        == (run.dataset.training.values[:, 0] > 0.5).sum()
    )
    app.window.controller.selection.select_row(3)
    app.window.controller.timeline.go_to_step(1)
    app.settle().window.controller.timeline.leave()
    for name in ("data", "forest", "explain", "evaluate", "model"):
        for pane in app.turn_to(name).findChildren(Pane):
            if pane.isVisible() and pane.listed() is None:
                assert b"<svg" in pane.figure().encoded(".svg")
    assert app.state.results.evaluated.role == "test" and not app.state.status.error
    assert app.state.results.full_run.model is run.model


def test_what_needs_the_history_is_absent_with_a_reason(open_window, tmp_path):
    app = open_window(save_by_hand(tmp_path / "hand.forestviz", "vote"))
    debugger = app.inspector.node_page.debugger
    assert "rows that each tree learned from are not known" in debugger.sentence.text()
    assert not (debugger.candidates.isVisible() or app.tree.noise.isVisible())
    assert not (debugger.use.isEnabled() or debugger.prune.isEnabled())

    scores = app.turn_to("evaluate").scores
    app.choose(scores.rows.menu(), "Cross-validation")
    assert "no settings to train it again with" in scores.note.text()

    QApplication.clipboard().setText("before")
    app.window.exports.copy_script()
    assert "no settings" in app.state.status.error and QApplication.clipboard().text() == "before"

    app.window.controller.pinning.pin()
    app.click(app.window.score.train)
    assert app.state.shown.run.history is not None and app.state.results.pinned.history is None
