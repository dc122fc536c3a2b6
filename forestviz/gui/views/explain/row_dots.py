"""What Drivers and Effect share: the colours of their dots, and the contributions of the selected row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from forestviz.analysis.bands import commonest
from forestviz.analysis.explain.drivers import Drivers, explained_class
from forestviz.analysis.explain.one_row import row_contributions
from forestviz.analysis.explain.swarm import rank_shares
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rowset import RowSet
from forestviz.gui.look import theme
from forestviz.gui.look.colours import SHADES, Palette
from forestviz.gui.parts.pane_job import Inputs, PaneJob, settled_run
from forestviz.gui.store import Store
from forestviz.gui.store.state import State
from forestviz.gui.widgets.dots import Dots, DotStyle
from forestviz.gui.widgets.legend import Key
from forestviz.kernels.structs import Array
from forestviz.table.schema import Column
from forestviz.text.language import tr
from forestviz.workers import Cancel

NEUTRAL = SHADES  # The shade of a dot whose value has no place on the scale.
_NAMED_CATEGORIES = 3


@dataclass(frozen=True, eq=False)
class Followed:
    """The selected row, with any what-if values. The arrays are by column."""

    run: Run
    label: int | None
    values: Array
    contributions: Array

    def belongs_to(self, drivers: Drivers) -> bool:
        return self.run is drivers.run and self.label == drivers.label


def run_and_class(state: State) -> Inputs | None:
    if (inputs := settled_run(state)) is None:
        return None
    return inputs[0], explained_class(inputs[0].dataset, state.view.label)


def follow_row(store: Store, owner: QWidget, deliver: Callable[[Followed | None], None]) -> None:
    """The row may lie outside the sample, so it has a job of its own, which is too short to be shown."""

    def inputs(state: State) -> Inputs | None:
        if (found := run_and_class(state)) is None:
            return None
        values = state.followed_values(found[0].dataset)
        return *found, None if values is None else values.astype(np.float64).tobytes()

    def work(run: Run, label: int | None, packed: bytes | None, cancel: Cancel) -> Followed | None:
        if packed is None:
            return None
        values = np.frombuffer(packed).copy()
        contributions = row_contributions(run, values[None], label, cancel)
        return Followed(run, label, values, contributions.values[0])

    PaneJob(store, owner, inputs, work, deliver).hide()


def value_shades(column: Column, values: Array) -> Array:
    """By rank. Categories and blanks are neutral."""
    if column.is_category:
        return np.full(len(values), NEUTRAL)
    return np.nan_to_num(rank_shares(values) * (SHADES - 1), nan=NEUTRAL).astype(np.intp)


def value_keys() -> list[Key]:
    return [
        Key(tr("low value"), _colour(0)),
        Key(tr("middle"), _colour(SHADES // 2)),
        Key(tr("high"), _colour(SHADES - 1)),
    ]


def neutral_key(text: str) -> Key:
    return Key(text, _colour(NEUTRAL))


def shades_and_keys(column: Column, values: Array) -> tuple[Array, list[Key]]:
    """For a picture that one column colours, where the key can name its commonest categories."""
    shades = value_shades(column, values)
    if not column.is_category:
        return shades, [*value_keys(), neutral_key(tr("blank"))] if NEUTRAL in shades else value_keys()
    codes, keys = commonest(values, _NAMED_CATEGORIES).tolist(), []
    for code, shade in zip(codes, np.linspace(SHADES - 1, 0, len(codes)).astype(int).tolist(), strict=True):
        shades[values == code] = shade
        keys.append(Key(column.categories[code], _colour(shade)))
    return shades, [*keys, neutral_key(tr("other"))] if NEUTRAL in shades else keys


def faint_rows(dataset: Dataset, rows: Array, highlighted: RowSet | None) -> Array:
    """Which of those rows give way to the highlighted ones."""
    if highlighted is None:
        return np.zeros(len(rows), np.bool_)
    return np.asarray(~highlighted.mask(len(dataset.source.frame))[dataset.table_rows[rows]])


def place_dots(dots: Dots, xs: Array, ys: Array, shades: Array, is_faint: Array, size: float) -> None:
    order = np.argsort(~is_faint, kind="stable")
    styles = shades + (NEUTRAL + 1) * is_faint
    dots.place(xs[order], ys[order], styles[order], _dot_styles(size, theme.is_dark()))


@cache
def _dot_styles(size: float, is_dark: bool) -> tuple[DotStyle, ...]:
    """For each shade, and then for each faint shade."""
    return tuple(
        DotStyle(size, theme.faded(_colour(shade), alpha).rgba())
        for alpha in (215, 44 if is_dark else 28)
        for shade in range(NEUTRAL + 1)
    )


def ring_styles() -> tuple[DotStyle, DotStyle]:
    """The selected row's mark, from the bottom up."""
    return DotStyle(11, theme.PAPER.rgba(), theme.INK.rgba(), 1.2), DotStyle(6, theme.INK.rgba())


def _colour(shade: int) -> QColor:
    return theme.FAINT if shade == NEUTRAL else Palette().shade(shade)
