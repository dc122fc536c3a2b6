"""The learner and its hyperparameters. The form is made from their declaration."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from forestviz.errors import SettingError
from forestviz.gui.control.controller import Controller
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import boxed, column, row, tab_through
from forestviz.gui.widgets.controls import Dropdown, MenuButton, Segments, flat_button
from forestviz.gui.widgets.keys import with_keys
from forestviz.gui.widgets.sliders import Slider
from forestviz.gui.widgets.text import Line, heading, tip
from forestviz.learn.settings import DECLARED, Setting, Settings
from forestviz.learn.traits import TRAITS
from forestviz.table.roles import Task
from forestviz.table.schema import Kind
from forestviz.table.source import Source
from forestviz.text.descriptions.constraints import constraint_text
from forestviz.text.descriptions.setting_input import parse_value, slider_position
from forestviz.text.descriptions.settings import label_of
from forestviz.text.language import tr, trn
from forestviz.text.messages.constraints import needs_cart


class ModelPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.learner = Dropdown(tr("Learner"))
        self.more = flat_button(_more_text(is_open=False, n_changed=0))
        self.reset = flat_button(tr("Reset"), tr("Go back to this learner's defaults"))
        self.more.setCheckable(True)
        self.controls: dict[str, Slider | Segments | QCheckBox] = {}
        self._fields: dict[str, QWidget] = {}
        self._basic = column(spacing=7)
        self._advanced = column(spacing=7)
        self.weight = Dropdown(tr("Column of row weights"))
        self._weight_field = boxed(row(Line(tr("Row weights")), self.weight))
        self._weight_field.setToolTip(
            tip(tr("A column that says how much each row counts.\n\nIn Python: fit(sample_weight=)"))
        )
        self._advanced.addWidget(self._weight_field)
        self._weight_field.hide()
        self.weight.chosen.connect(lambda name: controller.table.change_task(weight=name))
        self.constraints = MenuButton(
            tr(
                "The columns that have a monotonic constraint: as they rise, the prediction may only rise, "
                "or only fall"
            ),
            200,
        )
        self.constraints.chosen.connect(lambda name: controller.settings.constrain(name, 0))
        self._constraints_field = boxed(row(self.constraints, None))
        self.pin = flat_button(
            tr("Pin"), with_keys(tr("Keep this model beside the next one, to compare them"), "Ctrl+D")
        )
        self.pin.clicked.connect(controller.pinning.pin)
        top = self._top = boxed(row(heading(tr("Model")), None, self.reset, self.pin, spacing=0))
        self.setLayout(
            column(
                top,
                self.learner,
                self._basic,
                self._constraints_field,
                row(self.more, None),
                self._advanced,
                spacing=6,
                margins=(15, 7, 15, 4),
            )
        )
        self.learner.chosen.connect(controller.settings.choose_learner)
        self.reset.clicked.connect(controller.settings.reset)
        self.more.toggled.connect(self._refresh)
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state = self._store.state
        settings = state.request.settings
        shape = state.results.dataset.training.values.shape if state.results.dataset else (1, 1)
        self.setEnabled(state.results.dataset is not None)
        if (
            state.results.dataset
            and state.request.task
            and self._watch("weight", state.request.task, state.results.dataset, self.more.isChecked())
        ):
            self._show_weight(state.results.dataset.source, state.request.task)
        if self._watch("form", settings.learner, settings.classify):
            self._build_form(settings)
        classes = state.results.dataset.classes if state.results.dataset else ()
        if self._watch("constraints", settings, classes):
            self._show_constraints(settings, classes)
        if not self._watch("values", settings, shape, self.more.isChecked(), only := state.layout.controls):
            return
        self.learner.show_options({name: each.title for name, each in TRAITS.items()}, settings.learner)
        self.learner.setVisible(only is None or "learner" in only)
        for part in (self._top, self.more):
            part.setVisible(only is None)
        usual = settings.reset()
        n_changed = sum(
            not settings.is_basic(name) and getattr(settings, name) != getattr(usual, name)
            for name, each in settings.offered().items()
        )
        self.more.setText(_more_text(self.more.isChecked(), n_changed))
        self.reset.setVisible(settings != usual)
        for name, control in self.controls.items():
            setting = DECLARED[name]
            is_wanted = settings.is_basic(name) or self.more.isChecked() if only is None else name in only
            self._fields[name].setVisible(setting.matters(settings) and is_wanted)
            if isinstance(control, Slider):
                control.show_value(*slider_position(name, settings, *shape))
            elif isinstance(control, Segments):
                control.show_value(getattr(settings, name))
            else:
                control.setChecked(bool(getattr(settings, name)))

    def _show_constraints(self, settings: Settings, classes: tuple[str, ...]) -> None:
        directions = settings.directions
        self._constraints_field.setVisible(bool(directions))
        removals = {
            name: tr("Remove: {constraint}", constraint=constraint_text(name, direction, classes))
            for name, direction in directions.items()
        }
        self.constraints.show_options(
            removals, None, trn("{count} constraint", "{count} constraints", len(directions))
        )
        if isinstance(algorithms := self.controls.get("algorithm"), Segments):
            for algorithm, button in algorithms.buttons.items():
                button.setEnabled(not directions or replace(settings, algorithm=algorithm).can_constrain)
                button.setToolTip("" if button.isEnabled() else tip(needs_cart()))

    def _show_weight(self, source: Source, task: Task) -> None:
        numbers = [
            name for name, trait in source.traits.items() if trait.kind is Kind.NUMBER and name != task.target
        ]
        self.weight.show_options({None: tr("Equal"), **{name: name for name in numbers}}, task.weight)
        self._weight_field.setVisible(self.more.isChecked() or task.weight is not None)

    def _build_form(self, settings: Settings) -> None:
        for field in self._fields.values():
            field.hide()
            field.deleteLater()
        self.controls, self._fields = {}, {}
        for name, setting in settings.offered().items():
            if name == "monotonic_cst":  # It is chosen beside each column.
                continue
            field = self._fields[name] = self._make_field(name, setting, settings)
            names = tr("Textbook term: {term}\nIn Python: {name}", term=setting.term, name=name)
            field.setToolTip(tip(f"{setting.meaning}\n\n{names}"))
            (self._basic if settings.is_basic(name) else self._advanced).addWidget(field)
        basic = [field for name, field in self._fields.items() if settings.is_basic(name)]
        advanced = [field for field in self._fields.values() if field not in basic]
        tab_through(self.learner, *basic, self.constraints, self.more, self.weight, *advanced)

    def _type(self, name: str, text: str) -> None:
        try:
            self._controller.settings.change(
                name, parse_value(name, self._store.state.request.settings, text)
            )
        except SettingError as error:
            self._controller.status.report(error)

    def _make_field(self, name: str, setting: Setting, settings: Settings) -> QWidget:
        change = partial(self._controller.settings.change, name)
        words = setting.words_for(settings)
        if setting.stops or name == "max_features":
            slider = self.controls[name] = Slider(label_of(name, settings))
            slider.slid.connect(change)
            slider.typed.connect(partial(self._type, name))
            return slider
        if True in words:
            box = self.controls[name] = QCheckBox(setting.label)
            box.clicked.connect(lambda: change(box.isChecked()))
            return box
        segments = self.controls[name] = Segments(words)
        segments.chosen.connect(change)
        return segments if name == "algorithm" else boxed(column(Line(setting.label), segments, spacing=3))


def _more_text(is_open: bool, n_changed: int) -> str:
    if is_open:
        return tr("‹  Fewer settings")
    if not n_changed:
        return tr("›  More settings")
    return trn("›  More settings ({count} changed)", "›  More settings ({count} changed)", n_changed)
