"""Seeded clicks and changes on awkward tables, often without waiting. The fixture fails on any exception."""

import gc
import os
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QMenu, QWidget

import forestviz as fv
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.views.tree.canvas import Canvas
from forestviz.gui.widgets.controls import Dropdown, MenuButton
from forestviz.gui.widgets.grid import Grid
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.sliders import Slider
from forestviz.gui.widgets.text import PaintedWidget
from forestviz.gui.widgets.tiles import Tiles
from forestviz.model.tree import Tree
from forestviz.table.source import Source
from forestviz.text.language import tr
from tests.tables import mixed_table

pytestmark = pytest.mark.usefixtures("few_trees")

STEPS = int(os.environ.get("FORESTVIZ_RANDOM_STEPS", "120"))
KEYS = [Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Space, Qt.Key.Key_Plus]


def awkward_tables():
    noise = np.random.default_rng(0).random(150)
    yield mixed_table(0, True, 90)
    yield mixed_table(1, False, 90)
    yield pd.DataFrame({"x": [1.0, 2.0, 2.5], "y": ["a", "a", "b"]})
    yield pd.DataFrame(
        {
            "w" * 80: noise * 1e7,
            "tiny": noise[::-1] * 1e-3,
            "日期": pd.date_range("2020-01-01", periods=150),
            "far": np.where(noise > 0.9, np.inf, noise + 1e12),
            "rare": np.where(noise > 0.99, "<i>x</i>", None),
            "blank": np.nan,
            "y": [f"<b>类{number % 25}" for number in range(150)],
        }
    )


def act(app, choose, project):
    usable = [each for each in app.window.findChildren(QWidget) if each.isVisible() and each.isEnabled()]

    def any_of(kind):
        return choose.choice([each for each in usable if isinstance(each, kind)] or [None])

    areas = [each.viewport() for each in (any_of(Plot), any_of(Grid), any_of(Tiles)) if each is not None]
    widget = choose.choice([any_of(PaintedWidget), any_of(Canvas) or any_of(PaintedWidget), *areas])
    point = QPoint(choose.randrange(max(widget.width(), 1)), choose.randrange(max(widget.height(), 1)))
    kind = choose.randrange(18)
    if kind == 0 and (slider := any_of(Slider)):
        slider.track.setValue(
            choose.randint(
                0, min(slider.track.maximum(), 8 if slider.label.text in (tr("Trees"), tr("Rounds")) else 99)
            )
        )
    elif kind in (1, 2) and (dropdown := any_of(Dropdown)) and dropdown.count():
        dropdown.activated.emit(choose.randrange(dropdown.count()))
    elif kind == 3 and (chooser := any_of(MenuButton)):
        choose.choice(chooser.menu().actions()).trigger()
    elif kind in (4, 5) and not isinstance(button := any_of(QAbstractButton), MenuButton):
        button.click()
    elif kind == 6:
        app.qtbot.keyClick(app.canvas, choose.choice(KEYS))
    elif kind == 7:
        app.window.controller.player.pause()
        app.scroll(widget, point, choose.randint(-8, 8))
    elif kind == 8:
        QApplication.sendEvent(widget, QHelpEvent(QHelpEvent.Type.ToolTip, point, point))
    elif kind == 9 and choose.random() < 0.3:
        app.window.controller.opening.open(Source.of("next", choose.choice(list(awkward_tables()))))
    elif kind == 9:
        app.window.controller.selection.select_row(choose.randrange(90))
    elif kind == 10:
        app.window.controller.travel(choose.choice([-1, -1, 1]))
    elif kind == 12:
        app.window.controller.timeline.go_to_step(choose.randrange(9))
    elif kind == 13:
        choose.choice(list(app.window.menus.tabs.buttons.values())).click()
    elif kind == 14:
        app.qtbot.keyClick(app.window, Qt.Key.Key_Escape)
        if app.state.shown.run is None or app.state.is_stale:
            app.window.controller.training.train()
    elif kind == 15 and project.exists() and choose.random() < 0.4:
        app.window.controller.opening.open(project)
    elif kind == 15:
        app.window.document.save_to(project)
    elif kind == 16 and choose.random() < 0.15:
        choose.choice(app.window.menus.looks.actions()).trigger()
    elif kind == 16 and choose.random() < 0.2:
        app.window.resize(choose.choice([1024, 1280, 1440]), choose.choice([640, 900]))
    elif kind == 17 and choose.random() < 0.3:
        app.window.controller.table.leave_out()
    elif kind == 11:
        app.window.controller.selection.select_rows(RowSet(np.arange(choose.randrange(4))))
    else:
        app.qtbot.mouseClick(
            choose.choice([widget, app.window.data.columns.viewport()]), Qt.MouseButton.LeftButton, pos=point
        )


def deal_with_popups(app, choose):
    if (menu := app.shown(QMenu)) is not None:
        action = choose.choice(menu.actions())
        menu.close()
        action.trigger()
    while (dialog := app.shown(QDialog)) is not None:
        dialog.reject()


@pytest.mark.parametrize("seed", range(4))
def test_the_views_agree_with_the_model_after_any_use(open_window, seed, tmp_path):
    use_at_random(open_window, seed, tmp_path)


@pytest.mark.parametrize("seed", [0, 1])
def test_any_use_works_in_a_made_up_language_and_shows_no_english(shown_text, open_window, seed, tmp_path):
    use_at_random(open_window, seed, tmp_path, shown_text.read)
    assert shown_text.untranslated(*awkward_tables(), also=f"next work.forestviz {tmp_path}") == []


def use_at_random(open_window, seed, tmp_path, look_at=lambda window: None):
    app, choose = open_window(list(awkward_tables())[seed]), random.Random(seed)
    app.paints_every_frame = True
    for _ in range(STEPS):
        act(app, choose, tmp_path / "work.forestviz")
        deal_with_popups(app, choose)
        QApplication.processEvents()
        if choose.random() < 0.4:
            app.window.controller.player.pause()
            state = app.settle().state
            assert state.shown.routed.whole.kept is state.results.full_run.model.trees[state.tree_index]
            assert not app.canvas.isVisible() or app.canvas.projection.layout.routed is state.shown.routed
            assert (
                not app.surface.isVisible()
                or app.surface.surface_grid.scene.dataset is state.shown.run.dataset
            )
            if state.view.page == "data" and (grid := app.window.pages["data"].rows.grid).isVisible():
                assert grid.scored_table.target == state.results.dataset.task.target
                assert len(grid.scored_table.frame) == len(state.results.dataset.source.frame)
            ensemble, evaluation = app.window.pages["forest"], app.window.pages["evaluate"]
            for pane in (app.window.pages["explain"].effect, ensemble.mistakes):
                assert not pane.isVisible() or pane.result is None or pane.result.run is state.shown.run
            if evaluation.scores.isVisible() and state.results.evaluated is not None:
                assert state.results.evaluated.dataset is state.shown.run.dataset
            assert not state.status.activity
            look_at(app.window)
    act(app, choose, tmp_path / "work.forestviz")  # The window closes in the middle of whatever this starts.
    assert not [each for each in QApplication.topLevelWidgets() if type(each) is QWidget and each.isVisible()]


def test_refits_leave_nothing_behind(open_window, monkeypatch):
    monkeypatch.setattr("forestviz.gui.control.history._MOST_STEPS", 5)
    monkeypatch.setattr("forestviz.gui.control.history._MOST_PAST_RUNS", 5)
    app, counts = open_window(model=fv.RandomForestClassifier(5)), []
    for seed in range(STEPS // 2):
        app.window.controller.settings.change("random_state", seed)
        app.settle()
        if seed in (STEPS // 4, STEPS // 2 - 1):
            gc.collect()
            kinds = Counter(type(each) for each in gc.get_objects())
            counts.append([kinds[Run], kinds[Tree], kinds[RoutedTree], len(app.window.findChildren(QObject))])
    assert (np.subtract(counts[1], counts[0]) <= [0, 0, 0, 5]).all()  # A few widgets come and go.
