"""The size, noise and seed of a made-up table."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import msgspec
from PySide6.QtWidgets import QWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column
from forestviz.gui.widgets.sliders import Slider
from forestviz.gui.widgets.text import tip
from forestviz.table.generators import BLANKS, MOST_GENERATED_ROWS, Generated
from forestviz.text.language import tr, translatable


class _Parameter(NamedTuple):
    label: str
    meaning: str
    stops: Sequence[float]
    error: str  # For a typed value that is not allowed.


_PARAMETERS = {
    "size": _Parameter(
        translatable("Rows"),
        translatable("How many rows to make."),
        [20, 50, 100, 120, 200, 300, 500, 600, 1000, 2000, 5000, 20_000],
        translatable("Rows must be a whole number from 10 to {most_rows}, not “{text}”."),
    ),
    "noise": _Parameter(
        translatable("Noise"),
        translatable("The standard deviation of what is added to each point."),
        [0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1, 2, 3],
        translatable("Noise must be from 0 to 100, not “{text}”."),
    ),
    "flipped": _Parameter(
        translatable("Wrong labels"),
        translatable("The share of rows, test rows too, that get another class."),
        [step / 20 for step in range(11)],
        translatable("Wrong labels must be from 0% to 50%, not “{text}”."),
    ),
    "seed": _Parameter(
        translatable("Data seed"),
        translatable("Another seed gives another sample."),
        range(21),
        translatable("Data seed must be a whole number from 0, not “{text}”."),
    ),
}


class GeneratorPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.sliders = {name: Slider(tr(parameter.label)) for name, parameter in _PARAMETERS.items()}
        self.setLayout(column(*self.sliders.values(), spacing=7, margins=(15, 0, 15, 10)))
        for name, slider in self.sliders.items():
            slider.setToolTip(tip(tr(_PARAMETERS[name].meaning)))
            slider.slid.connect(partial(self._change, name))
            slider.typed.connect(partial(self._type, name))
            slider.track.sliderPressed.connect(self._begin_gesture)
        self.hide()
        self._store.changed.connect(self._refresh)

    def _begin_gesture(self) -> None:
        self._controller.table.begin_gesture()

    def _change(self, name: str, value: float) -> None:
        if not self.sliders[name].track.isSliderDown():
            self._begin_gesture()
        self._controller.table.regenerate(**{name: value})

    def _type(self, name: str, text: str) -> None:
        try:
            number = float(text.strip().removesuffix("%").replace(",", "")) / (
                100 if name == "flipped" else 1
            )
            value = int(number) if number == int(number) else number
            msgspec.convert({"shape": "moons", name: value}, Generated)
        except (ValueError, OverflowError, msgspec.ValidationError):
            self._controller.status.show_error(
                tr(_PARAMETERS[name].error, most_rows=f"{MOST_GENERATED_ROWS:,}", text=text)
            )
        else:
            self._change(name, value)

    def _refresh(self) -> None:
        table, controls = self._controller.table.latest, self._store.state.layout.controls
        generated = None if table is None else table[0].generated
        if not self._watch("knobs", generated, controls):
            return
        if table is None or generated is None or generated.shape in BLANKS:
            self.hide()
            return
        matters = {"noise": generated.noise is not None, "flipped": "class" in table[0].traits}
        shown = [
            name for name in _PARAMETERS if matters.get(name, True) and (controls is None or name in controls)
        ]
        self.setVisible(bool(shown))
        for name, slider in self.sliders.items():
            slider.setVisible(name in shown)
            value, stops = getattr(generated, name) or 0, _PARAMETERS[name].stops
            place = min(range(len(stops)), key=lambda at: abs(stops[at] - value))
            slider.show_value(stops, place, f"{value:.0%}" if name == "flipped" else f"{value:,}")
