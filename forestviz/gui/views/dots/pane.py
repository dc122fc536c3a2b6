"""What the panes of the dots and of the table share: a key under the title."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.dots.key import DotsKey, Entry
from forestviz.gui.widgets.pane import Pane
from forestviz.text.descriptions.models import tree_name

MARGINS = 9, 6, 7, 6


class KeyedPane(Pane):
    def __init__(self, controller: Controller, title: str, body: QWidget) -> None:
        super().__init__(title)
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._runner = self._store.new_runner()
        self.legend = DotsKey()
        self.arrange((None,), self.legend, body)
        self.layout().setContentsMargins(*MARGINS)  # type: ignore[union-attr]
        self.layout().setSpacing(2)  # type: ignore[union-attr]

    def show_key(self, entries: Sequence[Entry], is_titled: bool) -> None:
        """A presented lesson has no room for a header, so a title that matters opens the key."""
        layout = self._store.state.layout
        is_bare = layout.presenting and layout.lesson is not None
        self.header.setVisible(not is_bare and not theme.is_for_figure())
        title = [Entry(self.title.text, is_bold=True)] if is_bare and is_titled else []
        self.legend.show_entries([*title, *entries])

    def name_of(self, routed: RoutedTree) -> str:
        run = self._store.state.results.full_run
        is_of_run = run is not None and routed.index < len(run.model.trees)
        return tree_name(run.model if run and is_of_run else routed.model, routed.index, of_total=True)
