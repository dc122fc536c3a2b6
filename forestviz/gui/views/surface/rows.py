"""The rows on a surface: by role, or as one tree saw them."""

from functools import partial

import numpy as np

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.ranges import Range
from forestviz.analysis.surface.scenes import Scene
from forestviz.analysis.tree.tree_inputs import TreeInputs
from forestviz.gui.look import theme
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.legend import Key, role_keys
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.points import Look, Points, in_bands, jitter
from forestviz.gui.widgets.text import RIGHT, Line, tip
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.rows import points_note
from forestviz.text.language import tr
from forestviz.text.messages.tree_rows import unused_name

MOST_POINTS = 1200


class RowLayer:
    def __init__(self, plot: Plot) -> None:
        self.points = Points(plot, MOST_POINTS)
        self.keys: list[Key] = []
        self.note = Line(size=11, colour=theme.MUTED, align=RIGHT)
        self._watch = Watch()
        self.note.least_width = 90

    def show(self, state: State, scene: Scene, rug: Range | None, inputs: TreeInputs | None) -> None:
        """`rug` is the band for points under a curve that is not of their target."""
        dataset, place = scene.dataset, partial(_place, scene, rug, inputs)
        highlighted = None if state.layout.brush_on else state.highlighted_rows
        if self._watch("points", dataset, scene.x, scene.y, scene.is_painted, rug, highlighted, inputs):
            self.points.show(dataset, place, highlighted, look=None if inputs is None else _look(inputs))
        ringed, what_if, case = (
            state.view.selection.row,
            state.view.selection.what_if,
            state.view.selection.case,
        )
        if self._watch("ring", scene, rug, inputs, ringed, what_if, case):
            followed_values = state.followed_values(dataset) if what_if or case else None
            if case and scene.y is not None:  # A curve needs a target as well.
                ringed = int(dataset.table_rows[0])  # Any row will do, since its values are replaced.
            self.points.ring_row(
                ringed,
                None if followed_values is None else partial(place, followed_values=followed_values),
            )
        self.keys = _keys(state, dataset, inputs)
        if np.isfinite(self.points.ring.xs + self.points.ring.ys).any():
            self.keys.append(Key(tr("this row"), theme.INK, "circled"))
        self.note.setVisible(not state.layout.is_plain)
        if self._watch("note", dataset, scene.x, scene.y):
            features = [each for each in (scene.x, scene.y) if each is not None]
            n_blank = dataset.count_blank(features)
            note, reasons = points_note(len(dataset.targets), MOST_POINTS, n_blank)
            self.note.set_text(note)
            self.note.setToolTip(tip(reasons))


def _look(inputs: TreeInputs) -> Look:
    """A point's area is its amount."""
    routed, is_unused = inputs.routed, inputs.amounts == 0
    scales = np.where(is_unused, 0.9, np.clip(np.sqrt(inputs.amounts), 0.45, 4.5))
    values = routed.dataset.training.targets if inputs.residuals is None else inputs.residuals
    return Look(tree_palette(routed), values, np.zeros_like(is_unused), scales, inputs.is_mistake, is_unused)


def _keys(state: State, dataset: Dataset, inputs: TreeInputs | None) -> list[Key]:
    if inputs is None:  # A lesson has no use for the word "training" until there are other rows.
        return [] if state.layout.is_plain and not dataset.n_test else role_keys(dataset)
    sizes = {
        "draws": tr("larger: drawn more often"),
        "weight": tr("larger: more weight"),
        "residual": tr("larger: further from 0"),
    }
    keys = [Key(sizes[inputs.meaning], theme.MUTED)]
    if (inputs.amounts == 0).any():
        keys.append(Key(unused_name(inputs.routed.unused_role), theme.MUTED, "cross"))
    if inputs.is_mistake is not None:
        keys.append(Key(tr("wrong") if dataset.classes else tr("large error"), theme.FAINT, "outlined"))
    return keys


def _place(
    scene: Scene,
    rug: Range | None,
    inputs: TreeInputs | None,
    rows: Array,
    followed_values: Array | None = None,
) -> tuple[Array, Array]:
    """`followed_values` replace the rows' own. A tree never saw the test rows, so they have no place then."""
    dataset = scene.dataset

    def along(feature: int, axis: int) -> Array:
        values = dataset.values[rows, feature] if followed_values is None else followed_values[:, feature]
        return (
            in_bands(scene.bands[feature].place(values), rows, axis)
            if dataset.schema[feature].has_levels
            else values
        )

    xs = (
        along(scene.x, 0)
        if inputs is None
        else np.where(rows < dataset.n_training, along(scene.x, 0), np.nan)
    )
    if scene.y is not None:
        return xs, along(scene.y, 1)
    if inputs is not None and inputs.residuals is not None:
        return xs, inputs.residuals.take(rows, mode="clip")
    return xs, dataset.targets[rows] if rug is None else rug[0] + jitter(rows, 1) * (rug[1] - rug[0])
