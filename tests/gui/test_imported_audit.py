"""The split debugger on another library's tree."""

from PySide6.QtCore import Qt

from tests.importers.replayed import exact


def open_model(open_window, name, n_rows=None):
    fitted = exact(name)
    app = open_window(fitted.X.assign(y=fitted.y)[:n_rows], "y", model=fitted.estimator)
    app.window.controller.selection.select_node(0)
    return app.settle(), app.inspector.node_page.debugger


def test_a_cut_can_be_tried_but_not_used(open_window):
    app, debugger = open_model(open_window, "xgboost penalties")
    editor = debugger.split_editor
    assert "cover and gain match those that XGBoost stored" in debugger.sentence.text()
    assert debugger.reality.text.startswith("Likely real")
    assert editor.trial.split == app.state.shown.routed.tree.split(0)
    assert "+ 7.5)" in editor.working[1].text()

    stored = editor.trial
    app.press(editor.threshold_plot, *[Qt.Key.Key_Right] * 2)
    app.settle()
    assert editor.trial.split.cut > stored.split.cut and editor.trial.gain < stored.gain
    assert editor.edit is None and not debugger.use.isVisible() and not debugger.prune.isVisible()


def test_on_other_rows_the_panel_says_why_there_is_no_audit(open_window):
    _, debugger = open_model(open_window, "lightgbm", n_rows=300)
    assert "cannot be checked" in debugger.sentence.text()
    assert not debugger.candidates.isVisible() and not debugger.use.isVisible()
