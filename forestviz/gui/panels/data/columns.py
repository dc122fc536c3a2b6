"""The list of columns, each with a tick and a small histogram."""

from functools import partial
from typing import Any

from PySide6.QtCore import (
    QEvent,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from forestviz.analysis.fit.dataset import Dataset
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.parts.profiles import Profiles
from forestviz.gui.store.jobs import JobRunner
from forestviz.gui.widgets.controls import temporary_menu
from forestviz.gui.widgets.grid import Index
from forestviz.gui.widgets.marks import draw_histogram
from forestviz.gui.widgets.searching import SearchField
from forestviz.gui.widgets.text import RIGHT, draw_text, tip
from forestviz.table.roles import Task
from forestviz.text.descriptions.constraints import marked
from forestviz.text.descriptions.rows import column_tip
from forestviz.text.language import tr
from forestviz.text.messages.columns import flaw_label

ROW_HEIGHT, _PICTURE_WIDTH = 24, 62
_ANY_HEIGHT = 2**24 - 1  # Qt's QWIDGETSIZE_MAX, which PySide lacks.


class ColumnList(QListView):
    ignored_changed = Signal(object)
    menu_opening = Signal(object, str)  # The context menu, and its column's name.

    def __init__(self, runner: JobRunner) -> None:
        super().__init__()
        self.columns = _Columns(self)
        self.profiles = Profiles(runner, self.viewport().update)
        self.setObjectName("columnList")
        self.setAccessibleName(tr("Columns to learn from"))
        self.setModel(self.columns)
        self.setItemDelegate(_Painter(self))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_all_or_one)
        self.verticalScrollBar().valueChanged.connect(self._profile_rows_in_view)
        self._all_names: list[str] = []

    def show_task(self, dataset: Dataset, task: Task, all_names: list[str]) -> None:
        self.columns.dataset, self.columns.ignored, self._all_names = dataset, task.ignored, all_names

    def show_names(self, names: list[str], scrolls: bool) -> None:
        """Unless it scrolls, it is as tall as they are."""
        if names != self.columns.names:
            self.columns.setStringList([])  # The view must not ask the new names for an old row.
            self.columns.names = names
            self.columns.setStringList(names)
            self.scrollToTop()
        if scrolls:
            self.setMinimumHeight(ROW_HEIGHT)
            self.setMaximumHeight(_ANY_HEIGHT)
        else:
            self.setFixedHeight(ROW_HEIGHT * (len(names) or 1))
        self._profile_rows_in_view()
        self.viewport().update()

    def toggle_current(self) -> None:
        """Or the only one, if a search has left no other."""
        index = self.columns.index(0) if len(self.columns.names) == 1 else self.currentIndex()
        if index.isValid():
            self.columns.setData(index, None)

    def show_directions(self, directions: dict[str, int]) -> None:
        self.columns.directions = directions
        self.viewport().update()

    def _profile_rows_in_view(self) -> None:
        first = self.verticalScrollBar().value() // ROW_HEIGHT
        last = first + self.height() // ROW_HEIGHT + 2
        if (dataset := self.columns.dataset) is not None:
            self.profiles.request(dataset, self.columns.names[first:last])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._profile_rows_in_view()

    def _offer_all_or_one(self, point: Any) -> None:
        names, under, menu = frozenset(self._all_names), self.indexAt(point), temporary_menu(self)
        menu.addAction(tr("Use all columns"), partial(self.ignored_changed.emit, frozenset()))
        if under.isValid():
            menu.addAction(
                tr("Use only this column"),
                partial(self.ignored_changed.emit, names - {self.columns.names[under.row()]}),
            )
            menu.addSeparator()
            self.menu_opening.emit(menu, self.columns.names[under.row()])
        menu.popup(self.viewport().mapToGlobal(point))


class _Columns(QStringListModel):
    """The view asks for the number of rows once for each row, so Qt answers that, and not Python."""

    def __init__(self, view: ColumnList) -> None:
        super().__init__(view)
        self._view = view
        self.dataset: Dataset | None = None
        self.names: list[str] = []
        self.ignored: frozenset[str] = frozenset()
        self.directions: dict[str, int] = {}

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        name = self.names[index.row()]
        if role == Qt.ItemDataRole.CheckStateRole:
            return Qt.CheckState.Unchecked if name in self.ignored else Qt.CheckState.Checked
        if role == Qt.ItemDataRole.ToolTipRole and self.dataset is not None:
            return tip(column_tip(self.dataset, name))
        return name if role == Qt.ItemDataRole.AccessibleTextRole else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self._view.ignored_changed.emit(self.ignored ^ {self.names[index.row()]})
        return True


class _Painter(QStyledItemDelegate):
    def __init__(self, view: ColumnList) -> None:
        super().__init__(view)
        self._view = view
        self._columns = view.columns
        self._profiles = view.profiles

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, ROW_HEIGHT)

    def editorEvent(self, event: QEvent, model: Any, option: QStyleOptionViewItem, index: Index) -> bool:
        """A click anywhere on the row ticks it."""
        if not isinstance(event, QMouseEvent):
            return super().editorEvent(event, model, option, index)
        is_click = (
            event.type() == QEvent.Type.MouseButtonRelease and event.button() == Qt.MouseButton.LeftButton
        )
        return is_click and self._columns.setData(index, None)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        name, dataset = self._columns.names[index.row()], self._columns.dataset
        if dataset is None:
            return
        is_used, box = name not in self._columns.ignored, QRectF(option.rect)
        has_focus = (
            option.state & QStyle.StateFlag.State_HasFocus
            and option.state & QStyle.StateFlag.State_KeyboardFocusChange
        ) or (
            index == self._view.currentIndex() and isinstance(self._view.window().focusWidget(), SearchField)
        )
        picture = QRectF(box.right() - _PICTURE_WIDTH - 2, box.top() + 3, _PICTURE_WIDTH, box.height() - 6)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        colour = theme.ACCENT if has_focus else theme.INK if is_used else theme.MUTED
        label = marked(name, self._columns.directions.get(name, 0))
        draw_text(painter, box.adjusted(25, 0, -_PICTURE_WIDTH - 6, 0), label, theme.font(), colour)
        if name in dataset.leaks:
            draw_text(painter, picture, tr("possible leak"), theme.font(11, bold=True), theme.WARNING, RIGHT)
        elif flaw := dataset.source.traits[name].flaw:
            draw_text(painter, picture, flaw_label(flaw), theme.font(11), theme.MUTED, RIGHT)
        elif name in self._profiles.pictures:
            painter.setOpacity(1 if is_used else 0.35)
            draw_histogram(painter, picture, self._profiles.pictures[name], Palette.of(dataset))
        painter.restore()
