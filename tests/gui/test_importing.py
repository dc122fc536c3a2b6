import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu

from forestviz.gui.files.importing import ImportDialog

pytestmark = pytest.mark.usefixtures("few_trees")


def open_file(app, path, text=None):
    if text is not None:
        path.write_text(text, encoding="utf-8")
    app.window.controller.opening.open(path)
    return app.settle().window.findChild(ImportDialog)


def fix(app, dialog, words):
    app.click(next(button for button in dialog.fixes if words in button.text()))


def test_an_ordinary_file_opens_without_questions(penguins, tmp_path):
    assert open_file(penguins, tmp_path / "t.csv", "Survey\n\nt;y\n1,5;a\n2,25;a\n10,75;b\n") is None
    assert penguins.state.shown.run.dataset.values.ravel().tolist() == [1.5, 2.25, 10.75]


def test_a_stray_cell_is_named_and_can_be_treated_as_missing(penguins, tmp_path):
    rows = "".join(f"{'12o' if row == 6 else row / 2},{'ab'[row > 20]}\n" for row in range(40))
    before, dialog = penguins.state.shown.run, open_file(penguins, tmp_path / "t.csv", "x,y\n" + rows)
    assert "Line 8" in dialog.cause.text()
    assert "12o" in dialog.cause.text()
    assert "=" not in dialog.cause.text()
    assert not dialog.open_button.isEnabled()
    assert penguins.state.shown.run is before

    fix(penguins, dialog, "missing")
    assert dialog.preview.cell_text(6, 0) == "missing"
    penguins.click(dialog.open_button)
    assert penguins.state.shown.run.dataset.source.frame["x"].isna().sum() == 1


@pytest.mark.parametrize(("answer", "month"), [("Day first", 3), ("Month first", 2)])
def test_the_order_of_day_and_month_is_asked_when_it_cannot_be_told(penguins, tmp_path, answer, month):
    dialog = open_file(penguins, tmp_path / "t.csv", "d,y\n02/03/2024,a\n04/05/2024,b\n")
    fix(penguins, dialog, answer)
    penguins.click(dialog.open_button)
    assert penguins.state.shown.run.dataset.source.frame["d"][0].month == month


def test_a_file_that_reads_as_one_column_asks_for_its_separator(penguins, tmp_path):
    dialog = open_file(penguins, tmp_path / "t.txt", "size y\nbig a\nsmall b\nbig a\n")
    assert not dialog.open_button.isEnabled()
    penguins.pick(dialog.choices["separator"], "Space")
    penguins.click(dialog.open_button)
    assert penguins.state.shown.run.model.schema.names == ["size"]


def test_cancelling_the_dialog_keeps_the_open_model(penguins, tmp_path):
    before, dialog = (
        penguins.state.shown.run,
        open_file(penguins, tmp_path / "t.csv", "x,y\n1,a\n2,b,c\n3,a\n"),
    )
    assert "Line 3" in dialog.cause.text()
    penguins.qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert (penguins.settle().state.shown.run, penguins.state.is_stale, penguins.state.status.error) == (
        before,
        False,
        "",
    )


def test_the_open_table_can_be_read_again_with_other_choices(penguins, tmp_path):
    open_file(penguins, tmp_path / "t.csv", "zip;size;y\n1010;-999;a\n2020;5;b\n3030;7;a\n")
    penguins.choose(penguins.window.menus.file, "&Import")
    dialog = penguins.window.findChild(ImportDialog)
    assert dialog.choices["separator"].currentText() == "Semicolon"
    penguins.qtbot.keyClicks(dialog.missing, "; -999")
    penguins.press(dialog.missing, Qt.Key.Key_Tab)
    penguins.click(dialog.preview.horizontalHeader().viewport(), QPoint(20, 10))
    penguins.choose(dialog.findChild(QMenu), "Read as text")
    penguins.click(dialog.open_button)
    dataset = penguins.state.shown.run.dataset
    assert dataset.schema[0].categories == ("1010", "2020", "3030")
    assert dataset.source.frame["size"].isna().tolist() == [True, False, False]


def test_another_sheet_can_be_chosen(penguins, tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        for name in ("first", "second"):
            pd.DataFrame({name: [1.5, 2.5], "y": ["a", "b"]}).to_excel(book, sheet_name=name, index=False)
    assert open_file(penguins, path) is None
    assert penguins.state.shown.run.model.schema.names == ["first"]
    penguins.choose(penguins.window.menus.file, "&Import")
    dialog = penguins.window.findChild(ImportDialog)
    penguins.pick(dialog.choices["sheet"], "second")
    penguins.click(dialog.open_button)
    assert penguins.state.shown.run.model.schema.names == ["second"]


def test_cells_can_be_pasted_from_a_spreadsheet(penguins):
    QApplication.clipboard().setText("x\ty\n5\tcat\n\tdog\n")
    penguins.choose(penguins.window.menus.file, "&Paste")
    frame = penguins.state.shown.run.dataset.source.frame
    assert (frame["x"].isna().tolist(), frame["y"].tolist()) == ([False, True], ["cat", "dog"])
    QApplication.clipboard().clear()


def test_a_row_of_units_can_be_read_as_part_of_the_header(penguins, tmp_path):
    rows = "".join(f"p{row},{row / 2}\n" for row in range(40))
    dialog = open_file(penguins, tmp_path / "t.csv", "who,mass\nname,kg\n" + rows)
    fix(penguins, dialog, "part of the header")
    assert (dialog.choices["header_rows"].currentText(), len(dialog.preview.frame)) == ("2", 40)
