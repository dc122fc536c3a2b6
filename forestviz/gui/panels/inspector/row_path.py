"""A row's path through one tree, with its distance from each cut."""

from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.look import theme
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.panels.inspector.node import path_items
from forestviz.gui.widgets.items import Item
from forestviz.kernels.structs import Array
from forestviz.table.schema import Kind
from forestviz.text.descriptions.models import node_answer
from forestviz.text.figures import number_text
from forestviz.text.language import tr, trn

_CLOSE = 0.05  # The share of a node's rows that lie nearer to its cut.


def row_path_items(routed: RoutedTree, values: Array) -> list[Item]:
    ends = routed.ends_of(values)
    (end, share), palette = ends[0], tree_palette(routed)
    colour = palette.colour(routed.colour_values(end))
    answer = node_answer(routed, end)
    says = (
        tr("Adds {amount}", amount=answer)
        if routed.fits_residuals
        else tr("Predicts {answer}", answer=answer)
    )
    steps = [_with_margin(routed, item, values) for item in path_items(routed, end)]
    if n_others := len(ends) - 1:
        rest = trn("The rest goes to {count} other leaf", "The rest goes to {count} other leaves", n_others)
        steps += [
            Item(says, tr("{share} of the row", share=f"{share:.0%}"), colour, node=end),
            Item(rest),
        ]
    else:
        steps.append(Item(says, colour=colour, node=end))
    return steps


def _with_margin(routed: RoutedTree, step: Item, values: Array) -> Item:
    parent = int(routed.parents[step.node])
    if not step.whole_name or (margin := routed.margin(parent, values)) is None:
        return step._replace(value="")
    gap, nearer = margin
    distance = _distance_text(abs(gap), routed.dataset.schema[routed.tree.feature(parent)].kind)
    remark = tr(
        "{share} of the rows at this split are closer to the cut than this row is.", share=f"{nearer:.0%}"
    )
    return step._replace(
        value=tr("only {distance}", distance=distance) if nearer < _CLOSE else distance,
        ink=theme.DANGER if nearer < _CLOSE else theme.INK,
        whole_name=f"{step.whole_name}\n{remark}",
    )


def _distance_text(gap: float, kind: Kind) -> str:
    """Dates and times are encoded in seconds."""
    count = gap / {Kind.DATE: 86_400, Kind.TIME: 60}.get(kind, 1)
    amount = number_text(count, 3)
    return {
        Kind.DATE: trn("{amount} day", "{amount} days", count, amount=amount),
        Kind.TIME: trn("{amount} minute", "{amount} minutes", count, amount=amount),
        Kind.MONTH: trn("{amount} month", "{amount} months", count, amount=amount),
    }.get(kind, amount)
