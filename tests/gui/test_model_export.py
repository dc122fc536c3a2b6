"""Export the model and its rules through the window, and run what comes out."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

import forestviz as fv
from forestviz.exporters.writers.dialects import DIALECTS
from forestviz.gui.files.model_export import ModelExportDialog
from tests.exporters.engines import query, run_module, run_onnx
from tests.tables import loans_table

pytestmark = pytest.mark.usefixtures("few_trees")
LOANS = loans_table(0, 200).assign(id=[f"L{number:04}" for number in range(200)])


@pytest.fixture
def app(open_window):
    model = fv.RandomForestClassifier(5, threshold={"default": 0.2})
    return open_window(LOANS, "loan", model=model, page="evaluate")


def open_dialog(app):
    app.click(app.inspector.summary.export)
    return app.shown(ModelExportDialog)


def test_each_format_gives_the_decisions_of_the_window(app, tmp_path):
    expected = app.window.estimator.predict(LOANS).tolist()
    assert (
        expected
        != np.where(app.window.estimator.predict_proba(LOANS)[:, 0] > 0.5, "default", "repaid").tolist()
    )
    dialog = open_dialog(app)
    assert "with your decision threshold" in dialog.about.text()
    app.pick(dialog.engine, "DuckDB")
    dialog.table.clear()
    app.qtbot.keyClicks(dialog.table, "new loans")
    app.settle().click(dialog.copy)
    result = query("duckdb", QApplication.clipboard().text(), LOANS, "new loans")
    assert result["id"].tolist() == LOANS["id"].tolist()
    assert result["prediction"].tolist() == expected

    for suffix, run in ((".py", run_module), (".onnx", run_onnx)):
        dialog = open_dialog(app)
        app.click(dialog.format.buttons[suffix])
        app.click(dialog.save)
        app.name_file(tmp_path / "scoring")
        assert app.shown(ModelExportDialog) is None
        assert run((tmp_path / f"scoring{suffix}").read_bytes(), LOANS)[0].tolist() == expected


def test_a_refusal_says_what_will_work_and_the_rules_do(app, monkeypatch):
    monkeypatch.setitem(DIALECTS, "sqlite", replace(DIALECTS["sqlite"], most_splits=20))
    dialog = open_dialog(app)
    assert "export the rules" in dialog.problem.text()
    assert not dialog.save.isEnabled() and not dialog.copy.isEnabled()
    app.click(dialog.subject.buttons[app.state.view.n_rules])
    assert not dialog.problem.isVisible()
    table = dialog.table.text()
    app.click(dialog.copy)
    predictions = query("sqlite", QApplication.clipboard().text(), LOANS, table)["prediction"]
    found = app.turn_to("explain").rules.found
    for rule, rows in zip(found.rules.rules, found.row_sets, strict=True):
        assert set(predictions[rows.rows]) == {found.dataset.classes[int(rule.answer)]}
