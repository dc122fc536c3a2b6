"""A run with another decision. It shares the trees and their probabilities, so nothing is trained."""

from dataclasses import replace

import numpy as np

from forestviz.analysis.fit.curves import OUT_OF_BAG, Curves, Scorer
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.scores import BALANCED_ERROR, COST, ERROR_RATE, scores_for
from forestviz.kernels.structs import Array
from forestviz.model.decision import NO_DECISION, Decision
from forestviz.workers import Cancel

_COUNTING_MISTAKES = (ERROR_RATE, BALANCED_ERROR, COST)


def decided(run: Run, decision: Decision, cancel: Cancel) -> Run:
    """The model as it stands is scored now. Its earlier steps are left to `fill_curves`."""
    plain = run.undecided
    if decision == NO_DECISION:
        return plain
    curves = plain.curves
    model = replace(plain.model, decision=decision)
    own = {role: table.copy() for role, table in curves.own.items()}
    curves = Curves(curves.steps, _uncounted(curves.whole), _uncounted(curves.score), own)
    _, guess_score = Scorer(plain.dataset, plain.settings, cancel).baseline(decision)
    run = replace(plain, model=model, curves=curves, guess_score=guess_score, _undecided=plain)
    count_mistakes(run, cancel)
    return run


def count_mistakes(run: Run, cancel: Cancel) -> None:
    """Write the scores that depend on the decision into `run.curves.score`."""
    scorer = Scorer(run.dataset, run.settings, cancel)
    scores = [score for score in scores_for(True, run.decision) if score in _COUNTING_MISTAKES]
    for role in run.curves.roles:
        outputs = run.out_of_bag(cancel) if role == OUT_OF_BAG else run.predictions(cancel)
        assert outputs is not None
        predictions = scorer.in_role(role, outputs, run.decision)
        for score in scores:
            run.curves.score[role][score.column] = score.compute(predictions)


def _uncounted(tables: dict[str, Array]) -> dict[str, Array]:
    copies = {role: table.copy() for role, table in tables.items()}
    for table in copies.values():
        table[..., [score.column for score in _COUNTING_MISTAKES]] = np.nan
    return copies
