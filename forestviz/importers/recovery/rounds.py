"""An array that each round of boosting changes, such as the rows' weights or their raw scores."""

from collections.abc import Callable

from forestviz.kernels.structs import Array


class Rounds:
    """It goes on from the last round that was asked for, since trees are mostly visited in order."""

    def __init__(self, start: Array, step: Callable[[Array, int], Array]) -> None:
        """`step` gives a new array, from the one before a round and that round's number."""
        self._start = start
        self._step = step
        self._latest = 0, start  # One value, so that threads can replace it without a lock.

    def before(self, round_: int) -> Array:
        n_done, array = self._latest
        if n_done > round_:
            n_done, array = 0, self._start
        for each in range(n_done, round_):
            array = self._step(array, each)
        self._latest = round_, array
        return array
