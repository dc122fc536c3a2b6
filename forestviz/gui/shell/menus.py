"""The bar at the top: the menus, and the tabs of the pages."""

import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QFrame, QMenuBar, QSizePolicy, QWidget

from forestviz.analysis.arithmetic.catalogue import usual_formula
from forestviz.analysis.view import PageName
from forestviz.gui.control.controller import Controller
from forestviz.gui.files.applying import Applying
from forestviz.gui.files.document import Document
from forestviz.gui.files.exports import Exports
from forestviz.gui.files.lessons.authoring import Authoring
from forestviz.gui.files.locations import recent_files, remembered, set_recent
from forestviz.gui.pages.stack import Pages
from forestviz.gui.parts.formula_dialog import ask_for_formula
from forestviz.gui.shell.base_window import follow_look
from forestviz.gui.shell.commands import Commands, Menu, has_many_trees, has_model, has_table
from forestviz.gui.shell.export_menu import ExportMenu
from forestviz.gui.shell.help import show_about, show_keys
from forestviz.gui.shell.language_menu import LanguageMenu
from forestviz.gui.shell.lesson_menu import LessonMenu
from forestviz.gui.shell.presenting import Presenter
from forestviz.gui.shell.text_size import TextSizeMenu
from forestviz.gui.store.state import State
from forestviz.gui.widgets.boxes import boxed, row
from forestviz.gui.widgets.controls import Segments
from forestviz.gui.widgets.keys import with_keys
from forestviz.gui.widgets.text import literal, tip
from forestviz.table.generators import SHAPES, Generated
from forestviz.table.reading import Pasted
from forestviz.table.samples import SAMPLES
from forestviz.table.source import Source
from forestviz.text.language import tr, translatable

HAS_SYSTEM_BAR = sys.platform == "darwin"  # The menus are then at the top of the screen.

_Keys = QKeySequence.StandardKey
_PAGE_LABELS: dict[PageName, tuple[str, str]] = {  # On its tab, and in the list of keys.
    "data": (translatable("Data"), translatable("Data page")),
    "model": (translatable("Model"), translatable("Model page")),
    "forest": (translatable("Forest"), translatable("Forest page")),
    "explain": (translatable("Explain"), translatable("Explain page")),
    "evaluate": (translatable("Evaluate"), translatable("Evaluate page")),
}


class MenuTargets(NamedTuple):
    """What the menus act on."""

    controller: Controller
    document: Document
    exports: Exports
    applying: Applying
    authoring: Authoring
    pages: Pages
    presenter: Presenter
    read_again: Callable[[], None]
    go_to_candidates: Callable[[], None]
    quit: Callable[[], None]


class MenuBar(QFrame):
    def __init__(self, window: QWidget, targets: MenuTargets) -> None:
        super().__init__()
        self._window = window
        self._targets = targets
        self._controller = targets.controller
        self._store = targets.controller.store
        self.commands = Commands(window, self._store)
        self.setObjectName("bar")
        self.tabs = Segments({name: tr(tab) for name, (tab, _) in _PAGE_LABELS.items()})
        self.file = self._file_menu()
        self.edit = self._edit_menu()
        self.samples = self._samples_menu()
        self.model = self._model_menu()
        self.view = self._view_menu()
        self.lessons = LessonMenu(self.commands, targets.document, targets.authoring, window)
        self.export = ExportMenu(self.commands, self._controller, targets.exports, targets.pages, self)
        self.help = self._help_menu()
        self._add_keys_of_buttons()
        self._arrange(
            [self.file, self.edit, self.samples, self.model, self.view],
            [self.lessons, self.export, self.help],
        )
        self.tabs.chosen.connect(self._controller.view.show_page)
        self._store.changed.connect(self._refresh)
        targets.document.changed.connect(self._refresh)
        self._refresh()

    def _arrange(self, left: list[Menu], right: list[Menu]) -> None:
        if HAS_SYSTEM_BAR:  # It shows one bar of a window, and no more.
            self.bars = [_filled(QMenuBar(self._window), left + right)]
            box = row(None, self.tabs, None)
        else:
            self.bars = [_filled(QMenuBar(nativeMenuBar=False), menus) for menus in (left, right)]
            box = row(boxed(row(self.bars[0], None)), self.tabs, boxed(row(None, self.bars[1])))
        for place in (0, 2):
            box.setStretch(place, 1)
        box.setContentsMargins(6, 4, 6, 5)
        self.setLayout(box)

    def _file_menu(self) -> Menu:
        menu, document = Menu(tr("&File"), self), self._targets.document
        add = partial(self.commands.add, menu)
        add(tr("&Open…"), document.choose, _Keys.Open)
        self.recent = menu.submenu(tr("Open &recent"))
        menu.aboutToShow.connect(self._list_recent)
        add(tr("&Paste a table"), lambda: document.open(Pasted(QApplication.clipboard().text())), _Keys.Paste)
        add(tr("&Import choices…"), self._targets.read_again, when=_has_origin)
        menu.addSeparator()
        add(tr("&Save"), document.save, _Keys.Save, has_table)
        add(tr("Save &as…"), document.save_as, "Ctrl+Shift+S", has_table)
        add(tr("Save the model &without its table…"), document.save_without_table, when=has_model)
        menu.addSeparator()
        add(tr("&Quit"), self._targets.quit, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
        return menu

    def _list_recent(self) -> None:
        add = partial(self.commands.add, self.recent)
        self.recent.clear()
        for path in (paths := recent_files()):
            add(literal(f"{path.name}  –  {path.parent}"), partial(self._targets.document.open, path))
        self.recent.addSeparator()
        add(tr("Clear this list"), partial(set_recent, []))
        self.recent.setEnabled(bool(paths))

    def _edit_menu(self) -> Menu:
        menu, controller = Menu(tr("&Edit"), self), self._controller
        add = partial(self.commands.add, menu)
        add(
            tr("&Undo"), partial(controller.travel, -1), _Keys.Undo, lambda _: controller.history.can_step(-1)
        )
        add(tr("&Redo"), partial(controller.travel, 1), _Keys.Redo, lambda _: controller.history.can_step(1))
        menu.addSeparator()
        add(_with_escape_key(tr("&Clear the selection")), controller.selection.clear)
        add(
            tr("&Leave the selected rows out"),
            controller.table.leave_out,
            when=lambda state: len(state.chosen_rows),
        )
        add(
            tr("&Put all rows back"), partial(controller.table.change_task, left_out=()), listed=_has_left_out
        )
        menu.addSeparator()
        add(tr("&New column…"), partial(ask_for_formula, controller, self._window), when=has_table)
        add(tr("Try another &split"), self._targets.go_to_candidates, "Ctrl+E", has_model)
        return menu

    def _samples_menu(self) -> Menu:
        menu = Menu(tr("&Samples"), self)
        add = partial(self.commands.add, menu)
        menu.setToolTipsVisible(True)
        for sample in SAMPLES:
            add(sample.title, partial(self._targets.document.open, sample.path)).setToolTip(
                tip(sample.credit)
            )
        menu.addSeparator()
        self.shapes = menu.submenu(tr("&Generate"))
        for name, shape in SHAPES.items():
            self.commands.add(self.shapes, shape.title, partial(self._generate, name))
        add(tr("Paint &classes"), partial(self._generate, "plane"))
        add(tr("Paint a c&urve"), partial(self._generate, "curve"))
        return menu

    def _generate(self, shape: str) -> None:
        self._targets.document.open(Source.made(Generated(shape)))

    def _model_menu(self) -> Menu:
        menu, controller = Menu(tr("&Model"), self), self._controller
        add = partial(self.commands.add, menu)
        add(tr("&Train"), controller.training.train, "Ctrl+Return", has_table)
        add(tr("P&in, to compare"), controller.pinning.pin, "Ctrl+D", has_model)
        add(tr("&Unpin"), controller.pinning.unpin, listed=lambda state: state.results.pinned)
        menu.addSeparator()
        add(tr("&Next tree"), partial(self._step_tree, 1), "Ctrl+]", has_many_trees)
        add(tr("&Previous tree"), partial(self._step_tree, -1), "Ctrl+[", has_many_trees)
        menu.addSeparator()
        add(tr("N&ew case"), controller.selection.start_new_case, "Ctrl+N", has_model)
        add(tr("&Apply to another table…"), self._targets.applying.choose, when=has_model)
        return menu

    def _step_tree(self, step: int) -> None:
        self._controller.selection.select_tree(self._store.state.tree_index + step)

    def _view_menu(self) -> Menu:
        menu, presenter = Menu(tr("&View"), self), self._targets.presenter
        add = partial(self.commands.add, menu)
        add(tr("&Settings panel"), self._toggle_settings, "Ctrl+1", ticked=lambda s: s.layout.show_settings)
        add(tr("&Inspector"), self._toggle_inspector, "Ctrl+2", ticked=lambda s: s.layout.show_inspector)
        add(
            tr("Wor&ked formulas"),
            self._toggle_formulas,
            when=_may_choose_panes,
            ticked=lambda state: state.view.formula is not None,
        )
        add(
            tr("Ro&ws as dots"),
            self._toggle_dots,
            when=_may_choose_panes,
            ticked=lambda state: state.view.show_dots,
        )
        menu.addSeparator()
        add(tr("&Present"), presenter.toggle, "F5")
        self.text_sizes = TextSizeMenu(presenter.text_size, menu)
        menu.addMenu(self.text_sizes)
        menu.addSeparator()
        self.looks = menu.submenu(tr("&Appearance"))
        self._fill_looks()
        self.languages = LanguageMenu(menu)
        return menu

    def _toggle_settings(self) -> None:
        self._controller.layout.show_settings(not self._store.state.layout.show_settings)

    def _toggle_inspector(self) -> None:
        self._controller.layout.show_inspector(not self._store.state.layout.show_inspector)

    def _toggle_formulas(self) -> None:
        state, view = self._store.state, self._controller.view
        if state.view.formula is not None:
            view.show_formula(None)
        elif state.shown.run is not None:
            view.show_formula(usual_formula(state.shown.run))
            view.show_page("model")

    def _toggle_dots(self) -> None:
        self._controller.view.show_page("model")
        self._controller.view.show_dots(not self._store.state.view.show_dots)

    def _fill_looks(self) -> None:
        group = QActionGroup(self)
        looks = {"system": tr("As the &system"), "light": tr("&Light"), "dark": tr("&Dark")}
        for look, text in looks.items():
            action = group.addAction(self.commands.add(self.looks, text, partial(_choose_look, look)))
            action.setCheckable(True)
            action.setChecked(remembered().value("look", "system") == look)

    def _help_menu(self) -> Menu:
        menu = Menu(tr("&Help"), self)
        add = partial(self.commands.add, menu)
        add(tr("&Keys and mouse"), partial(show_keys, self._window, self.commands.with_keys), "F1")
        add(tr("&About forestviz"), partial(show_about, self._window)).setMenuRole(QAction.MenuRole.AboutRole)
        return menu

    def _add_keys_of_buttons(self) -> None:
        """The tabs and the timeline are in sight, so no menu repeats them."""
        add, player = partial(self.commands.add, self), self._controller.player
        for number, (name, (_, title)) in enumerate(_PAGE_LABELS.items(), start=1):
            keys = f"Alt+{number}"
            add(tr(title), partial(self._controller.view.show_page, name), keys)
            self.tabs.buttons[name].setToolTip(tip(with_keys(tr(title), keys)))
        add(tr("Play or pause"), player.toggle, "P", has_model)
        add(tr("Step forward"), partial(player.step, 1), ".", has_model)
        add(tr("Step back"), partial(player.step, -1), ",", has_model)

    def _refresh(self) -> None:
        self.tabs.show_value(self._store.state.view.page)
        self.commands.refresh()


def _filled(bar: QMenuBar, menus: list[Menu]) -> QMenuBar:
    bar.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
    for menu in menus:
        bar.addMenu(menu)
    return bar


def _has_origin(state: State) -> bool:
    return state.results.dataset is not None and state.results.dataset.source.origin is not None


def _has_left_out(state: State) -> bool:
    return state.request.task is not None and bool(state.request.task.left_out)


def _may_choose_panes(state: State) -> bool:
    """Whether there is a model whose panes no lesson has chosen."""
    return has_model(state) and not state.layout.panes


def _choose_look(look: str) -> None:
    remembered().setValue("look", look)
    follow_look()


def _with_escape_key(text: str) -> str:
    """The window handles that key itself, so the menu only names it. The system's bar would take the key."""
    return text if HAS_SYSTEM_BAR else text + "\t" + tr("Esc")
