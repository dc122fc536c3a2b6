"""What any menu on a column offers to make of it."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.rows.formula_preview import yes_or_no
from forestviz.errors import SettingError
from forestviz.gui.control.controller import Controller
from forestviz.gui.parts.formula_dialog import ask_for_formula
from forestviz.gui.widgets.text import literal
from forestviz.table.formulas.columns import Formula
from forestviz.table.formulas.tokens import written_name
from forestviz.table.schema import Kind
from forestviz.text.language import tr


def add_formula_actions(menu: QMenu, controller: Controller, name: str, window: QWidget) -> None:
    state = controller.store.state
    if (dataset := state.results.dataset) is None or name not in dataset.source.traits:
        return
    if dataset.source.traits[name].kind is Kind.NUMBER and (question := yes_or_no(dataset, name)):
        label = tr("Predict yes or no: {formula}", formula=question.name)
        menu.addAction(literal(label), partial(_predict, controller, dataset, question))
    if name == dataset.task.target and not dataset.classes:
        action = menu.addAction(tr("Learn its logarithm"), partial(toggle_logarithm, controller))
        action.setCheckable(True)
        action.setChecked(state.request.settings.log_target)
    ask = partial(ask_for_formula, controller, window)
    menu.addAction(tr("New column from this one…"), partial(ask, written_name(name)))
    if name in dataset.source.formulas:
        menu.addAction(tr("Change the formula…"), partial(ask, replacing=name))
        menu.addAction(tr("Remove the column"), partial(controller.table.remove_formula, name))


def _predict(controller: Controller, dataset: Dataset, question: Formula) -> None:
    if question.name in dataset.source.traits:
        controller.table.change_target(question.name)
    else:
        controller.table.set_formula(question, as_target=True)


def toggle_logarithm(controller: Controller) -> None:
    state = controller.store.state
    is_wanted = not state.request.settings.log_target
    try:
        if is_wanted and state.results.dataset is not None:
            state.results.dataset.training.check_logarithm()
    except SettingError as error:
        controller.status.report(error)
    else:
        controller.settings.change("log_target", is_wanted)
