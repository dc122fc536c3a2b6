"""A tree as a figure, with its rows or without them."""

from functools import partial

from PySide6.QtWidgets import QWidget

from forestviz.analysis.fit.run import Run
from forestviz.analysis.tree.bare_tree import BareTree
from forestviz.analysis.tree.layout import Layout, lay_out
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.files.figures import with_key, with_model_caption
from forestviz.gui.look.colours import Palette
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.views.tree.figure import top_levels, tree_figure
from forestviz.gui.views.tree.overlay import Overlay
from forestviz.gui.widgets.figure import Figure
from forestviz.model.tree import Tree
from forestviz.text.descriptions.models import tree_facts, tree_name
from forestviz.text.language import tr, trn
from forestviz.workers import Cancel

# A notebook shrinks a wide figure. For a few nodes side by side, smaller text is better than fewer levels.
_READABLE_WIDTH, _WIDTH_OF_FEW, _FEW_NODES = 1300, 1700, 8


def routed_tree_figure(run: Run, index: int, depth: int | None, holder: QWidget) -> Figure:
    routed = RoutedTree(run, index, False, Cancel())
    palette, title = tree_palette(routed), tree_name(run.model, index, of_total=True)
    return with_model_caption(
        _top_levels(routed, depth, palette).titled(title, tree_facts(routed)), palette, run
    )


def bare_tree_figure(tree: Tree, depth: int | None, holder: QWidget) -> Figure:
    bare = BareTree(tree)
    palette, size = (
        Palette(tree.classes, bare.value_range),
        trn("{count} node", "{count} nodes", tree.n_nodes),
    )
    return with_key(_top_levels(bare, depth, palette).titled(tr("Tree"), size), palette, tr("value"), [])


def _top_levels(routed: RoutedTree, depth: int | None, palette: Palette) -> Figure:
    """Without a depth, as many as can be read."""
    draw = partial(tree_figure, palette=palette, overlay=Overlay())
    if depth is not None:
        return draw(lay_out(routed, depth + 1, {}))
    return top_levels(lambda levels: lay_out(routed, levels, {}), draw, _is_readable)


def _is_readable(layout: Layout, figure: Figure) -> bool:
    return figure.size.width() <= (_WIDTH_OF_FEW if layout.width < _FEW_NODES else _READABLE_WIDTH)
