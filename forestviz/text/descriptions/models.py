"""Names for a model and its parts."""

import math

from forestviz.analysis.fit.run import Run
from forestviz.analysis.tree.routed_tree import RoutedTree, WeightUnit
from forestviz.importers.provenance import Provenance
from forestviz.learn.edits import BEYOND_ALL, Edit
from forestviz.learn.settings import DECLARED
from forestviz.model.ensemble import Ensemble
from forestviz.model.logarithm import LARGEST_POWER
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.numbers import number_within, signed
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_rows
from forestviz.text.messages.tree_rows import unused_name, weight_in_unit


def model_title(run: Run) -> str:
    model, settings = run.model, run.settings
    if settings is None:
        return _imported_title(model, run.provenance)
    algorithm = DECLARED["algorithm"].words_for(settings)[settings.algorithm]
    if model.is_single_tree:
        return tr("A single {algorithm} tree", algorithm=algorithm)
    learner = settings.traits.title
    if model.is_additive:
        return trn(
            "{learner} of {count} tree", "{learner} of {count} trees", len(model.trees), learner=learner
        )
    return trn(
        "{learner} of {count} {algorithm} tree",
        "{learner} of {count} {algorithm} trees",
        len(model.trees),
        learner=learner,
        algorithm=algorithm,
    )


def _imported_title(model: Ensemble, provenance: Provenance | None) -> str:
    if provenance is None:
        if model.is_single_tree:
            return tr("A single tree")
        return trn("Ensemble of {count} tree", "Ensemble of {count} trees", len(model.trees))
    library = provenance.method.library
    if model.is_single_tree:
        return tr("A single {library} tree", library=library)
    return trn(
        "{library} model of {count} tree",
        "{library} model of {count} trees",
        len(model.trees),
        library=library,
    )


def model_caption(run: Run, table: str = "") -> str:
    model, target = model_title(run), run.dataset.task.target
    if table:
        return tr("{model} predicting {target} in {table}", model=model, target=target, table=table)
    return tr("{model} predicting {target}", model=model, target=target)


def learner_title(run: Run) -> str:
    """Our learner's, or the name of the library. Empty if neither is known."""
    if run.settings is not None:
        return run.settings.traits.title
    return "" if run.provenance is None else run.provenance.method.library


def tree_name(model: Ensemble, index: int, of_total: bool = False) -> str:
    if model.is_single_tree:
        return tr("Tree")
    total = f"{len(model.trees) // model.trees_per_round:,}"
    number, label = _round_and_class(model, index)
    if label is None:
        if of_total:
            return tr("Tree {number} of {total}", number=number, total=total)
        return tr("Tree {number}", number=number)
    if of_total:
        return tr("Round {number} of {total}, for {label}", number=number, total=total, label=label)
    return tr("Round {number}, for {label}", number=number, label=label)


def tree_title(name: str, is_pinned: bool, is_by_hand: bool) -> str:
    """Of a pane. Beside a tree that is built by hand, the pinned one is the algorithm's."""
    if is_by_hand:
        return tr("The algorithm's tree") if is_pinned else tr("Your tree")
    return tr("Pinned: {tree}", tree=name) if is_pinned else name


def path_title(model: Ensemble, index: int) -> str:
    if model.is_single_tree:
        return tr("Path")
    number, label = _round_and_class(model, index)
    if label is None:
        return tr("Path in tree {number}", number=number)
    return tr("Path in round {number}, for {label}", number=number, label=label)


def _round_and_class(model: Ensemble, index: int) -> tuple[str, str | None]:
    """The class is None unless each round has a tree for each class."""
    if model.is_additive and model.trees_per_round > 1:
        return f"{index // model.trees_per_round + 1:,}", model.classes[model.class_of(index)]
    return f"{index + 1:,}", None


def node_place(tree: str, depth: int) -> str:
    """`tree` is the tree's name."""
    if not depth:
        return tr("{tree} › root", tree=tree)
    return tr("{tree} › depth {depth}", tree=tree, depth=f"{depth:,}")


def edit_text(model: Ensemble, edit: Edit) -> str:
    exists = edit.tree < len(model.trees)
    tree = tree_name(model, edit.tree) if exists else tr("Tree {number}", number=f"{edit.tree + 1:,}")
    place = node_place(tree, len(edit.path))
    if edit.column is None:
        return tr("{place}, made a leaf", place=place)
    if edit.cut is not None and edit.column in model.schema.names and edit.cut < BEYOND_ALL:
        column = model.schema[model.schema.position(edit.column)]
        if not column.is_category:
            cut = value_text(column, edit.cut)
            return tr("{place}, split on {column} at {cut}", place=place, column=edit.column, cut=cut)
    return tr("{place}, split on {column}", place=place, column=edit.column)


def node_answer(routed: RoutedTree, node: int) -> str:
    if routed.tree.classes:
        return routed.tree.classes[routed.tree.label(node)]
    if not routed.fits_residuals:
        return number_within(routed.value_range, routed.as_answers(routed.tree.output(node)[0]))
    if routed.logarithm is not None and routed.tree.is_leaf(node):
        return signed(100 * math.expm1(min(routed.tree.output(node)[0], LARGEST_POWER))) + "%"
    return signed(routed.tree.output(node)[0] if routed.tree.is_leaf(node) else routed.summary(node).mean)


def tree_facts(routed: RoutedTree) -> str:
    root = routed.summary(0)
    size = trn("{count} node", "{count} nodes", routed.kept.n_nodes)
    if routed.n_pruned:
        size = trn(
            "{nodes}, {count} pruned away", "{nodes}, {count} pruned away", routed.n_pruned, nodes=size
        )
    if routed.draws_rows:
        distinct = weight_in_unit(WeightUnit.ROW, root.n_rows)
        rows = tr("{rows} ({count} with repeats)", rows=distinct, count=f"{root.draws:,.0f}")
        unused = tr("{number} {role}", number=f"{root.n_unused:,}", role=unused_name(routed.unused_role))
        return f"{size} · {rows} · {unused}"
    if routed.weight_unit is WeightUnit.ROW:
        rows = role_rows(routed.dataset.role, root.n_rows)
    else:
        rows = tr("{rows}, weighted", rows=role_rows(routed.dataset.role, root.n_rows))
    return f"{size} · {rows}"
