"""What to predict, from which columns, and how many rows to test on."""

from typing import Any

from PySide6.QtWidgets import QWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.panels.data.column_chooser import ColumnChooser
from forestviz.gui.panels.data.notes import Notes
from forestviz.gui.panels.data.target import TargetMenu, TargetNote
from forestviz.gui.parts.constraint_menu import add_constraint_choices
from forestviz.gui.parts.formula_menu import add_formula_actions
from forestviz.gui.parts.hold_out_menu import HoldOutMenu
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import Dropdown, Segments, flat_button, toggle_button
from forestviz.gui.widgets.legend import Legend, ScaleBar, class_keys
from forestviz.gui.widgets.sliders import Slider
from forestviz.gui.widgets.text import RIGHT, Line, aside, heading, tip
from forestviz.table.schema import Kind
from forestviz.text.language import tr, trn

_LABEL_WIDTH = 50
_SHARES = [step / 20 for step in range(19)]


class DataPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.file_name = aside(align=RIGHT)
        self.target = Dropdown(tr("Column to predict"))
        self.target_kind = Segments({True: tr("Classes"), False: tr("A number")})
        self.target_kind.setToolTip(tip(tr("Classification or regression")))
        self.legend = Legend(12, theme.INK)
        self.scale = ScaleBar()
        self.chooser = ColumnChooser(self._store.new_runner("detail"))
        self.columns = self.chooser.list
        self.held_by = HoldOutMenu(controller)
        self.held_by.setObjectName("label")
        self.held_out = Slider(tr("Held out for testing"), self.held_by)
        self.notices = Notes()
        self.notices.taken.connect(controller.table.take_offer)
        self.held_out.setToolTip(tip(tr("Test set: rows that no tree learns from.")))
        self.fold = flat_button("▾", tr("Fold this section, to make room for the model's settings"))
        self.fold.setCheckable(True)
        self.target_menu = TargetMenu(controller)
        self.target_menu.setFixedWidth(_LABEL_WIDTH)
        self._target_kind_row = boxed(row(self.target_menu, self.target_kind))
        self.target_note = TargetNote(controller)
        about_target = boxed(
            column(self._target_kind_row, self.target_note, self.legend, self.scale, spacing=6)
        )
        about_rows = boxed(column(self.held_out, self.notices, spacing=6))
        self._details = boxed(column(about_target, self.chooser, about_rows, spacing=6))
        self.show_notices = toggle_button("", tr("Show or hide the notes on this table"))
        self.show_notices.toggled.connect(self.notices.setVisible)
        self.show_notices.hide()
        top = row(heading(tr("Data")), self.fold, self.show_notices, self.file_name, spacing=0)
        top.setStretch(3, 1)
        self.setLayout(
            column(
                top,
                row(_label(tr("Predict")), self.target),
                self._details,
                spacing=6,
                margins=(15, 9, 15, 12),
            )
        )
        self._beside_columns = about_target, about_rows, self.fold
        self.fold.toggled.connect(self._fold)
        self.chooser.expansion_changed.connect(self._make_room_for_columns)
        self.show_notices.clicked.connect(self._reveal_notices)
        self.target.chosen.connect(self._asker("target"))
        self.target_kind.chosen.connect(self._asker("classify"))
        self.columns.ignored_changed.connect(self._asker("ignored"))
        self.columns.menu_opening.connect(
            lambda menu, name: add_formula_actions(menu, controller, name, self.window())
        )
        self.columns.menu_opening.connect(lambda menu, name: add_constraint_choices(menu, controller, name))
        self.held_out.slid.connect(self._asker("held_out"))
        self.held_out.typed.connect(self._type_share)
        self._store.changed.connect(self._refresh)
        self.setEnabled(False)

    def _fold(self, folded: bool) -> None:
        self._details.setHidden(folded)
        self.fold.setText("▸" if folded else "▾")

    def _make_room_for_columns(self) -> None:
        for part in self._beside_columns:
            part.setHidden(self.chooser.is_expanded)

    def _reveal_notices(self) -> None:
        if self.chooser.is_expanded:
            self.chooser.set_expanded(False)
            self.show_notices.setChecked(True)

    def _asker(self, field: str) -> Any:
        controller = self._controller
        return lambda value: controller.table.change_task(**{field: value})

    def _type_share(self, text: str) -> None:
        try:
            share = float(text.strip().removesuffix("%")) / 100
        except ValueError:
            share = -1
        if 0 <= share <= _SHARES[-1]:
            self._controller.table.change_task(held_out=share)
        else:
            self._controller.status.show_error(
                tr(
                    "The share held out for testing must be from 0% to {most:.0%}, not “{text}”.",
                    most=_SHARES[-1],
                    text=text,
                )
            )

    def _refresh(self) -> None:
        dataset, task = self._store.state.results.dataset, self._store.state.request.task
        if self._watch("constraints", (settings := self._store.state.request.settings).monotonic_cst):
            self.columns.show_directions(settings.directions)
        self.held_out.setVisible(self._store.state.imported_run is None)
        if (
            dataset is None
            or task is None
            or not self._watch("data", dataset, task, self._store.state.layout.is_dark)
        ):
            return
        self.setEnabled(True)
        traits = dataset.source.traits
        self.file_name.set_text(dataset.source.name)
        self.target.show_options({name: name for name in traits}, task.target)
        self.target_kind.show_value(task.classify)
        self._target_kind_row.setVisible(traits[task.target].kind is Kind.NUMBER)
        self.chooser.show_task(dataset, task)
        self.held_out.show_value(_SHARES, round(task.held_out * 20), f"{task.held_out * 100:g}%")

        palette = Palette.of(dataset)
        self.legend.show_keys(class_keys(palette))
        self.scale.show_palette(palette)
        self.notices.show_notes(dataset.notices, dataset.offers)
        if self._watch("notices", dataset.notices):
            self.show_notices.setText(trn("{count} note", "{count} notes", len(dataset.notices)))
            self.show_notices.setVisible(bool(dataset.notices))
            self.show_notices.setChecked(bool(dataset.notices))


def _label(text: str) -> Line:
    label = Line(text)
    label.setFixedWidth(_LABEL_WIDTH)
    return label
