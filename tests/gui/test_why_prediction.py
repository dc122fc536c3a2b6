"""The row inspector: the reasons for one prediction, and typing over its values."""

import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

import forestviz as fv
from forestviz.analysis.explain.intervals import intervals_of
from forestviz.gui.files.applying import AppliedDialog
from forestviz.gui.widgets.items import ROW
from forestviz.storage.project import Project, save_project
from forestviz.workers import Cancel

pytestmark = pytest.mark.usefixtures("few_trees")


def houses(n_rows=200, n_extra=0):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "size": rng.integers(30, 200, n_rows),
            "town": rng.choice(["Ash", "Birch", "<b>Cedar</b>"], n_rows),
            "built": pd.Timestamp("2000-01-01") + pd.to_timedelta(rng.integers(0, 5000, n_rows), "D"),
            **{f"x{place}": rng.integers(0, 9, n_rows) for place in range(n_extra)},
        }
    )
    noise = rng.normal(0, 5000, n_rows)
    return table.assign(price=(2000 * table["size"] + 150_000 * (table["town"] == "Ash") + noise).round())


def number(text):
    return float(re.sub("[,%]", "", text).replace("−", "-"))


def follow(app, row):
    app.window.controller.selection.select_row(row)
    return app.settle().inspector.row_page


def lines(page):
    return [line for line in page.waterfall.lines if line.isVisible()]


def assert_adds_up(page, within):
    total = number(page.waterfall.average.text) + sum(number(line.amount) for line in lines(page))
    assert total == pytest.approx(number(page.waterfall.end.text), abs=within)


def predicted(app, rows):
    model = app.state.shown.run.model
    return model.predict(model.schema.encode(rows))[0]


@pytest.fixture
def app(open_window):
    return open_window(houses(), "price", model=fv.RandomForestRegressor(n_estimators=8, random_state=0))


def test_typing_over_values_moves_the_prediction_and_not_the_lines(app):
    page, row = follow(app, 3), houses().iloc[[3]]
    own = f"{predicted(app, row)[0]:,.0f}"
    assert (page.answer.text, page.comparison.text) == (own, f"Actual: {row['price'].iloc[0]:,.0f}")
    places = [(line.name, line.field.mapTo(app.window, QPoint())) for line in lines(page)]
    for name, text, value in (
        ("size", "199", 199),
        ("town", " ash", "Ash"),
        ("built", "2003-04-05", pd.Timestamp("2003-04-05")),
    ):
        app.type_into(page.waterfall.line_of(name), text)
        row = row.assign(**{name: value})
        assert page.answer.text == f"{predicted(app, row)[0]:,.0f}"
        assert_adds_up(page, 2)
        assert [(line.name, line.field.mapTo(app.window, QPoint())) for line in lines(page)] == places
    assert page.sentence.text().endswith("mostly because size is 199 and town is Ash.")
    assert page.comparison.text == f"Was {own}"
    run = app.state.shown.run
    low, high = intervals_of(run, Cancel()).around(run.model.schema.encode(row))[0]
    assert page.range.text == f"90% range {low:,.0f} to {high:,.0f}"
    app.click(page.copy)
    copied = QApplication.clipboard().text()
    assert page.range.text in copied
    assert f"size = 199 (changed): {page.waterfall.line_of('size').amount}" in copied

    size = page.waterfall.line_of("size")
    size.field.selectAll()
    app.press(size.field, Qt.Key.Key_Delete, Qt.Key.Key_Return)
    assert page.answer.text == f"{predicted(app, row.assign(size=np.nan))[0]:,.0f}"
    app.click(page.reset)
    assert (page.answer.text, size.field.text()) == (own, str(houses()["size"][3]))


def test_a_bad_value_says_why_and_categories_are_completed(app):
    page = follow(app, 3)
    for name, reason in (
        ("size", "needs a number"),
        ("built", "needs a date"),
        ("town", "The model does not know the value"),
    ):
        line = page.waterfall.line_of(name)
        app.type_into(line, "huge")
        assert line.error.isVisible() and reason in line.error.text()
        app.press(line.field, Qt.Key.Key_Escape)
        assert not line.error.isVisible()
    assert (app.state.view.selection.row, app.state.view.selection.what_if) == (3, ())
    wanted = "Birch" if line.field.text() == "Ash" else "Ash"
    line.field.selectAll()
    app.qtbot.keyClicks(line.field, wanted[1:])
    app.press(line.field.completion.popup(), Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert app.state.view.selection.what_if == (("town", wanted),)


def test_any_column_can_be_reached_and_a_median_shows_its_remainder(open_window):
    app = open_window(houses(n_extra=10), "price", model=fv.AdaBoostRegressor(n_estimators=5))
    page = follow(app, 0)
    assert [line.name for line in lines(page)[8:]] == ["5 other columns", "Remainder"]
    assert "weighted median" in page.notes.text()
    assert_adds_up(page, 6)
    name = page.waterfall.other_column.itemText(4)
    app.pick(page.waterfall.other_column, name)
    app.type_into(page.waterfall.line_of(name), "77")
    assert app.state.view.selection.what_if == ((name, "77"),)


def test_another_class_can_be_explained_and_a_similar_row_selected(open_window):
    table = houses().assign(price=lambda table: pd.qcut(table["price"], 3, ["low", "mid", "top"]).astype(str))
    app = open_window(table, "price", model=fv.GradientBoostingClassifier(n_estimators=4))
    page, shares = follow(app, 5), predicted(app, table.iloc[[5]])
    classes = app.state.shown.run.model.classes
    assert (page.answer.text, page.waterfall.end.text) == (classes[shares.argmax()], f"{shares.max():.1%}")
    app.choose(page.waterfall.explained_class.menu(), classes[shares.argmin()])
    assert page.waterfall.end.text == f"{shares.min():.1%}"
    assert page.sentence.text().startswith(f"“{classes[shares.argmin()]}” is less likely")
    assert_adds_up(page, 0.25)
    details = page.details
    assert details.path.isVisible() and not details.similar.items
    app.click(details.similar_section.button)
    first = details.similar.items[0].row
    app.click(details.similar, QPoint(20, ROW + 5))
    assert app.state.view.selection.row == first != 5


def test_a_new_case_starts_typical_and_survives_training_and_saving(app, open_window, tmp_path):
    app.turn_to("explain")
    app.click(app.inspector.new_case)
    page, dataset = app.inspector.row_page, app.state.results.dataset
    assert (app.inspector.place.text, page.comparison.text) == ("New case", "")
    np.testing.assert_array_equal(app.state.followed_values(dataset), dataset.typical)
    app.type_into(page.waterfall.line_of("size"), "45")
    app.window.controller.table.change_task(left_out=tuple(range(60)))
    app.settle()
    assert page.reasons.run is app.state.shown.run and page.reasons.run.dataset is not dataset
    expected = [[45, *dataset.typical[0, 1:]]]
    np.testing.assert_array_equal(page.reasons.values, expected)
    save_project(tmp_path / "a.forestviz", Project(app.state.recipe, app.state.shown.run, app.state.view))
    again = open_window(tmp_path / "a.forestviz")
    assert again.inspector.row_page.answer.text == page.answer.text
    again.choose(again.window.menus.model, "N&ew case")
    assert not again.state.view.selection.what_if


def test_applied_rows_are_explained_and_exported_with_reasons(app, tmp_path):
    other = houses().iloc[:6].assign(town=["Ash", "Oak", "Birch"] * 2, size=[50, None, 70, 80, 90, 100])
    other.to_csv(tmp_path / "other.csv", index=False)
    app.choose(app.window.menus.model, "&Apply")
    app.name_file(tmp_path / "other.csv")
    dialog, page = app.shown(AppliedDialog), app.inspector.row_page
    app.click_cell(dialog.grid, 1, 2)
    assert app.inspector.place.text == "Row 2 · other.csv"
    assert page.answer.text == f"{predicted(app, other.iloc[[1]])[0]:,.0f}"
    assert page.comparison.text == f"Actual: {other['price'][1]:,.0f}"
    assert [page.waterfall.line_of(name).field.text() for name in ("town", "size")] == ["Oak", ""]
    app.press(dialog.grid, Qt.Key.Key_Down)
    assert app.inspector.place.text == "Row 3 · other.csv"
    app.click(dialog.reasons, QPoint(8, dialog.reasons.height() // 2))
    app.click(dialog.save)
    app.name_file(tmp_path / "scored.csv")
    amount = page.waterfall.line_of("size").amount.replace(",", "").replace("−", "-")
    assert pd.read_csv(tmp_path / "scored.csv")["reason 1"][2] == f"size = 70 ({amount})"


def test_exported_rows_carry_reasons_only_when_asked(app, tmp_path):
    for name in ("plain.csv", "reasons.csv"):
        app.choose(app.window.menus.export, "&All rows")
        app.name_file(tmp_path / name)
        assert app.state.status.announcement.startswith("Saved")
        app.choose(app.window.menus.export, "&With each")
    plain, explained = pd.read_csv(tmp_path / "plain.csv"), pd.read_csv(tmp_path / "reasons.csv")
    assert list(explained) == [*plain, "reason 1", "reason 2", "reason 3"]


def test_all_of_it_is_translated(shown_text, open_window):
    app = open_window(houses(), "price", model=fv.RandomForestRegressor(n_estimators=3))
    page = follow(app, 3)
    for text in (page.sentence.text(), page.range.text, page.comparison.text, page.waterfall.end_name.text):
        assert not re.search("[a-z]", re.sub("size|town|built|Ash|Birch|<b>Cedar</b>", "", text))


def test_the_surface_follows_a_new_case(app):
    app.window.controller.view.choose_surface(mode="row", axes=("size", "built"))
    app.choose(app.window.menus.model, "N&ew case")
    for name, text in (("size", "45"), ("town", "Ash")):
        app.type_into(app.inspector.row_page.waterfall.line_of(name), text)
    background = app.surface.surface_grid.scene.background(1)
    np.testing.assert_array_equal(background, app.inspector.row_page.reasons.values)
    assert app.surface.points.ring.xs.tolist() == [45]
