"""Shows the node or the row, whichever was chosen last."""

from PySide6.QtWidgets import QFrame

from forestviz.analysis.ballot import Ballot, take_ballot
from forestviz.gui.controller import Controller
from forestviz.gui.panels.inspector.node import NodePage
from forestviz.gui.panels.inspector.row import RowPage
from forestviz.gui.phrases import tree_name
from forestviz.gui.stale import Veil
from forestviz.gui.store import Watch
from forestviz.gui.widgets.boxes import column, row, scrolled
from forestviz.gui.widgets.controls import Segments
from forestviz.gui.widgets.text import RIGHT, Paragraph, aside, heading


class Inspector(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("panel")
        self._controller, self._store, self._watch = controller, controller.store, Watch()
        self._lane = self._store.new_lane()
        self._ballot: Ballot | None = None
        self.heading, self.place = heading("Inspector"), aside(align=RIGHT)
        self.pages = Segments({False: "Node", True: "Row"})
        self.node_page = NodePage(controller)
        self.row_page = RowPage(controller)
        self.hint = Paragraph(muted=True)
        parts = (row(self.heading, self.place), self.pages, self.node_page, self.row_page, None, self.hint)
        self.setLayout(column(scrolled(column(*parts, margins=(15, 11, 15, 12)))))
        self.setMinimumWidth(250)
        self.veil = Veil(self, self._store)
        self.pages.chosen.connect(self._turn_page)
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _turn_page(self, to_row: bool) -> None:
        self._controller.select(on_row=to_row)

    def _take(self, ballot: Ballot) -> None:
        self._ballot = ballot
        self._refresh()

    def _refresh(self) -> None:
        state = self._store.state
        flow, run, ballot = state.flow, state.run, self._ballot
        if not self._watch("all", flow, run, ballot, state.selection):
            return
        chosen = None if run is None else run.problem.row_of(state.selection.row)
        if run is not None and chosen is not None and self._watch("ballot", run, chosen):
            self._lane.submit(lambda cancel: take_ballot(run.problem, run.model, chosen), self._take)
        on_row = chosen is not None and ballot is not None and state.selection.on_row
        self.pages.setVisible(chosen is not None)
        self.pages.show_value(on_row)
        self.node_page.setVisible(flow is not None and not on_row)
        self.row_page.setVisible(on_row)
        self.hint.set_text(
            "Click a node to see its rule, or a point on the surface to follow that row." * (chosen is None)
        )
        if (
            flow is None
            or run is None
            or flow.problem is not run.problem
            or flow.settings != run.model.settings
        ):
            return
        depth = int(flow.depths[state.node])
        self.heading.set_text(
            "This row" if on_row else "This leaf" if flow.kept.is_leaf(state.node) else "This split"
        )
        self.place.set_text(
            f"{tree_name(run.model, flow.index)} › {f'depth {depth:,}' if depth else 'root'}" * (not on_row)
        )
        if on_row and ballot is not None and chosen is not None:
            self.row_page.show_ballot(ballot, flow.index)
            self.row_page.show_path(flow, chosen)
        else:
            self.node_page.show_node(flow, run.model, state.node)
