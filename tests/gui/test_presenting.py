"""Presenting, worked through the magnified window as a teacher would."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

import forestviz as fv
from forestviz.gui.files.locations import remembered
from forestviz.gui.look import theme
from forestviz.gui.shell.text_size import TextSize
from forestviz.gui.widgets.text import Line
from forestviz.table.samples import SAMPLES
from tests.gui.painted_text import faults, painted_text, present

pytestmark = pytest.mark.usefixtures("few_trees")
CTRL = Qt.KeyboardModifier.ControlModifier
WEATHER = next(sample.path for sample in SAMPLES if sample.path.stem == "weather_nominal")


def texts(app):
    return {each.text: each for each in painted_text(app.window)}


def click(app, widget, point=None):
    """On the screen, where the magnified widget is seen."""
    magnifier, point = app.window.centralWidget(), widget.rect().center() if point is None else point
    app.click(magnifier.viewport(), magnifier.mapFromScene(widget.mapTo(widget.window(), point)))


def activate(app):
    app.window.activateWindow()
    app.qtbot.waitUntil(app.window.isActiveWindow)


def test_the_measure_finds_small_clipped_and_elided_text(qtbot):
    qtbot.addWidget(window := QWidget())
    small, fine, clipped = QLabel("Small"), QLabel("Fine"), QLabel("Wider than its label")
    line = Line("A line that is too long", 20)
    box = QHBoxLayout(window)
    for label, size in ((small, 17), (fine, 18), (clipped, 20)):
        label.setFont(theme.font(size))
        box.addWidget(label)
    box.addWidget(line)
    for narrow in (clipped, line):
        narrow.setFixedWidth(70)
    window.show()
    *found, elided = faults(window)
    assert found == ["17.0 pixels: Small", "clipped: Wider than its label"]
    assert elided.startswith("elided: A li")


def test_every_page_and_panel_can_be_read_and_has_the_key(penguins):
    app, controller = present(penguins), penguins.window.controller
    assert faults(app.window) == []
    for page in ("data", "forest", "explain", "evaluate", "model"):
        controller.view.show_page(page)
        assert faults(present(app).window, may_elide=True) == [], page
        lowest = sorted(painted_text(app.window), key=lambda each: each.box.top())[-4:]
        assert {each.text for each in lowest} == {"species", "Adelie", "Chinstrap", "Gentoo"}
    controller.layout.show_inspector(True)
    assert faults(present(app).window, may_elide=True) == []
    controller.selection.select_row(0)
    assert faults(present(app).window, may_elide=True) == []
    controller.layout.show_inspector(False)
    controller.layout.show_settings(True)
    assert faults(present(app).window, may_elide=True) == []
    controller.layout.show_settings(False)
    for width, height, least in ((1280, 720, 16.8), (1920, 1080, 25.3), (1024, 768, 14.9)):
        assert faults(present(app, width, height).window, least) == [], width

    app.window.presenter.toggle()
    assert texts(app.settle())["training"].pixels == 11
    assert not app.window.colour_key.isVisible()


def test_a_small_tree_is_enlarged_and_takes_clicks_and_its_tools_are_in_a_menu(open_window):
    app = open_window(WEATHER, model=fv.DecisionTreeClassifier(max_depth=1))
    before = app.card(()).width()
    present(app).page.tree.fill_button.click()
    assert app.settle().card(()).width() == pytest.approx(2 * before, abs=2)
    assert app.canvas.rect().contains(app.card((1,)).toRect())
    click(app, app.canvas, app.card((1,)).center().toPoint())
    assert app.state.view.selection.path == (1,)
    assert texts(app).keys().isdisjoint({"Find", "Fit", "Mark noise", "↓"})
    app.choose(app.tree.header.more.menu(), "Mark noise")
    assert {"Mark noise", "gain kept  0"} <= texts(app).keys()


def test_the_text_size_follows_keys_the_mouse_and_the_menu_and_is_remembered(open_window):
    app = present(open_window(WEATHER, model=fv.DecisionTreeClassifier(max_depth=1)))
    window, bar = app.window, app.window.presenter.bar

    def percent():
        return round(texts(app.settle())["play"].pixels / 18 * 100)

    app.qtbot.mouseMove(window.windowHandle(), QPoint(683, 300))
    assert (percent(), bar.isVisible()) == (100, False)
    app.qtbot.mouseMove(window.windowHandle(), QPoint(683, 2))
    app.qtbot.waitUntil(bar.isVisible)
    app.click(bar.larger)
    assert (percent(), bar.percent.text()) == (115, "115%")
    activate(app)
    for key, wanted in (("0", 100), ("-", 85), ("-", 70), ("-", 70), ("=", 85), ("+", 100), ("+", 115)):
        app.qtbot.keyClick(window.centralWidget(), key, CTRL)
        assert percent() == wanted
    app.click(bar.leave)
    assert not app.state.layout.presenting
    app.choose(window.menus.text_sizes, "150%")
    assert TextSize(window).percent == 150
    assert faults(present(app).window, 26, may_elide=True) == []


@pytest.mark.parametrize("kept", ["huge", 5000, ["1", "2"]])
def test_a_damaged_text_size_is_ignored(qapp, kept):
    remembered().setValue("presenting/text_size", kept)
    assert TextSize(None).percent == 100
