"""What a formula is worked out for."""

from dataclasses import dataclass
from functools import cached_property

from forestviz.analysis.audit import NodeRows, Trial, try_split
from forestviz.analysis.audit.trial import weigh_split
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rows.what_if import Case, what_if_values
from forestviz.analysis.selection import Selection
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.structs import Array
from forestviz.text.messages import worked as messages
from forestviz.text.messages.branches import condition_text, split_text

_MOST_VALUES = 3


@dataclass(frozen=True)
class Focus:
    """`routed` is one of the run's trees. Whatever reads the node's rows is slow the first time."""

    run: Run
    routed: RoutedTree
    selection: Selection
    candidate: str | None = None  # The column whose best split is meant. None for the node's own split.
    is_by_hand: bool = False  # Whether the splits that the student has not made are secret.
    cut: float | None = None  # Of the candidate, in place of its best.

    # The node

    @cached_property
    def node(self) -> int:
        return self.routed.node_at(self.selection.path)

    @cached_property
    def rows(self) -> NodeRows:
        return self.routed.replay().rows(self.node, as_grown=False)

    @cached_property
    def trial(self) -> Trial | None:
        """None if no split is meant. On the timeline, a node's own split may be yet to come."""
        tree, names = self.routed.whole.tree, [column.name for column in self.run.model.schema]
        own = None if tree.is_leaf(self.node) else tree.split(self.node)
        if self.is_by_hand and not self.routed.replay().is_forced(self.node):
            own = None
        if not len(self.rows.rows):
            return None
        if self.candidate in names and (own is None or own.column.name != self.candidate):
            return try_split(self.rows, names.index(self.candidate), self.cut)
        return None if own is None else weigh_split(self.rows, own)

    @property
    def node_name(self) -> str:
        if not self.node:
            return messages.the_root()
        return messages.the_node(condition_text(self.routed.condition(self.node), _MOST_VALUES))

    @property
    def split_name(self) -> str:
        if self.trial is None or (split := self.trial.split) is None:
            return self.node_name
        first = self.rows.first_condition(split)
        text = split.column.name if first is None else split_text(split.column.name, first.without_missing())
        return messages.split_of(self.node_name, text)

    # The tree

    @property
    def tree_name(self) -> str:
        model, index = self.run.model, self.routed.index
        if model.trees_per_round == 1:
            return messages.the_tree(index + 1)
        return messages.the_round(index // model.trees_per_round + 1, model.classes[model.class_of(index)])

    # The row

    @cached_property
    def row(self) -> int:
        """In the dataset: the selected one, or else the first."""
        return self.run.dataset.row_of(self.selection.row) or 0

    def row_number(self, row: int) -> int:
        """As the table shows it."""
        return int(self.run.dataset.table_rows[row]) + 1

    @property
    def row_name(self) -> str:
        return messages.row_in_tree(self.row_number(self.row), self.tree_name)

    def followed(self) -> tuple[str, Array]:
        """The name and the values of what is predicted, which may be a changed row or a typed one."""
        dataset, selection = self.run.dataset, self.selection
        followed = selection.followed(dataset)
        if followed is None:
            return messages.the_row(self.row_number(0)), dataset.values[:1]
        values = what_if_values(dataset, followed, selection.what_if)
        if isinstance(followed, Case):
            return messages.typed_row(), values
        name = messages.changed_row if selection.what_if else messages.the_row
        return name(self.row_number(followed)), values
