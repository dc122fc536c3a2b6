"""Names for a model and its parts."""

from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.learn.edits import BEYOND_ALL, Edit
from forestviz.learn.gradient import Boosted
from forestviz.learn.settings import DECLARED, LEARNERS
from forestviz.model.ensemble import Model
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.numbers import signed, target_number
from forestviz.text.phrases import plural


def model_noun(model: Model) -> str:
    return {"tree": "tree", "forest": "forest"}.get(model.settings.learner, "ensemble")


def model_title(model: Model) -> str:
    settings, name = model.settings, LEARNERS[model.settings.learner]
    algorithm = DECLARED["algorithm"].words_for(settings)[settings.algorithm]
    if settings.learner == "tree":
        return f"A single {algorithm} tree"
    noun = "tree" if settings.learner == "gradient" else f"{algorithm} tree"
    return f"{name} of {plural(len(model.trees), noun)}"


def tree_name(model: Model, index: int, of_total: bool = False) -> str:
    if model.settings.learner == "tree":
        return "Tree"
    total = f" of {len(model.trees) // model.trees_per_round:,}" * of_total
    if isinstance(model, Boosted) and model.trees_per_round > 1:
        label = model.classes[model.class_of(index)]
        return f"Round {index // model.trees_per_round + 1:,}{total}, for {label}"
    return f"Tree {index + 1:,}{total}"


def raw_score_name(model: Model, index: int) -> str:
    """What a gradient boosting tree's output is added to."""
    if not isinstance(model, Boosted) or not model.classes:
        return "the prediction"
    return f"the {'log odds' if model.width == 1 else 'score'} of {model.classes[model.class_of(index)]}"


def without_missing(condition: str) -> str:
    return condition.removesuffix(" or missing").removesuffix(" or some missing")


def edit_text(model: Model, edit: Edit) -> str:
    tree = tree_name(model, edit.tree) if edit.tree < len(model.trees) else f"Tree {edit.tree + 1:,}"
    place = f"depth {len(edit.path)}" if edit.path else "root"
    what = "made a leaf" if edit.column is None else f"split on {edit.column}"
    if edit.cut is not None and edit.column in model.schema.names and edit.cut < BEYOND_ALL:
        column = model.schema[model.schema.position(edit.column)]
        what += "" if column.is_category else f" at {value_text(column, edit.cut)}"
    return f"{tree} › {place}, {what}"


def node_answer(routed: RoutedTree, node: int) -> str:
    if routed.tree.classes:
        return routed.tree.classes[routed.tree.nodes["label"][node]]
    if not routed.fits_residuals:
        return target_number(routed.dataset, routed.tree.output(node)[0])
    return signed(routed.tree.output(node)[0] if routed.tree.is_leaf(node) else routed.summary(node).mean)


def tree_facts(routed: RoutedTree) -> str:
    root, size = routed.summary(0), plural(routed.kept.n_nodes, "node")
    size += f", {routed.n_pruned:,} pruned away" * bool(routed.n_pruned)
    if routed.draws_rows:
        draws = f"{plural(root.draws, 'draw')} of {plural(root.n_rows, 'row')}"
        return f"{size} · {draws} · {root.n_unused:,} {routed.unused_name}"
    return f"{size} · {plural(root.n_rows, 'training row')}" + ", weighted" * (routed.unit != "row")
