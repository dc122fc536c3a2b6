"""A profile of each column, with its kind and role."""

from functools import partial

from PySide6.QtCore import QModelIndex, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView

from forestviz.analysis.fit.dataset import Dataset
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.parts.constraint_menu import add_constraint_choices
from forestviz.gui.parts.formula_dialog import ask_for_formula
from forestviz.gui.parts.formula_menu import add_formula_actions
from forestviz.gui.parts.profiles import Profiles
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.controls import flat_button, temporary_menu
from forestviz.gui.widgets.grid import Grid, Title
from forestviz.gui.widgets.marks import draw_histogram
from forestviz.gui.widgets.ordering import OrderDialog
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.text import LEFT, RIGHT, aside, draw_text, text_width
from forestviz.table.ordering import MOST_LEVELS, known_order
from forestviz.table.roles import Task
from forestviz.table.schema import Kind
from forestviz.text.descriptions.column_labels import column_role_name, kind_name, kind_title
from forestviz.text.descriptions.constraints import marked
from forestviz.text.descriptions.numbers import missing_text
from forestviz.text.descriptions.rows import column_tip
from forestviz.text.language import tr, translatable, trn
from forestviz.text.messages.columns import flaw_label
from forestviz.text.messages.roles import rows_of_role_title
from forestviz.text.phrases import list_text

NAME, KIND, ROLE, MISSING, SPREAD = range(5)
_WIDTHS = {KIND: 78, ROLE: 72, MISSING: 68, SPREAD: 80}
_ROW_HEIGHT = 36
_WIDEST_NAME, _MEASURED_NAMES = 150, 100
_ROLES = {
    "feature": translatable("Feature: the trees may split on it"),
    "target": translatable("Target: what is predicted"),
    "weight": translatable("Weight: how much each row counts"),
    "ignored": translatable("Ignored"),
}


class ColumnsView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Columns"))
        self._store = controller.store
        self._watch = Watch()
        self.grid = ColumnGrid(controller)
        self.count = aside()
        self.new_column = flat_button(tr("New column…"), tr("Make a column from a formula"))
        self.new_column.setObjectName("link")
        self.new_column.clicked.connect(lambda: ask_for_formula(controller, self.window()))
        self.arrange((self.count, None, self.new_column), self.grid)
        self.export_button.hide()
        self._store.follow(self, self._refresh)

    def _refresh(self) -> None:
        dataset, task = self._store.state.results.dataset, self._store.state.request.task
        constraints = self._store.state.request.settings.monotonic_cst
        if dataset is not None and task is not None and self._watch("columns", dataset, task, constraints):
            self.grid.show_columns(dataset, task)
            total = len(dataset.source.traits)
            self.count.set_text(
                trn(
                    "{count} feature of {total:,}",
                    "{count} features of {total:,}",
                    len(dataset.schema),
                    total=total,
                )
            )


class ColumnGrid(Grid):
    dataset: Dataset
    task: Task

    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Columns"), _ROW_HEIGHT)
        self._controller = controller
        self.names = list[str]()
        self.profiles = Profiles(controller.store.new_runner(), self.viewport().update)
        self.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.clicked.connect(self._offer)
        self.verticalScrollBar().valueChanged.connect(self._profile_rows_in_view)

    def show_columns(self, dataset: Dataset, task: Task) -> None:
        self.dataset, self.task, self.names = dataset, task, list(dataset.source.traits)
        texts = (
            tr("Name"),
            tr("Kind"),
            tr("Role"),
            tr("Missing"),
            tr("By {target}", target=dataset.task.target),
        )
        titles = [Title(text, RIGHT if at == MISSING else LEFT, theme.MUTED) for at, text in enumerate(texts)]
        self.show_shape(len(self.names), titles)
        self._fit_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        spare = self.viewport().width() - sum(_WIDTHS.values())
        names = (text_width(name, theme.font(12, bold=True)) + 18 for name in self.names[:_MEASURED_NAMES])
        for_names = min(max(names, default=0), _WIDEST_NAME)
        for column in (MISSING, KIND):  # Both are in the name's tooltip too.
            self.setColumnHidden(column, is_crowded := spare < (for_names if column == MISSING else 60))
            spare += _WIDTHS[column] * is_crowded
        name = min(max(spare, 60), _WIDEST_NAME + max(spare - _WIDEST_NAME, 0) // 3)
        for column, width in (_WIDTHS | {NAME: name, SPREAD: _WIDTHS[SPREAD] + spare - name}).items():
            self.setColumnWidth(column, width)
        self._profile_rows_in_view()

    def _profile_rows_in_view(self) -> None:
        if self.names:
            first = self.verticalScrollBar().value()
            self.profiles.request(self.dataset, self.names[first : first + self.height() // _ROW_HEIGHT + 2])

    def cell_text(self, row: int, column: int) -> str:
        name, source = self.names[row], self.dataset.source
        kind = kind_name(source.traits[name].kind)
        direction = self._controller.store.state.request.settings.directions.get(name, 0)
        role = column_role_name(self.task.role_of(name))
        missing = missing_text(source.traits[name].n_missing, len(source.frame))
        return (marked(name, direction), kind, role, missing, "")[column]

    def cell_tip(self, row: int, column: int) -> str:
        picture = self.profiles.pictures.get(name := self.names[row])
        if column != SPREAD or picture is None:
            return column_tip(self.dataset, name)
        is_category = self.dataset.source.traits[name].kind is Kind.CATEGORY
        if is_category or len(picture.labels) != 2:
            extent = list_text(list(picture.labels), 24)
        else:
            extent = tr("{low} to {high}", low=picture.labels[0], high=picture.labels[1])
        about = tr(
            "{rows}, coloured by {target}",
            rows=rows_of_role_title(self.dataset.role),
            target=self.dataset.task.target,
        )
        return f"{about}\n{extent}"

    def draw_cell(self, painter: QPainter, box: QRectF, row: int, column: int) -> None:
        name, text = self.names[row], self.cell_text(row, column)
        trait, role = self.dataset.source.traits[name], self.task.role_of(name)
        is_muted = role == "ignored" or (column == MISSING and not trait.n_missing)
        colour = theme.MUTED if is_muted else theme.INK
        if self.hasFocus() and (row, column) == (self.currentIndex().row(), self.currentIndex().column()):
            colour = theme.ACCENT
        if column == NAME:
            flag = tr("possible leak of the target") if name in self.dataset.leaks else flaw_label(trait.flaw)
            derived = self.dataset.source.formulas.get(name)
            written = f"= {derived.formula.text}" if derived and derived.formula.has_own_name else ""
            under = flag or written or trn("{count} value", "{count} values", trait.n_distinct)
            if trait.n_missing and not flag and not written and self.isColumnHidden(MISSING):
                under = tr("{values}, {share} missing", values=under, share=self.cell_text(row, MISSING))
            draw_text(
                painter, box.adjusted(0, 2, 0, -15), text, theme.font(12, bold=role == "target"), colour
            )
            draw_text(
                painter,
                box.adjusted(0, 18, 0, 0),
                under,
                theme.font(10),
                theme.WARNING if flag else theme.MUTED,
            )
        elif column == MISSING:
            draw_text(painter, box, text, theme.font(12), colour, RIGHT)
        elif column != SPREAD:
            draw_text(painter, box.adjusted(0, 0, 6, 0), f"{text} ▾", theme.font(12), colour)
        elif name in self.profiles.pictures:
            painter.setOpacity(0.35 if role == "ignored" else 1)
            draw_histogram(
                painter, box.adjusted(0, 5, 0, -4), self.profiles.pictures[name], Palette.of(self.dataset)
            )
            painter.setOpacity(1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return) and self.currentIndex().isValid():
            self._offer(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        index = self.currentIndex() if is_key else self.indexAt(event.pos())
        if index.isValid():
            menu = temporary_menu(self)
            add_formula_actions(menu, self._controller, self.names[index.row()], self.window())
            menu.popup(event.globalPos())

    def _offer(self, index: QModelIndex) -> None:
        """A click on a kind or a role changes it. Elsewhere, it plots the column."""
        name, controller = self.names[index.row()], self._controller
        if index.column() not in (KIND, ROLE):
            controller.view.plot_column(name)
            return
        kind = self.dataset.source.traits[name].kind
        role = self.task.role_of(name)
        menu = temporary_menu(self)
        if index.column() == KIND:
            choices = [
                (kind_title(each), each is kind, True, partial(self._change_kind, name, each))
                for each in Kind
            ]
            if kind is Kind.ORDERED:
                choices.append((tr("Change the order…"), False, True, partial(self._ask_for_order, name)))
        else:
            fits = {"target": not kind.is_temporal, "weight": kind is Kind.NUMBER}
            choices = [
                (
                    tr(text),
                    each == role,
                    role != "target" and fits.get(each, True),
                    partial(controller.table.change_role, name, each),
                )
                for each, text in _ROLES.items()
            ]
        for text, is_current, is_possible, choose in choices:
            action = menu.addAction(text)
            action.setCheckable(True)
            action.setChecked(is_current)
            action.setEnabled(is_possible or is_current)
            if not is_current:
                action.triggered.connect(lambda _=False, choose=choose: choose())
        if index.column() == ROLE:
            menu.addSeparator()
            add_formula_actions(menu, controller, name, self.window())
        if index.column() == ROLE and role == "feature":
            add_constraint_choices(menu, controller, name)
        menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))

    def _change_kind(self, name: str, kind: Kind) -> None:
        source = self.dataset.source
        is_text = source.traits[name].kind is source.kind_as_read(name) is Kind.CATEGORY
        if kind is Kind.ORDERED and is_text and known_order(self._levels(name)) is None:
            self._ask_for_order(name)
        else:
            self._controller.table.change_kind(name, kind)

    def _levels(self, name: str) -> list[str]:
        return list(self.dataset.source.frame[name].cat.categories.tolist())

    def _ask_for_order(self, name: str) -> None:
        if self.dataset.source.traits[name].n_distinct > MOST_LEVELS:
            error = tr(
                "“{name}” has too many values to put in order by hand. The limit is {most:,}.",
                name=name,
                most=MOST_LEVELS,
            )
            self._controller.status.show_error(error)
            return
        dialog = OrderDialog(name, self._levels(name), self)
        dialog.chosen.connect(partial(self._controller.table.change_kind, name, Kind.ORDERED))
        dialog.open()
