"""Call every kernel once, so that it is compiled. `compile_helpers` gives each step a process."""

import os
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from forestviz.analysis.ensemble import dependence_on
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.rows.votes import votes_for_row
from forestviz.analysis.surface.grid_prediction import NO_AXIS, Axis, class_pixels, predict_grid
from forestviz.analysis.tree.layout import lay_out
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.grow import GROW
from forestviz.kernels.jit import after_each_compile
from forestviz.kernels.keys import write_keys
from forestviz.kernels.matrix import matrix_of
from forestviz.kernels.shard_jobs import help_grow
from forestviz.kernels.structs import (
    OUTPUT_INDICES,
    PENDING,
    VALUES,
    BoostingParams,
    GrowerParams,
    PlainParams,
    TreeBuffers,
)
from forestviz.learn.builder import Builder
from forestviz.learn.sampling import Sample
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.workspace import Workspace
from forestviz.model.quantized import add_up_quantized, quantize
from forestviz.model.shap import shap_of
from forestviz.table.profile import Profile
from forestviz.table.schema import Column, Kind, Schema
from forestviz.table.source import Source
from forestviz.workers import Cancel


def use_builder(kind: type[GrowerParams]) -> None:
    """With no node to split, and a table that takes no other kernel to bin."""
    ones, cancel = np.ones(2), Cancel()
    training = Training(Schema((Column("", Kind.CATEGORY, ("",)),)), np.zeros((2, 1)), ones, ones, ())
    builder = Builder(training, Settings.defaults("gradient", False), cancel)
    params = kind._make(builder.plan(Sample.each_once(ones, ones), 0).params)
    space = Workspace(builder.binned, len(ones), 0, True, 1)
    histograms = space.histograms.arrays if space.histograms and params.has_histograms else None
    GROW[kind](space.buffers, builder.binned, ones, params, space.scratch, histograms, cancel.flag)
    if histograms is not None:
        help_grow(0, histograms, builder.binned)


def use_all_but_the_builder() -> None:
    """For a process of its own, whose trees never split."""

    def leave_as_leaf(tree: TreeBuffers, *_: object) -> bool:
        tree.nodes[0] = 0
        tree.nodes[["weight", "value_count"]][0] = 1, 1
        tree.output_indices[0], tree.values[0], tree.leaves[:] = 0, 1, 0
        tree.used[[OUTPUT_INDICES, VALUES, PENDING]] = 1, 1, 0
        return True

    GROW.update(dict.fromkeys(GROW, leave_as_leaf))
    _use_other_kernels()


def _use_other_kernels() -> None:
    """Those that the window's first picture needs come first."""
    numbers = np.arange(60.0)
    source = Source.of("", pd.DataFrame({"x": numbers / 2, "class": numbers // 30, "number": numbers**2}))
    fits = [("class", Settings(n_estimators=2)), ("class", Settings("tree", algorithm="c45"))]
    fits += [("class", Settings.defaults("gradient", True)), ("number", Settings.defaults("adaboost", False))]
    fits += [("number", Settings(classify=False, n_estimators=2))]
    for target, settings in fits:
        dataset = prepare(source, source.usual_task(target))
        *_, run = run_fit(dataset, settings, Cancel())
        routed = RoutedTree(run, 0, False, Cancel())
        lay_out(routed, 3, {})
        routed.tree.branches(0, numbers)
        picture = predict_grid(run.model, dataset.values[:1], Axis(0, numbers), NO_AXIS, Cancel())
        class_pixels(picture, np.zeros((2, 2, 3), np.uint8))
        votes_for_row(run, 0, (), Cancel())
        dependence_on(run, 0, Cancel())
        shap_of(run.model, dataset.values, Cancel())
        run.model.predict(dataset.values)
        write_keys(
            matrix_of(dataset.values), dataset.schema.is_category, np.empty(dataset.values.size, np.uint64)
        )
        list(Profile.of(dataset.schema, dataset.values).doubts(dataset.values, np.zeros(2, np.intp)))
        if run.model.is_additive and (quantized := quantize(run.model.trees, run.model.tree_weights)):
            add_up_quantized(quantized, dataset.values, np.zeros((len(numbers), 1)))


def use_every_kernel() -> None:
    for kind in GROW:
        use_builder(kind)
    _use_other_kernels()


STEPS: dict[str, Callable[[], None]] = {
    "others": use_all_but_the_builder,
    **{kind.__name__: partial(use_builder, kind) for kind in (PlainParams, GrowerParams, BoostingParams)},
}


def run_step(name: str) -> None:
    """Writes a dot for each function that has been compiled."""
    with after_each_compile(lambda: os.write(1, b".")):
        STEPS[name]()
