"""A user's change to one node of one tree, as plain values that outlive any fit."""

import math
import operator
import sys
from collections.abc import Iterable
from dataclasses import dataclass

from forestviz.errors import SettingError
from forestviz.model.nodes import Path
from forestviz.table.schema import spell

BEYOND_ALL = sys.float_info.max  # The cut that parts known values from missing ones. JSON has no infinity.


@dataclass(frozen=True, repr=False)
class Edit:
    """Without a column, make the node a leaf. With a column alone, take its best split.

    `cut` or `categories` (those that go left) give the split exactly. `via` names the columns that the path
    is expected to be split on, so that the edit does not land on another node when the tree changes.
    """

    tree: int
    path: Path
    column: str | None = None
    cut: float | None = None
    categories: tuple[str, ...] | None = None
    via: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        try:
            vars(self).update(
                tree=operator.index(self.tree),
                path=tuple(map(operator.index, self.path)),
                column=None if self.column is None else str(self.column),
                cut=None if self.cut is None else min(float(self.cut), BEYOND_ALL),
                categories=_texts(self.categories),
                via=_texts(self.via),
            )
        except (TypeError, ValueError) as error:
            raise SettingError(f"{self!r} holds a value of the wrong type: {error}.") from error
        if fault := self._fault():
            raise SettingError(f"{self!r} {fault}.")

    def _fault(self) -> str:
        if min((self.tree, *self.path)) < 0:
            return "must count trees and branches from 0"
        if self.cut is not None and self.categories is not None:
            return "can have a cut or categories, but not both"
        if self.column is None and (self.cut, self.categories) != (None, None):
            return "needs a column to split"
        if self.cut is not None and not math.isfinite(self.cut):
            return "needs a number to cut at"
        if self.via is not None and len(self.via) != len(self.path):
            return "needs a column in `via` for each branch in `path`"
        return ""

    def __repr__(self) -> str:
        given = [f"{name}={value!r}" for name, value in vars(self).items() if value is not None]
        return f"Edit({', '.join(given)})"


Dormant = tuple[tuple[Edit, str], ...]  # Edits that could not be applied, each with the reason.


def _texts(values: Iterable[object] | None) -> tuple[str, ...] | None:
    if isinstance(values, str):
        raise TypeError(f"{values!r} should be in a tuple")
    return None if values is None else tuple(map(spell, values))


def edits_of(edits: tuple[Edit, ...], tree: int) -> list[Edit]:
    """One tree's edits in order, without those that a later edit of the same node replaces."""
    latest: dict[Path, Edit] = {}
    for edit in edits:
        if edit.tree == tree:
            latest.pop(edit.path, None)
            latest[edit.path] = edit
    return list(latest.values())
