"""Apply a user's edits to a tree that has been grown and pruned."""

from forestviz.errors import DataError, SettingError
from forestviz.kernels.structs import EACH
from forestviz.learn.builder import Plan
from forestviz.learn.edits import Dormant, Edit, edits_of
from forestviz.learn.graft import graft
from forestviz.learn.pruning import prune_by_cost
from forestviz.learn.split_context import EMPTY_SIDE, SplitContext
from forestviz.model.tree import Tree


def apply_edits(plan: Plan, tree: Tree, index: int, alpha: float) -> tuple[Tree, Dormant]:
    """Each edit sees the tree as the earlier ones left it. New subtrees are pruned at `alpha` per leaf."""
    edits = edits_of(plan.builder.settings.edits, index)
    reasons: dict[Edit, str] = {}
    for place, edit in enumerate(edits):
        try:
            tree = _apply(plan, tree, edit, alpha)
        except (DataError, SettingError) as error:
            reasons[edit] = str(error)
            continue
        for earlier in edits[:place]:
            if earlier.path[: len(edit.path)] == edit.path:
                reasons.setdefault(earlier, "A later edit above it replaced its branch.")
    return tree, tuple((edit, reasons[edit]) for edit in edits if edit in reasons)


def _apply(plan: Plan, tree: Tree, edit: Edit, alpha: float) -> Tree:
    lineage, values = tree.lineage(edit.path), plan.builder.training.values
    for expected, found in zip(edit.via or (), tree.columns_along(lineage), strict=False):
        if expected != found:
            raise SettingError(f"The path to its node is split on “{found}”, not on “{expected}”.")
    if edit.column is None:
        return graft(tree, lineage[-1], None, [])

    feature = tree.schema.position(edit.column)
    samples = plan.root.only(plan.root.weights > 0).follow(tree, lineage, values)
    split = SplitContext(plan, samples).split(feature, edit.cut, edit.categories)
    if split is None:
        raise SettingError(f"“{edit.column}” does not vary among the node's rows.")
    children = list(samples.deal(split, values, range(split.n_children)))
    if split.kind != EACH and not all(len(child.rows) for child in children):
        raise SettingError(EMPTY_SIDE)

    def pruned(branch: Tree) -> Tree:
        # A cost is per unit of the whole tree's weight.
        return prune_by_cost(branch, alpha * float(tree.weight(0)) / float(branch.weight(0)))

    branches = [pruned(plan.builder.grow(plan, child)) if len(child.rows) else None for child in children]
    return graft(tree, lineage[-1], split, branches)
