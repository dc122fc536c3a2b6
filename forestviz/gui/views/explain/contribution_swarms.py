"""Each column's contributions as a swarm, the largest first."""

from functools import partial
from typing import NamedTuple

import numpy as np

from forestviz.gui.views.explain import row_dots
from forestviz.gui.views.explain.swarms import Scale, Swarm, Swarms
from forestviz.kernels.structs import Array
from forestviz.table.schema import Schema
from forestviz.text.descriptions.drivers import amount_text, tick_text
from forestviz.text.language import tr


class RowDots(NamedTuple):
    rows: Array
    values: Array  # (rows, columns), encoded
    contributions: Array  # Likewise, in the units that are shown.
    is_faint: Array


def show_contributions(
    swarms: Swarms, schema: Schema, dots: RowDots, ranking: Array, sizes: Array, rings: Array
) -> None:
    """`ranking` lists the columns to show. The mean `sizes` and the selected row's `rings` are by column."""

    def swarm_at(place: int) -> Swarm:
        feature = int(ranking[place])
        shades = row_dots.value_shades(schema[feature], dots.values[:, feature])
        return Swarm(dots.rows, dots.contributions[:, feature], shades, dots.is_faint, rings[feature])

    ends = np.append(rings, [0, dots.contributions.min(), dots.contributions.max()])
    swarms.keys = row_dots.value_keys() if not schema.is_category.all() else []
    if schema.is_category.any() or np.isnan(dots.values).any():
        swarms.keys.append(row_dots.neutral_key(tr("category or missing")))
    largest = float(sizes.max())
    swarms.show_swarms(
        [schema[feature].name for feature in ranking.tolist()],
        [amount_text(size, largest) for size in sizes[ranking].tolist()],
        swarm_at,
        Scale((np.nanmin(ends), np.nanmax(ends)), partial(tick_text, signed=True)),
    )
