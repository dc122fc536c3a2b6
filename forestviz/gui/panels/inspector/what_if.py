"""Change one of the selected row's values, to see what the model would say then."""

import numpy as np
from PySide6.QtWidgets import QWidget

from forestviz.analysis.bands import commonest
from forestviz.analysis.rows.votes import TreeVotes
from forestviz.analysis.rows.what_if import encode_text
from forestviz.errors import DataError
from forestviz.gui.control.controller import Controller
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.controls import Dropdown, flat_button
from forestviz.gui.widgets.sliders import Slider
from forestviz.gui.widgets.text import aside
from forestviz.table.schema import Column
from forestviz.table.value_text import value_text
from forestviz.text.language import tr
from forestviz.text.messages.columns import missing_value

_STOPS = 200
_MOST_LISTED = 1000


class WhatIfEditor(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._column: Column | None = None
        self.name = Dropdown(tr("The column to change"))
        self.category = Dropdown(tr("Its value"))
        # Translators: the controls read "What if", a column's name, "were", and a value.
        self.slider = Slider(tr("were"))
        self.slider.field.setFixedWidth(150)
        self.reset = flat_button(tr("Reset"), tr("Go back to the row's own values"))
        top = row(aside(tr("What if")), self.name, self.reset)
        top.setStretch(1, 1)
        self.setLayout(column(top, self.category, self.slider, spacing=4))
        self.slider.slid.connect(self._slide)
        self.slider.typed.connect(self._suppose)
        self.category.chosen.connect(self._suppose)
        self.reset.clicked.connect(lambda: controller.selection.select(what_if=()))

    def show_value(self, tree_votes: TreeVotes, name: str) -> None:
        dataset = tree_votes.run.dataset
        feature = dataset.schema.position(name)
        self._column, value = dataset.schema[feature], float(tree_votes.values[0, feature])
        self.name.show_options({each: each for each in dataset.schema.names}, name)
        self.reset.setEnabled(bool(tree_votes.changed))
        levels = self._column.categories
        is_listed = self._column.is_category or 0 < len(levels) <= _MOST_LISTED
        self.category.setVisible(is_listed)
        self.slider.setVisible(not is_listed)
        if is_listed:
            own = levels[int(value)] if value >= 0 else ""
            if len(levels) > _MOST_LISTED:
                codes = commonest(dataset.training.values[:, feature], _MOST_LISTED)
                levels = (*filter(None, [own]), *(levels[code] for code in codes))
            self.category.show_options({each: each for each in levels} | {"": missing_value()}, own)
            return
        known = dataset.known(feature)
        stops = (
            np.unique(known[np.linspace(0, len(known) - 1, _STOPS).astype(int)])
            if len(known)
            else np.zeros(1)
        )
        place = 0 if np.isnan(value) else int(np.abs(stops - value).argmin())
        self.slider.show_value(stops.tolist(), place, value_text(self._column, value))

    def _slide(self, value: float) -> None:
        if self._column is not None:
            self._suppose(value_text(self._column, value))

    def _suppose(self, text: str) -> None:
        if self._column is None:
            return
        if text not in self._column.categories and text.strip().casefold() == missing_value().casefold():
            text = ""
        try:
            encode_text(self._column, text)
        except DataError as error:
            self._controller.status.report(error)
            return
        what_if = dict(self._controller.store.state.view.selection.what_if) | {self._column.name: text}
        self._controller.selection.select(what_if=tuple(what_if.items()))
