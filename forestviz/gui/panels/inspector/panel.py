"""Shows the node, the row or the set of rows, whichever was chosen last, or else the model as a whole."""

from functools import partial
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from forestviz.analysis.explain.reasons import Reasons, reasons_for
from forestviz.analysis.fit.curves import TEST, TRAINING, VALIDATION
from forestviz.analysis.fit.dataset import TABLE
from forestviz.analysis.lessons.format import NodePart, RowPart
from forestviz.analysis.rows.cohort import Cohort, describe_cohort
from forestviz.analysis.scoring.choice import headline_score
from forestviz.gui.control.controller import Controller
from forestviz.gui.panels.inspector.model import ModelSummary
from forestviz.gui.panels.inspector.node import NodePage
from forestviz.gui.panels.inspector.row import RowPage, new_case_button
from forestviz.gui.panels.inspector.rows import RowsPage
from forestviz.gui.parts.stale_overlay import StaleOverlay
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import boxed, column, row, rule, scrolled
from forestviz.gui.widgets.controls import Segments
from forestviz.gui.widgets.text import RIGHT, Paragraph, aside, heading
from forestviz.text.descriptions.models import node_place, tree_name
from forestviz.text.descriptions.reasons import row_place
from forestviz.text.language import tr, translatable
from forestviz.text.messages.roles import role_name

_HINTS = {
    "model": translatable("Click a node to see its rule, or a point on the surface to follow that row."),
    "forest": translatable(
        "Click a cell under Mistakes to see why that tree made its prediction for that row."
    ),
    "explain": translatable("Click a dot to see the reasons for that row's prediction."),
    "evaluate": translatable(
        "Click a cell or drag around points to select rows. Then click a row to follow it through the trees."
    ),
    "data": translatable(
        "Click a row to see the reasons for its prediction, or double-click to follow it down the tree."
    ),
}
_OTHER_MODEL = translatable(
    "The page shows {role} predictions. This panel shows the whole model, which learned from these rows."
)


class Inspector(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("panel")
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._explaining = self._store.new_runner()
        self._describing = self._store.new_runner()
        self._reasons: Reasons | None = None
        self._cohort: Cohort | None = None
        self.heading = heading(tr("Inspector"))
        self.heading.least_width = 150
        self.place = aside(align=RIGHT)
        self.pages = Segments(
            {"model": tr("Model"), "node": tr("Node"), "row": tr("Row"), "rows": tr("Selected rows")}
        )
        self.summary = ModelSummary(controller)
        self.node_page = NodePage(controller)
        self.row_page = RowPage(controller)
        self.rows_page = RowsPage(controller)
        self._pages: dict[str, ModelSummary | NodePage | RowPage | RowsPage] = {
            "model": self.summary,
            "node": self.node_page,
            "row": self.row_page,
            "rows": self.rows_page,
        }
        self.hint = Paragraph(muted=True)
        self.caveat = Paragraph(size=11, muted=True)
        parts = (
            row(self.heading, self.place),
            self.pages,
            self.caveat,
            *self._pages.values(),
            None,
            self.hint,
        )
        self.new_case = new_case_button(controller)
        footers = column(
            *(page.footer for page in self._pages.values()), self.new_case, margins=(15, 9, 15, 12)
        )
        self.scroller = scrolled(column(*parts, margins=(15, 11, 7, 12)))
        self.scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # So nothing shifts.
        self._footers = boxed(column(rule(), footers, spacing=0))
        self.setLayout(column(self.scroller, self._footers, spacing=0))
        self.setMinimumWidth(250)
        self.stale_overlay = StaleOverlay(self, self._store)
        self.pages.chosen.connect(self._turn_page)
        self._store.follow(self, self._refresh)

    def _turn_page(self, focus: str) -> None:
        self._controller.selection.select(focus=focus)

    def _take_reasons(self, reasons: Reasons) -> None:
        self._reasons = reasons
        self._refresh()

    def _take_cohort(self, cohort: Cohort) -> None:
        self._cohort = cohort
        self._refresh()

    def _refresh(self) -> None:
        state = self._store.state
        routed, run, reasons, cohort = (
            state.shown.routed and state.shown.routed.whole,
            state.shown.run,
            self._reasons,
            self._cohort,
        )
        if self._watch(
            "subject", run and run.dataset.source.family, state.layout.lesson, state.view.selection.focus
        ):
            self.scroller.verticalScrollBar().setValue(0)
        shown = (
            state.shown.routed,
            run,
            state.view.selection,
            state.request.selected_rows,
            state.view.page,
            state.view.score,
            state.results.evaluated,
            state.layout.inspector_parts,
        )
        if not self._watch("all", reasons, cohort, state.layout.is_dark, *shown):
            return
        chosen = None if run is None else state.view.selection.followed(run.dataset)
        choices = state.view.selection.what_if, state.view.selection.explained_class
        if run is not None and chosen is not None and self._watch("reasons", run, chosen, choices):
            self._explaining.submit(
                partial(reasons_for, run, chosen, *choices), self._take_reasons, patient=True
            )
        if self._watch("followed", chosen):
            self.scroller.verticalScrollBar().setValue(0)
        if (
            run is not None
            and state.request.selected_rows is not None
            and self._watch("cohort", run, state.request.selected_rows)
        ):
            self._describing.submit(
                partial(describe_cohort, run, state.request.selected_rows), self._take_cohort
            )

        # On the Model page a node is always selected. Elsewhere the root counts as no choice.
        is_on_tree = state.view.page == "model"
        offered = {
            "model": run is not None and not is_on_tree,
            "node": routed is not None and (is_on_tree or bool(state.view.selection.path)),
            "row": chosen is not None and reasons is not None,
            "rows": state.request.selected_rows is not None and cohort is not None,
        }
        usual = "node" if is_on_tree else "model"
        is_whole = state.layout.inspector_parts is None
        if not is_whole:
            has_node, has_row = (state.layout.inspects(*get_args(each)) for each in (NodePart, RowPart))
            offered = {"model": False, "node": has_node, "row": has_row and offered["row"], "rows": False}
            usual = "node" if has_node else "row"
        focus = state.view.selection.focus if offered[state.view.selection.focus] else usual
        for name, page in self._pages.items():
            page.setVisible(offered[name] and name == focus)
            page.footer.setVisible(offered[name] and name == focus)
            self.pages.buttons[name].setVisible(offered[name])
        self._footers.setVisible(is_whole or (focus == "node" and state.layout.inspects("edit")))
        self.pages.setVisible(sum(offered.values()) > 1)
        self.pages.show_value(focus)
        self.new_case.setVisible(state.view.page == "explain" and focus != "row" and run is not None)
        role = (
            state.results.evaluated.role
            if state.results.evaluated
            and state.view.page == "evaluate"
            and focus in ("row", "rows")
            and not (focus == "row" and state.view.selection.case)
            else TEST
        )
        is_same_model = role in (TEST, TRAINING, TABLE, VALIDATION)
        self.caveat.set_text("" if is_same_model else tr(_OTHER_MODEL, role=role_name(role)))
        has_hint = is_whole and state.view.page in _HINTS and sum(offered.values()) == 1
        self.hint.set_text(tr(_HINTS[state.view.page]) if has_hint else "")
        if not is_whole and not any(offered.values()) and chosen is None:
            self.hint.set_text(tr("Click a row to follow it."))
        if (
            routed is None
            or run is None
            or routed.dataset is not run.dataset
            or routed.settings != run.settings
        ):
            return
        why_node = tr("Why this leaf?") if routed.kept.is_leaf(state.node) else tr("Why this split?")
        others = {"model": tr("This model"), "row": tr("Why this prediction?"), "rows": tr("These rows")}
        self.heading.set_text(others.get(focus, why_node))
        place = node_place(tree_name(run.model, routed.index), int(routed.depths[state.node]))
        self.place.set_text(place if focus == "node" else "")
        if focus == "row" and offered["row"] and reasons is not None:
            self.place.set_text(row_place(reasons.run.dataset, reasons.row))
            if reasons.run.dataset is routed.dataset:
                self.row_page.show_reasons(reasons)
        elif focus == "rows" and cohort is not None:
            self.rows_page.show_cohort(cohort, headline_score(cohort.dataset, state.view.score, run.decision))
        elif focus == "node":
            self.node_page.show_node(routed, run.model, state.node)
