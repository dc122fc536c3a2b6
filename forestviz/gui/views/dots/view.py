"""The pane of the selected tree with its rows as dots."""

from functools import partial

from forestviz.analysis.tree.dot_tree import DotTree, dot_tree, impurity_for, is_small
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.look.palettes import SCALE_NAMES, tree_palette
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.dots.canvas import DotsCanvas
from forestviz.gui.views.dots.drawing import draw_frame
from forestviz.gui.views.dots.marks import TYPE
from forestviz.gui.views.dots.motion import Frame
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.legend import Key, Legend, ScaleBar, class_keys
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.text import Line
from forestviz.model.nodes import Path
from forestviz.text.descriptions.dots import dots_note, too_many_rows
from forestviz.text.descriptions.models import tree_name
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr, trn

_MOST_KEYS = 6  # With more classes, the table and the leaves name the colours.


class DotsView(Pane):
    def __init__(self, controller: Controller, is_pinned: bool = False) -> None:
        super().__init__(tr("Tree"))
        self.is_pinned = is_pinned
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._runner = self._store.new_runner()
        self._tree: DotTree | None = None
        self.canvas = DotsCanvas()
        self.note = Line(size=TYPE, colour=theme.MUTED)
        self.legend = Legend(TYPE, theme.INK)
        self.legend.wraps = False
        self.legend.setFixedHeight(self.legend.sizeHint().height())
        self.scale = ScaleBar()
        self.arrange((self.note, None, self.legend, self.scale), self.canvas)
        self.layout().setStretchFactor(self.canvas, 1)  # type: ignore[union-attr]
        self.canvas.node_chosen.connect(self._choose)
        self.canvas.row_chosen.connect(controller.selection.select_row)
        self.canvas.placed.connect(self._show_note)
        self._store.follow(self, self._refresh)

    def hover(self, row: int | None) -> None:
        self.canvas.show_marks(hovered=row)

    def _choose(self, path: Path) -> None:
        self._controller.selection.select(path=path, focus="node")

    def _refresh(self) -> None:
        state = self._store.state
        if (routed := state.shown.routed) is None:
            return
        impurity = impurity_for(state.view.formula, routed)
        column = state.view.candidate
        trial = (state.node, column) if column and column in routed.dataset.schema.names else None
        if self._watch("tree", routed, impurity, trial):
            if is_small(routed.dataset):
                self._runner.submit(partial(dot_tree, routed, impurity, trial), self._take)
            else:
                self._runner.cancel()
                self.canvas.hint = too_many_rows(routed)
                self._take(None)
        elif not self._runner.busy:
            self._show_selection()
        if (run := state.results.full_run) is not None and routed.index < len(run.model.trees):
            name = tree_name(run.model, routed.index, of_total=True)
            self.title.set_text(tr("Pinned: {tree}", tree=name) if self.is_pinned else name)

    def _take(self, tree: DotTree | None) -> None:
        self._tree = tree
        palette = self.key()
        keys = [] if palette is None or len(palette.classes) > _MOST_KEYS else class_keys(palette)
        name = "" if tree is None else tree.routed.dataset.task.target
        self.legend.show_keys(keys and [Key(name, theme.MUTED, "none"), *keys])
        is_target = palette is None or palette.meaning not in SCALE_NAMES
        self.scale.show_palette(palette, name if is_target else tr(SCALE_NAMES["signed"]))
        self._show_selection()

    def _show_selection(self) -> None:
        state, tree = self._store.state, self._tree
        selection = state.view.selection
        selected = () if tree is None else tree.nearest_node(selection.path)
        if self._watch("placed", tree, selected):
            self.canvas.show_tree(tree, selected)
        if tree is not None and self._watch("marks", tree, selection):
            values = state.followed_values(tree.routed.dataset)
            way = frozenset(() if values is None else tree.way_of(values, selection.row))
            is_following = bool(way) and selection.focus == "row"
            self.canvas.show_marks(selected=None if is_following else selected, way=way, row=selection.row)

    def _show_note(self) -> None:
        placement, above = self.canvas.placement, ""
        if placement is not None and placement.top:
            above = trn(
                "{count} level above is not shown.", "{count} levels above are not shown.", len(placement.top)
            )
        self.note.set_text("" if placement is None else joined(above, dots_note(placement.tree)))

    def key(self) -> Palette | None:
        return None if self._tree is None else tree_palette(self._tree.routed)

    def copy(self, controller: Controller) -> Pane:
        return DotsView(controller, self.is_pinned)

    def has_picture(self) -> bool:
        return self._tree is not None

    def figure_title(self, target: str) -> FigureTitle:
        title = tr("{tree}, predicting {target}", tree=self.title.text, target=target)
        return FigureTitle(title, self.note.text)

    def figure(self) -> Figure:
        assert self.canvas.placement is not None
        frame, marks = Frame(self.canvas.placement, {}, {}), self.canvas.marks
        return Figure(self.canvas.size(), partial(draw_frame, frame=frame, marks=marks), reads_widgets=False)
