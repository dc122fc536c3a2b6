"""Fill the kernel cache from another process, because compiling holds the GIL and would freeze the window."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from forestviz.analysis.ballot import take_ballot
from forestviz.analysis.ensemble import dependence_on
from forestviz.analysis.flow import Flow
from forestviz.analysis.layout import lay_out
from forestviz.analysis.painting import NO_AXIS, Axis, class_pixels, paint_grid
from forestviz.analysis.problem import prepare
from forestviz.analysis.run import run_fit
from forestviz.kernels.cache import cache_folder
from forestviz.learn.settings import Settings
from forestviz.learn.workers import Cancel
from forestviz.table.reading.bulk import read_in_bulk
from forestviz.table.reading.records import Text
from forestviz.table.roles import Source


def _marker() -> Path:
    return cache_folder() / "complete"


def is_warm() -> bool:
    return _marker().exists()


def warm_up(cancel: Cancel) -> None:
    """If the helper fails, kernels compile on first use instead."""
    root = str(Path(__file__).parents[2])
    script = f"import sys; sys.path.insert(0, {root!r}); import {__name__} as this; this.use_every_kernel()"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as helper:
        try:
            while helper.poll() is None:
                cancel.check()
                with suppress(subprocess.TimeoutExpired):
                    helper.wait(0.05)
        finally:
            helper.kill()


def use_every_kernel() -> None:
    _marker().parent.mkdir(parents=True, exist_ok=True)
    read_in_bulk(Text(b"1,a", ","), 0, 2)
    numbers = np.arange(60.0)
    source = Source.of("", pd.DataFrame({"x": numbers / 2, "class": numbers // 30, "number": numbers**2}))
    fits = [("class", Settings(n_estimators=2)), ("class", Settings("tree", algorithm="c45"))]
    for target, settings in [*fits, ("number", Settings.defaults("adaboost", False))]:
        problem = prepare(source, source.usual_question(target))
        *_, run = run_fit(problem, settings, Cancel())
        flow = Flow(problem, run.model, 0, False, Cancel())
        lay_out(flow, 3, {})
        flow.tree.branches(0, numbers)
        picture = paint_grid(run.model, problem.values[:1], Axis(0, numbers), NO_AXIS, Cancel())
        class_pixels(picture, np.zeros((2, 2, 3), np.uint8))
        take_ballot(problem, run.model, 0)
        dependence_on(run, 0, Cancel())
    _marker().touch()
