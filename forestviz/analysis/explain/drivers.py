"""The contributions of a sample of rows. They are computed once, however many panes ask for them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from forestviz.analysis.explain.contributions import Contributions, contributions_of
from forestviz.analysis.fit.curves import TEST
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import some_rows
from forestviz.analysis.scoring.rarity import shown_class
from forestviz.kernels.structs import Array
from forestviz.text.facts import Fact
from forestviz.workers import Cancel

_MOST_ROWS, _LEAST_ROWS = 1000, 100
_MOST_VALUES = 2_000_000  # Rows × columns.
_FIRST_WORK = 13_000_000  # Rows × nodes.
_LEAST_FIRST_ROWS, _BLOCK_ROWS = 16, 128


@dataclass(frozen=True, eq=False)
class Drivers:
    run: Run
    label: int | None
    role: str
    rows: Array  # Of the dataset.
    contributions: Array  # (rows, columns)
    notes: tuple[Fact, ...]
    progress: float

    @cached_property
    def sizes(self) -> Array:
        """The mean size of each column's contributions."""
        return np.asarray(np.average(np.abs(self.contributions), 0, self.run.dataset.weights[self.rows]))

    @cached_property
    def ranking(self) -> Array:
        return np.argsort(-self.sizes, kind="stable")

    def values(self, feature: int) -> Array:
        return np.asarray(self.run.dataset.values[self.rows, feature])


@dataclass(eq=False)
class _Block:
    rows: Array
    found: Contributions | None = None
    lock: Lock = field(default_factory=Lock)


_blocks: WeakKeyDictionary[Run, tuple[int | None, list[_Block]]] = WeakKeyDictionary()  # For the last class.
_blocks_lock = Lock()


def explained_class(dataset: Dataset, name: str | None) -> int | None:
    return shown_class(dataset, name) if dataset.classes else None


def explained_rows(dataset: Dataset) -> tuple[str, Array]:
    """A role, and a sample of its rows in a fixed random order, so that the first few are a sample too."""
    role, first = (TEST, dataset.n_training) if dataset.n_test else (dataset.role, 0)
    most = min(max(_MOST_VALUES // len(dataset.schema), _LEAST_ROWS), _MOST_ROWS)
    return role, np.random.default_rng(0).permutation(first + some_rows(len(dataset.targets) - first, most))


def drivers_of(run: Run, label: int | None, cancel: Cancel) -> Iterator[Drivers]:
    """Each result has more rows. The first has so few that it comes at once."""
    role, rows = explained_rows(run.dataset)
    found: list[Contributions] = []
    for block in _blocks_of(run, label, rows):
        with block.lock:
            cancel.check()
            if block.found is None:
                block.found = contributions_of(
                    run.model, run.dataset.values[block.rows], label, cancel, run.n_jobs
                )
        found.append(block.found)
        values = np.concatenate([each.values for each in found])
        notes = tuple(dict.fromkeys(note for each in found for note in each.notes))
        yield Drivers(run, label, role, rows[: len(values)], values, notes, len(values) / len(rows))


def _blocks_of(run: Run, label: int | None, rows: Array) -> list[_Block]:
    with _blocks_lock:
        if run not in _blocks or _blocks[run][0] != label:
            first = max(_FIRST_WORK // sum(tree.n_ids for tree in run.model.trees), _LEAST_FIRST_ROWS)
            parts = np.split(rows, np.arange(first, len(rows), max(first, _BLOCK_ROWS)))
            _blocks[run] = label, [_Block(part) for part in parts]
        return _blocks[run][1]
