"""Apply a user's edits to a tree that has been grown and pruned."""

import heapq

import numpy as np

from forestviz.kernels.structs import EACH
from forestviz.learn.builder import Plan
from forestviz.learn.edits import Edit, RefusedEdits, edits_of
from forestviz.learn.graft import graft
from forestviz.learn.node_samples import NodeSamples
from forestviz.learn.pruning import prune_by_cost
from forestviz.learn.split_context import SplitContext
from forestviz.model.fact_error import FactError
from forestviz.model.tree import Tree
from forestviz.text.facts import Fact
from forestviz.text.messages import edits as messages
from forestviz.text.messages.constraints import edit_goes_wrong_way


def apply_edits(plan: Plan, tree: Tree, index: int, alpha: float) -> tuple[Tree, RefusedEdits]:
    """Each edit sees the tree as the earlier ones left it. New subtrees are pruned at `alpha` per leaf."""
    edits = edits_of(plan.builder.settings.edits, index)
    reasons: dict[Edit, Fact] = {}
    for place, edit in enumerate(edits):
        try:
            tree = _apply(plan, tree, edit, alpha)
        except FactError as error:
            reasons[edit] = error.fact
            continue
        for earlier in edits[:place]:
            if earlier.path[: len(edit.path)] == edit.path:
                reasons.setdefault(earlier, messages.replaced_by_later_edit())
    return tree, tuple((edit, reasons[edit]) for edit in edits if edit in reasons)


def _apply(plan: Plan, tree: Tree, edit: Edit, alpha: float) -> Tree:
    lineage = tree.lineage(edit.path)
    for expected, found in zip(edit.via or (), tree.columns_along(lineage), strict=False):
        if expected != found:
            raise FactError(messages.path_split_on_other_column(found, expected))
    if edit.column is None:
        return graft(tree, lineage[-1], None, [])
    if edit.column not in tree.schema.names:
        raise FactError(messages.edited_column_absent(edit.column))

    values = plan.builder.training.values
    feature = tree.schema.position(edit.column)
    samples = plan.root.only(plan.root.weights > 0).follow(tree, lineage, values)
    context = SplitContext(plan, samples)
    split = context.split(feature, edit.cut, edit.categories)
    if split is None:
        raise FactError(messages.edited_column_constant(edit.column))
    children = list(samples.deal(split, values, range(split.n_children)))
    if split.kind != EACH and not all(len(child.rows) for child in children):
        raise FactError(messages.edit_leaves_empty_side())
    if context.breaks_constraint(split):
        raise FactError(edit_goes_wrong_way(edit.column))

    def pruned(branch: Tree) -> Tree:
        # A cost is per unit of the whole tree's weight.
        return prune_by_cost(branch, alpha * float(tree.weight(0)) / float(branch.weight(0)))

    plans = _share_leaves(plan, tree, lineage[-1], children)
    branches = [
        pruned(plan.builder.grow(own, child)) if len(child.rows) else None
        for own, child in zip(plans, children, strict=True)
    ]
    return graft(tree, lineage[-1], split, branches)


def _share_leaves(plan: Plan, tree: Tree, node: int, children: list[NodeSamples]) -> list[Plan]:
    """A plan for each new branch. Best first, they share the leaves that the rest of the tree leaves free."""
    if not plan.params.max_leaves:
        return [plan] * len(children)
    n_elsewhere = tree.pruned(np.arange(tree.n_ids) == node).n_leaves - 1
    n_free = max(plan.params.max_leaves - n_elsewhere - len(children), 0)
    subtrees = {}
    waiting: list[tuple[float, int, int]] = []
    for branch, child in enumerate(children):
        if len(child.rows):
            subtree = plan.builder.grow(plan.with_max_leaves(n_free + 1), child)
            grown = subtree.grown or subtree
            gains = grown.gains(grown.structure()) * grown.weight(0)
            subtrees[branch] = grown, gains
            heapq.heappush(waiting, (-gains[0], branch, 0))
    counts = [1] * len(children)
    while waiting and n_free:
        _, branch, best = heapq.heappop(waiting)
        grown, gains = subtrees[branch]
        if 0 < (n_added := len(grown.children(best)) - 1) <= n_free:
            counts[branch] += n_added
            n_free -= n_added
            for below in grown.children(best):
                heapq.heappush(waiting, (-gains[below], branch, below))
    return [plan.with_max_leaves(count) for count in counts]
