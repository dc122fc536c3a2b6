from gettext import NullTranslations

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

import forestviz as fv
from forestviz.gui.views.columns import KIND, NAME, ROLE
from forestviz.resources import DATA
from forestviz.text import language

pytestmark = pytest.mark.usefixtures("few_trees")

PENGUINS = fv.read_table(DATA / "penguins.csv")
SHIFT = Qt.KeyboardModifier.ShiftModifier
BOX = [(44.45, 205.5), (44.45, 228.5), (55.45, 228.5), (55.45, 205.5)]
IN_BOX = PENGUINS["bill_length_mm"].between(44.45, 55.45) & PENGUINS["flipper_length_mm"].between(
    205.5, 228.5
)


def titles(grid):
    return [title.text for title in grid.titles]


def click_title(app, grid, name):
    header, section = grid.horizontalHeader(), titles(grid).index(name)
    app.click(header.viewport(), QPoint(header.sectionViewportPosition(section) + 20, 10))


def change(app, name, column, choice):
    grid = app.window.pages["data"].columns.grid
    app.click_cell(grid, grid.names.index(name), column)
    app.choose(app.shown(QMenu), choice)


def test_the_table_filters_and_sorts_as_it_is_typed_and_clicked(penguins):
    rows = penguins.turn_to("data").rows
    assert titles(rows.grid)[:7] == [
        "Row",
        "role",
        "predicted by",
        "prediction",
        "probability",
        "error",
        "species",
    ]
    penguins.qtbot.keyClicks(rows.filter, "island = Dream and body_mass_g > 4000")
    penguins.settle()
    expected = PENGUINS.query("island == 'Dream' and body_mass_g > 4000")
    assert rows.count.text == f"{len(expected)} of 344 rows"
    for _ in range(2):
        click_title(penguins, rows.grid, "bill_length_mm")
    assert (
        rows.grid.cell_text(0, titles(rows.grid).index("bill_length_mm"))
        == f"{expected['bill_length_mm'].max():g}"
    )
    penguins.click(rows.select)
    assert sorted(penguins.state.request.selected_rows.rows) == expected.index.tolist()
    penguins.qtbot.keyClicks(rows.filter, "x")
    assert "needs a number" in penguins.settle().window.pages["data"].rows.hint.text


def test_the_wrong_rows_are_those_that_the_score_counts(penguins):
    rows = penguins.turn_to("data").rows
    penguins.choose(rows.showing.menu(), "Wrongly")
    listed = [(rows.grid.cell_text(row, 1), rows.grid.cell_text(row, 2)) for row in range(rows.grid.n_rows)]
    n_test, n_training = map(listed.count, [("test", "all trees"), ("training", "out-of-bag trees")])
    assert n_test + n_training == len(listed)
    assert f"{n_test / 86:.1%}" == penguins.window.score.error.text
    assert n_training / 258 == pytest.approx(penguins.state.shown.run.curves.score["out of bag"][0])
    penguins.click_cell(rows.grid, listed.index(("training", "out-of-bag trees")), 0)
    assert (
        "The trees that did not learn from this row predict"
        in penguins.inspector.row_page.details.gist.text()
    )


def test_rows_chosen_in_the_table_light_up_in_the_tree_and_on_the_surface(penguins):
    grid = penguins.turn_to("data").rows.grid
    penguins.click_cell(grid, 4, 1)
    assert penguins.inspector.place.text.startswith("Row 5 ")
    penguins.click_cell(grid, 11, 1, SHIFT)
    assert penguins.inspector.rows_page.title.text == "8 rows"
    penguins.turn_to("model")
    assert penguins.canvas.overlay.counts[0] == 8
    assert sorted(
        penguins.state.results.dataset.table_rows[penguins.surface.points.highlighted_rows]
    ) == list(range(4, 12))
    penguins.press(penguins.canvas, Qt.Key.Key_Escape)
    assert penguins.canvas.overlay.counts is None


def test_a_nodes_rows_light_up_in_the_table_and_the_scatter(penguins):
    penguins.click(penguins.canvas, penguins.card((1,)).center())
    page, expected = penguins.turn_to("data"), PENGUINS["flipper_length_mm"] > 202.5
    assert page.rows.grid.highlighted.tolist() == expected.tolist()
    assert len(page.scatter.points.highlighted_rows) == expected.sum()
    penguins.choose(page.rows.showing.menu(), "Selected")
    penguins.click_cell(page.rows.grid, 0, 1)
    assert page.rows.grid.rows.tolist() == np.flatnonzero(expected).tolist()


@pytest.mark.parametrize("page", ["data", "model"])
@pytest.mark.default_trees
def test_a_lasso_takes_the_rows_inside_it(penguins, page):
    shown = penguins.turn_to(page)
    view = shown.scatter if page == "data" else shown.surface
    penguins.click(view.fill_button)
    penguins.trace(view.plot, BOX, *[SHIFT] * (page == "model"))
    assert sorted(penguins.state.request.selected_rows.rows) == np.flatnonzero(IN_BOX).tolist()
    assert penguins.inspector.rows_page.isVisible()


def test_kinds_and_roles_change_and_can_be_undone(penguins):
    penguins.turn_to("data")
    change(penguins, "year", KIND, "Category")
    assert penguins.state.shown.run.model.schema[-1].categories == ("2007", "2008", "2009")
    change(penguins, "sex", ROLE, "Ignored")
    assert "sex" not in penguins.state.shown.run.model.schema.names
    change(penguins, "island", KIND, "Number")
    assert "“Torgersen” is not a number" in penguins.state.status.error
    change(penguins, "body_mass_g", ROLE, "Target")
    assert not penguins.state.shown.run.model.classes
    for _ in range(3):
        penguins.choose(penguins.window.menus.edit, "&Undo")
    assert not penguins.state.is_stale
    assert [(each.name, each.kind) for each in penguins.state.shown.run.model.schema][-2:] == [
        ("sex", "category"),
        ("year", "number"),
    ]
    penguins.choose(penguins.window.menus.edit, "&Redo")
    change(penguins, "year", KIND, "Number")
    change(penguins, "year", ROLE, "Weight")
    assert penguins.state.shown.run.dataset.weights.min() == 2007


def test_a_date_is_profiled_plotted_and_cut_as_a_date(open_window):
    days = pd.date_range("2024-01-01", periods=80)
    app = open_window(
        pd.DataFrame({"n": np.arange(80) % 7, "day": days, "y": days > "2024-02-09"}),
        model=fv.DecisionTreeClassifier(),
    )
    assert app.inspector.node_page.title.text in ("day ≤ 2024-02-09", "day ≤ 2024-02-10")
    page = app.turn_to("data")
    app.click_cell(page.columns.grid, 1, NAME)
    assert page.scatter.x_picker.currentText() == "day"
    assert page.columns.grid.profiles.pictures["day"].labels[0].startswith("2024-01-0")
    assert "a possible leak" in page.columns.grid.cell_tip(1, NAME)


def test_a_hidden_page_does_no_work(penguins):
    penguins.turn_to("data")
    surface_grid = penguins.surface.surface_grid
    penguins.set("max_depth", "1")
    assert penguins.surface.surface_grid is surface_grid
    penguins.turn_to("model")
    assert penguins.surface.surface_grid is not surface_grid


class Bracketed(NullTranslations):
    def gettext(self, message):
        return f"[{message}]"


@pytest.fixture
def other_language():
    language.set_translations(Bracketed())
    yield
    language.set_translations(NullTranslations())


def test_added_columns_are_translated_on_screen_but_not_in_filters_or_files(other_language, open_window):
    app = open_window()
    app.window.controller.view.plot_columns("role", "error")
    app.window.controller.view.list_rows(filter="role = test and error = wrong")
    page = app.settle().window.pages["data"]
    grid = page.rows.grid
    assert titles(grid)[4:7] == ["[probability]", "[error]", "species"]
    assert [grid.cell_text(0, column) for column in (1, 2, 5)] == ["[test]", "[all trees]", "[wrong]"]
    assert page.scatter.y_picker.currentText() == "[error]"
    assert set(page.scatter.plot.y_axis.column.categories) == {"[right]", "[wrong]"}
    exported = grid.scored_table.for_export(grid.rows)
    assert set(zip(exported["role"], exported["error"], strict=True)) == {("test", "wrong")}
