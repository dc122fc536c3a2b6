"""A user's change to one node of one tree, as plain values that outlive any fit."""

import math
import operator
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from forestviz.errors import SettingError
from forestviz.model.nodes import Path
from forestviz.table.schema import spell
from forestviz.text.facts import Fact
from forestviz.text.messages import edits as messages
from forestviz.text.spacing import run_together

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
            raise SettingError(messages.wrong_type(repr(self), str(error))) from error
        self._check()

    def _check(self) -> None:
        if min((self.tree, *self.path)) < 0:
            raise SettingError(messages.negative_position(repr(self)))
        if self.cut is not None and self.categories is not None:
            raise SettingError(messages.cut_and_categories(repr(self)))
        if self.column is None and (self.cut, self.categories) != (None, None):
            raise SettingError(messages.needs_column(repr(self)))
        if self.cut is not None and not math.isfinite(self.cut):
            raise SettingError(messages.needs_number(repr(self)))
        if self.via is not None and len(self.via) != len(self.path):
            raise SettingError(messages.via_unlike_path(repr(self)))

    def with_new_names(self, new_names: Mapping[str, str]) -> "Edit":
        """Of columns, by their old names."""
        column = None if self.column is None else new_names.get(self.column, self.column)
        via = None if self.via is None else tuple(new_names.get(name, name) for name in self.via)
        return replace(self, column=column, via=via)

    def __repr__(self) -> str:
        given = [f"{name}={value!r}" for name, value in vars(self).items() if value is not None]
        return f"Edit({', '.join(given)})"


RefusedEdits = tuple[tuple[Edit, Fact], ...]  # Edits that their tree could not take, each with the reason.


class DormantEdit(NamedTuple):
    """An edit that has no effect, because its tree refused it or was never grown."""

    edit: Edit
    reasons: tuple[Fact, ...]

    @property
    def explanation(self) -> str:
        return run_together(map(str, self.reasons))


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
