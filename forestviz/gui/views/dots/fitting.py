"""Chooses how much of a tree to draw, and in what detail, so that it fills its room and can be read."""

from bisect import bisect_left
from collections.abc import Collection
from dataclasses import replace

from PySide6.QtCore import QPointF, QSizeF

from forestviz.gui.views.dots.cards import LINE, SMALL, Cards, Style
from forestviz.gui.views.dots.marks import DIAMETER
from forestviz.gui.views.dots.placement import Gaps, Placement, place
from forestviz.model.nodes import Path

_DETAILS = (Style(DIAMETER), Style(DIAMETER, True), Style(SMALL), Style(SMALL, True), Style(0, True))
_PER_LINE = (20, 10, 7, 5, 4, 3, 2)
_LEAST_GAPS, _TIGHT_GAPS, _MOST_GAPS = Gaps(12, 42), Gaps(4, 30), Gaps(40, 76)
_WITH_VALUES = (Style(has_values=True), Style(is_tight=True, has_values=True))
_LARGEST = 1.45
_WORTH_WRAPPING = 1.3  # Shorter lines of dots must enlarge the picture by this much.


def fit(cards: Cards, selected: Path, way: Collection[Path], room: QSizeF) -> Placement:
    """The whole tree if it can be read. Otherwise the splits on the way to the selected node come first.

    Those on the selected row's `way` follow, and then the top levels.
    """
    tree = cards.tree
    lineage = [selected[:depth] for depth in range(len(selected) + 1)]
    splits = [path for path in dict.fromkeys([*lineage, *sorted(way), *tree.groups]) if tree.children(path)]
    for top in lineage:
        below = [path for path in splits if path[: len(top)] == top]
        counts = range(sum(path in lineage for path in below), len(below) + 1)
        if _fits(cards, top, below, room):
            return _detailed(cards, top, below, room)
        if n_fitting := bisect_left(
            counts, True, key=lambda count: not _fits(cards, top, below[:count], room)
        ):
            return _detailed(cards, top, below[: counts[n_fitting - 1]], room)
    return _detailed(cards, selected, [selected] if selected in splits else [], room)


def _fits(cards: Cards, top: Path, opened: Collection[Path], room: QSizeF) -> bool:
    """Less detail is not always narrower, since leaves then hang lower than the cards beside them."""
    n_levels = max(map(len, opened), default=len(top) - 1) - len(top) + 1
    if n_levels * (LINE + _TIGHT_GAPS.down) > room.height():
        return False
    return any(_wrapped(cards, top, opened, style, room).scale >= 1 for style in (_DETAILS[-1], _DETAILS[1]))


def _detailed(cards: Cards, top: Path, opened: Collection[Path], room: QSizeF) -> Placement:
    """In the most detail that fits. If none does, it is shrunk."""
    for style in _DETAILS if cards.tree.routed.tree.classes else (*_WITH_VALUES, *_DETAILS):
        if (placement := _wrapped(cards, top, opened, style, room)).scale >= 1:
            break
    return _spread(placement, room)


def _wrapped(cards: Cards, top: Path, opened: Collection[Path], style: Style, room: QSizeF) -> Placement:
    """With the length of the lines of dots that suits the room's shape."""
    best = None
    for per_line in _PER_LINE:
        style = style._replace(per_line=per_line)
        placement = place(cards.tree, cards.under(top, opened, style), style, _least_gaps(style))
        size = placement.size
        scale = min(room.width() / size.width(), room.height() / size.height(), _LARGEST)
        if best is None or scale > best.scale * (_WORTH_WRAPPING if best.scale >= 1 else 1):
            best = replace(placement, scale=scale)
        if size.height() * best.scale >= room.height():  # Shorter lines would only make it taller.
            break
    assert best is not None
    return best


def _least_gaps(style: Style) -> Gaps:
    return _TIGHT_GAPS if style.is_tight else _LEAST_GAPS


def _spread(placement: Placement, room: QSizeF) -> Placement:
    """Spare room goes into the gaps, and what is still left lies around it."""
    tree, style, scale = placement.tree, placement.style, placement.scale
    least, spare = _least_gaps(style), room / scale - placement.size
    most = place(tree, placement.cards, style, _MOST_GAPS).size - placement.size
    shares = [
        min(max(has / max(needs, 1e-9), 0), 1.0)
        for has, needs in ((spare.width(), most.width()), (spare.height(), most.height()))
    ]
    shares[0] = min(shares[0], shares[1] + 0.3)  # Cards far apart on close levels would get flat branches.
    gaps = (low + share * (high - low) for low, high, share in zip(least, _MOST_GAPS, shares, strict=True))
    spread = place(tree, placement.cards, style, Gaps(*gaps))
    if spread.size.width() * scale > room.width() + 1:  # Other gaps can bring other cards side by side.
        spread = placement
    around = (room - spread.size * scale) / 2
    return replace(spread, scale=scale, origin=QPointF(around.width(), around.height()))
