"""Seeded use of the whole window on awkward tables. The fixture fails on any exception."""

import gc
import os
from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QWidget

import forestviz as fv
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.shell.base_window import change_language
from forestviz.model.tree import Tree
from forestviz.resources import shipped_lessons
from forestviz.text.catalogue import current_language
from tests.gui.random_user import RandomUser, awkward_tables

pytestmark = pytest.mark.usefixtures("few_trees")

STEPS = int(os.environ.get("FORESTVIZ_RANDOM_STEPS", "40"))
FIRST_SEED = int(os.environ.get("FORESTVIZ_RANDOM_SEED", "0"))
N_REFITS = max(STEPS // 2, 30)


@pytest.fixture
def new_user(open_window, tmp_path):
    def make(table):
        (folder := tmp_path / "files").mkdir()
        return RandomUser(open_window(list(awkward_tables())[table]), FIRST_SEED + table, folder)

    yield make
    if current_language() != "en":
        change_language("en")


@pytest.mark.parametrize("table", range(5))
def test_the_views_agree_with_the_model_after_any_use(new_user, table):
    use_at_random(new_user(table))


@pytest.mark.parametrize("table", [0, 1])
def test_any_use_works_in_a_made_up_language_and_shows_no_english(shown_text, new_user, table, tmp_path):
    user = new_user(table)

    def brings_english(way, action):
        """The samples and the lessons have words of their own, and so do the files and code of dialogs."""
        menus = user.window.menus
        return bool({menus.samples, menus.lessons, menus.languages, menus.recent}.intersection(way))

    user.avoids, user.fills_dialogs = brings_english, 0
    use_at_random(user, shown_text.read)
    assert shown_text.untranslated(*awkward_tables(), also=f"next.csv work.forestviz {user.folder}") == []


def use_at_random(user, look_at=lambda window: None):
    user.app.paints_every_frame = True
    for _ in range(STEPS):
        user.step()
        user.deal_with_popups()
        QApplication.processEvents()
        if user.random.random() < 0.4:
            check_views(user)
            look_at(user.window)
    user.step()  # The window closes in the middle of whatever this starts.
    user.fills_dialogs = 0
    user.deal_with_popups()
    strays = [each for each in QApplication.topLevelWidgets() if type(each) is QWidget and each.isVisible()]
    assert all(each.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen) for each in strays)  # A figure's.


def check_views(user):
    app = user.app
    app.window.controller.player.pause()
    state = app.settle().state
    assert not state.status.activity
    if state.shown.run is None or state.is_stale:  # Training was cancelled, or is not automatic.
        app.window.controller.training.train()
        return
    assert state.shown.routed.whole.kept is state.results.full_run.model.trees[state.tree_index]
    assert not app.canvas.isVisible() or app.canvas.projection.layout.routed is state.shown.routed
    assert not app.surface.isVisible() or app.surface.surface_grid.scene.dataset is state.shown.run.dataset
    if state.view.page == "data" and (grid := app.window.pages["data"].rows.grid).isVisible():
        assert grid.scored_table.target == state.results.dataset.task.target
        assert len(grid.scored_table.frame) == len(state.results.dataset.source.frame)
    ensemble, evaluation = app.window.pages["forest"], app.window.pages["evaluate"]
    for pane in (app.window.pages["explain"].effect, ensemble.mistakes):
        assert not pane.isVisible() or pane.result is None or pane.result.run is state.shown.run
    if evaluation.scores.isVisible() and state.results.evaluated is not None:
        assert state.results.evaluated.dataset is state.shown.run.dataset


def test_the_random_user_can_reach_every_command(new_user):
    """It takes any that it has not used. When none of those applies, it does something that may let one."""
    user = new_user(0)
    window, known = user.window, set()
    user.fills_dialogs = 0
    ways_on = [
        lambda: window.controller.opening.open(user.folder / "next.csv"),
        lambda: window.controller.settings.choose_learner("forest"),
        lambda: window.controller.view.show_page("data"),
        lambda: window.controller.selection.select_rows(RowSet(np.arange(3))),
        lambda: window.controller.settings.change("random_state", user.random.randrange(1000)),
        lambda: window.controller.travel(-1),
        lambda: window.controller.pinning.pin(),
        lambda: window.authoring.add_view(),
        lambda: window.controller.opening.open(shipped_lessons()[0]),
    ]
    for way_on in ways_on * 2:
        way_on()
        while True:
            check_views(user)
            user.deal_with_popups()
            known |= {user.name_of(*each) for each in user.commands()}
            if not (
                unused := [each for each in user.usable_commands() if not user.used[user.name_of(*each)]]
            ):
                break
            user.use_the_least_used(unused)
            return_to_english(user)
        if known <= user.used.keys():
            break
    assert len(known) > 80
    assert not (unreached := sorted(known - user.used.keys())), str(unreached)


def return_to_english(user):
    """Commands are known by their English text."""
    if current_language() != "en":
        before = user.window.menus
        change_language("en")
        user.app.qtbot.waitUntil(lambda: user.window.menus is not before)


def test_refits_leave_nothing_behind(open_window, monkeypatch):
    monkeypatch.setattr("forestviz.gui.control.history._MOST_STEPS", 5)
    monkeypatch.setattr("forestviz.gui.control.history._MOST_PAST_RUNS", 5)
    app, counts = open_window(model=fv.RandomForestClassifier(5)), []
    for seed in range(N_REFITS):
        app.window.controller.settings.change("random_state", seed)
        app.settle()
        if seed in (N_REFITS // 2, N_REFITS - 1):
            gc.collect()
            kinds = Counter(type(each) for each in gc.get_objects())
            counts.append([kinds[Run], kinds[Tree], kinds[RoutedTree], len(app.window.findChildren(QObject))])
    assert (np.subtract(counts[1], counts[0]) <= [0, 0, 0, 5]).all()  # A few widgets come and go.
