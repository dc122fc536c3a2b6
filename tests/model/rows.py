"""Encoded rows that are hard to route."""

import numpy as np

from forestviz.kernels.structs import CUT


def awkward_rows(model, n_rows, random):
    """Cells on cuts and just beside them, blanks, infinities and unseen categories."""
    columns = []
    for feature, column in enumerate(model.schema):
        cuts = np.concatenate(
            [tree.threshold()[(tree.kind() == CUT) & (tree.feature() == feature)] for tree in model.trees]
        )
        beside = [*cuts, *np.nextafter(cuts, np.inf), *np.nextafter(cuts, -np.inf), -np.inf, np.inf]
        known = range(-1, len(column.categories)) if column.is_category else beside
        columns.append(np.where(random.random(n_rows) < 0.1, np.nan, random.choice(list(known), n_rows)))
    return np.column_stack(columns)
