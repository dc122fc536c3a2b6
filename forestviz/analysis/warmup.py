"""Fill the kernel cache from other processes, because compiling holds the GIL and would freeze the window."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pandas as pd

from forestviz.analysis.ensemble import dependence_on
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.rows.votes import votes_for_row
from forestviz.analysis.surface.grid_prediction import NO_AXIS, Axis, class_pixels, predict_grid
from forestviz.analysis.tree.layout import lay_out
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.cache import cache_folder
from forestviz.kernels.structs import OUTPUT_INDICES, PENDING, VALUES, TreeBuffers
from forestviz.learn import builder
from forestviz.learn.settings import Settings
from forestviz.model.shap import shap_of
from forestviz.table.source import Source
from forestviz.workers import Cancel


def _marker() -> Path:
    return cache_folder() / "complete"


def is_warm() -> bool:
    return _marker().exists()


def warm_up(cancel: Cancel) -> None:
    """If the helper fails, kernels compile on first use instead."""
    with _helper("use_every_kernel") as main, _helper("use_all_but_the_builder"):
        while main.poll() is None:
            cancel.check()
            with suppress(subprocess.TimeoutExpired):
                main.wait(0.05)


@contextmanager
def _helper(function: str) -> Iterator[subprocess.Popen[bytes]]:
    setup = f"import gc, sys; gc.disable(); sys.path.insert(0, {str(Path(__file__).parents[2])!r})"
    script = f"{setup}; import {__name__} as this; this.{function}()"
    # Without -P, a file such as random.py in the current folder would be imported, and so run.
    with subprocess.Popen([sys.executable, "-P", "-c", script], stderr=subprocess.DEVNULL) as helper:
        try:
            yield helper
        finally:
            helper.kill()


def use_every_kernel() -> None:
    """The builder comes first. It takes longer than all the rest, which are in the cache by then."""
    _marker().parent.mkdir(parents=True, exist_ok=True)
    _use_kernels()
    _marker().touch()


def use_all_but_the_builder() -> None:
    """For a process of its own, whose trees never split."""

    def leave_as_leaf(tree: TreeBuffers, *_: object) -> bool:
        tree.nodes[0] = 0
        tree.nodes[["weight", "value_count"]][0] = 1, 1
        tree.output_indices[0], tree.values[0], tree.leaves[:] = 0, 1, 0
        tree.used[[OUTPUT_INDICES, VALUES, PENDING]] = 1, 1, 0
        return True

    vars(builder)["grow"] = leave_as_leaf
    _use_kernels()


def _use_kernels() -> None:
    numbers = np.arange(60.0)
    source = Source.of("", pd.DataFrame({"x": numbers / 2, "class": numbers // 30, "number": numbers**2}))
    fits = [("class", Settings(n_estimators=2)), ("class", Settings("tree", algorithm="c45"))]
    fits += [("number", Settings.defaults(learner, False)) for learner in ("adaboost", "gradient")]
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
