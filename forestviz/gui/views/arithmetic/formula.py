"""The pane of a formula: in general, and then filled with the numbers of the selection."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent

from forestviz.analysis.arithmetic.catalogue import OF_SPLITS, formulas_for, usual_formula, work_out
from forestviz.analysis.arithmetic.focus import Focus
from forestviz.analysis.arithmetic.worked import Worked
from forestviz.analysis.view import FormulaName
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.parts.pane_job import PaneJob
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.arithmetic.inputs import formula_and_focus
from forestviz.gui.views.arithmetic.layout import WORDS, Style, prepare
from forestviz.gui.views.arithmetic.sheet import Sheet
from forestviz.gui.widgets.boxes import column, scrolled
from forestviz.gui.widgets.controls import MenuButton
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.text import Line
from forestviz.text.language import tr
from forestviz.text.messages import worked as messages
from forestviz.workers import Cancel

_AMONG_MANY, _AMONG_FEW = Style(17, True), Style(20, True)  # By the panes on the page.
_MOST_OF_WINDOW = 0.36


class FormulaView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Formula"))
        self._store = controller.store
        self._watch = Watch()
        self._name: FormulaName | None = None
        self._tallest = 0
        self.about = Line(size=WORDS, colour=theme.MUTED)
        self.formulas = MenuButton(tr("Which formula to calculate"))
        self.columns = MenuButton(tr("The column whose best split is calculated"), 160)
        self.sheet = Sheet()
        self._scroller = scrolled(column(self.sheet))
        self._scroller.setMinimumHeight(40)
        self._scroller.setFrameShape(self.Shape.NoFrame)
        job = PaneJob(self._store, self, formula_and_focus, _work_out, self._show)
        self.arrange((self.about, None, job, self.formulas, self.columns), self._scroller)
        self.formulas.chosen.connect(controller.view.show_formula)
        self.columns.chosen.connect(controller.view.choose_candidate)
        self._store.follow(self, self._show_choices)

    def sizeHint(self) -> QSize:
        """For one formula the height never falls, or the tree would move under the mouse at each click."""
        if self._watch("height", self._name, self.width(), self._store.state.layout.lesson):
            self._tallest = 0
        style = _AMONG_FEW if 0 < len(self._store.state.layout.panes) <= 2 else _AMONG_MANY
        self._tallest = max(self._tallest, self.sheet.height_in(style, self._scroller.width()))
        around = self.minimumSizeHint().height() - self._scroller.minimumHeight()
        return QSize(
            self.width(), min(self._tallest + around, round(_MOST_OF_WINDOW * self.window().height()))
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()

    def _show(self, result: tuple[FormulaName, Worked] | None) -> None:
        self._name, worked = result or (None, Worked())
        self.title.set_text(tr("Formula") if self._name is None else messages.title(self._name))
        self.about.set_text(worked.about)
        self.sheet.show_worked(worked)
        self.updateGeometry()

    def _show_choices(self) -> None:
        """A lesson that asks for this pane makes the choices itself."""
        state = self._store.state
        run = None if "formula" in state.layout.panes or state.layout.builds else state.shown.run
        name, candidate = state.view.formula, state.view.candidate
        if not self._watch("choices", run, name, candidate):
            return
        offered = [] if run is None else formulas_for(run)
        titles: dict[FormulaName | None, str] = {each: messages.title(each) for each in offered}
        self.formulas.show_options({**titles, None: tr("Hide the formula")}, name, tr("Formula"))
        self.formulas.setVisible(run is not None)
        names = run.model.schema.names if run is not None and name in OF_SPLITS and name in offered else ()
        columns: dict[str | None, str] = {None: tr("The node's own split")}
        columns.update((each, each) for each in names)
        self.columns.show_options(columns, candidate if candidate in names else None)
        self.columns.setVisible(bool(names))

    def has_picture(self) -> bool:
        return bool(self.sheet.worked.equations)

    def figure_title(self, target: str) -> FigureTitle:
        return FigureTitle(self.title.text, self.about.text)


def _work_out(name: FormulaName | None, focus: Focus, cancel: Cancel) -> tuple[FormulaName, Worked]:
    name = name or usual_formula(focus.run)
    worked = work_out(name, focus)
    cancel.check()
    prepare(worked)
    return name, worked
