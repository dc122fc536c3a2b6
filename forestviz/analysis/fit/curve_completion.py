"""Complete a run's curves for one score, by going through its trees again.

AUC and average precision need a sort at every step, which would slow each fit for the sake of a few.
The scores that follow a decision are counted here too, since it is made after the fit.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from forestviz.analysis.fit.curves import OUT_OF_BAG, Curves, Scorer, prunings, tree_outputs
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.predictions import Predictions
from forestviz.analysis.scoring.rarity import predictions_at
from forestviz.analysis.scoring.scores import Score
from forestviz.analysis.throttle import Throttle
from forestviz.kernels.structs import Array
from forestviz.workers import Cancel

Cell = tuple[Array, Callable[[], Predictions]]  # One line of a score table, and its predictions.


def fill_curves(run: Run, curves: Curves, score: Score, cancel: Cancel) -> Iterator[None]:
    """Write into `curves`, which are of the run's model. It yields when there is more to show.

    Each step's training rows come last, so that `lacks` still holds if the work is cancelled.
    """
    if not curves.lacks(score):
        return
    scorer = Scorer(run.dataset, run.settings, cancel, run.bags())
    throttle = Throttle()
    cells = _by_size if run.model.is_single_tree else _by_round
    for line, predict in cells(run, curves, scorer, cancel):
        cancel.check()
        if np.isnan(line[score.column]):
            line[score.column] = score.compute(predict())
        if throttle.is_due():
            yield
    yield


def complete_curves(run: Run, score: Score, cancel: Cancel) -> None:
    for _ in fill_curves(run, run.curves, score, cancel):
        pass


def _by_size(run: Run, curves: Curves, scorer: Scorer, cancel: Cancel) -> Iterator[Cell]:
    for role, line in reversed(curves.score.items()):
        yield line, partial(scorer.in_role, role, run.predictions(cancel), run.decision)
    for prune in prunings(run.model):
        tree = prune()
        outputs = run.model.as_answers(tree.predict(run.dataset.values))
        for step in np.flatnonzero(curves.steps == tree.n_leaves):
            for role, table in reversed(curves.whole.items()):
                yield table[step], partial(scorer.in_role, role, outputs, run.decision)


def _by_round(run: Run, curves: Curves, scorer: Scorer, cancel: Cancel) -> Iterator[Cell]:
    for step in range(len(curves.steps)):
        model = run.model.first(step + 1)
        scorer.follow(model)
        outputs = scorer.predictions(model)
        for role, table in reversed(curves.whole.items()):
            yield table[step], partial(scorer.in_role, role, outputs, run.decision)
        if curves.own:
            alone = tree_outputs(run.model, step, run.dataset.values)
            for role, table in reversed(curves.own.items()):
                if role == OUT_OF_BAG:
                    yield table[step], partial(_undrawn, run, step, alone)
                else:
                    yield table[step], partial(scorer.in_role, role, alone, run.decision.without_thresholds)
    # In an opened project they are copies of the last step.
    for role, line in reversed(curves.score.items()):
        yield line, partial(scorer.in_role, role, outputs, run.decision)


def _undrawn(run: Run, index: int, outputs: Array) -> Predictions:
    bags = run.bags()
    assert bags is not None
    rows = np.flatnonzero(bags.sample(run.model, index).draws == 0)
    return predictions_at(run.dataset, rows, outputs[rows], run.decision.without_thresholds)
