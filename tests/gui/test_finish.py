"""What every page owes its user: names for screen readers, a way by keyboard, room, help and a memory."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QDialog, QMessageBox, QToolButton, QWidget

import forestviz as fv
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.rowset import RowSet
from forestviz.gui.look import theme
from forestviz.gui.look.colours import SHADES, Palette
from forestviz.gui.shell.layout_preferences import keep_layout_preferences
from forestviz.gui.widgets.lines import PlotLine
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.text import Line, elide
from forestviz.resources import shipped_lessons
from forestviz.table.source import Source
from tests.gui.exported import exported_svg

pytestmark = pytest.mark.usefixtures("few_trees")

PAGES = ["data", "model", "forest", "explain", "evaluate"]


def tab_stops(window):
    stops = []
    while window.focusNextChild() and (widget := window.focusWidget()) not in stops:
        stops.append(widget)
    return stops


@pytest.mark.parametrize("page", PAGES)
def test_tab_reaches_every_button_and_each_stop_has_a_name(penguins, page):
    penguins.turn_to(page)
    stops = tab_stops(penguins.window)
    buttons = [
        each
        for each in penguins.window.findChildren(QAbstractButton)
        if each.isVisible() and each.isEnabled()
    ]
    assert not [each.text() for each in buttons if each not in stops]
    unnamed = [
        each
        for each in stops
        if not (each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()))
    ]
    assert not unnamed


def test_help_lists_the_keys_and_the_version(penguins):
    penguins.choose(penguins.window.menus.help, "&Keys")
    texts = [line.text for line in penguins.shown(QDialog).findChildren(Line)]
    assert texts[texts.index("Train") + 1].endswith(("Return", "↵"))
    penguins.press(penguins.shown(QDialog), Qt.Key.Key_Escape)
    penguins.choose(penguins.window.menus.help, "&About")
    assert penguins.shown(QMessageBox).text().startswith("forestviz 0.")


def test_the_next_window_is_arranged_as_the_last_was_left(open_window):
    def arranged():
        app = open_window()
        keep_layout_preferences(app.window)
        app.turn_to("explain")
        return app, app.window.pages["explain"].drivers

    app, pane = arranged()
    app.choose(app.window.menus.view, "&Inspector")
    app.turn_to("model")
    app.drag(app.surface.parent().handle(1), QPoint(4, 50), QPoint(64, 50))
    surface_width = app.surface.width()
    app.turn_to("explain")
    usual = pane.width()
    app.drag(pane.parent().handle(1), QPoint(4, 50), QPoint(-96, 50))
    width = pane.width()
    assert width < usual - 90
    app.window.close()
    app, pane = arranged()
    assert not app.window.inspector.isVisible()
    assert pane.width() == width
    assert app.turn_to("model").surface.width() == surface_width
    assert open_window().window.inspector.isVisible()  # A script's window starts as usual.


def test_a_presented_lesson_fits_the_screen_and_leads_to_the_next(open_window):
    first, second, *_ = shipped_lessons()
    app = open_window()
    for page in PAGES:
        app.turn_to(page)
    app.window.controller.opening.open(first)
    app.settle().choose(app.window.menus.view, "&Present")
    screen = app.window.centralWidget()
    while app.state.layout.lesson.lesson.path == first:
        assert screen.transform().m11() * app.window.columns.width() <= screen.width() + 2
        app.click(app.window.lesson.next)
    assert app.state.layout.lesson.lesson.path == second


def test_the_surface_follows_rows_that_are_generated_further_out(penguins):
    penguins.choose(penguins.window.menus.shapes, "Spirals")
    penguins.type_into(penguins.window.generator.sliders["noise"], "3")
    low, high = penguins.surface.plot.box.viewRange()[0]
    assert penguins.state.results.dataset.source.frame["x"].between(low, high).mean() > 0.99


def test_another_target_ends_the_selection(penguins):
    penguins.window.controller.selection.select_rows(RowSet(np.arange(5)))
    penguins.window.controller.table.change_task(target="sex")
    assert penguins.settle().state.request.selected_rows is None
    penguins.window.controller.selection.select_rows(RowSet(np.arange(5)))
    penguins.window.controller.travel(-1)
    assert penguins.settle().state.request.selected_rows is None


def test_a_long_name_gives_way_to_its_cut(qapp):
    assert elide("Average number of support tickets a month ≤ 5.5", theme.font(), 150).endswith("… ≤ 5.5")
    assert elide("age ≤ 5.5", theme.font(), 150) == "age ≤ 5.5"


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
def test_no_page_widens_a_small_window_or_squeezes_a_button(open_window, target):
    app = open_window(target=target)
    app.window.resize(1024, 640)
    for name in PAGES:
        page = app.turn_to(name)
        assert app.window.width() == 1024
        for header in (pane.header for pane in page.panes if pane.isVisible()):
            for button in filter(QAbstractButton.isVisible, header.findChildren(QToolButton)):
                assert button.width() >= min(button.sizeHint().width(), button.maximumWidth()), button.text()


def test_controls_without_room_are_in_a_menu(penguins):
    penguins.window.resize(1024, 640)
    penguins.settle().press(penguins.canvas, Qt.Key.Key_Plus)  # Fit joins the other controls.
    assert not penguins.tree.find_button.isVisible()
    penguins.choose(penguins.tree.header.more.menu(), "Find")
    assert penguins.tree.finder.isVisible()
    decision = penguins.turn_to("evaluate").decision
    penguins.choose(decision.kind.chooser.menu(), "Calibration")
    assert penguins.state.view.curve == "calibration"
    penguins.window.resize(1440, 900)
    penguins.settle()
    assert decision.kind.buttons["calibration"].isVisible()
    assert not penguins.turn_to("model").tree.header.more.isVisible()


def test_the_look_changes_at_once_and_keeps_the_work(penguins):
    def lightness():
        image = penguins.picture(penguins.window)
        return np.mean(
            [image.pixelColor(x, y).lightness() for x in range(0, 1400, 50) for y in range(0, 900, 50)]
        )

    window = penguins.window
    window.controller.pinning.pin()
    penguins.set("max_depth", "2")
    before, light, n_widgets = penguins.state.shown.run, lightness(), len(window.findChildren(QWidget))
    penguins.choose(window.menus.looks, "&Dark")
    assert lightness() < 80 < 200 < light
    assert window.pages["model"].tree.canvas.projection.layout.routed is penguins.state.shown.routed
    penguins.choose(window.menus.looks, "&Light")
    assert lightness() == pytest.approx(light, abs=2)
    penguins.qtbot.waitUntil(lambda: len(window.findChildren(QWidget)) == n_widgets)
    assert penguins.state.shown.run is before
    assert window.controller.history.can_step(-1)


def test_following_a_row_in_the_table_keeps_a_selection_made_elsewhere(penguins):
    penguins.window.controller.selection.select_rows(chosen := RowSet(np.arange(5)))
    penguins.click_cell(penguins.turn_to("data").rows.grid, 2, 1)
    assert (penguins.state.request.selected_rows, penguins.state.view.selection.row) == (chosen, 2)


def test_the_worst_predictions_are_listed_worst_first(open_window):
    app = open_window(target="body_mass_g")
    rows = app.turn_to("data").rows
    app.choose(rows.showing.menu(), "Worst")
    assert rows.grid.scored_table.result("error").abs().iloc[rows.grid.rows].is_monotonic_decreasing


def test_a_skewed_target_spreads_over_the_colours():
    y = np.random.default_rng(0).lognormal(0, 1.5, 2000)
    source = Source.of("table", pd.DataFrame({"x": np.sin(y), "y": y}))
    shades = Palette.of(prepare(source, source.usual_task())).shades(np.sort(y))
    assert (np.diff(shades) >= 0).all()
    assert np.median(shades) > SHADES / 4


def test_a_figure_has_whole_names_and_every_bar(open_window):
    names = [f"Question {number}: how satisfied were you with the service last year?" for number in range(30)]
    table = pd.DataFrame(np.random.default_rng(0).random((200, 30)), columns=names)
    app = open_window(table.assign(y=table[names[0]] > 0.5), model=fv.DecisionTreeClassifier())
    assert names[0] in app.tree.figure().encoded(".svg").decode()
    drawing = app.turn_to("explain").drivers.figure().encoded(".svg").decode()
    assert all(name in drawing for name in names)


@pytest.mark.default_trees
def test_a_pinned_figure_names_the_pinned_model(penguins):
    penguins.click(penguins.window.model.pin)
    penguins.pick(penguins.window.model.learner, "AdaBoost")
    pinned, now = (exported_svg(penguins, pane) for pane in (penguins.page.pinned.tree, penguins.tree))
    assert b"Random forest of 100" in pinned
    assert b"AdaBoost of" in now


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
def test_every_line_with_data_shows_on_its_plot(open_window, target):
    app, n_lines = open_window(target=target), 0
    app.window.controller.view.choose_column("bill_length_mm")
    app.window.controller.view.choose_curve("roc")
    for name in PAGES:
        for plot in filter(QWidget.isVisible, app.turn_to(name).findChildren(Plot)):
            for line in plot.getPlotItem().items:
                if isinstance(line, PlotLine) and len(line.getData()[0]) > 1:
                    before = app.picture(plot)
                    line.hide()
                    assert app.picture(plot) != before, plot.accessibleName()
                    n_lines += 1
    assert n_lines >= 8


def test_the_arrow_keys_move_through_the_confusion_matrix(open_window):
    app = open_window(target="sex")
    confusion = app.turn_to("evaluate").confusion
    app.press(confusion.matrix, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Down)
    assert str(app.state.request.selected_rows.name).startswith("male predicted as female")
    assert len(app.state.request.selected_rows.rows) == confusion.confusion.matrix[1, 0]


def test_a_run_is_restored_and_a_learner_chosen_by_keyboard(open_window):
    app = open_window(model=fv.RandomForestClassifier(5))
    app.pick(app.window.model.learner, "Single tree")
    runs = app.improve("runs")
    app.press(runs.table, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert app.state.request.settings.learner == "forest"
    app.choose(runs.showing.menu(), "Learners")
    app.press(runs.comparison.entries, Qt.Key.Key_Down)
    assert app.state.request.settings.learner == "adaboost"
