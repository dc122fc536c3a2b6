"""The rows on a surface: by role, or as one tree saw them."""

from functools import partial

import numpy as np

from forestviz.analysis.ranges import Range
from forestviz.analysis.surface.scenes import Scene
from forestviz.analysis.tree.seen import Seen
from forestviz.gui.look import theme
from forestviz.gui.look.palettes import flow_palette
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.legend import Key, Legend, role_keys
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.points import Look, Points, in_bands, jitter
from forestviz.gui.widgets.text import RIGHT, Line, tip
from forestviz.gui.wording.rows import points_note
from forestviz.kernels.records import Array

MOST_POINTS = 1200


class RowLayer:
    def __init__(self, plot: Plot) -> None:
        self.points, self.legend = Points(plot, MOST_POINTS), Legend()
        self.note, self._watch = Line(size=11, colour=theme.MUTED, align=RIGHT), Watch()
        self.legend.wraps, self.note.least_width = False, 90

    def show(self, state: State, scene: Scene, rug: Range | None, seen: Seen | None) -> None:
        """`rug` is the band for points under a curve that is not of their target."""
        problem, place = scene.problem, partial(_place, scene, rug, seen)
        lit = None if state.painting else state.lit
        if self._watch("points", problem, scene.x, scene.y, rug, lit, seen):
            self.points.show(problem, place, lit, look=None if seen is None else _look(seen))
            self.legend.show_keys(role_keys(problem) if seen is None else _keys(seen))
        if self._watch("ring", scene, rug, seen, state.selection.row, state.selection.supposed):
            probe = state.probe(problem) if state.selection.supposed else None
            self.points.ring_row(state.selection.row, None if probe is None else partial(place, probe=probe))
        if self._watch("note", problem, scene.x, scene.y):
            features = [each for each in (scene.x, scene.y) if each is not None]
            n_blank = problem.count_blank(features)
            note, reasons = points_note(len(problem.targets), MOST_POINTS, n_blank)
            self.note.set_text(note)
            self.note.setToolTip(tip(reasons))


def _look(seen: Seen) -> Look:
    """A point's area is its amount."""
    flow, is_unused = seen.flow, seen.amounts == 0
    scales = np.where(is_unused, 0.9, np.clip(np.sqrt(seen.amounts), 0.45, 4.5))
    values = flow.problem.training.targets if seen.residuals is None else seen.residuals
    return Look(flow_palette(flow), values, is_unused, scales, seen.is_mistake)


def _keys(seen: Seen) -> list[Key]:
    keys = [Key(f"size: {seen.meaning}", theme.MUTED)]
    keys += [Key(seen.flow.unused_name, theme.MUTED, "ring")] * bool((seen.amounts == 0).any())
    mistake = "wrong" if seen.flow.problem.classes else "far off"
    return keys + [Key(mistake, theme.INK, "ring")] * (seen.is_mistake is not None)


def _place(
    scene: Scene, rug: Range | None, seen: Seen | None, rows: Array, probe: Array | None = None
) -> tuple[Array, Array]:
    """`probe` replaces the rows' values. A tree never saw the test rows, so they have no place then."""
    problem = scene.problem

    def along(feature: int, axis: int) -> Array:
        values = problem.values[rows, feature] if probe is None else probe[:, feature]
        return (
            in_bands(scene.bands[feature].place(values), rows, axis)
            if problem.schema[feature].has_levels
            else values
        )

    xs = along(scene.x, 0) if seen is None else np.where(rows < problem.n_training, along(scene.x, 0), np.nan)
    if scene.y is not None:
        return xs, along(scene.y, 1)
    if seen is not None and seen.residuals is not None:
        return xs, seen.residuals.take(rows, mode="clip")
    return xs, problem.targets[rows] if rug is None else rug[0] + jitter(rows, 1) * (rug[1] - rug[0])
