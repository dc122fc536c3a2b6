"""Names for a model and its parts."""

from forestviz.analysis.fit.run import Run
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.learn.edits import BEYOND_ALL, Edit
from forestviz.learn.settings import DECLARED
from forestviz.model.ensemble import Ensemble
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.numbers import signed, target_number
from forestviz.text.phrases import plural


def model_noun(run: Run) -> str:
    if run.model.is_single_tree:
        return "tree"
    return "forest" if run.settings is not None and run.settings.traits.draws_columns else "ensemble"


def model_title(run: Run) -> str:
    model, settings = run.model, run.settings
    if settings is None:
        return "A single tree" if model.is_single_tree else f"Ensemble of {plural(len(model.trees), 'tree')}"
    algorithm = DECLARED["algorithm"].words_for(settings)[settings.algorithm]
    if model.is_single_tree:
        return f"A single {algorithm} tree"
    noun = "tree" if model.is_additive else f"{algorithm} tree"
    return f"{settings.traits.title} of {plural(len(model.trees), noun)}"


def tree_name(model: Ensemble, index: int, of_total: bool = False) -> str:
    if model.is_single_tree:
        return "Tree"
    total = f" of {len(model.trees) // model.trees_per_round:,}" * of_total
    if model.is_additive and model.trees_per_round > 1:
        label = model.classes[model.class_of(index)]
        return f"Round {index // model.trees_per_round + 1:,}{total}, for {label}"
    return f"Tree {index + 1:,}{total}"


def raw_score_name(model: Ensemble, index: int) -> str:
    """What a gradient boosting tree's output is added to."""
    if not model.is_additive or not model.classes:
        return "the prediction"
    return f"the {'log odds' if model.n_totals == 1 else 'score'} of {model.classes[model.class_of(index)]}"


def without_missing(condition: str) -> str:
    return condition.removesuffix(" or missing").removesuffix(" or some missing")


def edit_text(model: Ensemble, edit: Edit) -> str:
    tree = tree_name(model, edit.tree) if edit.tree < len(model.trees) else f"Tree {edit.tree + 1:,}"
    place = f"depth {len(edit.path)}" if edit.path else "root"
    what = "made a leaf" if edit.column is None else f"split on {edit.column}"
    if edit.cut is not None and edit.column in model.schema.names and edit.cut < BEYOND_ALL:
        column = model.schema[model.schema.position(edit.column)]
        what += "" if column.is_category else f" at {value_text(column, edit.cut)}"
    return f"{tree} › {place}, {what}"


def node_answer(routed: RoutedTree, node: int) -> str:
    if routed.tree.classes:
        return routed.tree.classes[routed.tree.label(node)]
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
