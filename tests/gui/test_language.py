"""In a made-up language, every page, dialog and export shows only the table's own words in plain letters."""

import pandas as pd
import pytest
from PySide6.QtWidgets import QDialog, QMenu

from forestviz.analysis.rowset import RowSet
from forestviz.gui.shell.help import show_about, show_keys
from forestviz.gui.widgets.ordering import OrderDialog
from forestviz.gui.widgets.pane import Pane
from forestviz.table.source import Origin
from forestviz.text.messages.selections import chosen_with_lasso
from tests.gui.exported import report_lines
from tests.gui.made_up_language import look_at
from tests.tables import LEARNERS, mixed_table

pytestmark = pytest.mark.usefixtures("few_trees")


@pytest.mark.parametrize(
    "name", ["tree-c45", "forest-id3", "adaboost-cart", "gradient-classes", "tree-number", "gradient-number"]
)
def test_every_page_and_figure(shown_text, open_window, name, tmp_path):
    table = mixed_table(0, "number" not in name, 120)
    app = open_window(table, model=LEARNERS[name])
    controller = app.window.controller
    for page in app.window.menus.tabs.buttons:
        for pane in app.turn_to(page).findChildren(Pane):
            if not pane.isVisible() or pane.listed() is not None:
                continue
            if name in ("tree-c45", "gradient-number"):  # A whole export is slow, and adds only a title.
                app.window.exports.save_figure(pane, tmp_path / "figure.svg")
            else:
                pane.figure().encoded(".svg")
        look_at(app, shown_text)
    controller.view.show_page("model")
    for step in (
        lambda: controller.selection.select_row(3),
        lambda: controller.selection.select_rows(RowSet(pd.RangeIndex(30).to_numpy(), chosen_with_lasso())),
        lambda: controller.selection.select(path=(1,), focus="node"),
        app.inspector.node_page.debugger.prune.click,
        controller.pinning.pin,
        lambda: controller.settings.change("max_depth", 1),
        lambda: controller.timeline.go_to_step(1),
    ):
        step()
        look_at(app, shown_text)

    shown_text.add(*report_lines(app.state))
    assert shown_text.untranslated(table, also=f"figure.svg {tmp_path}") == []


def test_the_menus_and_dialogs(shown_text, open_window, tmp_path):
    table = mixed_table(0, True, 60)
    table.to_csv(path := tmp_path / "rows.csv", index=False)
    app = open_window(path)
    window = app.window
    for menu in window.findChildren(QMenu):
        menu.aboutToShow.emit()
    window.controller.settings.change("max_depth", 2)
    for show_dialog in (
        lambda: show_keys(window, window.menus.commands.with_keys),
        lambda: show_about(window),
        lambda: window.applying.apply(path),
        lambda: window.controller.opening.unclear.emit(Origin(path, {}), print),
        lambda: OrderDialog("colour", ["red", "blue"], window).open(),
        lambda: window.document.before_leaving(print),
    ):
        show_dialog()
        app.settle().shown(QDialog).grab()
        look_at(app, shown_text)
        app.shown(QDialog).reject()
    assert shown_text.untranslated(table, also=f"rows.csv {tmp_path}") == []


def test_english_would_be_noticed(shown_text, open_window):
    table = mixed_table(0, True, 60)
    app = open_window(table)
    app.window.score.train.setText("Train")
    look_at(app, shown_text)
    assert "Train" in shown_text.untranslated(table)
