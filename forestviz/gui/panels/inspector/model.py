"""The model as a whole: what it achieves, what drives it, and a few checks."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from forestviz.analysis.explain.drivers import Drivers, drivers_of, explained_class
from forestviz.analysis.overview.checks import Check, Fix
from forestviz.analysis.overview.overview import Overview, fit_checks, overview_of
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.parts.pane_job import Inputs, PaneJob, settled_run
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import boxed, column, row, rule
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.items import Item, Items
from forestviz.gui.widgets.text import Line, Paragraph, heading, tip
from forestviz.text.descriptions.models import model_title
from forestviz.text.descriptions.overview import achievement
from forestviz.text.language import tr
from forestviz.text.phrases import quoted

_MOST_DRIVERS, _MOST_CHECKS = 5, 5


class CheckLine(QWidget):
    fix_asked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.check: Check | None = None
        self.mark = Line(bold=True)
        self.mark.setFixedWidth(14)
        self.finding = Paragraph()
        self.fix = flat_button("")
        self.fix.setObjectName("link")
        self.fix.clicked.connect(lambda: self.check and self.fix_asked.emit(self.check.fix))
        line = row(self.mark, column(self.finding, row(self.fix, None), spacing=0), spacing=6)
        line.setAlignment(self.mark, Qt.AlignmentFlag.AlignTop)
        self.setLayout(line)
        self.hide()

    def show_check(self, check: Check | None) -> None:
        self.check = check
        self.setVisible(check is not None)
        if check is not None:
            self.mark.set_text(*(("✓", theme.SUCCESS) if check.is_passed else ("!", theme.DANGER)))
            self.finding.set_text(str(check.finding))
            self.fix.setText("" if check.fix is None else str(check.fix.label))
            self.fix.setVisible(check.fix is not None)


class ModelSummary(QWidget):
    """Its work starts when it is seen."""

    apply_asked = Signal()
    export_asked = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.overview: Overview | None = None
        self._fit_checks: tuple[Check, ...] = ()
        self.title = Paragraph(size=15, bold=True)
        self.sentence = Paragraph("callout")
        self.drivers = Items()
        self.drivers.setToolTip(tip(tr("The mean absolute contribution of each column (SHAP value)")))
        self.checks = [CheckLine() for _ in range(_MOST_CHECKS)]
        self._checks = boxed(column(rule(), heading(tr("Checks")), *self.checks, spacing=8))
        self.apply = QPushButton(tr("Apply to a table"))
        self.export = QPushButton(tr("Export model"))
        self.footer = boxed(row(self.apply, self.export))
        self.job = PaneJob(self._store, self, settled_run, overview_of, self._take)
        self.checks_job = PaneJob(self._store, self, _fit, fit_checks, self._take_checks)
        self.drivers_job = PaneJob(self._store, self, _driver_inputs, drivers_of, self._take_drivers)
        jobs = row(self.job, self.checks_job, self.drivers_job, None)
        self.setLayout(column(self.title, self.sentence, self.drivers, self._checks, jobs, spacing=10))
        self._checks.hide()
        self.hide()
        self.apply.clicked.connect(self.apply_asked)
        self.export.clicked.connect(self.export_asked)
        self.drivers.column_chosen.connect(controller.view.explain_column)
        for line in self.checks:
            line.fix_asked.connect(self._fix)
        self._store.follow(self, self._refresh)

    def _take(self, overview: Overview | None) -> None:
        self.overview = overview
        self._show_checks()

    def _take_checks(self, checks: tuple[Check, ...] | None) -> None:
        self._fit_checks = checks or ()
        self._show_checks()

    def _show_checks(self) -> None:
        checks = (*(() if self.overview is None else self.overview.checks), *self._fit_checks)
        self._checks.setVisible(bool(checks))
        for place, line in enumerate(self.checks):
            line.show_check(checks[place] if place < len(checks) else None)
        self._refresh()

    def _refresh(self) -> None:
        state, overview = self._store.state, self.overview
        is_current = overview is not None and overview.run is state.shown.run and not state.is_stale
        self._checks.setEnabled(is_current)
        if self._watch("fit", state.shown.run and state.shown.run.undecided):
            self._take_checks(None)  # Their fixes were for the last model.
        if self._watch("sentence", overview, state.view.score):
            self.title.set_text("" if overview is None else model_title(overview.run))
            self.sentence.set_text(
                "" if overview is None else achievement(overview, state.score_for(overview.run))
            )

    def _take_drivers(self, drivers: Drivers | None) -> None:
        items = []
        if drivers is not None and (largest := drivers.sizes.max()) > 0:
            for feature in drivers.ranking[:_MOST_DRIVERS].tolist():
                name = drivers.run.dataset.schema[feature].name
                items.append(Item(name, share=drivers.sizes[feature] / largest, column=name))
        title = tr("Most important columns")
        if drivers is not None and drivers.label is not None and len(drivers.run.dataset.classes) > 2:
            title = tr("Most important for {label}", label=quoted(drivers.run.dataset.classes[drivers.label]))
        self.drivers.show_items(title, tr("Click to see how this column changes the prediction"), items)

    def _fix(self, fix: Fix) -> None:
        controller = self._controller
        match fix.kind:
            case "task":
                controller.table.change_task(**dict(fix.changes))
                controller.training.train()
            case "settings":
                for name, value in fix.changes:
                    controller.settings.change(name, value, at_once=True)
            case "search":
                controller.view.offer_search()
            case "decision":
                controller.view.offer_decision()


def _fit(state: State) -> Inputs | None:
    return None if (inputs := settled_run(state)) is None else (inputs[0].undecided,)


def _driver_inputs(state: State) -> Inputs | None:
    """The class is that of the Explain page, with which the work is shared."""
    if (inputs := _fit(state)) is None:
        return None
    return *inputs, explained_class(inputs[0].dataset, state.view.label)
