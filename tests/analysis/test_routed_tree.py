"""What is written on a tree must be true of the rows: these tests route them by the labels alone."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier

import forestviz as fv
from forestviz.analysis.tree.layout import lay_out, readable_levels
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.text.descriptions.nodes import full_condition
from forestviz.text.messages.branches import branch_label
from forestviz.workers import Cancel
from tests.tables import LEARNERS, mixed_table, run_on


def takes(label, value, seen):
    """Whether a reader of the label would send a cell down that branch."""
    cases = label.split(" or ")
    if pd.isna(value):
        return "missing" in cases
    if isinstance(value, str):
        return value in cases[0].split(", ") if value in seen else "unseen" in cases
    if cases[0][0] not in "≤>":
        return cases[0] == "known"
    return (value <= float(cases[0][2:])) == (cases[0][0] == "≤")


def route_by_labels(routed):
    """By node, the share of each row that reaches it."""
    frame = routed.dataset.source.frame.iloc[routed.dataset.table_rows]
    weights = np.append(routed.sample.weights, np.zeros(routed.dataset.n_test))
    shares = {0: np.ones(len(frame))}
    for node in routed.order.tolist():
        if not (children := routed.tree.children(node)):
            continue
        name = routed.column_name(node)
        cells, seen = frame[name].tolist(), set(frame[name][: routed.dataset.n_training])
        labels = [
            full_condition(routed, child).removeprefix(name).removeprefix(" is").strip() for child in children
        ]
        taken = np.array([[takes(label, cell, seen) for cell in cells] for label in labels]) * shares[node]
        assert ((taken > 0).sum(axis=0) <= 1).all()
        if routed.settings.algorithm == "c45":
            known = taken @ weights
            any_missing = (frame[name].isna() & (shares[node] > 0)).any()
            assert [label.endswith("or some missing") for label in labels] == list((known > 0) & any_missing)
            taken += np.outer(known / known.sum(), shares[node] - taken.sum(axis=0))
        shares.update(zip(children, taken, strict=True))
    return shares, weights


@pytest.mark.parametrize("name", LEARNERS)
def test_every_count_matches_the_rows_that_the_labels_send_there(name):
    run = run_on(mixed_table(1, is_classifier(LEARNERS[name])), LEARNERS[name])
    dataset = run.dataset
    is_test = np.arange(len(dataset.targets)) >= dataset.n_training
    for index in {0, len(run.model.trees) - 1}:
        routed = RoutedTree(run, index, False, Cancel())
        shares, weights = route_by_labels(routed)
        targets = np.append(routed.sample.targets, np.zeros(dataset.n_test))
        for node, share in shares.items():
            summary, here = routed.summary(node), share * weights
            assert summary.weight == pytest.approx(here.sum()) == routed.tree.weight(node)
            assert summary.n_rows == np.count_nonzero(here)
            assert summary.n_test == np.count_nonzero(share[is_test])
            assert summary.n_unused == np.count_nonzero(share[~is_test]) - summary.n_rows
            assert set(routed.rows_at(node)[0]) == set(np.flatnonzero(share))
            if routed.tree.classes:
                np.testing.assert_allclose(summary.class_weights, np.bincount(targets.astype(int), here, 3))
            else:
                assert summary.mean == pytest.approx(here @ targets / here.sum()) == routed.means[node]
            if children := routed.tree.children(node):
                assert sum(routed.summary(child).weight for child in children) == pytest.approx(
                    summary.weight
                )
                known = ~np.isnan(dataset.values[:, routed.tree.feature(node)])
                assert summary.histogram.stacks.sum() == pytest.approx(here[known].sum())
                if summary.histogram.cut is not None:
                    left = summary.histogram.stacks[: int(summary.histogram.cut)].sum()
                    assert left == pytest.approx((shares[children[0]] * weights)[known].sum())


def test_a_printed_cut_has_the_digits_that_it_takes():
    close = [0.3, 0.30000000000000004, 1234567.125, 1234567.25, 20240103, 20240104]
    table = pd.DataFrame({"x": close * 3, "y": ["a", "b"] * 9})
    run = run_on(table, fv.DecisionTreeClassifier())
    routed = RoutedTree(run, 0, False, Cancel())
    shares, _ = route_by_labels(routed)
    assert sorted(share.sum() for node, share in shares.items() if routed.tree.is_leaf(node)) == [3] * 6


def test_a_cut_on_dates_is_printed_as_a_date():
    table = pd.DataFrame({"day": pd.date_range("2024-03-01", periods=8), "y": list("aaabbbbb")})
    run = run_on(table, fv.DecisionTreeClassifier())
    conditions = RoutedTree(run, 0, False, Cancel()).summary(0).conditions
    assert list(map(branch_label, conditions)) == [
        "≤ 2024-03-03",
        "> 2024-03-03",
    ]


def test_long_lists_of_categories_are_shortened():
    cities = np.repeat([f"city{number:02}" for number in range(60)], 4)
    run = run_on(
        pd.DataFrame({"city": cities, "y": np.repeat(np.arange(60) % 3, 4)}),
        fv.DecisionTreeClassifier(),
        held_out=0,
    )
    conditions = RoutedTree(run, 0, False, Cancel()).summary(0).conditions
    assert sorted(branch_label(each, 3).split(" and ")[-1] for each in conditions) == ["17 more", "37 more"]
    assert sorted(branch_label(each, 0) for each in conditions) == ["20 values", "40 values"]


@pytest.mark.parametrize("name", ["tree-cart", "tree-id3", "forest-number"])
def test_a_nodes_rows_lie_in_its_region_and_its_siblings_rows_do_not(name):
    run = run_on(mixed_table(2, is_classifier(LEARNERS[name])).dropna(), LEARNERS[name], held_out=0)
    routed, values = RoutedTree(run, 0, False, Cancel()), run.dataset.values
    for node in routed.order.tolist():
        inside = np.ones(len(values), bool)
        for feature, column in enumerate(values.T):
            inside &= np.any(
                [(low < column) & (column <= high) for low, high in routed.region(node, feature)] or [False],
                axis=0,
            )
        assert set(np.flatnonzero(inside)) == set(routed.rows_at(node)[0])


def test_pruned_branches_can_be_shown_without_changing_the_rest():
    run = run_on(mixed_table(0, True, 600), fv.DecisionTreeClassifier(algorithm="c45"))
    kept, whole = (RoutedTree(run, 0, shown, Cancel()) for shown in (False, True))
    assert whole.is_pruned[whole.order].sum() == len(whole.order) - len(kept.order) > 0
    for node in kept.order.tolist():
        assert whole.summary(node).weight == pytest.approx(kept.summary(node).weight)
        assert whole.node_at(kept.path_to(node)) == node


@pytest.mark.parametrize("name", ["tree-cart", "tree-id3", "forest-number"])
def test_a_layout_keeps_nodes_apart_and_parents_over_their_children(name):
    run = run_on(mixed_table(0, is_classifier(LEARNERS[name]), 500), LEARNERS[name])
    routed = RoutedTree(run, 0, False, Cancel())
    for levels, collapsed_paths in ((10**9, {}), (4, {}), (3, {(0,): True, (1, 0): False})):
        layout = lay_out(routed, levels, collapsed_paths)
        assert (np.diff(layout.xs)[np.diff(layout.depths) == 0] > 1 - 1e-9).all()
        for place, node in enumerate(layout.nodes):
            below = layout.positions[routed.tree.children(node)]
            assert ((below < 0) == layout.is_collapsed[place]).all()
            if len(below) and not layout.is_collapsed[place]:
                assert layout.xs[place] == pytest.approx(layout.xs[below[[0, -1]]].mean())
    assert len(lay_out(routed, 10**9, {}).nodes) == routed.tree.n_nodes
    levels = readable_levels(routed, 30, 10)
    assert lay_out(routed, levels, {}).width + 1 <= 30 < lay_out(routed, levels + 1, {}).width + 1
