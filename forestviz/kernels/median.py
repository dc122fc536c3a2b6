"""Weighted medians of the trees' predictions, kept up as trees are added."""

from forestviz.kernels.jit import kernel
from forestviz.kernels.structs import TIE, Array


@kernel
def insert_predictions(predictions: Array, tree: int, ordered: Array, owners: Array) -> None:
    """Insert each row's new prediction into its sorted earlier ones. `owners` says whose each is."""
    for row in range(len(predictions)):
        place = tree
        while place > 0 and ordered[row, place - 1] > predictions[row]:
            ordered[row, place], owners[row, place] = ordered[row, place - 1], owners[row, place - 1]
            place -= 1
        ordered[row, place], owners[row, place] = predictions[row], tree


@kernel
def pick_medians(ordered: Array, owners: Array, tree_weights: Array, medians: Array) -> None:
    half = 0.0
    for tree in range(len(tree_weights)):
        half += tree_weights[tree] * (0.5 - TIE)
    for row in range(len(medians)):
        place, below = 0, tree_weights[owners[row, 0]]
        while below < half:
            place += 1
            below += tree_weights[owners[row, place]]
        medians[row] = ordered[row, place]
