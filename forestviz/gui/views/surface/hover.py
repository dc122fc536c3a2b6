"""What the surface says about the place under the mouse."""

import numpy as np
from PySide6.QtCore import QPointF

from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import Range
from forestviz.analysis.surface.scenes import Scene, SurfaceGrid
from forestviz.analysis.tree.tree_inputs import TreeInputs
from forestviz.model.arrays import largest
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.numbers import signed, target_number
from forestviz.text.descriptions.rows import describe_row
from forestviz.text.figures import number_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.tree_rows import unused_name
from forestviz.text.phrases import labelled

_MOST_HELD = 10


def describe(
    surface_grid: SurfaceGrid, quantity: str, point: QPointF, row: int | None, inputs: TreeInputs | None
) -> str:
    """The row whose point is there, or else the prediction."""
    scene, dataset = surface_grid.scene, surface_grid.scene.dataset
    if row is not None:
        shown = [feature for feature in (scene.x, scene.y) if feature is not None]
        text = describe_row(dataset, row, {dataset.schema[each]: dataset.values[row, each] for each in shown})
        return text if inputs is None else f"{text}\n{_inputs_of(inputs, row)}"
    lines = []
    for feature, place in ((scene.x, point.x()), (scene.y, point.y())):
        if feature is not None:
            each = scene.bands[feature].shown
            value = np.clip(round(place), 0, len(each.categories) - 1) if each.has_levels else place
            lines.append(
                labelled(each.name, value_text(each, round(value) if each.kind.is_temporal else value, 5))
            )
    notes = [str(note) for bands in scene.bands.values() for note in bands.notes]
    footer = held_still(scene) + (["", *notes] if notes else [])
    n_ys, n_xs, _ = surface_grid.values.shape
    cell = surface_grid.values[
        _cell(point.y(), surface_grid.y_range, n_ys), _cell(point.x(), surface_grid.x_range, n_xs)
    ]
    if not surface_grid.shows_classes:
        return "\n".join([*lines, labelled(quantity, target_number(dataset, cell[0])), *footer])
    likely = [label for label in largest(cell, 6) if cell[label] >= 0.005]
    return "\n".join(
        lines + ["  " + labelled(dataset.classes[label], f"{cell[label]:.0%}") for label in likely] + footer
    )


def held_still(scene: Scene) -> list[str]:
    """The values of the columns that a slice does not show."""
    if scene.mode not in ("typical", "row"):
        return []
    schema, values = scene.dataset.schema, scene.background(1)[0]
    others = [feature for feature in range(len(schema)) if feature not in (scene.x, scene.y)]
    lines = [
        "  " + labelled(schema[each].name, value_text(schema[each], values[each], 4))
        for each in others[:_MOST_HELD]
    ]
    if n_more := len(others) - len(lines):
        lines.append("  " + trn("and {count} more", "and {count} more", n_more))
    # Translators: this heads a list of columns and their values.
    return ["", tr("With"), *lines]


def _inputs_of(inputs: TreeInputs, row: int) -> str:
    if not inputs.amounts[row]:
        return tr("For this tree: {status}", status=unused_name(inputs.routed.unused_role))
    if inputs.residuals is not None:
        return tr("Residual: {value}", value=signed(inputs.residuals[row]))
    if inputs.meaning == "draws":
        return trn("Drawn {count} time", "Drawn {count} times", inputs.amounts[row])
    return tr("Weight: {factor} times the average", factor=number_text(inputs.amounts[row], 2))


def _cell(value: float, span: Range, count: int) -> int:
    return int(np.clip((value - span[0]) / (span[1] - span[0]) * count, 0, count - 1))


def quantity_name(run: Run, surface_grid: SurfaceGrid) -> str:
    if surface_grid.subject == "disagreement":
        return (
            tr("share of votes against the winner")
            if run.dataset.classes
            else tr("standard deviation of the trees")
        )
    if surface_grid.subject == "tree" and run.model.is_additive:
        return tr("step")
    return tr("probability") if run.dataset.classes else run.dataset.task.target
