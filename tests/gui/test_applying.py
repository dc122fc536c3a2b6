"""The window asks before it predicts rows that cannot be what the model expects."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from forestviz.gui.files.applying import AppliedDialog
from tests.tables import mixed_table

pytestmark = pytest.mark.usefixtures("few_trees")


def apply(app, path):
    app.choose(app.window.menus.model, "&Apply")
    app.name_file(path)


@pytest.mark.parametrize("answer", ["Cancel", "Predict anyway"])
def test_the_window_asks_before_it_predicts(open_window, tmp_path, answer):
    table = mixed_table(0, True).rename(columns={"town": "<b>town</b>"})
    app = open_window(table)
    table.assign(length=table["length"] * 100, **{"<b>town</b>": None}).to_csv(
        tmp_path / "new.csv", index=False
    )
    apply(app, tmp_path / "new.csv")
    box = app.shown(QMessageBox)
    assert "“length” has much larger numbers" in box.text()
    assert "“<b>town</b>” is blank in every row" in box.text()
    assert (box.textFormat(), app.shown(AppliedDialog)) == (Qt.TextFormat.PlainText, None)
    app.click(next(button for button in box.buttons() if button.text() == answer))
    assert app.shown(QMessageBox) is None
    if answer == "Cancel":
        assert app.shown(AppliedDialog) is None
    else:
        assert "“length” has much larger numbers" in app.shown(AppliedDialog).notices.text()


def test_a_file_that_is_unclear_alone_is_read_as_the_training_file_was(open_window, tmp_path):
    rows = [f"{day:02}/03/2024;{day % 3},5;{'late' if day > 6 else 'early'}" for day in range(1, 29)]
    (tmp_path / "first.csv").write_text("\n".join(["day;x;y", *rows]))
    (tmp_path / "new.csv").write_text("day;x;y\n02/03/2024;1,500;Early\n09/03/2024;2,500;LATE")
    app = open_window(tmp_path / "first.csv")
    apply(app, tmp_path / "new.csv")
    frame = app.shown(AppliedDialog).applied.scored_table.frame
    assert (frame["x"].tolist(), frame["day"].dt.day.tolist()) == ([1.5, 2.5], [2, 9])
    assert frame["y"].tolist() == ["early", "late"]
