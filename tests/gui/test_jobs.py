"""Whole pieces of work, from start to end."""

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.gui.views.evaluate.records import RESTORE


def test_an_engineer_replaces_a_split_on_noise_compares_and_comes_back(open_window, tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(600, 4)), columns=["signal", "noise1", "noise2", "noise3"])
    table["y"] = table["signal"] + random.normal(0, 0.3, 600) > 0
    app = open_window(table, model=fv.RandomForestClassifier(20, max_features=1, max_depth=3, random_state=0))
    debugger, bar = app.inspector.node_page.debugger, app.window.edits
    app.click(app.tree.noise)
    app.click(app.tree.next_noise)
    assert app.state.flow.column_name(app.state.node).startswith("noise")
    assert debugger.reality.text.startswith("Likely noise")
    assert debugger.study.real_share == pytest.approx(app.canvas.overlay.shares[app.state.node])

    app.click(debugger.candidates, debugger.candidates.box(0).center())
    app.click(debugger.use)
    assert app.state.flow.column_name(app.state.node) == "signal"
    assert debugger.study.real_share > 0.5
    before, after = (f"{run.curves.own['test'][0, 0]:.1%}" for run in (bar.change.before, app.state.run))
    assert bar.own.text.startswith(f"Tree 1 alone: test error {before} → {after}")

    app.click(bar.compare)
    assert (
        app.page.pinned.tree.canvas.frame.layout.flow.column_name(app.page.pinned.tree.canvas.selected)
        != "signal"
    )
    app.window.document.save_to(path := tmp_path / "work.forestviz")
    saved, again = app.settle().state, open_window(path)
    assert again.state.pinned.model.trees[0].to_text() == saved.pinned.model.trees[0].to_text()
    assert again.window.pin_bar.where.text == app.window.pin_bar.where.text
    assert [each.recipe[1:] for each in again.state.records] == [each.recipe[1:] for each in saved.records]
    runs = again.turn_to("evaluate").runs
    again.click_cell(runs.table, 1, RESTORE)
    assert not again.state.settings.edits
