"""A seeded user who clicks, types, uses the menus and answers dialogs, often without waiting."""

import random
from collections import Counter

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QHelpEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)
from shiboken6 import isValid

from forestviz.analysis.rowset import RowSet
from forestviz.gui.views.tree.canvas import Canvas
from forestviz.gui.widgets.controls import Dropdown
from forestviz.gui.widgets.grid import Grid
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.sliders import Slider
from forestviz.gui.widgets.text import PaintedWidget
from forestviz.gui.widgets.tiles import Tiles
from forestviz.table.source import Source
from forestviz.text.language import tr
from tests.gui.driver import LEFT, menu_entries
from tests.tables import mixed_table

Key = Qt.Key
KEYS = [Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right, Key.Key_Space, Key.Key_Plus]
# No count here is so large that it would ask for a slow forest.
TEXTS = ["", " ", "0", "1", "3", "-1", "0.5", "20%", "1e999", "1,5", "a", "<b>&", "类", "(", "{0}"]
CONDITIONS = ["{}", "{} > 1", "{} = a", "[{}] * 2", "[{}] > 0"]
MOST_DIALOGS = 4  # One answer may bring up the next.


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
    yield pd.DataFrame({f"x{number}": np.roll(noise, number)[:40] for number in range(25)})


class RandomUser:
    def __init__(self, app, seed, folder):
        self.app, self.window, self.folder = app, app.window, folder
        self.random = random.Random(seed)
        self.used = Counter()  # Commands, by `name_of`.
        self.avoids = lambda way, action: False
        self.fills_dialogs = 0.6  # How often.
        table = mixed_table(0, True, 90)
        table.to_csv(folder / "next.csv", index=False)
        QApplication.clipboard().setText(table.to_csv(sep="\t", index=False))

    def step(self):
        weights = {
            self.use_a_command: 5,
            self.type: 3,
            self.click_a_picture: 3,
            self.press_a_button: 3,
            self.pick: 2,
            self.turn_the_page: 1.5,
            self.slide: 1,
            self.press_a_key: 1,
            self.scroll: 1,
            self.point: 1,
            self.right_click: 1,
            self.select_rows: 1.5,
            self.travel: 1,
            self.go_along_the_timeline: 1,
            self.escape: 1,
            self.save_or_reopen: 1,
            self.open_a_table: 0.3,
            self.resize: 0.2,
        }
        self.random.choices(list(weights), list(weights.values()))[0]()

    # Commands

    def commands(self):
        """Those of the menus, and those that only have a key. Quit would end the test."""
        menus = self.window.menus
        return [
            (way, action)
            for way, action in menu_entries([*menus.bars, menus])
            if action.menuRole() != QAction.MenuRole.QuitRole and not self.avoids(way, action)
        ]

    def name_of(self, way, action):
        """Every pane has the same exports, and one recent file is like another."""
        is_recent_file = self.window.menus.recent in way and action is not way[-1].actions()[-1]
        return (way[0].title() if way else "", "A recent file" if is_recent_file else action.text())

    def usable_commands(self):
        return [
            (way, action)
            for way, action in self.commands()
            if action.isEnabled() and action.isVisible() and all(menu.isEnabled() for menu in way)
        ]

    def use_a_command(self):
        """A menu first, or the samples and lessons would crowd out the rest. Then one of its least used."""
        usable = self.usable_commands()
        top = self.random.choice(list(dict.fromkeys(way[:1] for way, _ in usable)))
        self.use_the_least_used([(way, action) for way, action in usable if way[:1] == top])

    def use_the_least_used(self, commands):
        way, action = min(commands, key=lambda each: (self.used[self.name_of(*each)], self.random.random()))
        self.used[self.name_of(way, action)] += 1
        action.trigger()

    # The window

    def any_of(self, kind, within=None):
        # A presentation takes the body out of the window, and the editor of lessons is a window of its own.
        roots = [within] if within else [self.window, self.window.columns, self.window.authoring.editor]
        found = dict.fromkeys(each for root in filter(None, roots) for each in root.findChildren(QWidget))
        usable = [each for each in found if isinstance(each, kind) and each.isVisible() and each.isEnabled()]
        return self.random.choice(usable or [None])

    def any_place(self):
        areas = [self.any_of(kind) for kind in (Plot, Grid, Tiles)] + [self.window.data.columns]
        widgets = [self.any_of(PaintedWidget), self.any_of(Canvas)]
        widgets += [area.viewport() for area in areas if area is not None]
        widget = self.random.choice([each for each in widgets if each is not None])
        x, y = (self.random.randrange(max(side, 1)) for side in widget.size().toTuple())
        return widget, QPoint(x, y)

    def click_a_picture(self):
        widget, point = self.any_place()
        self.app.qtbot.mouseClick(widget, LEFT, pos=point)

    def right_click(self):
        widget, point = self.any_place()
        QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))

    def point(self):
        widget, point = self.any_place()
        QApplication.sendEvent(widget, QHelpEvent(QHelpEvent.Type.ToolTip, point, point))

    def scroll(self):
        self.window.controller.player.pause()
        self.app.scroll(*self.any_place(), self.random.randint(-8, 8))

    def press_a_button(self, within=None):
        if (button := self.any_of(QAbstractButton, within)) is None:
            return
        if (menu := button.menu() if hasattr(button, "menu") else None) is None:
            button.click()
        else:  # A click would wait until the menu closes.
            menu.aboutToShow.emit()
            self.choose_from(menu)

    def choose_from(self, menu):
        if actions := [action for _, action in menu_entries([menu]) if action.isEnabled()]:
            self.random.choice(actions).trigger()

    def pick(self, within=None):
        if (dropdown := self.any_of(Dropdown, within)) and dropdown.count():
            dropdown.setCurrentIndex(place := self.random.randrange(dropdown.count()))
            dropdown.activated.emit(place)

    def slide(self):
        if slider := self.any_of(Slider):
            most = 8 if slider.label.text in (tr("Trees"), tr("Rounds")) else 99
            slider.track.setValue(self.random.randint(0, min(slider.track.maximum(), most)))

    def type(self, within=None):
        """The settings have many fields, so the kind of field is drawn first."""
        fields = [self.any_of(QLineEdit | QPlainTextEdit, within) for _ in range(6)]
        kinds = {(type(each), each.objectName()): each for each in fields if each and not each.isReadOnly()}
        if not kinds:
            return
        field = self.random.choice(list(kinds.values()))
        name = self.random.choice(list(self.app.state.results.dataset.source.traits))
        text = self.random.choice(
            self.random.choice([TEXTS, TEXTS, [each.format(name) for each in CONDITIONS]])
        )
        field.selectAll()
        field.insert(text) if isinstance(field, QLineEdit) else field.insertPlainText(text)
        if within is None:
            self.app.qtbot.keyClick(field, self.random.choice([Key.Key_Return] * 4 + [Key.Key_Escape]))

    def press_a_key(self):
        self.app.qtbot.keyClick(self.app.canvas, self.random.choice(KEYS))

    def escape(self):
        self.app.qtbot.keyClick(self.window, Key.Key_Escape)

    def turn_the_page(self):
        if self.app.state.layout.lesson and self.random.random() < 0.8:
            self.app.qtbot.keyClick(self.window, Key.Key_PageDown)
        else:
            self.random.choice(list(self.window.menus.tabs.buttons.values())).click()

    def select_rows(self):
        selection = self.window.controller.selection
        if self.random.random() < 0.6:
            selection.select_row(self.random.randrange(90))
        else:
            selection.select_rows(RowSet(np.arange(self.random.randrange(4))))

    def travel(self):
        self.window.controller.travel(self.random.choice([-1, -1, 1]))

    def go_along_the_timeline(self):
        self.window.controller.timeline.go_to_step(self.random.randrange(9))

    def save_or_reopen(self):
        project = self.folder / "work.forestviz"
        if project.exists() and self.random.random() < 0.4:
            self.window.controller.opening.open(project)
        else:
            self.window.document.save_to(project)

    def open_a_table(self):
        self.window.controller.opening.open(Source.of("next", self.random.choice(list(awkward_tables()))))

    def resize(self):
        self.window.resize(self.random.choice([1024, 1280, 1440]), self.random.choice([640, 900]))

    # Menus and dialogs that have come up

    def shown(self, kind):
        """The one that opened last, if any. It may belong to the editor or to a presentation."""
        roots = filter(None, [self.window, self.window.columns, self.window.authoring.editor])
        found = [each for root in roots for each in root.findChildren(kind) if each.isVisible()]
        return found[-1] if found else None

    def deal_with_popups(self):
        if (menu := self.shown(QMenu)) is not None:
            menu.close()
            self.choose_from(menu)
        for _ in range(MOST_DIALOGS):
            if (dialog := self.shown(QDialog)) is None:
                return
            if self.random.random() < self.fills_dialogs or isinstance(dialog, QMessageBox):
                self.fill(dialog)
            else:
                dialog.reject()
        while (dialog := self.shown(QDialog)) is not None:
            dialog.reject()

    def fill(self, dialog):
        if isinstance(dialog, QFileDialog):
            self.name_a_file(dialog)
        elif isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons()).click()
        else:
            for act in self.random.choices([self.type, self.type, self.pick, self.tick], k=3):
                act(dialog)
            self.window.controller.player.pause()
            self.app.settle()
            main = self.any_of(QAbstractButton, dialog) if isValid(dialog) else None
            if main is not None:
                (dialog.findChild(QAbstractButton, "primary") or main).click()

    def tick(self, dialog):
        button = self.any_of(QAbstractButton, dialog)
        if button is not None and button.isCheckable():
            button.click()

    def name_a_file(self, dialog):
        """Any file that the test has made may be opened, whatever its kind."""
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptOpen:
            path = self.random.choice(sorted(each for each in self.folder.iterdir() if each.is_file()))
        else:
            dialog.selectNameFilter(kind := self.random.choice(dialog.nameFilters()))
            dialog.filterSelected.emit(kind)
            path = self.folder / f"{self.random.randrange(10**9)}.{dialog.defaultSuffix()}"
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
