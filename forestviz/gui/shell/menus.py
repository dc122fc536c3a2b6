"""The bar at the top: the menus, and the tabs of the pages."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QMenuBar, QSizePolicy, QWidget

from forestviz.analysis.arithmetic.catalogue import usual_formula
from forestviz.analysis.lessons.format import LESSON_SUFFIX, read_lesson
from forestviz.analysis.view import PageName
from forestviz.gui.control.controller import Controller
from forestviz.gui.files.animation import ask_for_animation
from forestviz.gui.files.applying import Applying
from forestviz.gui.files.document import Document
from forestviz.gui.files.exports import Exports, reasons_tip
from forestviz.gui.files.lessons.authoring import Authoring
from forestviz.gui.files.locations import ask_to_open, name_filter, recent_files, remembered, set_recent
from forestviz.gui.files.model_export import ask_for_model_export
from forestviz.gui.files.report import ask_for_report
from forestviz.gui.pages.stack import Pages
from forestviz.gui.parts.formula_dialog import ask_for_formula
from forestviz.gui.shell.base_window import follow_look
from forestviz.gui.shell.help import show_about, show_keys
from forestviz.gui.shell.language_menu import LanguageMenu
from forestviz.gui.shell.presenting import Presenter
from forestviz.gui.shell.text_size import TextSizeMenu
from forestviz.gui.widgets.boxes import boxed, row
from forestviz.gui.widgets.controls import Segments
from forestviz.gui.widgets.text import literal, tip
from forestviz.resources import shipped_lessons
from forestviz.table.generators import SHAPES, Generated
from forestviz.table.reading import Pasted
from forestviz.table.samples import SAMPLES
from forestviz.table.source import Source
from forestviz.text.language import tr, translatable

_Keys = QKeySequence.StandardKey
_PAGE_LABELS: dict[PageName, tuple[str, str]] = {  # On its tab, and in the View menu.
    "data": (translatable("Data"), translatable("&Data page")),
    "model": (translatable("Model"), translatable("&Model page")),
    "forest": (translatable("Forest"), translatable("&Forest page")),
    "explain": (translatable("Explain"), translatable("E&xplain page")),
    "evaluate": (translatable("Evaluate"), translatable("&Evaluate page")),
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
        self._store = targets.controller.store
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self.setObjectName("bar")
        left = QMenuBar()
        right = QMenuBar(nativeMenuBar=False)
        self.file = left.addMenu(tr("&File"))
        self.edit = left.addMenu(tr("&Edit"))
        self.samples = left.addMenu(tr("&Samples"))
        self.model = left.addMenu(tr("&Model"))
        self.view = left.addMenu(tr("&View"))
        self.lessons = right.addMenu(tr("&Lessons"))
        self.export = right.addMenu(tr("E&xport"))
        self.help = right.addMenu(tr("&Help"))
        self.tabs = Segments({name: tr(tab) for name, (tab, _) in _PAGE_LABELS.items()})
        box = row(boxed(row(left, None)), self.tabs, boxed(row(None, right)), margins=(6, 4, 6, 5))
        for place in (0, 2):
            box.setStretch(place, 1)
        for menus in (left, right):
            menus.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setLayout(box)
        self._fill_file()
        self._fill_others()
        self._fill_teaching()
        self._fill_authoring()
        self._fill_export()
        self._fill_looks()
        self.languages = LanguageMenu(self.view)
        self._fill_help()
        self.tabs.chosen.connect(self._turn_to)
        self._store.changed.connect(self._refresh)
        targets.document.changed.connect(self._refresh)
        self._refresh()

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        key: str | _Keys = "",
        when: Callable[[], object] | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcuts(QKeySequence.keyBindings(key) if isinstance(key, _Keys) else [QKeySequence(key)])
        action.triggered.connect(lambda: act())
        if key:
            self._window.addAction(action)  # So that its key works while the bar is hidden.
        if when is not None:
            self._conditions[action] = when
        return action

    def _has_table(self) -> bool:
        return self._store.state.results.dataset is not None

    def _has_model(self) -> bool:
        return self._store.state.shown.run is not None

    def _has_lesson(self) -> bool:
        return self._store.state.layout.lesson is not None

    def _is_free_model(self) -> bool:
        """Whether there is one whose panes no lesson has chosen."""
        return self._has_model() and not self._store.state.layout.panes

    def _has_origin(self) -> bool:
        dataset = self._store.state.results.dataset
        return dataset is not None and dataset.source.origin is not None

    def _has_left_out(self) -> bool:
        return (task := self._store.state.request.task) is not None and bool(task.left_out)

    def _fill_file(self) -> None:
        targets = self._targets
        document = targets.document
        add = partial(self._add, self.file)
        add(tr("&Open…"), document.choose, _Keys.Open)
        self.recent = self.file.addMenu(tr("Open &recent"))
        self.file.aboutToShow.connect(self._list_recent)
        add(tr("&Paste a table"), lambda: document.open(Pasted(QApplication.clipboard().text())), _Keys.Paste)
        add(tr("&Import choices…"), targets.read_again, when=self._has_origin)
        self.file.addSeparator()
        add(tr("&Save"), document.save, _Keys.Save, self._has_table)
        add(tr("Save &as…"), document.save_as, "Ctrl+Shift+S", self._has_table)
        add(tr("Save the model &without its table…"), document.save_without_table, when=self._has_model)
        self.file.addSeparator()
        add(tr("&Quit"), targets.quit, "Ctrl+Q")

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in (paths := recent_files()):
            self._add(
                self.recent,
                literal(f"{path.name}  –  {path.parent}"),
                partial(self._targets.document.open, path),
            )
        self.recent.addSeparator()
        self._add(self.recent, tr("Clear this list"), partial(set_recent, []))
        self.recent.setEnabled(bool(paths))

    def _fill_others(self) -> None:
        targets = self._targets
        controller = targets.controller
        add = self._add
        for text, steps, key in ((tr("&Undo"), -1, _Keys.Undo), (tr("&Redo"), 1, _Keys.Redo)):
            add(
                self.edit,
                text,
                partial(controller.travel, steps),
                key,
                partial(controller.history.can_step, steps),
            )
        self.edit.addSeparator()
        add(self.edit, _with_escape_key(tr("&Clear the selection")), controller.selection.clear)
        add(
            self.edit,
            tr("&Leave the selected rows out"),
            controller.table.leave_out,
            when=lambda: len(self._store.state.chosen_rows),
        )
        add(
            self.edit,
            tr("&Put all rows back"),
            partial(controller.table.change_task, left_out=()),
            when=self._has_left_out,
        )
        self.edit.addSeparator()
        add(
            self.edit,
            tr("&New column…"),
            partial(ask_for_formula, controller, self._window),
            when=self._has_table,
        )
        self.edit.addSeparator()
        add(self.edit, tr("Try another &split"), targets.go_to_candidates, "Ctrl+E", self._has_model)

        self.samples.setToolTipsVisible(True)
        for sample in SAMPLES:
            add(self.samples, sample.title, partial(targets.document.open, sample.path)).setToolTip(
                tip(sample.credit)
            )

        add(self.model, tr("&Train"), controller.training.train, "Ctrl+Return", self._has_table)
        add(
            self.model,
            _with_escape_key(tr("&Cancel")),
            controller.cancel,
            when=lambda: self._store.state.status.activity,
        )
        self.model.addSeparator()
        for text, step, keys in ((tr("&Next tree"), 1, "Ctrl+]"), (tr("&Previous tree"), -1, "Ctrl+[")):
            add(self.model, text, partial(self._step_tree, step), keys, self._has_model)
        self.model.addSeparator()
        add(self.model, tr("N&ew case"), controller.selection.start_new_case, "Ctrl+N", self._has_model)
        add(self.model, tr("&Apply to another table…"), targets.applying.choose, when=self._has_model)

        for number, (name, (_, entry)) in enumerate(_PAGE_LABELS.items(), start=1):
            add(self.view, tr(entry), partial(self._turn_to, name), f"Alt+{number}")
        self.view.addSeparator()
        self._settings_panel = add(self.view, tr("&Settings panel"), self._toggle_settings, "Ctrl+1")
        self._inspector = add(self.view, tr("&Inspector"), self._toggle_inspector, "Ctrl+2")
        self._formulas = add(
            self.view, tr("Wor&ked formulas"), self._toggle_formulas, when=self._is_free_model
        )
        for action in (self._settings_panel, self._inspector, self._formulas):
            action.setCheckable(True)

    def _fill_teaching(self) -> None:
        targets = self._targets
        controller = targets.controller
        add = self._add
        self.samples.addSeparator()
        self.shapes = self.samples.addMenu(tr("&Generate"))
        for name, shape in SHAPES.items():
            add(self.shapes, shape.title, partial(self._generate, name))
        add(self.samples, tr("Paint &classes"), partial(self._generate, "plane"))
        add(self.samples, tr("Paint a c&urve"), partial(self._generate, "curve"))

        self.model.addSeparator()
        add(self.model, tr("P&in, to compare"), controller.pinning.pin, "Ctrl+D", self._has_model)
        add(self.model, tr("&Unpin"), controller.pinning.unpin, when=lambda: self._store.state.results.pinned)
        self.view.addSeparator()
        self._dots = add(self.view, tr("Ro&ws as dots"), self._toggle_dots, when=self._may_choose_panes)
        self._dots.setCheckable(True)
        add(self.view, tr("P&lay or pause"), controller.player.toggle, "P", self._has_model)
        add(self.view, tr("Step &on"), partial(controller.player.step, 1), ".", self._has_model)
        add(self.view, tr("Step &back"), partial(controller.player.step, -1), ",", self._has_model)
        self.view.addSeparator()
        add(self.view, tr("&Present"), targets.presenter.toggle, "F5")
        self.text_sizes = TextSizeMenu(targets.presenter.text_size, self.view)
        self.view.addMenu(self.text_sizes)
        self.lessons.aboutToShow.connect(self._list_lessons)

    def _may_choose_panes(self) -> bool:
        return self._has_model() and not self._store.state.layout.panes

    def _toggle_dots(self) -> None:
        self._turn_to("model")
        self._targets.controller.view.show_dots(not self._store.state.view.show_dots)

    def _generate(self, shape: str) -> None:
        self._targets.document.open(Source.made(Generated(shape)))

    def _list_lessons(self) -> None:
        document = self._targets.document
        if self.lessons.isEmpty():
            for number, path in enumerate(shipped_lessons()):
                lesson = read_lesson(path)
                title = literal(lesson.translated(lesson.title))
                self._add(self.lessons, f"&{number}. {title}", partial(document.open, path))
            self.lessons.addSeparator()
            kinds = name_filter(tr("Lessons"), f"*{LESSON_SUFFIX}")
            ask = partial(ask_to_open, self._window, tr("Open a lesson"), kinds, document.open)
            self._add(self.lessons, tr("&Open a lesson…"), ask)
            self.lessons.addActions(self._writing.actions())

    def _fill_authoring(self) -> None:
        """These wait in a menu of their own until the lessons above them have been read."""
        authoring = self._targets.authoring
        self._writing = QMenu(self)
        add = partial(self._add, self._writing)
        self._writing.addSeparator()
        add(tr("&Add this view as a step"), authoring.add_view, "Ctrl+L", self._has_model)
        add(tr("&New lesson…"), authoring.new_lesson)
        add(tr("&Edit the open lesson…"), authoring.edit_open_lesson, when=self._has_lesson)
        add(tr("S&how the editor"), authoring.show_editor, when=lambda: authoring.editing)
        add(tr("&Save the lesson"), authoring.save, when=lambda: authoring.editing and authoring.editing.step)
        self._writing.addSeparator()
        for text, suffix in ((tr("Export as &PDF slides…"), ".pdf"), (tr("Export as a &web page…"), ".html")):
            add(text, partial(authoring.export_open_lesson, suffix), when=self._has_lesson)
        self.lessons.aboutToShow.connect(self._refresh)

    def _toggle_settings(self) -> None:
        self._targets.controller.layout.show_settings(not self._store.state.layout.show_settings)

    def _toggle_inspector(self) -> None:
        self._targets.controller.layout.show_inspector(not self._store.state.layout.show_inspector)

    def _toggle_formulas(self) -> None:
        state, view = self._store.state, self._targets.controller.view
        if state.view.formula is not None:
            view.show_formula(None)
        elif state.shown.run is not None:
            view.show_formula(usual_formula(state.shown.run))
            view.show_page("model")

    def _fill_export(self) -> None:
        targets = self._targets
        exports = targets.exports
        add = partial(self._add, self.export)
        self._figures: list[QMenu] = []
        self._after_figures = self.export.addSeparator()
        self.export.aboutToShow.connect(self._list_figures)
        add(tr("&All rows, with predictions…"), exports.save_rows, when=self._has_table)
        add(
            tr("&Selected rows…"),
            exports.save_selected_rows,
            when=lambda: self._store.state.request.selected_rows or self._store.state.node,
        )
        add(tr("Predictions for a&nother table…"), targets.applying.choose, when=self._has_model)
        reasons = add(tr("&With each row's reasons"), self._toggle_reasons, when=self._has_model)
        reasons.setCheckable(True)
        reasons.setToolTip(tip(reasons_tip()))
        self.export.setToolTipsVisible(True)
        self.export.addSeparator()
        add(tr("This &tree as rules or DOT…"), partial(exports.save_trees, False), when=self._has_model)
        add(tr("&Every tree as rules or DOT…"), partial(exports.save_trees, True), when=self._has_model)
        self.export.addSeparator()
        add(
            tr("The &model as SQL, Python or ONNX…"),
            partial(ask_for_model_export, targets.controller, exports),
            when=self._has_model,
        )
        add(tr("Copy as &Python"), exports.copy_script, "Ctrl+Shift+C", self._has_model)
        add(
            tr("Playback as a &GIF…"),
            partial(ask_for_animation, targets.controller, exports),
            when=self._has_model,
        )
        add(
            tr("&Report…"),
            partial(ask_for_report, targets.controller, exports, targets.pages),
            when=self._has_model,
        )

    def _toggle_reasons(self) -> None:
        self._targets.exports.adds_reasons = not self._targets.exports.adds_reasons

    def _fill_looks(self) -> None:
        self.looks, group = self.view.addMenu(tr("&Appearance")), QActionGroup(self)
        for look, text in {
            "system": tr("As the &system"),
            "light": tr("&Light"),
            "dark": tr("&Dark"),
        }.items():
            action = group.addAction(self._add(self.looks, text, partial(self._choose_look, look)))
            action.setCheckable(True)
            action.setChecked(remembered().value("look", "system") == look)

    def _choose_look(self, look: str) -> None:
        remembered().setValue("look", look)
        follow_look()

    def _fill_help(self) -> None:
        menus = self.file, self.edit, self.model, self.view, self._writing, self.export
        self._add(self.help, tr("&Keys and mouse"), partial(show_keys, self._window, menus), "F1")
        self._add(self.help, tr("&About forestviz"), partial(show_about, self._window))

    def _list_figures(self) -> None:
        while self._figures:
            self.export.removeAction(self._figures[-1].menuAction())
            self._figures.pop().deleteLater()
        for pane in self._targets.pages.current.panes:
            if pane.isVisible() and pane.export_button.isVisible():
                self._figures.append(QMenu(literal(pane.title.text), self.export))
                self._targets.exports.fill_menu(self._figures[-1], pane)
                self.export.insertMenu(self._after_figures, self._figures[-1])

    def _turn_to(self, page: PageName) -> None:
        self._targets.controller.view.show_page(page)

    def _step_tree(self, step: int) -> None:
        self._targets.controller.selection.select_tree(self._store.state.tree_index + step)

    def _refresh(self) -> None:
        self.tabs.show_value(self._store.state.view.page)
        self._dots.setChecked(self._store.state.view.show_dots)
        self._settings_panel.setChecked(self._store.state.layout.show_settings)
        self._inspector.setChecked(self._store.state.layout.show_inspector)
        self._formulas.setChecked(self._store.state.view.formula is not None)
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))


def _with_escape_key(text: str) -> str:
    """The window handles that key itself, so the menu only names it."""
    return text + "\t" + tr("Esc")
